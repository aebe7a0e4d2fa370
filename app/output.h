// Where a command puts what it has made.
#pragma once
#include "dsl/source.h"

// Writes a whole file, or standard output for "-". It spares what io/files/overwrite.h lists, and
// unless `replace_piece` is set, any .petri file. Complains when it returns false.
bool write_output(const char *path, const Source *source, bool replace_piece, const void *bytes,
                  size_t length);
