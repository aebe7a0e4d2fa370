// JSON written straight into text, for output that comes by the million lines.
#pragma once
#include "engine/net/marking.h"
#include "engine/pattern/controls.h"

// With its quotes.
void write_json_string(Text *out, const char *string);
// A number, string or boolean; any other value as the string that the notation would write.
void write_json_value(Text *out, Value value);
// The shortest decimal that reads back as the same number, to 15 digits.
void write_decimal(Text *out, Value numeric);
// Objects, by name. A marking holds the counts of up to `most` marked places.
void write_json_controls(Text *out, const ControlSet *controls);
void write_json_marking(Text *out, const Marking *marking, size_t most);
