#include "analysis/performer.h"

#include "analysis/ctl.h"
#include "analysis/joint/joint.h"

static bool is_uncounted(const Place *place, bool feeds_open) {
    return feeds_open ? place_is_open(place) : place->input;
}

static bool touches_uncounted(const Net *net, uint32_t index, bool feeds_open) {
    const Transition *transition = &net->transitions[index];
    for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++)
        if (is_uncounted(&net->places[transition->arcs[i].place], feeds_open))
            return true;
    return false;
}

static bool names_uncounted(const Net *own, const Formula *formula, bool feeds_open) {
    for (uint32_t i = 0; i < formula->term_count; i++) {
        const Net *net = formula_term_net(formula, i) ? formula_term_net(formula, i) : own;
        uint32_t node = formula->terms[i].index;
        if (formula_names_places(formula)
                ? is_uncounted(&net->places[node], feeds_open)
                : formula->kind == FORMULA_ENABLED && touches_uncounted(net, node, feeds_open))
            return true;
    }
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (names_uncounted(own, &formula->operands[i], feeds_open))
            return true;
    return false;
}

const char *why_outside_is_unknown(const Question *question) {
    Search search = question->search;
    search.watched = question->formula;
    if (names_uncounted(search.net, question->formula, false))
        return "it asks about the tokens in an `!input` place, which are up to the performer";
    if (!search_is_joint(&search) && names_uncounted(search.net, question->formula, true))
        return "it asks about the tokens in a fed place, which only `played` counts";
    return NULL;
}

const Place *performer_behind(const Question *question) {
    const Net *net = question->search.net;
    const Place *found = NULL;
    for (uint32_t p = 0; p < net->place_count; p++)
        found = net->places[p].input ? &net->places[p] : found;
    if (!found)
        return NULL;
    Subnets subnets = subnets_in_view(&question->search);
    bool *mentioned = subnets_mentioned(&subnets, question->formula);
    bool whole = formula_contains(question->formula, FORMULA_DEAD, FORMULA_FINAL);
    found = NULL;
    for (uint32_t p = 0; p < net->place_count && !found; p++) {
        uint32_t subnet = subnets.of_place[p].subnet;
        if (net->places[p].input && subnets.items[subnet].net->transition_count > 0 &&
            (whole || mentioned[subnet]))
            found = &net->places[p];
    }
    free(mentioned);
    subnets_free(&subnets);
    return found;
}

static bool needs_performer(const Net *net, const Trace *trace) {
    VEC_EACH (step, trace->steps) {
        VEC_EACH (firing, *step)
            if (touches_uncounted(net, firing->transition, false))
                return true;
        VEC_EACH (firing, step->others)
            if (touches_uncounted(firing->net, firing->transition, false))
                return true;
    }
    return false;
}

void note_performer(const Question *question, Verdict *verdict) {
    if (verdict->performer && (verdict->answer == ANSWER_UNKNOWN ||
                               ctl_is_universal(question->formula, verdict->answer == ANSWER_YES) ||
                               (reach_of(question->formula).test && verdict->trace.exists &&
                                !needs_performer(question->search.net, &verdict->trace))))
        verdict->performer = NULL;
}
