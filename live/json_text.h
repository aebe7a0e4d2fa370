// JSON written straight into text, for output that comes by the million lines.
#pragma once
#include "engine/net/marking.h"
#include "engine/pattern/controls.h"

// With its quotes.
void write_json_string(Text *out, const char *string);
// Objects, by name. A marking holds the counts of up to `most` marked places.
void write_json_controls(Text *out, const ControlSet *controls);
void write_json_marking(Text *out, const Marking *marking, size_t most);
