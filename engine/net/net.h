// A net compiled to flat arrays. It never changes; builder.h makes one.
#pragma once
#include "engine/base/key_set.h"
#include "engine/value/expr.h"

// Counts stop here, so that sums of a few of them cannot overflow.
#define TOKENS_MAX (INT64_C(1) << 60)
// The most that a piece may declare in a place or put on an arc.
#define WEIGHT_MAX (INT64_C(1) << 40)
#define NO_CAPACITY INT64_MAX

// Only a typed net has these, and only typed/ knows what a plan is.
typedef struct ColourSet ColourSet;
typedef struct Plan Plan;
typedef struct ModelRule ModelRule;

// Tokens of one colour that are next to each other in a place.
typedef struct {
    Value colour;
    int64_t count;
} TokenRun;

// For qsort and bsearch: by colour.
static inline int token_run_in_order(const void *a, const void *b) {
    return value_compare(((const TokenRun *)a)->colour, ((const TokenRun *)b)->colour);
}

typedef struct {
    const char *name;
    SourceSpan at;
    const TokenRun *initial; // oldest first
    uint32_t initial_runs;
    int64_t initial_count;
    int64_t capacity;
    int64_t final_count;
    bool input;                  // a performer pokes it
    uint8_t knob;                // if it stands for a knob, one more than its number; see knobs.h
    Value feed;                  // a pattern whose onsets drop tokens here, or BLACK
    bool coloured;               // it may ever hold anything but black tokens
    bool colours_read;           // some arc takes or matches its colours
    bool fifo;                   // it has a front arc, so its order counts even under `orders`
    uint32_t instance;           // the same for all places of one use of a part; else 0
    const ColourSet *colour_set; // in a typed net
    const char *alias;           // another name that formulas may use, or NULL
} Place;

// Tokens reach an open place from outside the net.
static inline bool place_is_open(const Place *place) {
    return place->input || !value_is_black(place->feed);
}

typedef enum {
    ARC_INPUT,
    ARC_READ,
    ARC_INHIBITOR,
    ARC_RESET,
    ARC_COUNT, // tokens('p') in one of the transition's expressions
    ARC_OUTPUT,
    ARC_KINDS
} ArcKind;

// Several arcs of one kind may join the same two nodes only where the place is coloured.
typedef struct {
    ArcKind kind;
    uint32_t place;
    int64_t weight;     // for ARC_COUNT, the slot that receives the count
    const Expr *colour; // matched, or on an output computed; may be NULL
    SourceSpan at;
    // `>p(x)`: only the token at the front will do, or after other such arcs of this kind, the
    // next. It has a colour and a weight of 1. Its place is not open, and has no other input arcs.
    bool front;
} Arc;

// Such an arc's `weight` is its list's length if that never changes, else 0.
static inline bool arc_is_multiset(const Arc *arc) {
    return arc->colour && arc->colour->is_multiset;
}

// Whether firings can differ in how many tokens they move along it.
static inline bool arc_weight_varies(const Arc *arc) {
    return arc->kind == ARC_RESET || (arc_is_multiset(arc) && arc->weight == 0);
}

typedef enum {
    COMBINE_DEFAULT,
    COMBINE_CARRY,
    COMBINE_BLACK,
    COMBINE_SWAP,
    COMBINE_STACK,
    COMBINE_CAT,
    COMBINE_FASTCAT,
    COMBINE_REV,
    COMBINE_PALINDROME,
    COMBINE_DEGRADE,
    COMBINE_FAST2,
    COMBINE_SLOW2,
    COMBINE_SUM,
    COMBINE_INC,
    COMBINE_COUNT,
    COMBINE_TRANSFORM,
} Combinator;

// As the notation writes it; NULL for DEFAULT and TRANSFORM.
const char *combinator_name(Combinator combinator);

// What a transition does beyond its arcs. Any expression may be NULL, and all zeros is the default.
typedef struct {
    const Expr *guard, *duration, *delay, *weight, *emit;
    const Expr *transform; // for COMBINE_TRANSFORM
    Combinator combinator;
    int64_t priority;
    bool overlap;
    uint32_t slot_count;
    const char *const *slot_names;     // NULL for a slot that holds a count
    const ColourSet *const *slot_sets; // in a typed net
} Settings;

typedef struct {
    const char *name;
    SourceSpan at;
    Value name_value; // the name as text
    Settings settings;
    const Arc *arcs; // by kind, and within a kind as written
    uint32_t first_arc[ARC_KINDS + 1];
    bool plain;        // no guard and no colour on or near it: counts alone decide and describe it
    uint32_t rank;     // its turn under `order` or `priority`
    const Plan *plan;  // in a typed net
    const char *alias; // as for a place
} Transition;

#define ARCS_EACH(arc, transition, kind)                                                           \
    for (const Arc *arc = (transition)->arcs + (transition)->first_arc[kind];                      \
         arc < (transition)->arcs + (transition)->first_arc[(kind) + 1]; arc++)

static inline uint32_t arc_count(const Transition *transition, ArcKind kind) {
    return transition->first_arc[kind + 1] - transition->first_arc[kind];
}

typedef enum { TIMING_STEP, TIMING_EVENT, TIMING_TIMED } Timing;
typedef enum { CONFLICT_PRIORITY, CONFLICT_ORDER, CONFLICT_ROUND_ROBIN, CONFLICT_RANDOM } Conflict;

typedef struct {
    Timing timing;
    Conflict conflict;
    Rat grid;
    int64_t seed;
    bool has_final;
    const ModelRule *model; // NULL for the notation's own firing rule; see binding.h
} NetRules;

#define DEFAULT_NET_RULES ((NetRules){.grid = {1, 16}})

typedef struct Net {
    const char *name;
    SourceSpan at;
    NetRules rules;
    const Place *places;
    const Transition *transitions;
    uint32_t place_count, transition_count;
    bool coloured;                        // some place is
    struct Controller *controller;        // the piece's, if it has rules to keep; else NULL
    const struct Piece *piece;            // whose nets its feeds and formulas may name, or NULL
    struct Recording *recording;          // what its run gives in place of its own, or NULL
    KeySet place_names, transition_names; // numbered as the arrays are
    Arena arena;
} Net;

// Whether it can be performed in more than one way, whatever it is fed.
bool net_has_choices(const Net *net);

// NO_INDEX if there is none.
uint32_t net_find_place(const Net *net, const char *name);
uint32_t net_find_transition(const Net *net, const char *name);

// The place, or else the transition, with that alias; NO_INDEX if there is none.
uint32_t net_find_alias(const Net *net, bool of_place, const char *alias);

// Its values and expressions are not its own: they belong to the piece.
void net_free(Net *net);
