// Paths that mean the same from another working folder. The caller frees each result.
#pragma once
#include <stdbool.h>

// Links among its folders are followed, where they exist, but not one at its end: what is beside a
// link is not what is beside its target.
char *path_absolute(const char *path);
// The way from an absolute folder, which ends with a slash, to a path.
char *path_relative(const char *folder, const char *path);
// The absolute folder that a file is in, with a slash at its end.
char *path_folder(const char *file);

bool paths_lead_to_one_file(const char *a, const char *b);
