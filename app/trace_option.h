// --trace, which makes `render` and `play` sound one of `check`'s witnesses.
#pragma once
#include "app/source.h"

// For the options of a command that calls witness_install.
#define WITNESS_OPTIONS                                                                            \
    {"--trace", NULL, "sound the witness of the first fault that `check` finds instead"},          \
        {"--ctl", "FORMULA", "with --trace: this formula's witness"}, {                            \
        "--under", "VIEW", "with --trace: played or orders"                                        \
    }

// With --trace, changes the source's piece so that its one voice performs the witness: it ends
// where that does, or loops. Call it before anything else uses the piece. It says on standard error
// which witness that is, or complains and returns false, as it does for a model without --trace.
bool witness_install(Source *source, const Arguments *arguments);
