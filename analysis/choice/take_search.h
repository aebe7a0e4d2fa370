// Looks for the seeds whose takes meet a condition, and knows from the graph when there are none.
#pragma once
#include "analysis/choice/take.h"
#include "analysis/choice/take_condition.h"
#include "analysis/effort.h"

// It must stay where it is until it is closed.
typedef struct {
    const Piece *piece;
    TakeCondition condition;
    Rat *tallies;
    Rat cycles;   // a take is cut off here; if invalid, only one that never stops is
    Take take;    // of the net that the condition is about
    Take *ending; // of the piece's `!end` net, if that is another; else NULL
    int64_t steps_left;
    // Of the take that was tried last.
    Rat length;
    bool stopped;
    Firings firings; // only if they were asked for; their colours are not kept
} TakeSearch;

// With `cycles` invalid, a take that has not stopped by TAKE_CYCLES_MAX is cut off at the default.
enum { TAKE_CYCLES_DEFAULT = 16, TAKE_CYCLES_MAX = 4096 };
void take_search_open(TakeSearch *search, const Piece *piece, uint32_t net, const Formula *where,
                      Rat cycles);
void take_search_close(TakeSearch *search);

// Whether that seed's take meets the condition. It spends from `steps_left`.
bool take_search_try(TakeSearch *search, int64_t seed, bool keep_firings);
// Whether any performance at all meets it.
Answer take_search_is_possible(TakeSearch *search, const Effort *effort);
