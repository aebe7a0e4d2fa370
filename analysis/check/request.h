// What a check of a piece is asked to find out, and how hard it may try.
#pragma once
#include "analysis/sweep/measure.h"
#include "engine/piece/piece.h"

// A formula about one net.
typedef struct {
    const char *id, *text;
    uint32_t net;
    View view;
    const Formula *formula;
    bool dead_states_end; // as in decide.h
    bool kept;            // it is a `!keep` line
} Property;

typedef struct {
    Piece *piece;
    bool count, deadlock, sound, odds, formulas; // the questions asked; with none, the whole report
    bool summary; // the whole report is to be the short one; see summary.h
    View view;
    bool view_given, limits_given;
    uint32_t only_net; // or NO_INDEX
    unsigned forbidden;
    Effort effort;
    VEC(Property) properties; // those given, or for the whole report the piece's own
    VEC(Measure) measures;    // of progress, for each net that --progress suits
} CheckRequest;

static inline bool request_is_whole(const CheckRequest *request) {
    return !request->count && !request->deadlock && !request->sound && !request->odds &&
           !request->formulas;
}

static inline bool request_covers(const CheckRequest *request, size_t net) {
    return request->only_net == NO_INDEX || request->only_net == net;
}

// Frees its lists. Their formulas belong to the piece.
void request_free(CheckRequest *request);

// NULL if the net has none.
const Measure *request_measure(const CheckRequest *request, const Net *net);
