#include "analysis/space/fixpoints.h"

#include "analysis/space/components.h"

// A walk over the components costs about as much as this many passes.
enum { PASSES_MAX = 8 };

typedef struct {
    Space *space;
    Bits *set, *undecided;
    bool grows;       // a state joins the set if a successor is in it; else it leaves if none is
    bool dead_stay;   // a dead state is its own successor
    size_t looked_at; // states
} Fixpoint;

static bool leads_into_set(const Fixpoint *fixpoint, uint32_t state) {
    Edges edges = space_edges(fixpoint->space, state);
    VEC_EACH (edge, edges)
        if (bits_has(fixpoint->set, edge->target))
            return true;
    return edges.count == 0 && fixpoint->dead_stay && space_is_dead(fixpoint->space, state);
}

// Returns whether it changed anything.
static bool pass(Fixpoint *fixpoint, bool upwards) {
    size_t words = bits_words(fixpoint->space->count);
    bool changed = false;
    for (size_t i = 0; i < words && !effort_cancelled(&fixpoint->space->search.effort); i++) {
        size_t word = upwards ? i : words - 1 - i;
        for (Bits left = fixpoint->undecided[word]; left; fixpoint->looked_at++) {
            int index = upwards ? __builtin_ctzll(left) : 63 - __builtin_clzll(left);
            Bits bit = UINT64_C(1) << index;
            left ^= bit;
            if (leads_into_set(fixpoint, (uint32_t)(word * 64) + (uint32_t)index) !=
                fixpoint->grows)
                continue;
            fixpoint->set[word] ^= bit;
            fixpoint->undecided[word] ^= bit;
            changed = true;
        }
    }
    return changed;
}

// Most edges lead to later states, so it starts from the last, unless the way leads to the first.
static bool settles(Fixpoint *fixpoint) {
    bool upwards = fixpoint->grows && bits_has(fixpoint->set, 0), changed = true;
    for (; changed && fixpoint->looked_at < PASSES_MAX * fixpoint->space->count; upwards = !upwards)
        changed = pass(fixpoint, upwards);
    return !changed;
}

// The caller frees it.
static Bits *states_short_of(const Space *space, const Bits *within, const Bits *goal) {
    Bits *states = bits_new(space->count);
    for (size_t word = 0; word < bits_words(space->count); word++)
        states[word] = (within ? within[word] : UINT64_MAX) & (goal ? ~goal[word] : UINT64_MAX);
    states[space->count / 64] &= (UINT64_C(1) << space->count % 64) - 1;
    return states;
}

bool fixpoint_reaching(Space *space, const Bits *within, Bits *goal) {
    Fixpoint fixpoint = {space, goal, states_short_of(space, within, goal), .grows = true};
    if (!settles(&fixpoint))
        components_walk(space, &(ComponentWalk){.within = fixpoint.undecided, .reaching = goal});
    free(fixpoint.undecided);
    return !effort_cancelled(&space->search.effort);
}

bool fixpoint_staying(Space *space, const Bits *within, Bits *goal) {
    size_t words = bits_words(space->count);
    Fixpoint fixpoint = {space, goal, states_short_of(space, within, goal), .dead_stay = true};
    for (size_t word = 0; word < words; word++)
        goal[word] |= fixpoint.undecided[word];
    if (!settles(&fixpoint)) {
        for (size_t word = 0; word < words; word++)
            goal[word] &= ~fixpoint.undecided[word];
        free(components_staying(space, fixpoint.undecided, goal));
    }
    free(fixpoint.undecided);
    return !effort_cancelled(&space->search.effort);
}

static void note_cycle(void *cyclic, const Component *component) {
    *(bool *)cyclic |= component->cyclic;
}

Answer fixpoint_has_cycle(Space *space) {
    Fixpoint fixpoint = {space, states_short_of(space, NULL, NULL),
                         .undecided = states_short_of(space, NULL, NULL)};
    bool cyclic = false;
    if (settles(&fixpoint))
        cyclic = bits_has(fixpoint.set, 0);
    else
        components_walk(
            space, &(ComponentWalk){fixpoint.undecided, .visit = note_cycle, .context = &cyclic});
    free(fixpoint.set);
    free(fixpoint.undecided);
    return effort_cancelled(&space->search.effort) ? ANSWER_UNKNOWN : answer_of(cyclic);
}
