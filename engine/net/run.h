// The one performance of a net, readable at any time in any order, in bounded memory. Each
// connected part runs alone: through its loop where it has one, else from thinned checkpoints.
#pragma once
#include "engine/net/parts.h"
#include "engine/net/state.h"

typedef enum { REPEAT_UNKNOWN, REPEAT_LOOPS, REPEAT_ENDS } RepeatKind;

// From `lead_in` on it repeats every `period`; or it ENDS, and from `lead_in` on has no events and
// no changes.
typedef struct {
    RepeatKind kind;
    Rat lead_in, period;
} Repeat;

// How two things that sound together repeat.
Repeat repeat_together(Repeat a, Repeat b);

typedef struct {
    Rat at;
    Value colour;
} FedToken;
typedef VEC(FedToken) FedTokens;

// How a run hears the patterns that feed it.
typedef struct {
    void *context;
    // Appends a token, with its colour in `store`, for each onset in the span.
    void (*onsets)(void *context, Value pattern, Span span, Store *store, Budget *budget,
                   FedTokens *out);
    Repeat (*repeat)(void *context, Value pattern, Budget *budget);
} Feeder;

typedef struct Run Run;

// The net and its store must outlive the run, which belongs to one thread.
Run *run_new(const Net *net, const Store *store, Feeder feeder);
void run_free(Run *run);
const Net *run_net(const Run *run);

// Colours that reading has handed out stay alive until this is called.
void run_release(Run *run);

typedef struct {
    Firing *items;
    size_t count;
} FiringList;

// The firings whose `span` overlaps this one, or holds it if it is a point; part by part, and
// within a part by instant. A part that has failed gives what came before, and sets the failure.
FiringList run_firings(Run *run, Span span, Arena *arena, Budget *budget);

typedef struct {
    Rat from;
    int64_t count;
} CountStep;

typedef struct {
    CountStep *items;
    size_t count;
} CountSteps;

// A place's tokens, held ones too, after all firings up to and at each time: first at `span.begin`,
// then at each change before `span.end`. Before time 0 they are the initial marking's. Empty only
// if the budget ran out.
CountSteps run_counts(Run *run, uint32_t place, Span span, Arena *arena, Budget *budget);

// How its events repeat, as far as the budget lets it find out. The counts of places that grow
// without end never repeat: ask about one place with run_count_repeat.
Repeat run_repeat(Run *run, Budget *budget);
Repeat run_count_repeat(Run *run, uint32_t place, Budget *budget);
