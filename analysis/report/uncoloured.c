#include "analysis/methods.h"
#include "analysis/report/steps.h"
#include "analysis/skeleton.h"
#include "analysis/space/effects.h"

// The skeleton lacks the endless waits for the outside, and the tokens in open places.
static void forget_outside(SpaceReport *uncoloured, const Net *net) {
    uncoloured->can_cycle = ANSWER_UNKNOWN;
    uncoloured->most_in_marking = -1;
    for (uint32_t t = 0; t < net->transition_count; t++)
        uncoloured->transitions[t].fairness = FAIRNESS_UNKNOWN;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (place_is_open(&net->places[p]))
            uncoloured->places[p] = (PlaceFacts){0};
}

SpaceReport report_uncoloured(const ReportOptions *options, const Space *probe) {
    const Net *net = options->search.net;
    bool closing = net_has_open_place(net) && options->search.view == VIEW_ORDERS;
    bool wanted = !(options->forbidden & REDUCE_COLOURS) && !failure_is_fault(&probe->failure, net);
    Net *skeleton =
        wanted ? skeleton_new(&options->search, closing ? DROP_OPEN_ARCS : KEEP_OPEN_ARCS) : NULL;
    if (!skeleton)
        return report_blank(net);
    ReportOptions black = *options;
    black.search.net = skeleton;
    // A count wants only to hear of growth.
    if (options->only_count)
        black.search.effort = effort_at_most(black.search.effort, 2 * PROBE_MARKINGS);
    SpaceReport uncoloured = report_whole(&black);
    skeleton_free(skeleton);
    if (closing)
        forget_outside(&uncoloured, net);
    return uncoloured;
}

static void take_answer(Answer *answer, Answer uncoloured) {
    if (*answer == ANSWER_UNKNOWN)
        *answer = uncoloured;
}

void report_take_uncoloured(SpaceReport *report, const SpaceReport *uncoloured, const Net *net) {
    take_answer(&report->can_die, uncoloured->can_die);
    take_answer(&report->can_cycle, uncoloured->can_cycle);
    if (uncoloured->reversible == ANSWER_NO)
        report->reversible = ANSWER_NO;
    report->most_in_marking = MAX_OF(report->most_in_marking, uncoloured->most_in_marking);
    for (uint32_t t = 0; t < net->transition_count; t++) {
        TransitionFacts *facts = &report->transitions[t];
        take_answer(&facts->fires, uncoloured->transitions[t].fires);
        take_answer(&facts->live, uncoloured->transitions[t].live);
        facts->fairness = MAX_OF(facts->fairness, uncoloured->transitions[t].fairness);
    }
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!report->places[p].exact && uncoloured->places[p].unbounded != ANSWER_UNKNOWN)
            report->places[p] = uncoloured->places[p];
}
