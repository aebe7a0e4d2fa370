// What `check` was asked, from its command line.
#pragma once
#include "analysis/sweep/measure.h"
#include "app/source.h"

// A formula about one net.
typedef struct {
    const char *id, *text;
    uint32_t net;
    View view;
    const Formula *formula;
    bool dead_states_end; // as in decide.h
} Property;

typedef struct {
    Piece *piece;
    bool count, deadlock, sound, formulas; // the questions asked; with none, the whole report
    View view;
    bool view_given, limits_given;
    uint32_t only_net; // or NO_INDEX
    unsigned forbidden;
    Effort effort;
    VEC(Property) properties; // those given, or for the whole report the piece's own
    VEC(Measure) measures;    // of progress, for each net that --progress suits
} Request;

static inline bool request_is_whole(const Request *request) {
    return !request->count && !request->deadlock && !request->sound && !request->formulas;
}

static inline bool request_covers(const Request *request, size_t net) {
    return request->only_net == NO_INDEX || request->only_net == net;
}

// Formulas go into the source's piece, which must have no child stores yet. An option that the
// command lacks has its default. On false it has complained, and there is nothing to free.
bool request_read(Request *request, const Source *source, const Arguments *arguments);
void request_free(Request *request);

// The part of that which reads --ctl and --props.
bool request_read_formulas(Request *request, const Arguments *arguments);
// And --progress.
bool request_read_progress(Request *request, const char *text);
// NULL if the net has none.
const Measure *request_measure(const Request *request, const Net *net);
