#include "engine/piece/piece_tempo.h"

#include "engine/pattern/control_search.h"

#include <math.h>

enum { TEMPO_QUERY_STEPS = 200000, BPM_LEAST = 4, BPM_MOST = 24000, BPM_PARTS = 1000 };

Rat performance_tempo_at(Performance *performance, Rat cycle, Failure *failure) {
    const Piece *piece = performance_piece(performance);
    Budget budget = {.steps_left = TEMPO_QUERY_STEPS};
    Query query = performance_query(performance, &budget);
    EventList events = pattern_at(&query, piece->tempo, cycle);
    *failure = budget.failure;
    if (events.count == 0 || !value_is_numeric(VEC_LAST(events).value))
        return RAT_INVALID;
    double bpm = value_double(VEC_LAST(events).value) * (piece->tempo_is_bpm ? 1 : BPM_PER_CPS);
    if (!(bpm > 0))
        return RAT_INVALID;
    return rat_make(llround(fmin(fmax(bpm, BPM_LEAST), BPM_MOST) * BPM_PARTS),
                    (int64_t)BPM_PARTS * BPM_PER_CPS);
}
