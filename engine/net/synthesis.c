#include "engine/net/synthesis.h"

#include "engine/net/choice_graph.h"

enum {
    SYNTHESIS_STATES_MAX = 2000000,
    SYNTHESIS_MEGABYTES_MAX = 600,
    // A performer waits for these searches. What they leave unseen counts as losing.
    EXTENSION_STATES_MAX = 200000,
    RECOVERY_STATES_MAX = 20000,
};

typedef enum {
    OPEN, // winning, unless it turns out to be losing
    WON,  // whatever else is found
    LOST,
} NodeStatus;

typedef struct {
    ChoiceGraph graph;
    VEC(uint8_t) status;
    uint32_t goals; // a bit for each `AG EF` rule
    BranchSources sources;
    uint32_t *options; // each node's branches that are still allowed
    Indices lost;      // in the order in which they were found to be
    size_t passed_on;  // how many of those their sources have been told of
} Game;

static void game_open(Game *game, const Net *net, const Store *store, const Cursor *start) {
    *game = (Game){0};
    choice_graph_open(&game->graph, net, store, (Feeder){0}, start);
    game->graph.stepper.ignores_controller = true;
    game->graph.goes_past_breaches = false;
    VEC_PUSH(game->status, OPEN);
    for (uint32_t i = 0; i < net->controller->rule_count; i++)
        game->goals |= (uint32_t)(net->controller->rules[i].kind == KEEP_REACHABLE) << i;
}

static void game_close(Game *game) {
    choice_graph_close(&game->graph);
    branch_sources_free(&game->sources);
    free(game->options);
    VEC_FREE(game->status);
    VEC_FREE(game->lost);
}

static bool breaks_rule(const Game *game, uint32_t label) {
    return choice_graph_label(&game->graph, label)->seen.broken != 0;
}

static bool expand(Game *game) {
    ChoiceGraph *graph = &game->graph;
    uint32_t node = (uint32_t)graph->ends.count;
    if (graph->net->controller->winning.slots &&
        monitor_is_winning(choice_graph_load(graph, node), &graph->stepper)) {
        game->status.items[node] = WON;
        choice_graph_skip(graph);
        return true;
    }
    if (!choice_graph_expand(graph))
        return false;
    while (game->status.count < choice_graph_size(graph))
        VEC_PUSH(game->status, OPEN);
    if (choice_graph_branches(graph, node).count == 0) {
        Observation seen = monitor_observe_end(&graph->state, &graph->stepper.binder);
        game->status.items[node] = !seen.broken && seen.met == game->goals ? WON : LOST;
    }
    return true;
}

// Returns whether it saw every state.
static bool explore(Game *game, size_t states_max) {
    ChoiceGraph *graph = &game->graph;
    while (!choice_graph_is_complete(graph))
        if (choice_graph_size(graph) > states_max ||
            choice_graph_bytes(graph) >> 20 > SYNTHESIS_MEGABYTES_MAX || !expand(game))
            return false;
    return true;
}

static void lose(Game *game, uint32_t node) {
    game->status.items[node] = LOST;
    VEC_PUSH(game->lost, node);
}

// A node loses when every branch of it breaks a rule or leads to a node that loses.
static void pass_losses_on(Game *game) {
    for (; game->passed_on < game->lost.count; game->passed_on++) {
        uint32_t node = game->lost.items[game->passed_on];
        SOURCES_EACH(source, game->sources, node)
        if (!breaks_rule(game, source->label) && --game->options[source->node] == 0 &&
            game->status.items[source->node] == OPEN)
            lose(game, source->node);
    }
}

static bool meets_goal(const Game *game, uint32_t node, uint32_t goal) {
    if (game->status.items[node] != OPEN)
        return game->status.items[node] == WON;
    VEC_EACH (branch, choice_graph_branches(&game->graph, node)) {
        Observation seen = choice_graph_label(&game->graph, branch->label)->seen;
        if (!seen.broken && (seen.met & goal) && game->status.items[branch->target] != LOST)
            return true;
    }
    return false;
}

// It also loses when no allowed route leads from it to the goal of an `AG EF` rule.
static void lose_goal(Game *game, uint32_t goal) {
    uint32_t count = (uint32_t)game->status.count;
    bool *reaches = NEW(bool, count);
    Indices queue = {0};
    for (uint32_t node = 0; node < count; node++)
        if ((reaches[node] = meets_goal(game, node, goal)))
            VEC_PUSH(queue, node);
    for (size_t i = 0; i < queue.count; i++) {
        uint32_t node = queue.items[i];
        SOURCES_EACH(source, game->sources, node)
        if (!reaches[source->node] && game->status.items[source->node] == OPEN &&
            !breaks_rule(game, source->label)) {
            reaches[source->node] = true;
            VEC_PUSH(queue, source->node);
        }
    }
    for (uint32_t node = 0; node < count; node++)
        if (!reaches[node] && game->status.items[node] == OPEN)
            lose(game, node);
    pass_losses_on(game);
    VEC_FREE(queue);
    free(reaches);
}

// Returns whether the start loses even with the `AG EF` rules left aside.
static bool solve(Game *game) {
    const ChoiceGraph *graph = &game->graph;
    game->sources = choice_graph_sources(graph);
    game->options = NEW(uint32_t, choice_graph_size(graph));
    while (game->status.count < choice_graph_size(graph))
        VEC_PUSH(game->status, OPEN);
    for (uint32_t node = 0; node < game->status.count; node++) {
        if (node < graph->ends.count)
            VEC_EACH (branch, choice_graph_branches(graph, node))
                game->options[node] += !breaks_rule(game, branch->label);
        if (game->options[node] == 0 && game->status.items[node] != WON)
            lose(game, node);
    }
    pass_losses_on(game);
    bool doomed = game->status.items[0] == LOST;
    for (size_t known = SIZE_MAX; known != game->lost.count;) {
        known = game->lost.count;
        for (uint32_t goals = game->goals; goals; goals &= goals - 1)
            lose_goal(game, goals & -goals);
    }
    return doomed;
}

static StateHashes winning_states(Game *game) {
    StateHashes winning = state_hashes_new(game->status.count - game->lost.count);
    for (uint32_t node = 0; node < game->status.count; node++)
        if (game->status.items[node] != LOST)
            state_hashes_add(&winning,
                             state_hash(choice_graph_load(&game->graph, node), &game->graph.key));
    return winning;
}

// For a start that is doomed: how long the best choices can put the end off. A node is lost after
// all that it leads to, so that order serves.
static Rat latest_breach(const Game *game) {
    Rat *latest = NEW(Rat, game->status.count), start = RAT_ZERO;
    for (size_t i = 0; !rat_valid(latest[0]); i++) {
        uint32_t node = game->lost.items[i];
        start = RAT_ZERO;
        VEC_EACH (branch, choice_graph_branches(&game->graph, node)) {
            Rat after = breaks_rule(game, branch->label) ? RAT_ZERO : latest[branch->target];
            Rat then = rat_add(choice_graph_label(&game->graph, branch->label)->duration, after);
            start = rat_less(start, then) ? then : start;
        }
        latest[node] = start;
    }
    free(latest);
    return start;
}

static void explain_size(Game *game, SourceSpan at, Failure *failure) {
    const Net *net = game->graph.net;
    uint32_t last = (uint32_t)choice_graph_size(&game->graph) - 1, fullest = 0;
    const int64_t *counts = choice_graph_load(&game->graph, last)->present.counts;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (counts[p] - net->places[p].initial_count >
            counts[fullest] - net->places[fullest].initial_count)
            fullest = p;
    Text hint = {0};
    enum { MANY = 16 };
    if (counts[fullest] - net->places[fullest].initial_count > MANY)
        text_format(&hint, "`%s` keeps filling, so give it a capacity", net->places[fullest].name);
    else
        text_add(&hint, "move what the rules do not speak of to another net, or shorten a bound");
    failure_set(failure, at,
                "this is too large to settle: with its rules `%s` has over %zu states; %s",
                net->name, choice_graph_size(&game->graph) - 1, text_string(&hint));
    VEC_FREE(hint);
}

static void explain_loss(Game *game, bool doomed, Failure *failure) {
    const Net *net = game->graph.net;
    const Controller *controller = net->controller;
    SourceSpan at = controller->rules[controller->rule_count - 1].at;
    bool several = controller->rules[0].at.offset != at.offset;
    Text why = {0};
    if (doomed)
        text_format(&why, "whoever wins each conflict, %s fails by cycle %s",
                    several ? "one of them" : "it", rat_text(latest_breach(game)).text);
    else
        text_add(&why, "whoever wins each conflict, there comes a time when what must stay within "
                       "reach is not");
    if (net->rules.conflict != CONFLICT_RANDOM)
        text_add(&why, "; there is nothing to choose unless the net has `!conflict random`");
    failure_set(failure, at, "%s: %s",
                several ? "this rule cannot be kept together with those above it"
                        : "this rule cannot be kept",
                text_string(&why));
    VEC_FREE(why);
}

static bool observe_start(Net *net, Controller *controller, const Store *store, Failure *failure) {
    for (uint32_t i = 0; i < controller->rule_count; i++) {
        KeptRuleKind kind = controller->rules[i].kind;
        bool running = kind == KEEP_AT_FIRST || kind == KEEP_DEADLINE;
        controller->first_timers[i] = running ? controller->rules[i].bound : RAT_INVALID;
    }
    State state = state_initial(net);
    Binder binder = {.net = net, .store = store_new(store)};
    uint32_t broken = monitor_observe(&state, &binder).broken;
    memcpy(controller->first_timers, state.timers, controller->rule_count * sizeof(Rat));
    store_free(binder.store);
    binder_free(&binder);
    state_free(&state);
    return !broken || failure_set(failure, controller->rules[__builtin_ctz(broken)].at,
                                  "this rule cannot be kept: the net breaks it before it starts");
}

typedef enum { KEPT, UNKEEPABLE, UNSETTLED } Settlement;

// Replaces the net's controller with one for these rules.
static Settlement settle(Net *net, const KeptRule *rules, uint32_t count, const Store *store,
                         size_t states_max, Failure *failure) {
    Controller *controller = NEW(Controller, 1);
    controller_free(net->controller);
    net->controller = controller;
    memcpy(controller->rules, rules, count * sizeof *rules);
    controller->rule_count = count;
    if (!observe_start(net, controller, store, failure))
        return UNKEEPABLE;
    Game game;
    game_open(&game, net, store, NULL);
    Settlement settlement = UNSETTLED;
    if (explore(&game, states_max)) {
        bool doomed = solve(&game);
        settlement = game.status.items[0] == LOST ? UNKEEPABLE : KEPT;
        if (settlement == KEPT)
            controller->winning = winning_states(&game);
        else
            explain_loss(&game, doomed, failure);
    } else if (stepper_failure(&game.graph.stepper)->failed) {
        *failure = *stepper_failure(&game.graph.stepper);
    } else {
        explain_size(&game, rules[count - 1].at, failure);
    }
    game_close(&game);
    return settlement;
}

// Finds a better reason than "these rules clash": one that fails alone, or the first few that do.
static void blame(Net *net, const KeptRule *rules, uint32_t count, const Store *store,
                  Failure *failure) {
    for (uint32_t i = 0; count > 1 && i < 2 * count - 2; i++) {
        bool alone = i < count;
        Failure narrower = {0};
        if (settle(net, alone ? &rules[i] : rules, alone ? 1 : i - count + 2, store,
                   RECOVERY_STATES_MAX, &narrower) == UNKEEPABLE) {
            *failure = narrower;
            return;
        }
    }
}

bool controller_synthesise(Net *net, const KeptRule *rules, uint32_t rule_count, const Store *store,
                           Failure *failure) {
    assert(rule_count > 0 && rule_count <= KEPT_RULES_MAX);
    Settlement settlement = settle(net, rules, rule_count, store, SYNTHESIS_STATES_MAX, failure);
    if (settlement == UNKEEPABLE)
        blame(net, rules, rule_count, store, failure);
    if (settlement != KEPT) {
        controller_free(net->controller);
        net->controller = NULL;
    }
    return settlement == KEPT;
}

// Returns whether the start wins.
static bool extend(Stepper *stepper, const Cursor *start, bool past_breaches, size_t states_max) {
    Game game;
    game_open(&game, start->state.net, stepper->binder.store, start);
    game.graph.goes_past_breaches = past_breaches;
    explore(&game, states_max);
    solve(&game);
    bool wins = game.status.items[0] != LOST;
    state_hashes_free(&stepper->also_winning);
    if (wins || past_breaches)
        stepper->also_winning = winning_states(&game);
    game_close(&game);
    return wins;
}

void controller_extend(Stepper *stepper, const Cursor *start) {
    // Where the rules cannot be kept from here, they are taken up again as soon as they can be.
    if (start->state.net->controller && rat_valid(start->next) &&
        !extend(stepper, start, false, EXTENSION_STATES_MAX))
        extend(stepper, start, true, RECOVERY_STATES_MAX);
}
