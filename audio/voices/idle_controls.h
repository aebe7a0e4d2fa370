// Finds controls that a note is given but cannot use, such as `lpenv` with no `cutoff`.
#pragma once
#include "audio/banks/sample.h"
#include "engine/pattern/controls.h"

// What the control would need to be heard, as in "`cutoff`"; NULL if it has that.
const char *control_lacks(ControlId id, const ControlSet *controls, const Sample *sample);
