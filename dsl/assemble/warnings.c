// What is legal but surely not meant, as far as the net's shape shows it.
#include "dsl/assemble/control_warnings.h"
#include "dsl/assemble/draft.h"
#include "engine/pattern/node.h"

// From this many grids on, firings that overlap are no accident of a long note.
enum { MANY_GRIDS = 4 };

void warn_if_signal(Loader *loader, Value value, SourceSpan at) {
    if (node_traits(value) & TRAIT_SIGNAL)
        load_warning(loader, at,
                     "a signal has no events, so nothing comes of it here; give it a rhythm with "
                     ".segment(n) or .struct(…)");
}

static bool is_pattern(const Expr *expr) {
    return expr && expr->kind == EXPR_CONSTANT && value_is(expr->constant, VALUE_PATTERN);
}

static bool holds_patterns(const Net *net) {
    for (const Place *place = net->places; place < net->places + net->place_count; place++)
        for (uint32_t i = 0; i < place->initial_runs; i++)
            if (value_is(place->initial[i].colour, VALUE_PATTERN))
                return true;
    return false;
}

static void warn_of_long_patterns(Loader *loader, const Net *net) {
    bool has_pattern_tokens = holds_patterns(net);
    for (uint32_t i = 0; i < net->transition_count; i++) {
        const Transition *transition = &net->transitions[i];
        const Expr *duration = transition->settings.duration;
        if (!duration || duration->kind != EXPR_CONSTANT)
            continue;
        bool on_pattern = is_pattern(transition->settings.emit);
        ARCS_EACH (arc, transition, ARC_INPUT)
            on_pattern |= has_pattern_tokens && net->places[arc->place].coloured;
        Rat grids = rat_div(value_rat(duration->constant), net->rules.grid);
        if (on_pattern && rat_valid(grids) && rat_floor(grids) >= MANY_GRIDS) {
            load_warning(loader, transition->at,
                         "the pattern of '%s' lasts %s grids, but its tokens move on after one; "
                         "write '!timing timed' to make the net wait for it",
                         transition->name, rat_text(grids).text);
            return;
        }
    }
}

// Strikes out each transition that needs a place which only durations, or nothing, can fill. Any
// that are left and need a token keep each other going.
typedef struct {
    const Net *net;
    bool *struck;
    uint32_t *suppliers; // for each place, among the transitions that are left
    Indices *takers;
    Indices dry;
} Peeling;

static void strike(Peeling *peeling, uint32_t transition) {
    if (peeling->struck[transition])
        return;
    peeling->struck[transition] = true;
    ARCS_EACH (arc, &peeling->net->transitions[transition], ARC_OUTPUT)
        if (--peeling->suppliers[arc->place] == 0)
            VEC_PUSH(peeling->dry, arc->place);
}

static void peel(Peeling *peeling) {
    const Net *net = peeling->net;
    for (uint32_t i = 0; i < net->transition_count; i++) {
        const Transition *transition = &net->transitions[i];
        peeling->struck[i] = transition->settings.duration || !arc_count(transition, ARC_INPUT);
        if (peeling->struck[i])
            continue;
        ARCS_EACH (arc, transition, ARC_INPUT)
            VEC_PUSH(peeling->takers[arc->place], i);
        ARCS_EACH (arc, transition, ARC_OUTPUT)
            peeling->suppliers[arc->place]++;
    }
    for (uint32_t place = 0; place < net->place_count; place++)
        if (peeling->suppliers[place] == 0)
            VEC_PUSH(peeling->dry, place);
    for (size_t i = 0; i < peeling->dry.count; i++)
        VEC_EACH (taker, peeling->takers[peeling->dry.items[i]])
            strike(peeling, *taker);
}

static void warn_of_instant_loops(Loader *loader, const Net *net) {
    Peeling peeling = {.net = net,
                       .struck = NEW(bool, net->transition_count),
                       .suppliers = NEW(uint32_t, net->place_count),
                       .takers = NEW(Indices, net->place_count)};
    peel(&peeling);
    uint32_t left = 0;
    while (left < net->transition_count && peeling.struck[left])
        left++;
    if (left < net->transition_count)
        load_warning(loader, net->transitions[left].at,
                     "'%s' runs on a loop with no durations, which under timed goes all the way "
                     "round at each grid; give its transitions durations, as in @1/4",
                     net->transitions[left].name);
    for (uint32_t place = 0; place < net->place_count; place++)
        VEC_FREE(peeling.takers[place]);
    free(peeling.takers);
    free(peeling.suppliers);
    free(peeling.struck);
    VEC_FREE(peeling.dry);
}

void warn_of_the_unmeant(Loader *loader) {
    VEC_EACH (section, loader->sections) {
        if (!section->net)
            continue;
        if (section->net->rules.timing == TIMING_TIMED)
            warn_of_instant_loops(loader, section->net);
        else
            warn_of_long_patterns(loader, section->net);
    }
    warn_of_idle_places(loader);
    warn_of_controls(loader);
}
