// Findings as JSON. The caller owns what each function returns.
#pragma once
#include "analysis/check/examination.h"

#include <jansson.h>

// The whole document, on one line.
char *examination_json(const Examination *examination);

// Sets `trace` in the object, to null if there is none, and beside it what else the trace knows.
void json_set_trace(json_t *object, const Net *net, const Trace *trace);
// The same, with what the verdict says of how it came about.
void json_set_verdict(json_t *object, const char *key, const Net *net, const Verdict *verdict);

// Sets the keys of a state space's counts, and unless `only_count`, of its other facts.
void json_set_space(json_t *object, const Net *net, const SpaceReport *space, bool only_count);

// Null if they are unknown.
json_t *odds_json(const Findings *findings);

json_t *answer_json(Answer answer);
// Past 2^53, where not every reader is exact, a string of digits.
json_t *count_json(int64_t count);
json_t *time_json(Rat time);
