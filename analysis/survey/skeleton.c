#include "analysis/skeleton.h"
#include "analysis/methods.h"
#include "analysis/space/effects.h"
#include "analysis/survey/steps.h"

// The skeleton lacks the endless waits for the outside, and the tokens in open places.
static void forget_outside(Survey *outline, const Net *net) {
    outline->can_cycle = ANSWER_UNKNOWN;
    outline->most_in_marking = -1;
    for (uint32_t t = 0; t < net->transition_count; t++)
        outline->transitions[t].fairness = FAIRNESS_UNKNOWN;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (place_is_open(&net->places[p]))
            outline->places[p] = (PlaceFacts){0};
}

Survey survey_skeleton(const SurveyOrder *order, const Space *probe) {
    const Net *net = order->search.net;
    bool closing = net_has_open_place(net) && order->search.view == VIEW_ORDERS;
    bool wanted = !(order->forbidden & REDUCE_COLOURS) && !failure_is_fault(&probe->failure, net);
    Net *skeleton =
        wanted ? skeleton_new(&order->search, closing ? DROP_OPEN_ARCS : KEEP_OPEN_ARCS) : NULL;
    if (!skeleton)
        return survey_blank(net);
    SurveyOrder black = *order;
    black.search.net = skeleton;
    // A count wants only to hear of growth.
    if (order->only_count)
        black.search.effort = effort_at_most(black.search.effort, 2 * PROBE_MARKINGS);
    Survey outline = survey_whole(&black);
    skeleton_free(skeleton);
    if (closing)
        forget_outside(&outline, net);
    return outline;
}

static void take_answer(Answer *answer, Answer outline) {
    if (*answer == ANSWER_UNKNOWN)
        *answer = outline;
}

void survey_take_outline(Survey *survey, const Survey *outline, const Net *net) {
    take_answer(&survey->can_die, outline->can_die);
    take_answer(&survey->can_cycle, outline->can_cycle);
    if (outline->reversible == ANSWER_NO)
        survey->reversible = ANSWER_NO;
    survey->most_in_marking = MAX_OF(survey->most_in_marking, outline->most_in_marking);
    for (uint32_t t = 0; t < net->transition_count; t++) {
        TransitionFacts *facts = &survey->transitions[t];
        take_answer(&facts->fires, outline->transitions[t].fires);
        take_answer(&facts->live, outline->transitions[t].live);
        facts->fairness = MAX_OF(facts->fairness, outline->transitions[t].fairness);
    }
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!survey->places[p].exact && outline->places[p].unbounded != ANSWER_UNKNOWN)
            survey->places[p] = outline->places[p];
}
