// JSON written straight into text, for output that comes by the million lines.
#pragma once
#include "engine/value/value.h"

// With its quotes.
void write_json_string(Text *out, const char *string);
// A number, string or boolean; any other value as the string that the notation would write.
void write_json_value(Text *out, Value value);
// The shortest decimal that reads back as the same number, to 15 digits.
void write_decimal(Text *out, Value numeric);
