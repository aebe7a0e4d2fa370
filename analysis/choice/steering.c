#include "analysis/choice/steering.h"

#include "engine/base/heap.h"
#include "engine/net/choice_graph.h"
#include "engine/net/synthesis.h"

// A performer is waiting for the answer.
enum { STEERING_STATES_MAX = 300000, STEERING_CYCLES_MAX = 1024 };

// A node of the graph, reached at some time.
typedef struct {
    uint32_t node, parent, label;
    uint32_t round;
    Rat at;
    bool arrives; // the branch to it brought a token to the place
} Waypoint;

typedef struct {
    const Destination *destination;
    ChoiceGraph graph;
    VEC(int64_t) counts; // the place's tokens at each node
    VEC(Waypoint) waypoints;
    KeySet passed;
    Heap soonest;
    Rat earlier; // the last arrival found before the time that was asked for
} RouteSearch;

static int64_t count_at(RouteSearch *search, uint32_t node) {
    while (search->counts.count <= node)
        VEC_PUSH(search->counts, choice_graph_load(&search->graph, (uint32_t)search->counts.count)
                                     ->present.counts[search->destination->place]);
    return search->counts.items[node];
}

// Outside `timed`, a round's tokens are there from its own instant, as `timeline` shows them.
static Rat arrival_of(const RouteSearch *search, const Waypoint *point) {
    const Net *net = search->graph.net;
    bool by_round = net->rules.timing != TIMING_TIMED && point->parent != NO_INDEX &&
                    value_is_black(net->places[search->destination->place].feed);
    return by_round ? search->waypoints.items[point->parent].at : point->at;
}

static void reach(RouteSearch *search, Waypoint point) {
    VEC_PUSH(search->waypoints, point);
    heap_push(&search->soonest, point.arrives ? arrival_of(search, &point) : point.at,
              (uint32_t)search->waypoints.count - 1);
}

// Up to the time that was asked for, when a node is reached matters. After it, only the first does.
static bool is_new(RouteSearch *search, const Waypoint *point) {
    Rat wanted = search->destination->at;
    bool timed = rat_valid(wanted) && !rat_less(wanted, point->at);
    int64_t key[] = {point->node, timed ? point->at.num : 0, timed ? point->at.den : 0};
    size_t known = search->passed.keys.count;
    return key_set_add(&search->passed, key, sizeof key) == known;
}

static bool follow(RouteSearch *search, uint32_t index) {
    Waypoint from = search->waypoints.items[index];
    ChoiceGraph *graph = &search->graph;
    while (graph->ends.count <= from.node)
        if (choice_graph_size(graph) > STEERING_STATES_MAX || !choice_graph_expand(graph))
            return false;
    int64_t count = count_at(search, from.node);
    Edges branches = choice_graph_branches(graph, from.node);
    VEC_EACH (branch, branches) {
        Rat duration = choice_graph_label(graph, branch->label)->duration;
        reach(search, (Waypoint){branch->target, index, branch->label,
                                 duration.num == 0 ? from.round + 1 : 0, rat_add(from.at, duration),
                                 count_at(search, branch->target) > count});
    }
    return search->waypoints.count < 8 * STEERING_STATES_MAX;
}

// Dijkstra's method. Returns the first arrival that is not too early, or NO_INDEX.
static uint32_t first_arrival(RouteSearch *search, bool *exhausted) {
    Rat wanted = search->destination->at,
        last = rat_add(search->destination->from->next, rat_int(STEERING_CYCLES_MAX));
    *exhausted = false;
    while (search->soonest.count > 0) {
        HeapEntry entry = heap_pop(&search->soonest);
        Waypoint *point = &search->waypoints.items[entry.item];
        if (!rat_valid(point->at) || rat_less(last, entry.key))
            return NO_INDEX;
        if (point->arrives) {
            if (!rat_less(entry.key, wanted))
                return entry.item;
            search->earlier = entry.key;
            point->arrives = false;
            heap_push(&search->soonest, point->at, entry.item);
        } else if (is_new(search, point) && !follow(search, entry.item)) {
            return NO_INDEX;
        }
    }
    *exhausted = true;
    return NO_INDEX;
}

static void list_firings(RouteSearch *search, uint32_t last, SteeredRoute *route) {
    Indices path = {0};
    for (uint32_t at = last; at > 0; at = search->waypoints.items[at].parent)
        VEC_PUSH(path, at);
    while (path.count > 0) {
        const Waypoint *point = &search->waypoints.items[path.items[--path.count]],
                       *from = &search->waypoints.items[point->parent];
        const BranchLabel *label = choice_graph_label(&search->graph, point->label);
        bool chosen = choice_graph_branches(&search->graph, from->node).count > 1;
        for (uint32_t i = 0; i < label->fired_count; i++)
            VEC_PUSH(route->firings, (RouteFiring){from->at, from->round, label->fired[i], chosen});
    }
    VEC_FREE(path);
}

void steering_apply(const SteeredRoute *route, State *state) {
    state->route.count = 0;
    for (size_t i = route->firings.count; i-- > 0;) {
        const RouteFiring *firing = &route->firings.items[i];
        VEC_PUSH(state->route, (SteeredTurn){firing->at, firing->round, firing->transition});
    }
}

static bool is_on_route(const SteeredRoute *route, size_t first, const Firing *firing) {
    for (size_t i = first;
         i < route->firings.count && rat_equal(route->firings.items[i].at, firing->at); i++)
        if (route->firings.items[i].transition == firing->transition &&
            route->firings.items[i].round == firing->round)
            return true;
    return false;
}

// Whether a performance that is steered this way fires what the route says, and gets there.
static bool replays(const Destination *destination, const SteeredRoute *route) {
    Driver driver;
    driver_open(&driver, destination->from->state.net, destination->store, destination->feeder);
    Cursor cursor = cursor_copy(destination->from);
    state_adopt_colours(&cursor.state, driver.store);
    controller_extend(&driver.stepper, &cursor);
    steering_apply(route, &cursor.state);
    size_t matched = 0;
    bool arrived = false;
    while (rat_valid(cursor.next) && !rat_less(route->arrival, cursor.next) &&
           cursor_step(&cursor, &driver, &UNMETERED)) {
        size_t first = matched;
        VEC_EACH (firing, driver.stepper.fired)
            matched += is_on_route(route, first, firing);
        VEC_EACH (place, driver.stepper.touched)
            arrived |= *place == destination->place && rat_equal(cursor.state.now, route->arrival);
    }
    cursor_free(&cursor);
    driver_close(&driver);
    return arrived && matched == route->firings.count;
}

static void explain(RouteSearch *search, Rat later, bool exhausted, Failure *failure) {
    const Net *net = search->graph.net;
    const char *name = net->places[search->destination->place].name;
    Text why = {0};
    if (rat_valid(search->earlier) || rat_valid(later)) {
        text_format(&why, "no route reaches `%s` at cycle %s; the nearest %s at ", name,
                    rat_text(search->destination->at).text,
                    rat_valid(search->earlier) && rat_valid(later) ? "arrive" : "arrives");
        if (rat_valid(search->earlier))
            text_format(&why, "%s%s", rat_text(search->earlier).text,
                        rat_valid(later) ? " and at " : "");
        if (rat_valid(later))
            text_add(&why, rat_text(later).text);
    } else if (exhausted) {
        text_format(&why, "no route leads to `%s` from here", name);
        if (net->controller)
            text_add(&why, " that keeps the rules");
        else if (net->rules.conflict != CONFLICT_RANDOM)
            text_add(&why, ": only `!conflict random` leaves a choice of who wins");
        text_add(&why, "; `goto` jumps there");
    } else {
        text_format(&why,
                    "no route to `%s` was found within %d cycles and %d states, which are "
                    "the limits",
                    name, STEERING_CYCLES_MAX, STEERING_STATES_MAX);
    }
    failure_set(failure, NOWHERE, "%s", text_string(&why));
    VEC_FREE(why);
}

bool steering_find(const Destination *destination, SteeredRoute *route, Failure *failure) {
    const Cursor *from = destination->from;
    assert(rat_valid(from->next));
    *route = (SteeredRoute){.arrival = from->state.now};
    int64_t present = from->state.present.counts[destination->place];
    if (present > 0 && !rat_valid(destination->at))
        return true;
    RouteSearch search = {.destination = destination};
    choice_graph_open(&search.graph, from->state.net, destination->store, destination->feeder,
                      from);
    controller_extend(&search.graph.stepper, from);
    reach(&search, (Waypoint){0, NO_INDEX, 0, 0, from->next, count_at(&search, 0) > present});
    bool exhausted;
    uint32_t found = first_arrival(&search, &exhausted);
    route->arrival =
        found == NO_INDEX ? RAT_INVALID : arrival_of(&search, &search.waypoints.items[found]);
    if (found != NO_INDEX && rat_compare(route->arrival, destination->at) == 0) {
        list_firings(&search, found, route);
        if (!replays(destination, route))
            failure_set(failure, NOWHERE, "the route that was found does not play as planned");
    } else if (stepper_failure(&search.graph.stepper)->failed) {
        *failure = *stepper_failure(&search.graph.stepper);
    } else {
        bool settled = rat_valid(route->arrival) || exhausted;
        search.earlier = settled ? search.earlier : RAT_INVALID;
        explain(&search, route->arrival, exhausted, failure);
    }
    choice_graph_close(&search.graph);
    VEC_FREE(search.counts);
    VEC_FREE(search.waypoints);
    key_set_free(&search.passed);
    VEC_FREE(search.soonest);
    if (failure->failed)
        VEC_FREE(route->firings);
    return !failure->failed;
}
