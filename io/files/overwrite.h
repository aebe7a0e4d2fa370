// Which existing files an output may replace.
#pragma once
#include "dsl/source.h"

// False, with the reason added to `messages`, if the path leads to a file that this process has
// read, a sample in a bank that the source names, a set's log, or the recording beside such a log.
bool may_overwrite(const char *path, const Source *source, Text *messages);
