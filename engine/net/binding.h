// Finds bindings. For `p(x) -[ t ]-> q(x + 1)` with a 60 in `p`, the binding is x = 60: it takes
// that token and gives 61. This is the half of the firing rule that every view shares; state.h adds
// time and the conflict policy.
#pragma once
#include "engine/net/marking.h"

typedef struct {
    uint32_t place;
    Value colour;
    int64_t count;
} Tokens;

typedef VEC(Tokens) TokenList;

// For qsort: by place, then colour.
int tokens_in_order(const void *left, const void *right);

// A bit for each value of a knob. A binder may live in an arena, which aligns no further.
typedef unsigned __int128 KnobValues __attribute__((aligned(ARENA_ALIGNMENT)));

typedef struct {
    uint32_t transition;
    Value *slots;
    TokenList taken;     // by input arcs, in their order
    TokenList discarded; // by reset arcs
    TokenList given;
    bool needs_outside;     // it fires only if an open place happens to allow it
    const Marking *aged;    // if a model's rule lets time pass first, the marking then; else NULL
    uint8_t knob;           // as in a place, if all that it needs from outside is that this knob
    KnobValues knob_values; // has one of these values
} Binding;

// Scratch space for finding bindings. Set the first three fields and zero the rest.
typedef struct {
    const Net *net;
    Store *store; // receives computed colours
    // When exploring, a transition may find what it needs in an open place, so arcs on those are
    // skipped. What it finds has the colour UNBOUND, and needing to know more is a failure.
    bool exploring;
    Budget budget; // refilled for each search; holds the failure
    int64_t work;  // steps spent by all searches so far
    Binding binding;
    VEC(Value) slot_stack;
    VEC(struct Pick) picks;
    void *model_scratch; // belongs to the net's ModelRule
} Binder;

void binder_free(Binder *binder);

// The markings that the arcs see. Under `orders`, `free` and `present` are one marking.
typedef struct {
    const Marking *free;    // for input and reset arcs
    const Marking *present; // for read and inhibitor arcs, and tokens('p')
    const int64_t *claimed; // what other firings count for against each capacity; may be NULL
} Supply;

// The binding that takes the oldest tokens, or NULL if there is none or `budget.failure` is set.
// It is the binder's own, and lasts until the next search. Not for a net with a ModelRule.
const Binding *binding_oldest(Binder *binder, uint32_t transition, Supply supply);

// In a marking whose places are sorted, visits every distinct binding of the transition until the
// visitor returns false. Returns false if the visitor did or on a failure. The visitor must not
// change the marking or use the binder.
typedef bool (*BindingVisitor)(void *context, const Binding *binding);
bool binding_each(Binder *binder, uint32_t transition, const Marking *marking, BindingVisitor visit,
                  void *context);

// Whether the transition has a binding, by whichever rule the net has.
bool binding_exists(Binder *binder, uint32_t transition, Supply supply);

// A firing rule that replaces the notation's in a model from another tool; typed/ has the only
// one. Such a net has orders but no run, so the player never meets it. In it an arc with no colour
// means black tokens, colours pass only through variables, and read arcs add up.
struct ModelRule {
    // As binding_each.
    bool (*bindings_each)(Binder *binder, uint32_t transition, const Marking *marking,
                          BindingVisitor visit, void *context);
    void (*free_scratch)(void *scratch);
    // A transition can be kept from firing by others with which it shares no place, through
    // priorities or time stamps. Then no reduction that reasons from the arcs applies.
    bool has_precedence;
    bool counts_by_colour; // "the most tokens in a place" means those of one colour
    uint32_t clock;        // the place whose tokens count the time that has passed, or NO_INDEX
};

static inline bool net_has_precedence(const Net *net) {
    return net->rules.model && net->rules.model->has_precedence;
}

// Fires under `orders`: at once, leaving the places that it gave to sorted.
void binding_apply(const Binding *binding, Marking *marking);

// Appends up to `wanted` of a place's oldest tokens, passing over those that are `spoken_for`.
// Returns how many were lacking.
int64_t tokens_take_oldest(const Marking *marking, uint32_t place, int64_t wanted,
                           const TokenList *spoken_for, TokenList *out);

// How many tokens of a colour the place holds, whether they are ready or must wait.
int64_t tokens_of_colour(const Marking *marking, uint32_t place, Value colour);

// Appends the named variables, as in "x = 60, d = 1/4".
void binding_write(Text *out, const Transition *transition, const Value *slots);
