// Makes a witness audible: the firings that show a fault, or that bear out a formula.
#pragma once
#include "analysis/check/request.h"
#include "engine/base/text.h"

// Changes the request's piece, which nothing may have used yet, so that its one voice performs the
// first witness found: it ends where the witness does, or loops. `title` says which witness that
// is, and the caller frees it. False if no witness has any firing.
bool witness_make_audible(const CheckRequest *request, Text *title);
