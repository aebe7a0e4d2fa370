// A depth-first search over who goes next in a round. Under a fixed policy the only choices are
// whether an open place obliges; under `random`, any rival may go next.
#include "engine/net/outcomes.h"

#include "engine/base/encoding.h"
#include "engine/net/conflicts.h"
#include "engine/net/knobs.h"
#include "engine/net/regions.h"

// A race with more partial orders than this, or more choices in a row, is too large to list.
enum { RACE_NODES_MAX = 200000, RACE_DEPTH_MAX = 500 };
// In steps of a budget.
enum { RACE_NODE_COST = 16 };

typedef enum { UNTRIED, PASSED, FIRED, DECLINED /* by the outside */ } TurnStatus;

typedef struct {
    uint32_t transition, group, position;
    bool loses; // it has no weight, so it goes after every rival that has
    double weight;
    uint8_t knob; // these two as in its binding
    KnobValues knob_values;
} Entrant;

// One choice in the race. Its ends are half-finished rounds or outcomes, by their `node` numbers.
typedef struct {
    uint32_t from, to;
    double chance;
} RaceLink;

typedef struct {
    Stepper *stepper;
    OutcomeVisitor visit;
    void *context;
    VEC(Entrant) entrants; // group by group
    size_t fired_before;
    bool random, resets, branched, outside_could_fire;
    KeySet seen;
    Bytes key;
    Indices nodes; // the number of each entry of `seen`
    uint32_t node_count;
    bool restricted, barred; // the controller has a say; it has ruled an outcome out
    size_t visits;
    // The firings of an outcome that no other can equal, being the first choice's and no more; or
    // 0.
    size_t unique_firings;
    RaceLink link; // the choice in hand, which has yet to lead anywhere
    // When weighing. A link comes after all those that lead on from it.
    Chances *chances;
    VEC(RaceLink) links;
    Indices visited; // the outcomes' nodes
} Race;

static bool has_failed(const Race *race) {
    return stepper_failure(race->stepper)->failed;
}

// Points the link in hand at the key's node.
static bool key_is_new(Race *race) {
    uint32_t entry = key_set_add(&race->seen, race->key.items, race->key.count);
    bool is_new = entry == race->nodes.count;
    if (is_new)
        VEC_PUSH(race->nodes, race->node_count++);
    race->link.to = race->nodes.items[entry];
    return is_new;
}

// The order of two firings shows in the colours that they move, and in what a reset finds left.
static void encode_coloured_dues(const Race *race, const Net *net, const Dues *dues, Bytes *key) {
    VEC_EACH (due, *dues) {
        if (due->kind > DUE_GIVE || !(net->places[due->index].coloured || race->resets))
            continue;
        encode_unsigned(key, (uint64_t)due->index * 4 + due->kind + 1);
        encode_unsigned(key, (uint64_t)due->count);
        encode_signed(key, due->at.num);
        encode_signed(key, due->at.den);
        colour_encode(due->colour, key);
    }
    encode_unsigned(key, 0);
}

// When the stepper hears what is emitted, who took which token is part of the outcome.
static void encode_sounds(Race *race) {
    const Stepper *stepper = race->stepper;
    uint64_t sum = 0;
    bool hears = stepper->listening || !stepper->binder.exploring;
    for (size_t i = race->fired_before; hears && i < stepper->fired.count; i++)
        sum += firing_hash(&stepper->fired.items[i]);
    encode_unsigned(&race->key, sum);
}

// Many orders lead to the same half-finished round.
static bool is_new_partial(Race *race, const State *state, const uint8_t *progress) {
    race->key.count = 0;
    VEC_PUSH(race->key, 0);
    VEC_APPEND(race->key, progress, race->entrants.count);
    marking_encode(&state->free, &race->key);
    encode_sounds(race);
    encode_coloured_dues(race, state->net, &race->stepper->landing, &race->key);
    encode_coloured_dues(race, state->net, &race->stepper->deferred, &race->key);
    return key_is_new(race);
}

static bool is_new_outcome(Race *race, const State *after, const uint8_t *progress) {
    race->key.count = 0;
    VEC_PUSH(race->key, 1);
    for (size_t i = 0; i < race->entrants.count; i++)
        VEC_PUSH(race->key, progress[i] == FIRED);
    state_encode(after, &race->key);
    encode_sounds(race);
    return key_is_new(race);
}

static bool waits_by_region(const Race *race, const State *state, bool fired) {
    return !fired && race->outside_could_fire && state->dues.count > 0;
}

// Lets time pass after a round. Returns false if nothing would come of that.
static bool move_on(const Race *race, State *state, Outcome *outcome) {
    bool timed = state->net->rules.timing == TIMING_TIMED, fired = outcome->fired_count > 0;
    if (!fired && !race->outside_could_fire && state->dues.count == 0)
        return false;
    if (state->net->controller)
        outcome->seen = monitor_move_on(state, race->stepper, outcome->fired, outcome->fired_count);
    if (state->net->controller || (fired && timed))
        return true;
    Rat grid = state->net->rules.grid;
    Rat next = state->dues.count > 0 ? state_next_instant(state) : rat_add(state->now, grid);
    if (waits_by_region(race, state, fired))
        next = rat_min(next, region_next_instant(state, region_unit(state->net)));
    if (timed && rat_less(race->stepper->next_arrival, next))
        next = race->stepper->next_arrival;
    state_advance(state, race->stepper, next);
    return true;
}

static void note_link(Race *race, RaceLink link) {
    if (race->chances)
        VEC_PUSH(race->links, link);
}

static bool offer(Race *race, State *state, const uint8_t *progress, Outcome *outcome) {
    Stepper *stepper = race->stepper;
    if (race->restricted && (outcome->seen.broken || !monitor_is_winning(state, stepper)))
        return race->barred = true;
    if (race->branched) {
        bool is_unique = race->unique_firings > 0 && outcome->fired_count == race->unique_firings;
        if (is_unique)
            race->link.to = race->node_count++;
        bool is_new = is_unique || is_new_outcome(race, state, progress);
        note_link(race, race->link);
        if (!is_new)
            return true;
        if (race->chances)
            VEC_PUSH(race->visited, race->link.to);
    }
    race->visits++;
    return race->visit(race->context, outcome);
}

static bool finish(Race *race, State *state, const uint8_t *progress) {
    Stepper *stepper = race->stepper;
    size_t fired = stepper->fired.count - race->fired_before, touched = stepper->touched.count;
    // Ending a round sorts and empties these, and the choices still to be tried share their start.
    Dues deferred = {0};
    if (race->branched)
        VEC_ASSIGN(deferred, stepper->deferred);
    state_end_round(state, stepper);
    Outcome outcome = {.after = state,
                       .fired = fired > 0 ? stepper->fired.items + race->fired_before : NULL,
                       .fired_count = fired,
                       .by_region = waits_by_region(race, state, fired > 0)};
    bool happened = move_on(race, state, &outcome);
    VEC_ASSIGN(stepper->deferred, deferred);
    VEC_FREE(deferred);
    stepper->touched.count = touched;
    if (has_failed(race))
        return false;
    return !happened || offer(race, state, progress, &outcome);
}

static const Binding *binding_for(const Race *race, const State *state, const Entrant *entrant) {
    return binding_oldest(&race->stepper->binder, entrant->transition,
                          (Supply){&state->free, &state->present, state->claimed});
}

// Within a round tokens only go, so only a capacity can block a transition now and not later.
static bool may_be_unblocked(const Net *net, const Entrant *entrant) {
    ARCS_EACH (arc, &net->transitions[entrant->transition], ARC_OUTPUT)
        if (net->places[arc->place].capacity != NO_CAPACITY)
            return true;
    return false;
}

typedef struct {
    uint32_t entrant;
    bool fires, declined;
} Choice;
typedef VEC(Choice) Choices;

// A knob has one value for the whole round, so who has fired, and who has not, narrows it down.
static KnobValues knob_values_left(const Race *race, const uint8_t *progress, uint8_t knob) {
    KnobValues left = EVERY_KNOB_VALUE;
    for (size_t i = 0; i < race->entrants.count; i++) {
        const Entrant *entrant = &race->entrants.items[i];
        if (entrant->knob == knob && progress[i] >= FIRED)
            left &= progress[i] == FIRED ? entrant->knob_values : ~entrant->knob_values;
    }
    return left;
}

// What can happen next in the group that starts at `first`.
static void list_choices(Race *race, const State *state, uint8_t *progress, size_t first,
                         Choices *choices) {
    Entrant *entrants = race->entrants.items;
    for (uint32_t i = (uint32_t)first;
         i < race->entrants.count && entrants[i].group == entrants[first].group; i++) {
        if (progress[i] != UNTRIED)
            continue;
        if (entrants[i].loses && choices->count > 0)
            break;
        const Binding *binding = binding_for(race, state, &entrants[i]);
        bool may_decline = binding && binding->needs_outside;
        race->outside_could_fire |= may_decline;
        if (binding && binding->knob) {
            KnobValues left = knob_values_left(race, progress, entrants[i].knob = binding->knob);
            entrants[i].knob_values = binding->knob_values;
            may_decline = (left & ~binding->knob_values) != 0;
            binding = left & binding->knob_values ? binding : NULL;
        }
        if (binding)
            VEC_PUSH(*choices, (Choice){i, true, false});
        if (binding ? may_decline : race->random && may_be_unblocked(state->net, &entrants[i]))
            VEC_PUSH(*choices, (Choice){i, false, binding != NULL});
        else if (!binding)
            progress[i] = PASSED;
        if (entrants[i].loses && choices->count > 0)
            break;
    }
}

static void choose(Race *race, State *state, uint8_t *progress, Choice choice) {
    bool fired = choice.fires &&
                 state_try(state, race->stepper, race->entrants.items[choice.entrant].transition);
    if (fired && state->net->rules.timing == TIMING_EVENT)
        memset(progress, PASSED, race->entrants.count);
    progress[choice.entrant] = fired ? FIRED : choice.declined ? DECLINED : PASSED;
}

static bool explore(Race *race, State *state, uint8_t *progress, size_t first, size_t depth);

static bool branch(Race *race, const State *state, const uint8_t *progress, size_t first,
                   size_t depth, const Choices *choices) {
    Stepper *stepper = race->stepper;
    if (depth > 0 && !is_new_partial(race, state, progress)) {
        note_link(race, race->link);
        return true;
    }
    if (race->node_count > RACE_NODES_MAX || depth > RACE_DEPTH_MAX)
        return failure_undecidable(&stepper->binder.budget.failure, state->net->at,
                                   "one round has more than %d ways to go, which is the limit",
                                   RACE_NODES_MAX);
    size_t fired = stepper->fired.count, landing = stepper->landing.count,
           deferred = stepper->deferred.count;
    uint8_t *own = NEW(uint8_t, race->entrants.count);
    bool more = race->branched = true;
    RaceLink arrival = race->link;
    double total = 0;
    bool all_fire = true;
    VEC_EACH (choice, *choices) {
        total += race->entrants.items[choice->entrant].weight;
        all_fire &= choice->fires;
    }
    for (size_t i = 0; more && i < choices->count; i++) {
        race->unique_firings = depth == 0 && all_fire ? fired - race->fired_before + 1 : 0;
        State *copy = stepper_scratch(stepper, depth + 1, state);
        choose(race, copy, memcpy(own, progress, race->entrants.count), choices->items[i]);
        race->link = (RaceLink){
            arrival.to, .chance = race->entrants.items[choices->items[i].entrant].weight / total};
        more = explore(race, copy, own, first, depth + 1);
        stepper->fired.count = fired;
        stepper->landing.count = landing;
        stepper->deferred.count = deferred;
    }
    if (depth > 0)
        note_link(race, arrival);
    free(own);
    return more;
}

static bool explore(Race *race, State *state, uint8_t *progress, size_t first, size_t depth) {
    Choices choices = {0};
    while (first < race->entrants.count && choices.count <= 1 && !has_failed(race)) {
        choices.count = 0;
        list_choices(race, state, progress, first, &choices);
        bool any_fires = false;
        VEC_EACH (choice, choices)
            any_fires |= choice->fires;
        if (!any_fires) {
            uint32_t group = race->entrants.items[first].group;
            VEC_EACH (choice, choices)
                progress[choice->entrant] = PASSED;
            while (choices.count == 0 && first < race->entrants.count &&
                   race->entrants.items[first].group == group)
                first++;
            choices.count = 0;
        } else if (choices.count == 1) {
            choose(race, state, progress, choices.items[0]);
        }
    }
    bool more = !has_failed(race) &&
                (choices.count > 1 ? branch(race, state, progress, first, depth, &choices)
                                   : finish(race, state, progress));
    VEC_FREE(choices);
    return more;
}

static int by_group(const void *left, const void *right) {
    const Entrant *a = left, *b = right;
    return a->group != b->group ? COMPARE(a->group, b->group) : COMPARE(a->position, b->position);
}

// Passes each half-finished round's chance on along its links.
static void add_up_chances(const Race *race) {
    Chances *chances = race->chances;
    double *of_node = NEW(double, race->node_count), total = 0;
    of_node[0] = 1;
    for (size_t i = race->links.count; i-- > 0;) {
        const RaceLink *link = &race->links.items[i];
        of_node[link->to] += of_node[link->from] * link->chance;
    }
    VEC_EACH (node, race->visited)
        total += of_node[*node];
    VEC_EACH (node, race->visited)
        VEC_PUSH(*chances, of_node[*node] / total);
    free(of_node);
}

bool outcomes_weigh(const State *state, Stepper *stepper, OutcomeVisitor visit, void *context,
                    Chances *chances) {
    assert(!chances || !stepper->binder.exploring);
    Race race = {.stepper = stepper,
                 .visit = visit,
                 .context = context,
                 .fired_before = stepper->fired.count,
                 .restricted = state->net->controller && !stepper->ignores_controller,
                 .chances = chances,
                 .node_count = 1};
    State *copy = stepper_scratch(stepper, 0, state);
    agenda_list_turns(copy, stepper);
    race.random = state->net->rules.conflict == CONFLICT_RANDOM && stepper->turns.count > 1;
    uint32_t *groups = race.random ? conflict_sets(copy, stepper) : NULL;
    for (uint32_t i = 0; i < stepper->turns.count; i++) {
        const Turn *turn = &stepper->turns.items[i];
        VEC_PUSH(race.entrants, (Entrant){turn->transition, groups ? groups[i] : i, i,
                                          turn->key == LAST_TURN, turn->weight, 0, 0});
        race.resets |= state->net->rules.timing == TIMING_TIMED &&
                       arc_count(&state->net->transitions[turn->transition], ARC_RESET) > 0;
    }
    if (groups)
        VEC_SORT(race.entrants, by_group);
    uint8_t *progress = NEW(uint8_t, race.entrants.count);
    bool finished = explore(&race, copy, progress, 0, 0);
    stepper->fired.count = race.fired_before;
    stepper->landing.count = stepper->deferred.count = 0;
    if (chances) {
        chances->count = 0;
        if (race.branched && finished)
            add_up_chances(&race);
        else if (race.visits > 0)
            VEC_PUSH(*chances, 1);
    }
    stepper->binder.work += RACE_NODE_COST * (int64_t)(race.node_count - 1);
    free(progress);
    free(groups);
    VEC_FREE(race.nodes);
    VEC_FREE(race.links);
    VEC_FREE(race.visited);
    VEC_FREE(race.entrants);
    VEC_FREE(race.key);
    key_set_free(&race.seen);
    if (!finished || race.visits > 0 || !race.barred)
        return finished;
    // A poke has left no way to keep the rules, so the net plays freely.
    stepper->ignores_controller = true;
    finished = outcomes_weigh(state, stepper, visit, context, chances);
    stepper->ignores_controller = false;
    return finished;
}

bool outcomes_each(const State *state, Stepper *stepper, OutcomeVisitor visit, void *context) {
    return outcomes_weigh(state, stepper, visit, context, NULL);
}
