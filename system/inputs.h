// Remembers which files this process has read, so that none of its outputs replaces one. A file is
// known by its identity on the disk, so links and other spellings of its path lead to the same one.
// Any thread may call these.
#pragma once
#include <stdbool.h>
#include <sys/stat.h>

// Only regular files are remembered.
void inputs_add(const struct stat *file);
void inputs_add_path(const char *path);
bool inputs_include(const char *path);
