// A file that appears whole or not at all: it is written beside its path, then renamed into place.
// Where the system allows, it has no name until then, so that not even a kill leaves litter.
// A device or pipe is written directly. A file that fails to open or commit is already abandoned.
#pragma once
#include "system/file.h"

typedef struct {
    int descriptor;
    const char *shown_path; // the caller's, which must outlive the file
    char *final_path, *temporary_path;
    bool rescuable;
} OutputFile;

// False if the path leads to a file that this process has read. Opening checks this; a caller that
// goes on reading files checks again before it commits.
bool output_spares_inputs(const char *path, Failure *failure);

bool output_open(OutputFile *file, const char *path, Failure *failure);
// For what cannot be made again. It is written as NAME.unfinished-N.EXT, which outlasts a kill and,
// unless it is empty, being abandoned.
bool output_open_rescuable(OutputFile *file, const char *path, Failure *failure);
// Either of these closes it.
bool output_commit(OutputFile *file, Failure *failure);
void output_abandon(OutputFile *file);

// All the steps, for bytes that are already in memory.
bool output_write_whole(const char *path, const void *bytes, size_t length, Failure *failure);
