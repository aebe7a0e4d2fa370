// The options of `check`, and of the commands that share some of them, to a CheckRequest.
#pragma once
#include "analysis/check/request.h"
#include "library/options/arguments.h"

extern const Option check_options[];

// An option that was not given has its default. Formulas are stored in the piece, which must have
// no child stores yet. On false there is nothing to free.
bool request_read(CheckRequest *request, Piece *piece, const Arguments *arguments);

// The parts of that which read --ctl and --props, and --progress.
bool request_read_formulas(CheckRequest *request, const Arguments *arguments);
bool request_read_progress(CheckRequest *request, const char *text, Text *messages);
