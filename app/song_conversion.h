// `convert` for a Strudel song.
#pragma once
#include "app/command.h"

// Whether the input's ending says so. A file with no ending, or `.txt`, is a song if it is to
// become a piece and is not a model.
bool input_is_song(const Arguments *arguments, const char *output);
ExitStatus convert_song(const Arguments *arguments, const char *output);
