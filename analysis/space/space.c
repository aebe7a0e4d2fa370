#include "analysis/space/space.h"
#include "analysis/space/state_table.h"

// Blocks are reserved whole, so there is always a limit.
#define MEMORY_UNSAID ((size_t)256 << 20)
#define MEMORY_MAX (SIZE_MAX > UINT32_MAX ? (size_t)(UINT64_C(1) << 38) : (size_t)1 << 30)
// What a walk over the graph's components takes for each state, at worst.
enum { WALK_BYTES = 24 };

struct SpaceInside {
    Explorer *explorer;
    bool edges_kept;
    Slab edges, edge_ends;
    size_t kept_count, bytes;
};

size_t space_memory_limit(const Space *space) {
    size_t bytes = space->search.effort.bytes;
    return bytes > 0 ? MIN_OF(bytes, MEMORY_MAX) : MEMORY_UNSAID;
}

size_t space_state_limit(const Space *space) {
    size_t markings = space->search.effort.markings;
    return markings > 0 ? MIN_OF(markings, STATES_MAX) : STATES_MAX;
}

bool space_keeps_edges(const Space *space) {
    return space->inside->edges_kept;
}

static void forget_edges(struct SpaceInside *inside) {
    slab_free(&inside->edges);
    slab_free(&inside->edge_ends);
    inside->edges_kept = false;
}

bool space_affords(Space *space, size_t bytes) {
    struct SpaceInside *inside = space->inside;
    size_t limit = space_memory_limit(space);
    bytes += (space->parents.count + space->dead.count) * sizeof(uint32_t) +
             space->overflows.count * sizeof(Overflow) +
             (space->search.keep_edges ? space->count * WALK_BYTES : 0);
    inside->bytes = bytes;
    // Edges can be worked out again, so they give way, and early.
    if (inside->edges_kept &&
        bytes + inside->kept_count * sizeof(Edge) + space->expanded * sizeof(size_t) > limit / 2)
        forget_edges(inside);
    if (bytes > limit)
        space->stop = STOP_MEMORY;
    return bytes <= limit;
}

size_t space_bytes(const Space *space) {
    return space->inside->bytes;
}

Space *space_new(const Search *search) {
    assert(search->view == VIEW_ORDERS || !search->net->rules.model);
    assert(!search->start || search->start->net->place_count == search->net->place_count);
    Space *space = NEW(Space, 1);
    *space = (Space){.search = *search,
                     .count = 1,
                     .fired = bits_new(search->net->transition_count),
                     .inside = NEW(struct SpaceInside, 1)};
    space->is_joint = space_needs_joint(space);
    if (!space->is_joint && search->watched &&
        !formula_contains(search->watched, FORMULA_FIRING, FORMULA_FIRING))
        space->search.watched = NULL;
    if (search->keep_routes)
        VEC_PUSH(space->parents, NO_INDEX);
    space->inside->edges_kept = search->keep_edges;
    Explorer *explorer = (space->is_joint        ? joint_explorer_new
                          : search->explorer_new ? search->explorer_new
                                                 : packed_explorer_new)(space);
    explorer = explorer ? explorer : typed_explorer_new(space);
    explorer = explorer ? explorer : watching_explorer_new(space);
    space->inside->explorer = explorer ? explorer : general_explorer_new(space);
    return space;
}

void space_free(Space *space) {
    if (!space)
        return;
    space->inside->explorer->free(space->inside->explorer);
    forget_edges(space->inside);
    free(space->inside);
    free(space->fired);
    VEC_FREE(space->parents);
    VEC_FREE(space->dead);
    VEC_FREE(space->overflows);
    free(space);
}

static void keep_parents(Space *space, const Expansion *expansion) {
    size_t end = 0;
    for (size_t i = 0, edge = 0; edge < expansion->edges.count; i++) {
        end = i < expansion->state_count ? end + expansion->degrees[i].listed
                                         : expansion->edges.count;
        for (; edge < end; edge++)
            if (expansion->edges.items[edge].target == space->parents.count)
                VEC_PUSH(space->parents, (uint32_t)(space->expanded + i));
    }
}

static void keep_edges(Space *space, const Expansion *expansion) {
    struct SpaceInside *inside = space->inside;
    size_t first = inside->kept_count, most = space_memory_limit(space);
    if (!slab_reserve(&inside->edges, (first + expansion->edges.count + 1) * sizeof(Edge), most) ||
        !slab_reserve(&inside->edge_ends,
                      (space->expanded + expansion->state_count + 1) * sizeof(size_t), most)) {
        forget_edges(inside);
        return;
    }
    size_t *ends = (size_t *)inside->edge_ends.bytes + space->expanded + 1;
    for (size_t i = 0; i < expansion->state_count; i++)
        ends[i] = inside->kept_count += expansion->degrees[i].listed;
    if (inside->kept_count > first)
        memcpy((Edge *)inside->edges.bytes + first, expansion->edges.items,
               (inside->kept_count - first) * sizeof(Edge));
}

void space_restart(Space *space) {
    space->restarts++;
    space->count = 1;
    space->expanded = space->dead.count = space->overflows.count = space->inside->kept_count = 0;
    space->parents.count = MIN_OF(space->parents.count, 1);
    space->edge_count = 0;
    space->stop = STOP_NONE;
    space->abstracted = false;
    memset(space->fired, 0, bits_words(space->search.net->transition_count) * sizeof(Bits));
}

bool space_grow(Space *space) {
    const Effort *effort = &space->search.effort;
    if (space_is_complete(space) || space->stop)
        return false;
    if (effort_cancelled(effort) || (effort->edges > 0 && space->edge_count > effort->edges)) {
        space->stop = effort_cancelled(effort) ? STOP_CANCELLED : STOP_BUDGET;
        return false;
    }
    Expansion expansion = space->inside->explorer->expand(space->inside->explorer);
    if (space->search.keep_routes)
        keep_parents(space, &expansion);
    if (space->inside->edges_kept)
        keep_edges(space, &expansion);
    for (size_t i = 0; i < expansion.state_count; i++) {
        space->edge_count += expansion.degrees[i].counted;
        if (expansion.degrees[i].counted == 0)
            VEC_PUSH(space->dead, (uint32_t)(space->expanded + i));
    }
    space->expanded += expansion.state_count;
    assert(space->expanded <= space->count);
    if (effort->progress)
        effort->progress(effort->context, space->count, space->edge_count);
    return true;
}

bool space_grow_to(Space *space, size_t expanded) {
    while (space->expanded < expanded && space_grow(space)) {
    }
    return !space_is_complete(space) && !space->stop;
}

Space *space_explore(const Search *search) {
    Space *space = space_new(search);
    space_grow_to(space, SIZE_MAX);
    return space;
}

Edges space_edges(Space *space, uint32_t state) {
    struct SpaceInside *inside = space->inside;
    if (state >= space->expanded)
        return (Edges){0};
    if (!inside->edges_kept)
        return inside->explorer->edges(inside->explorer, state);
    const size_t *ends = inside->edge_ends.bytes;
    return (Edges){(Edge *)inside->edges.bytes + ends[state], ends[state + 1] - ends[state]};
}

const Marking *space_marking(Space *space, uint32_t state) {
    assert(state < space->count);
    return space->inside->explorer->marking(space->inside->explorer, state);
}

int64_t space_tokens(Space *space, uint32_t state, uint32_t place) {
    assert(state < space->count && place < space->search.net->place_count);
    Explorer *explorer = space->inside->explorer;
    return explorer->tokens ? explorer->tokens(explorer, state, place)
                            : explorer->marking(explorer, state)->counts[place];
}

__int128 space_extremes(Space *space, int64_t *least, int64_t *most) {
    Explorer *explorer = space->inside->explorer;
    if (explorer->extremes)
        return explorer->extremes(explorer, least, most);
    __int128 largest = 0;
    for (uint32_t state = 0;
         state == 0 || (state < space->count && !effort_cancelled(&space->search.effort));
         state++) {
        const int64_t *counts = space_marking(space, state)->counts;
        __int128 total = 0;
        for (uint32_t p = 0; p < space->search.net->place_count; p++) {
            least[p] = state == 0 ? counts[p] : MIN_OF(least[p], counts[p]);
            most[p] = state == 0 ? counts[p] : MAX_OF(most[p], counts[p]);
            total += counts[p];
        }
        largest = MAX_OF(largest, total);
    }
    return largest;
}

IndexSlice space_fired(const Space *space, const Edge *edge) {
    if (edge->label == SILENT)
        return (IndexSlice){0};
    if (space->search.view == VIEW_ORDERS)
        return (IndexSlice){&edge->label, 1};
    return space->inside->explorer->fired(space->inside->explorer, edge);
}

Lapse space_lapse(const Space *space, const Edge *edge) {
    assert(space->is_joint);
    return joint_explorer_lapse(space->inside->explorer, edge);
}

Explorer *space_explorer(const Space *space) {
    return space->inside->explorer;
}

uint32_t space_choice(Space *space, uint32_t state, size_t edge) {
    Explorer *explorer = space->inside->explorer;
    return explorer->choice ? explorer->choice(explorer, state, edge) : 0;
}

bool space_is_dead(const Space *space, uint32_t state) {
    return space->dead.count > 0 &&
           bsearch(&state, space->dead.items, space->dead.count, sizeof state, compare_indices);
}

bool space_is_enabled(Space *space, uint32_t state, uint32_t transition) {
    assert(state < space->count);
    return space->inside->explorer->is_enabled(space->inside->explorer, state, transition);
}

static bool atom_holds(Space *space, uint32_t state, const Formula *atom) {
    assert(!formula_is_temporal(atom));
    Explorer *explorer = space->inside->explorer;
    if (space->is_joint)
        return joint_explorer_holds(explorer, state, atom);
    if (atom->kind == FORMULA_FINAL)
        return marking_is_final(space_marking(space, state));
    if (atom->kind == FORMULA_FIRING)
        return explorer->is_firing(explorer, state, atom);
    __int128 sum = 0;
    for (uint32_t i = 0; i < atom->term_count; i++) {
        FormulaTerm term = atom->terms[i];
        if (atom->kind == FORMULA_AT_MOST)
            sum += (__int128)term.factor * space_tokens(space, state, term.index);
        else if (atom->kind == FORMULA_ENABLED
                     ? space_is_enabled(space, state, term.index)
                     : tokens_of_colour(space_marking(space, state), term.index, atom->colour))
            return true;
    }
    return atom->kind == FORMULA_AT_MOST ? sum <= atom->bound : atom->kind == FORMULA_TRUE;
}

Answer space_holds(Space *space, uint32_t state, const Formula *formula) {
    assert(state < space->count);
    if (formula->kind == FORMULA_DEAD && !space->is_joint)
        return state < space->expanded ? answer_of(space_is_dead(space, state)) : ANSWER_UNKNOWN;
    if (formula->kind == FORMULA_NOT)
        return answer_not(space_holds(space, state, formula->operands));
    if (formula->kind != FORMULA_AND && formula->kind != FORMULA_OR)
        return answer_of(atom_holds(space, state, formula));
    Answer decisive = answer_of(formula->kind == FORMULA_OR), result = answer_not(decisive);
    for (uint32_t i = 0; i < formula->operand_count; i++) {
        Answer answer = space_holds(space, state, &formula->operands[i]);
        if (answer == decisive)
            return answer;
        if (answer == ANSWER_UNKNOWN)
            result = answer;
    }
    return result;
}

Indices space_route(const Space *space, uint32_t state) {
    assert(space->search.keep_routes && state < space->parents.count);
    Indices route = {0};
    size_t length = 0;
    for (uint32_t at = state; at != NO_INDEX; at = space->parents.items[at])
        length++;
    VEC_RESERVE(route, length);
    route.count = length;
    for (uint32_t at = state; at != NO_INDEX; at = space->parents.items[at])
        route.items[--length] = at;
    return route;
}
