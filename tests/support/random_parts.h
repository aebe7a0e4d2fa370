// Random nets made of parts, random tests of their markings, and a judge of what `decide` says.
#pragma once
#include "analysis/decide.h"
#include "support/naive_checker.h"

// Parts in rows, rings and side by side, with every arc kind. Most are safe. If `alike`, they are
// copies of one part that share at most one other, so the net has symmetries. Appends its text.
Piece *random_parts_piece(uint64_t *seed, bool alike, Text *text);

// Appends a formula with no temporal operator about the net, naming single nodes and whole globs.
void write_random_test(uint64_t *seed, const Net *net, Text *text);

// Asks under `orders`, with only those reductions allowed. `store` must outlive the verdict.
Question question_with(const Piece *piece, Store *store, const Formula *formula,
                       unsigned reductions);

// Fails unless the verdict agrees with `plain`, where that is known. `EF` or `AG` on a test must
// have a trace just when it found a marking, and end there. `about` is printed on a failure.
void assert_same_verdict(const Question *question, const Verdict *verdict, const Verdict *plain,
                         const char *about);
