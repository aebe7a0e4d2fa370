// Gives every place plenty of each colour that it may hold, and asks for all bindings, until they
// bring no new colour. That finds every binding that a real marking has, and perhaps more.
#include "analysis/unfold/unfolding.h"

#include "analysis/reduce/plain_net.h"
#include "analysis/space/effects.h"
#include "analysis/space/position.h"
#include "engine/base/hash.h"

// More than the arcs of one transition take between them.
#define PLENTY (INT64_C(1) << 40)
enum { ARC_WEIGHT_MAX = 1 << 20, ARCS_OF_ONE_MAX = 1 << 18, STEPS_FOR_AN_ARC = 4 };

typedef struct {
    Unfolding *unfolding;
    const Net *original;
    UnfoldingLimits limits;
    Binder binder; // of the lenient net
    KeySet known;  // colours in places; once all are known, numbered as the unfolded places are
    TokenList fresh;
    size_t bindings; // of the transition at hand
    bool *has_total;
    NetBuilder *builder;
} Unfolder;

static bool arc_can_unfold(const Net *net, const Transition *transition, const Arc *arc) {
    if (arc->kind == ARC_COUNT || net->places[arc->place].fifo ||
        (arc->kind == ARC_INHIBITOR && arc->colour) || arc->weight > ARC_WEIGHT_MAX)
        return false;
    // In a piece, two read arcs may see one token, where unfolded ones would add up.
    ARCS_EACH (other, transition, ARC_READ)
        if (!net->rules.model && arc->kind == ARC_READ && other < arc && other->place == arc->place)
            return false;
    return !net->rules.model || net->places[arc->place].capacity == NO_CAPACITY;
}

static bool can_unfold(const Net *net) {
    for (const Transition *t = net->transitions; t < net->transitions + net->transition_count; t++)
        for (uint32_t i = 0; i < t->first_arc[ARC_KINDS]; i++)
            if (i >= ARCS_OF_ONE_MAX || !arc_can_unfold(net, t, &t->arcs[i]))
                return false;
    return !net_has_open_place(net) && !net_has_precedence(net);
}

// The same net, but that no number of tokens is too many.
static const Net *lenient_net(Unfolder *unfolder) {
    Arena *arena = &unfolder->unfolding->arena;
    Net *net = arena_copy(arena, unfolder->original, 1, sizeof *net);
    Place *places = arena_copy(arena, net->places, net->place_count, sizeof *places);
    Transition *all = arena_copy(arena, net->transitions, net->transition_count, sizeof *all);
    for (uint32_t p = 0; p < net->place_count; p++) {
        unfolder->has_total[p] = places[p].capacity != NO_CAPACITY;
        places[p].capacity = NO_CAPACITY;
    }
    for (Transition *t = all; t < all + net->transition_count; t++) {
        Arc *arcs = arena_copy(arena, t->arcs, t->first_arc[ARC_KINDS], sizeof *arcs);
        for (Arc *arc = arcs; arc < arcs + t->first_arc[ARC_KINDS]; arc++) {
            unfolder->has_total[arc->place] |=
                arc->kind == ARC_INHIBITOR ||
                (arc->kind == ARC_READ && !arc->colour && !net->rules.model);
            // One of weight 0 marks a transition that has been disabled for good.
            if (arc->kind == ARC_INHIBITOR && arc->weight > 0)
                arc->weight = INT64_MAX;
        }
        t->arcs = arcs;
    }
    for (uint32_t p = 0; p < net->place_count; p++)
        unfolder->has_total[p] &= places[p].coloured;
    net->places = places;
    net->transitions = all;
    return net;
}

typedef struct {
    uint64_t place;
    Value colour;
} ColourKey;

static uint32_t number_colour(Unfolder *unfolder, uint32_t place, Value colour) {
    ColourKey key = {place, value_identity(colour)};
    return key_set_add(&unfolder->known, &key, sizeof key);
}

static void note_colour(Unfolder *unfolder, uint32_t place, Value colour) {
    size_t known = unfolder->known.keys.count;
    if (number_colour(unfolder, place, colour) == known)
        VEC_PUSH(unfolder->fresh, (Tokens){place, colour, PLENTY});
}

static bool within_limits(const Unfolder *unfolder) {
    return unfolder->limits.steps >= 0 &&
           unfolder->known.keys.count + unfolder->bindings <= unfolder->limits.nodes &&
           !effort_cancelled(&unfolder->unfolding->search->effort);
}

static bool count_binding(Unfolder *unfolder, const Binding *binding) {
    unfolder->bindings++;
    unfolder->limits.steps -=
        STEPS_FOR_AN_ARC * (int64_t)(binding->taken.count + binding->given.count + 1);
    return within_limits(unfolder);
}

static bool each_binding(Unfolder *unfolder, uint32_t transition, BindingVisitor visit) {
    Budget *budget = &unfolder->binder.budget;
    budget->steps_left = EVAL_STEPS_MAX;
    bool done =
        binding_each(&unfolder->binder, transition, &unfolder->unfolding->colours, visit, unfolder);
    unfolder->limits.steps -= EVAL_STEPS_MAX - budget->steps_left + 1;
    return done && within_limits(unfolder);
}

static bool note_binding(void *context, const Binding *binding) {
    VEC_EACH (tokens, binding->given)
        note_colour(context, tokens->place, tokens->colour);
    return count_binding(context, binding);
}

// Sets the flag of each transition that the fresh colours may give new bindings.
static void stock_fresh(Unfolder *unfolder, const Neighbours *takers, bool *stale) {
    Marking *colours = &unfolder->unfolding->colours;
    VEC_SORT(unfolder->fresh, tokens_in_order);
    VEC_EACH (tokens, unfolder->fresh) {
        marking_add(colours, tokens->place, tokens->colour, tokens->count);
        if (tokens < &VEC_LAST(unfolder->fresh) && tokens[1].place == tokens->place)
            continue;
        marking_sort(colours, tokens->place);
        unfolder->limits.steps -= marking_run_count(colours, tokens->place);
        IndexSlice users = neighbours_at(takers, tokens->place);
        VEC_EACH (t, users)
            stale[*t] = true;
    }
    unfolder->fresh.count = 0;
}

static bool find_colours(Unfolder *unfolder) {
    const Net *net = unfolder->original;
    for (uint32_t p = 0; p < net->place_count; p++) {
        for (uint32_t i = 0; i < net->places[p].initial_runs; i++)
            note_colour(unfolder, p, net->places[p].initial[i].colour);
        if (!net->places[p].coloured)
            note_colour(unfolder, p, BLACK);
    }
    Neighbours takers = neighbours_of_places(net, 1U << ARC_INPUT | 1U << ARC_READ);
    bool *stale = memset(NEW(bool, net->transition_count + 1), true, net->transition_count);
    bool going = within_limits(unfolder);
    for (bool changed = going; changed;) {
        changed = false;
        for (uint32_t t = 0; going && t <= net->transition_count; t++) {
            changed |= unfolder->fresh.count > 0;
            stock_fresh(unfolder, &takers, stale);
            unfolder->bindings = 0;
            if (stale[t])
                going = each_binding(unfolder, t, note_binding);
            stale[t] = false;
        }
        unfolder->limits.steps -= net->transition_count;
    }
    free(stale);
    neighbours_free(&takers);
    return going;
}

static void add_places(Unfolder *unfolder) {
    Unfolding *unfolding = unfolder->unfolding;
    const Net *net = unfolder->original;
    key_set_free(&unfolder->known);
    for (uint32_t p = 0; p < net->place_count; p++) {
        const Place *place = &net->places[p];
        uint32_t colours = marking_run_count(&unfolding->colours, p), last = NO_INDEX;
        for (uint32_t i = 0; i < colours + unfolder->has_total[p]; i++) {
            number_colour(unfolder, p,
                          i < colours ? marking_run(&unfolding->colours, p, i).colour : UNBOUND);
            last = plain_net_add_place(unfolder->builder, i < colours ? 0 : place->initial_count);
            builder_edit_place(unfolder->builder, last)->instance = place->instance;
        }
        if (place->capacity != NO_CAPACITY)
            builder_edit_place(unfolder->builder, last)->capacity = place->capacity;
        for (const TokenRun *run = place->initial; run < place->initial + place->initial_runs;
             run++)
            builder_add_tokens(unfolder->builder, number_colour(unfolder, p, run->colour), BLACK,
                               run->count);
        unfolding->first_place[p + 1] = builder_peek(unfolder->builder)->place_count;
    }
}

static void add_arc(Unfolder *unfolder, ArcKind kind, uint32_t place, int64_t weight) {
    plain_net_add_arc(unfolder->builder, (uint32_t)unfolder->unfolding->origins.count - 1, kind,
                      place, weight);
}

static uint32_t total_of(const Unfolder *unfolder, uint32_t place) {
    return unfolder->unfolding->first_place[place + 1] - 1;
}

static bool add_tokens(Unfolder *unfolder, ArcKind kind, Tokens tokens) {
    uint32_t place = number_colour(unfolder, tokens.place, tokens.colour);
    if (place >= builder_peek(unfolder->builder)->place_count)
        return false;
    add_arc(unfolder, kind, place, tokens.count);
    if (unfolder->has_total[tokens.place] && kind != ARC_READ)
        add_arc(unfolder, kind, total_of(unfolder, tokens.place), tokens.count);
    return true;
}

static bool add_read_arc(Unfolder *unfolder, const Arc *arc, const Binding *binding) {
    if (!arc->colour && !unfolder->original->rules.model) {
        add_arc(unfolder, ARC_READ, total_of(unfolder, arc->place), arc->weight);
        return true;
    }
    Budget budget = {.steps_left = EVAL_STEPS_MAX};
    Evaluator evaluator = {.store = unfolder->binder.store, .budget = &budget};
    Value value = BLACK;
    if (arc->colour && !expr_eval(&evaluator, arc->colour, binding->slots, &value))
        return false;
    if (!arc_is_multiset(arc))
        return add_tokens(unfolder, ARC_READ, (Tokens){arc->place, value, arc->weight});
    bool added = true;
    VEC_EACH (colour, *value.object)
        added &= add_tokens(unfolder, ARC_READ, (Tokens){arc->place, *colour, 1});
    return added;
}

static uint64_t signature_of(const Binding *binding) {
    uint64_t sum = 0;
    for (uint64_t side = 0; side < 2; side++)
        VEC_EACH (tokens, *(side ? &binding->given : &binding->taken))
            sum += (uint64_t)tokens->count *
                   hash_mix(value_hash(tokens->colour), 2 * (uint64_t)tokens->place + side);
    return sum;
}

static bool add_binding(void *context, const Binding *binding) {
    Unfolder *unfolder = context;
    Unfolding *unfolding = unfolder->unfolding;
    const Transition *transition = &unfolder->original->transitions[binding->transition];
    plain_net_add_transition(unfolder->builder);
    VEC_PUSH(unfolding->origins, binding->transition);
    VEC_PUSH(unfolding->signatures, signature_of(binding));
    bool added = true;
    VEC_EACH (tokens, binding->taken)
        added &= add_tokens(unfolder, ARC_INPUT, *tokens);
    VEC_EACH (tokens, binding->given)
        added &= add_tokens(unfolder, ARC_OUTPUT, *tokens);
    ARCS_EACH (arc, transition, ARC_READ)
        added &= add_read_arc(unfolder, arc, binding);
    ARCS_EACH (arc, transition, ARC_INHIBITOR)
        add_arc(unfolder, ARC_INHIBITOR, total_of(unfolder, arc->place), arc->weight);
    ARCS_EACH (arc, transition, ARC_RESET)
        for (uint32_t p = unfolding->first_place[arc->place];
             p < unfolding->first_place[arc->place + 1]; p++) {
            add_arc(unfolder, ARC_RESET, p, 1);
            unfolder->limits.steps -= STEPS_FOR_AN_ARC;
        }
    return added && count_binding(unfolder, binding);
}

static bool build(Unfolder *unfolder) {
    Unfolding *unfolding = unfolder->unfolding;
    unfolder->builder = plain_net_start(unfolder->binder.store);
    add_places(unfolder);
    unfolder->bindings = 0;
    bool built = true;
    for (uint32_t t = 0; built && t < unfolder->original->transition_count; t++) {
        built = each_binding(unfolder, t, add_binding);
        unfolding->first_transition[t + 1] = (uint32_t)unfolding->origins.count;
    }
    unfolding->net = builder_finish(unfolder->builder);
    return built;
}

bool unfolding_init(Unfolding *unfolding, const Search *search, UnfoldingLimits limits) {
    const Net *net = search->net;
    *unfolding = (Unfolding){.search = search};
    if (!can_unfold(net))
        return false;
    Arena *arena = &unfolding->arena;
    unfolding->first_place = ARENA_NEW(arena, uint32_t, net->place_count + 1);
    unfolding->first_transition = ARENA_NEW(arena, uint32_t, net->transition_count + 1);
    Unfolder unfolder = {unfolding, net, limits,
                         .has_total = ARENA_NEW(arena, bool, net->place_count)};
    unfolder.binder =
        (Binder){.net = lenient_net(&unfolder), .store = search->store, .exploring = true};
    unfolding->colours = marking_empty(unfolder.binder.net);
    bool unfolded = find_colours(&unfolder) && build(&unfolder);
    binder_free(&unfolder.binder);
    key_set_free(&unfolder.known);
    VEC_FREE(unfolder.fresh);
    return unfolded;
}

void unfolding_free(Unfolding *unfolding) {
    if (unfolding->net)
        net_free(unfolding->net);
    if (unfolding->colours.net)
        marking_free(&unfolding->colours);
    VEC_FREE(unfolding->signatures);
    VEC_FREE(unfolding->origins);
    arena_free(&unfolding->arena);
}

typedef struct {
    uint64_t signature;
    uint32_t choice;
} SoughtBinding;

static bool pass_unless_wanted(void *context, const Binding *binding) {
    SoughtBinding *wanted = context;
    bool is_other = signature_of(binding) != wanted->signature;
    wanted->choice += is_other;
    return is_other;
}

Route unfolding_route(const Unfolding *unfolding, const Trace *trace) {
    NetPosition position = position_new(unfolding->search);
    Route route = {.loop_length = trace->loop_length};
    VEC_EACH (step, trace->steps) {
        uint32_t transition = unfolding->origins.items[step->items->transition];
        SoughtBinding wanted = {unfolding->signatures.items[step->items->transition], 0};
        binding_each(&position.stepper.binder, transition, &position.state.present,
                     pass_unless_wanted, &wanted);
        route_add(&route, transition, wanted.choice);
        const Binding *binding = position_binding(&position, transition, wanted.choice);
        if (binding)
            binding_apply(binding, &position.state.present);
    }
    position_free(&position);
    return route;
}
