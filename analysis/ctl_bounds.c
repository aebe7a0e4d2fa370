#include "analysis/ctl_bounds.h"

#include "analysis/space/components.h"
#include "engine/base/heap.h"

#define NO_TIME ((Lapse){RAT_ZERO, 0})

static bool is_never(Lapse lapse) {
    return !rat_valid(lapse.cycles);
}

static int lapse_compare(Lapse a, Lapse b) {
    if (is_never(a) || is_never(b))
        return is_never(a) - is_never(b);
    int order = rat_compare(a.cycles, b.cycles);
    return order != 0 ? order : COMPARE(a.nudges, b.nudges);
}

// Sets `overflowed` if the sum of two times is too fine.
static Lapse lapse_add(Lapse a, Lapse b, bool *overflowed) {
    Lapse sum = {rat_add(a.cycles, b.cycles), a.nudges + b.nudges};
    *overflowed |= is_never(sum) && !is_never(a) && !is_never(b);
    return sum;
}

bool lapse_is_within(Lapse lapse, Rat cycles) {
    return lapse_compare(lapse, (Lapse){cycles, 0}) <= 0;
}

// The edges turned round: those into state s are from `first[s]` up to `first[s + 1]`.
typedef struct {
    size_t *first;
    Edge *items;
} Incoming;

static Incoming incoming_edges(Space *space) {
    Incoming incoming = {.first = NEW(size_t, space->count + 2)};
    for (int filling = 0; filling < 2; filling++) {
        for (uint32_t state = 0; state < space->expanded; state++) {
            Edges edges = space_edges(space, state);
            VEC_EACH (edge, edges)
                if (filling)
                    incoming.items[incoming.first[edge->target + 1]++] = (Edge){state, edge->label};
                else
                    incoming.first[edge->target + 2]++;
        }
        for (size_t state = 0; !filling && state < space->count; state++)
            incoming.first[state + 2] += incoming.first[state + 1];
        if (!filling)
            incoming.items = NEW(Edge, incoming.first[space->count + 1]);
    }
    return incoming;
}

// Dijkstra's method, backwards from the goal.
bool times_to_reach(Space *space, const Bits *goal, Rat bound, Lapse *times) {
    Incoming incoming = incoming_edges(space);
    Heap heap = {0};
    bool overflowed = false;
    for (uint32_t state = 0; state < space->count; state++) {
        times[state] = bits_has(goal, state) ? NO_TIME : NEVER;
        if (bits_has(goal, state))
            heap_push(&heap, RAT_ZERO, state);
    }
    while (heap.count > 0 && !effort_cancelled(&space->search.effort)) {
        HeapEntry nearest = heap_pop(&heap);
        Lapse from = times[nearest.item];
        for (size_t i = incoming.first[nearest.item];
             rat_equal(nearest.key, from.cycles) && i < incoming.first[nearest.item + 1]; i++) {
            const Edge *edge = &incoming.items[i];
            Lapse time = lapse_add(from, space_lapse(space, edge), &overflowed);
            if (rat_less(bound, time.cycles) || lapse_compare(time, times[edge->target]) >= 0)
                continue;
            times[edge->target] = time;
            heap_push(&heap, time.cycles, edge->target);
        }
    }
    VEC_FREE(heap);
    free(incoming.first);
    free(incoming.items);
    return !overflowed && !effort_cancelled(&space->search.effort);
}

typedef struct {
    Space *space;
    Lapse *times;
    bool hopeful, overflowed;
} LongestStay;

// No cycle takes no time, since a transition fires at most once an instant.
static void note_stay(void *context, const Component *component) {
    LongestStay *stay = context;
    VEC_EACH (state, *component) {
        Edges edges = component->cyclic ? (Edges){0} : space_edges(stay->space, *state);
        bool stays = *state < stay->space->expanded ? edges.count == 0 : stay->hopeful;
        Lapse longest = stays ? NEVER : NO_TIME;
        VEC_EACH (edge, edges) {
            Lapse time = lapse_add(space_lapse(stay->space, edge), stay->times[edge->target],
                                   &stay->overflowed);
            longest = lapse_compare(time, longest) > 0 ? time : longest;
        }
        stay->times[*state] = longest;
    }
}

bool times_to_leave(Space *space, const Bits *within, bool hopeful, Lapse *times) {
    LongestStay stay = {space, times, hopeful, false};
    for (size_t state = 0; state < space->count; state++)
        times[state] = NO_TIME;
    return components_walk(space, &(ComponentWalk){within, .visit = note_stay, .context = &stay}) &&
           !stay.overflowed;
}

size_t times_follow(Space *space, const Lapse *times, const Bits *goal, Rat bound, Indices *path) {
    uint32_t *seen_at = NEW(uint32_t, space->count); // plus one
    size_t loop_from = NO_INDEX;
    bool overflowed = false;
    for (Lapse passed = NO_TIME; lapse_is_within(passed, bound) && loop_from == NO_INDEX;) {
        uint32_t state = VEC_LAST(*path);
        Edges edges = space_edges(space, state);
        const Edge *edge = edges.items;
        while (edge && edge < edges.items + edges.count &&
               lapse_compare(lapse_add(space_lapse(space, edge), times[edge->target], &overflowed),
                             times[state]) != 0)
            edge++;
        if (!edge || edge == edges.items + edges.count || bits_has(goal, state))
            break;
        seen_at[state] = (uint32_t)path->count;
        passed = lapse_add(passed, space_lapse(space, edge), &overflowed);
        VEC_PUSH(*path, edge->target);
        loop_from = seen_at[edge->target] > 0 ? seen_at[edge->target] - 1 : NO_INDEX;
    }
    free(seen_at);
    return loop_from;
}
