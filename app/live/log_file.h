// A set's log on disk. After each write it has an ending, which the next write replaces, so that it
// can be rendered whenever the player is killed or the disk fills.
#pragma once
#include "live/set_log.h"
#include "system/output_file.h"

typedef struct {
    OutputFile file;
    size_t length;  // in bytes, without the ending
    int64_t frames; // what the ending says
    Text complaint; // why it has failed, if it has; nothing more is then written
} LogFile;

// A pipe or device gets only the `last` ending.
void log_file_add(LogFile *log, const Text *lines, SetEnding ending, bool last);
void log_file_fail(LogFile *log, const char *reason);
