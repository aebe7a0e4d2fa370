// What a verdict owes to the performer, whose `!input` places may hold anything at any time.
#pragma once
#include "analysis/question.h"

// Why the formula cannot be judged, if it asks about tokens that the search does not count: in an
// `!input` place, or in a fed one that is left open. Else NULL.
const char *why_outside_is_unknown(const Question *question);

// An `!input` place that bears on a local formula, or NULL.
const Place *performer_behind(const Question *question);

// Clears the verdict's `performer` if the answer is the same whatever they do, or is shown by a
// route on which they do nothing.
void note_performer(const Question *question, Verdict *verdict);
