// The options that say how to read a piece: -e, -D, --cps and --samples.
#pragma once
#include "dsl/source.h"
#include "library/options/arguments.h"

extern const Option piece_options[];

// The caller frees the options, even after a failure.
bool source_options_read(SourceOptions *options, const Arguments *arguments);
