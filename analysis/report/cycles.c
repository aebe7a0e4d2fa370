#include "analysis/report/steps.h"
#include "analysis/space/components.h"
#include "analysis/space/coverability.h"
#include "analysis/space/fixpoints.h"

// Fairness takes a walk or two over the graph for each transition. This many edges followed are
// about a second.
enum { FAIRNESS_EDGES_MAX = 50000000 };

// Every route ends up in a bottom component, so those decide what stays possible.
typedef struct {
    Space *space;
    size_t bottoms, last_bottom_size;
    size_t *bottoms_with; // for each transition, how many in a row from the first it fires in
} Bottoms;

static void note_component(void *context, const Component *component) {
    Bottoms *found = context;
    Space *space = found->space;
    if (!component->bottom)
        return;
    uint32_t missing = space->search.net->transition_count;
    for (size_t i = 0; i < component->count && missing > 0; i++) {
        Edges edges = space_edges(space, component->items[i]);
        VEC_EACH (edge, edges) {
            IndexSlice fired = space_fired(space, edge);
            VEC_EACH (t, fired)
                if (found->bottoms_with[*t] == found->bottoms) {
                    found->bottoms_with[*t]++;
                    missing--;
                }
        }
    }
    found->bottoms++;
    found->last_bottom_size = component->count;
}

typedef struct {
    const Bits *enabling;
    bool cyclic, enabled_on_cycle;
} Neglect;

static void note_neglect(void *context, const Component *component) {
    Neglect *neglect = context;
    neglect->cyclic |= component->cyclic;
    for (size_t i = 0; component->cyclic && i < component->count; i++)
        neglect->enabled_on_cycle |= bits_has(neglect->enabling, component->items[i]);
}

// Looks at the cycles on which the transition never fires.
static Fairness fairness_of(Space *space, uint32_t transition) {
    Bits *enabling = bits_new(space->count);
    for (uint32_t state = 0; state < space->count; state++)
        if (space_is_enabled(space, state, transition))
            bits_add(enabling, state);
    Neglect anywhere = {.enabling = enabling}, while_enabled = anywhere;
    ComponentWalk walk = {.without = &transition, .visit = note_neglect, .context = &anywhere};
    bool walked = components_walk(space, &walk);
    walk.within = enabling;
    walk.context = &while_enabled;
    walked = walked && (!anywhere.enabled_on_cycle || components_walk(space, &walk));
    free(enabling);
    if (!walked || space->stop)
        return FAIRNESS_UNKNOWN;
    if (!anywhere.enabled_on_cycle)
        return anywhere.cyclic ? FAIRNESS_FAIR : FAIRNESS_IMPARTIAL;
    return while_enabled.cyclic ? FAIRNESS_NONE : FAIRNESS_JUST;
}

static bool affords_fairness(const Space *space) {
    const Net *net = space->search.net;
    uint64_t most = space->search.effort.edges, each = space->edge_count + space->count;
    // The general explorer decodes a state to see what it enables.
    if (space->search.view == VIEW_PLAYED || net->coloured)
        each += space->count * (net->place_count + net->transition_count) / 8;
    return each * net->transition_count <=
           (most > 0 ? MIN_OF(most, FAIRNESS_EDGES_MAX) : FAIRNESS_EDGES_MAX);
}

// A dead state is a bottom component, and most other nets are one as a whole; only where neither
// settles it are they all listed. False if the search was cancelled.
static bool find_bottoms(Space *space, Bottoms *found) {
    found->bottoms = space->dead.count;
    if (space->dead.count > 1)
        return true;
    Bits *reaching = bits_new(space->count);
    bits_add(reaching, space->dead.count > 0 ? space->dead.items[0] : 0);
    bool done = fixpoint_reaching(space, NULL, reaching), all = true;
    for (size_t state = 0; all && state < space->count; state++)
        all = bits_has(reaching, state);
    if (space->dead.count > 0) {
        found->bottoms += !all;
        found->last_bottom_size = 1;
    } else if (all) {
        found->bottoms = 1;
        found->last_bottom_size = space->count;
        for (uint32_t t = 0; t < space->search.net->transition_count; t++)
            found->bottoms_with[t] = bits_has(space->fired, t);
    } else if (done) {
        for (size_t word = 0; word < bits_words(space->count); word++)
            reaching[word] = ~reaching[word];
        done = components_walk(
            space, &(ComponentWalk){reaching, .visit = note_component, .context = found});
    }
    free(reaching);
    return done;
}

void report_cycles(SpaceReport *report, Space *space) {
    uint32_t transitions = space->search.net->transition_count;
    bool fairness = affords_fairness(space);
    Bottoms found = {.space = space, .bottoms_with = NEW(size_t, transitions)};
    if (find_bottoms(space, &found)) {
        size_t homes = found.bottoms == 1 ? found.last_bottom_size : 0;
        mpz_set_ui(report->home_markings, homes);
        mpz_set_ui(report->dead_markings, space->dead.count);
        report->ends_counted = !space->abstracted;
        report->reversible = answer_of(homes == space->count);
        report->can_cycle = space->dead.count == 0 ? ANSWER_YES : fixpoint_has_cycle(space);
        for (uint32_t t = 0; t < transitions; t++) {
            TransitionFacts *facts = &report->transitions[t];
            facts->live = answer_of(found.bottoms_with[t] == found.bottoms);
            if (report->can_cycle == ANSWER_NO)
                facts->fairness = FAIRNESS_IMPARTIAL;
            else if (fairness)
                facts->fairness = fairness_of(space, t);
        }
    }
    free(found.bottoms_with);
}

// Where more tokens never hinder, the net can do whatever it could if each fall from many left the
// fewest; and that is the first edge listed for a firing.
void report_liveness_at_worst(SpaceReport *report, Space *space) {
    const Net *net = space->search.net;
    if (!cover_applies(&space->search))
        return;
    bool *rigid = cover_rigid_places(net), may_hinder = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        may_hinder |= rigid[p] && space->search.ceilings[p] > 0;
    free(rigid);
    Bottoms found = {.space = space, .bottoms_with = NEW(size_t, net->transition_count)};
    ComponentWalk walk = {.first_of_label = true, .visit = note_component, .context = &found};
    if (!may_hinder && components_walk(space, &walk))
        for (uint32_t t = 0; t < net->transition_count; t++)
            if (found.bottoms_with[t] == found.bottoms)
                report->transitions[t].live = report->transitions[t].fires = ANSWER_YES;
    free(found.bottoms_with);
}
