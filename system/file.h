// Reading and writing a file's bytes, all of them or none.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

// Replaces `contents` with a whole file, or with standard input for "-". It fails above 128 MB.
// The file becomes one of the inputs (system/inputs.h).
bool file_read(const char *path, Text *contents, Failure *failure);

// The same for a file that a text names, which may be no pipe or device, lest it never end.
bool file_read_regular(const char *path, Text *contents, Failure *failure);

// Leaves errno set when it returns false.
bool write_all(int descriptor, const void *bytes, size_t length);
