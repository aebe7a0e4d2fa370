// `convert` for a MIDI file.
#pragma once
#include "app/command.h"

// Whether the operand has a MIDI file's ending, or --learn says that it is one.
bool input_is_midi(const Arguments *arguments);
ExitStatus convert_midi(const Arguments *arguments, const char *path);
