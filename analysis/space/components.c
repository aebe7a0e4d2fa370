#include "analysis/space/components.h"

enum { UNSEEN = 0, STEPS_BETWEEN_LOOKS = 4096 };
#define FINISHED UINT32_MAX

typedef struct {
    uint32_t state, next_edge;
    uint32_t lowest; // of the orders that it is known to lead back to
    bool cyclic, leaves, reaches;
} DfsFrame;

typedef struct {
    Space *space;
    const ComponentWalk *walk;
    uint32_t *order; // a state's height in `open`, from 1
    Indices open;
    VEC(DfsFrame) frames;
} Tarjan;

static void enter(Tarjan *walker, uint32_t state) {
    VEC_PUSH(walker->open, state);
    walker->order[state] = (uint32_t)walker->open.count;
    VEC_PUSH(walker->frames, (DfsFrame){.state = state, .lowest = walker->order[state]});
}

static bool is_left_out(const Tarjan *walker, const Edge *edge) {
    IndexSlice fired = space_fired(walker->space, edge);
    for (size_t i = 0; i < fired.count; i++)
        if (fired.items[i] == *walker->walk->without)
            return true;
    return false;
}

// Follows the frame's edges up to one that leads somewhere new, and returns that, or NO_INDEX.
static uint32_t follow_edges(Tarjan *walker, DfsFrame *frame) {
    const ComponentWalk *walk = walker->walk;
    Edges edges = space_edges(walker->space, frame->state);
    for (size_t i = frame->next_edge; i < edges.count; i++)
        __builtin_prefetch(&walker->order[edges.items[i].target]);
    while (frame->next_edge < edges.count) {
        const Edge *edge = &edges.items[frame->next_edge++];
        if ((walk->without && is_left_out(walker, edge)) ||
            (walk->first_of_label && edge > edges.items && edge[-1].label == edge->label))
            continue;
        uint32_t order = walker->order[edge->target];
        if (order == UNSEEN && (!walk->within || bits_has(walk->within, edge->target)))
            return edge->target;
        frame->reaches |= walk->reaching && bits_has(walk->reaching, edge->target);
        if (order == UNSEEN || order == FINISHED) {
            frame->leaves = true;
        } else {
            frame->cyclic = true;
            frame->lowest = MIN_OF(frame->lowest, order);
        }
    }
    return NO_INDEX;
}

static void finish_component(Tarjan *walker, DfsFrame *root) {
    const ComponentWalk *walk = walker->walk;
    size_t first = root->lowest - 1;
    Component component = {walker->open.items + first, walker->open.count - first, root->cyclic,
                           !root->leaves};
    if (walk->visit)
        walk->visit(walk->context, &component);
    VEC_EACH (state, component) {
        walker->order[*state] = FINISHED;
        if (root->reaches)
            bits_add(walk->reaching, *state);
    }
    walker->open.count = first;
    root->leaves = true;
    root->cyclic = false;
}

static void leave(Tarjan *walker) {
    DfsFrame frame = walker->frames.items[--walker->frames.count];
    if (frame.lowest == walker->order[frame.state])
        finish_component(walker, &frame);
    if (walker->frames.count == 0)
        return;
    DfsFrame *parent = &VEC_LAST(walker->frames);
    const Bits *reaching = walker->walk->reaching;
    parent->lowest = MIN_OF(parent->lowest, frame.lowest);
    parent->cyclic |= frame.cyclic;
    parent->leaves |= frame.leaves;
    parent->reaches |= frame.reaches || (reaching && bits_has(reaching, frame.state));
}

bool components_walk(Space *space, const ComponentWalk *walk) {
    Tarjan walker = {.space = space, .walk = walk, .order = NEW(uint32_t, space->count)};
    bool cancelled = false;
    size_t steps = 0;
    for (uint32_t state = 0; state < space->count && !cancelled; state++) {
        if (walker.order[state] == UNSEEN && (!walk->within || bits_has(walk->within, state)))
            enter(&walker, state);
        while (walker.frames.count > 0 && !cancelled) {
            uint32_t next = follow_edges(&walker, &VEC_LAST(walker.frames));
            if (next != NO_INDEX)
                enter(&walker, next);
            else
                leave(&walker);
            cancelled =
                ++steps % STEPS_BETWEEN_LOOKS == 0 && effort_cancelled(&space->search.effort);
        }
    }
    free(walker.order);
    VEC_FREE(walker.open);
    VEC_FREE(walker.frames);
    return !cancelled;
}

typedef struct {
    const Space *space;
    Bits *staying, *reaching;
} Stays;

static void note_staying(void *context, const Component *component) {
    Stays *stays = context;
    // A dead state with an edge has yet to forget what fired.
    if (!component->cyclic &&
        !(component->bottom && space_is_dead(stays->space, *component->items)))
        return;
    VEC_EACH (state, *component) {
        bits_add(stays->staying, *state);
        if (stays->reaching)
            bits_add(stays->reaching, *state);
    }
}

Bits *components_staying(Space *space, const Bits *within, Bits *reaching) {
    Stays stays = {space, bits_new(space->count), reaching};
    components_walk(space, &(ComponentWalk){within, .reaching = reaching, .visit = note_staying,
                                            .context = &stays});
    return stays.staying;
}
