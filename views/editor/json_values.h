// Helpers for the JSON values that an editor sends and is sent.
#pragma once
#include <jansson.h>

// A JSON string of any bytes: a message may have been cut short inside a character. The caller
// owns it.
json_t *json_of_text(const char *text);
// The member at a path such as "textDocument.uri", or NULL. It is borrowed.
json_t *json_at(const json_t *object, const char *path);
