// Where the firings of a round could as well come one after another, each performance is some order
// of firings. Then what no order reaches, no seed does, and orders are much easier to reduce.
#include "analysis/methods.h"

// Orders that need more than this are unlikely to be the easier view.
enum { ORDERS_MARKINGS_MAX = 50000 };

// Some arcs look at the start of the round, which a later firing of an order does not see.
static bool rounds_are_orders(const Net *net) {
    // Timed firings fill a queue in the order in which they end.
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].fifo && net->rules.timing == TIMING_TIMED)
            return false;
    for (uint32_t t = 0; net->rules.timing != TIMING_EVENT && t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        if (transition->first_arc[ARC_READ] != transition->first_arc[ARC_COUNT] ||
            (arc_count(transition, ARC_COUNT) > 0 && (net->coloured || transition->settings.guard)))
            return false;
    }
    return !net->rules.model;
}

// While a firing runs, the marking is none that an order has to pass through.
static bool only_markings_matter(const Net *net, Reach reach) {
    return net->rules.timing == TIMING_TIMED
               ? reach_is_deadlock(reach)
               : reach.test && !formula_contains(reach.test, FORMULA_FIRING, FORMULA_FIRING);
}

bool decide_by_orders(const Question *question, Verdict *verdict) {
    const Search *search = &question->search;
    Reach reach = reach_of(question->formula);
    if (search->view != VIEW_PLAYED || search->start || !only_markings_matter(search->net, reach) ||
        !rounds_are_orders(search->net) || is_small_enough_as_it_is(question))
        return false;
    Question orders = *question;
    orders.search.view = VIEW_ORDERS;
    orders.search.effort = effort_at_most(search->effort, ORDERS_MARKINGS_MAX);
    Verdict own = decide(&orders);
    bool unreachable = own.answer == answer_not(reach.if_found);
    verdict->markings += own.markings;
    if (unreachable) {
        verdict->answer = own.answer;
        verdict->used |= own.used;
    }
    verdict_free(&own);
    return unreachable;
}
