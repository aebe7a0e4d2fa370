// Where a command puts what it has made.
#pragma once
#include "engine/base/text.h"

// Writes a whole file, or standard output for "-". Complains when it returns false.
bool write_output(const char *path, const void *bytes, size_t length);
