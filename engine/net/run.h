// A net's performance: what fires when, and what its places hold. Any time can be read, in any
// order, in bounded memory. Each connected subnet is followed on its own, by a track (track.h):
// through its loop if it has one, and otherwise from checkpoints (pages.h).
#pragma once
#include "engine/net/feed.h"
#include "engine/net/state.h"
#include "engine/net/subnets.h"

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

// The firings whose `span` overlaps this one, or holds it if it is a point; subnet by subnet, and
// within a subnet by instant. A subnet that has failed gives what came before, and sets the
// failure.
FiringList run_firings(Run *run, Span span, Arena *arena, Budget *budget);

// Some of a net's transitions, by a bit for each; all of them if `bits` is NULL.
typedef struct {
    const uint8_t *bits;
    size_t size;
} Audible;

static inline bool is_audible_in(Audible audible, uint32_t transition) {
    return !audible.bits ||
           (transition / 8 < audible.size && (audible.bits[transition / 8] >> transition % 8) & 1);
}

// As run_firings, of those transitions alone. A subnet that has none of them is not run.
FiringList run_audible_firings(Run *run, Audible audible, Span span, Arena *arena, Budget *budget);

typedef struct {
    CountStep *items;
    size_t count;
} CountSteps;

// A place's tokens, held ones too, after all firings up to and at each time: first at `span.begin`,
// then at each change before `span.end`. Before time 0 they are the initial marking's. Empty only
// if the budget ran out.
CountSteps run_counts(Run *run, uint32_t place, Span span, Arena *arena, Budget *budget);
// Since when a place that has at least `least` tokens at `time` has had so many, but not before 0.
// The run remembers how far it has looked, so asking again as time goes on costs little.
Rat run_marked_since(Run *run, uint32_t place, int64_t least, Rat time, Arena *arena,
                     Budget *budget);

// How its events repeat, as far as the budget lets it find out. The counts of places that grow
// without end never repeat: ask about one place with run_count_repeat.
Repeat run_repeat(Run *run, Budget *budget);
Repeat run_count_repeat(Run *run, uint32_t place, Budget *budget);

// When the net stopped for good, if it has by `time`; else invalid. Where there is a final marking,
// only stopping in that counts.
Rat run_ended_by(Run *run, Rat time, Budget *budget);

// What a subnet that was taken up in mid-flow gives for the times before that.
typedef enum {
    EARLIER_OWN,  // its run from the initial marking
    EARLIER_LOOP, // its loop, extended backwards
    EARLIER_PAST, // what the run's past gives under the same names; its own where there is no past
} Earlier;

struct Opening;
// For edits and pokes: before the subnet is first read, replaces it from the opening on.
void run_resume(Run *run, size_t subnet, const struct Opening *opening, Earlier earlier);
// `past` is the run that this one replaced, and must live until it is replaced here by NULL.
void run_set_past(Run *run, Run *past);

// The run subnet by subnet, for analysis.
const Subnets *run_subnets(const Run *run);
struct Track *run_track(Run *run, size_t subnet);
