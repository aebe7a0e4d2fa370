#include "analysis/failing.h"

#include "analysis/methods.h"
#include "analysis/skeleton.h"
#include "analysis/space/effects.h"
#include "engine/piece/dependencies.h"
#include "engine/piece/piece.h"

bool net_has_other_performances(const Net *net) {
    Indices heard = nets_heard_by(net);
    bool other = net_has_choices(net);
    VEC_EACH (source, heard)
        other = other || net_has_other_performances(net->piece->nets.items[*source]);
    VEC_FREE(heard);
    return other;
}

// Constants have been checked when the piece was loaded.
static bool can_fail(const Net *net) {
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (!net->transitions[t].plain)
            return true;
    return false;
}

static void search_for_failure(Search search, Verdict *verdict) {
    search.keep_routes = search.keep_fed_colours = true;
    Space *space = space_explore(&search);
    verdict->markings += space->count;
    if (failure_is_fault(&space->failure, search.net))
        verdict->trace = trace_to(space, (uint32_t)space->expanded);
    if (verdict->trace.exists) {
        verdict->answer = ANSWER_YES;
        verdict->failure = space->failure;
    } else if (!space_is_complete(space) || space->sampled_since) {
        verdict->answer = ANSWER_UNKNOWN;
        verdict->reason = space->sampled_since ? space->sampled_since : stop_reason(space->stop);
    }
    space_free(space);
}

// The other subnets stand still, so that they do not multiply the states.
static void search_subnet(const Search *search, const Subnets *subnets, size_t subnet,
                          const Arc *never, Verdict *verdict) {
    Net net = *search->net;
    Transition *transitions =
        memory_copied(net.transitions, net.transition_count, sizeof *transitions);
    bool partial = false;
    for (uint32_t t = 0; t < net.transition_count; t++)
        if (subnets->of_transition[t].subnet != subnet) {
            transition_disable(&transitions[t], &net, never);
            partial = true;
        }
    net.transitions = transitions;
    Search own = *search;
    own.net = &net;
    search_for_failure(own, verdict);
    if (verdict->trace.exists) {
        verdict->trace.reached.net = search->net;
        verdict->trace.partial = partial;
    }
    free(transitions);
}

Verdict find_failing_expression(const Search *search) {
    const Net *net = search->net;
    Verdict verdict = {.answer = ANSWER_NO};
    Subnets subnets = subnets_in_view(search);
    Arc never = {.kind = ARC_INHIBITOR, .weight = 0};
    while (never.place < net->place_count && place_is_open(&net->places[never.place]))
        never.place++;
    if (subnets.count > 1 && never.place < net->place_count && !net->controller) {
        for (size_t i = 0; i < subnets.count && verdict.answer != ANSWER_YES; i++)
            if (can_fail(subnets.items[i].net))
                search_subnet(search, &subnets, i, &never, &verdict);
    } else if (can_fail(net)) {
        search_for_failure(*search, &verdict);
    }
    subnets_free(&subnets);
    return verdict;
}
