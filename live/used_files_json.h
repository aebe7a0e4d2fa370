// A piece's used files as a JSON object, from each name to its text.
#pragma once
#include "dsl/used_files.h"

#include <jansson.h>

// The caller owns it. NULL if there are none.
json_t *used_files_to_json(const UsedFiles *files);
// Adds them. `object` may be NULL, for none. False if it is no such object.
bool used_files_from_json(UsedFiles *files, json_t *object);
