// The run, and why a transition is left out of it.
#include "analysis/space/effects.h"
#include "analysis/words/run_text.h"
#include "views/check/words.h"

enum { REASONS_SHOWN = 8, TRIAL_MARKINGS = 2000 };

Answer loop_is_invariant(const RunReport *run) {
    const Net *net = run->net;
    if (run->fate != RUN_LOOPS)
        return ANSWER_UNKNOWN;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (run->grows[p])
            return ANSWER_UNKNOWN;
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (run->loop_firings[t] > 0 && arc_count(&net->transitions[t], ARC_RESET) > 0)
            return ANSWER_UNKNOWN;
    return answer_of(is_t_invariant(net, run->loop_firings));
}

static const TransitionFacts *facts_in(const Findings *findings, View view, uint32_t transition) {
    return &findings->views[view].space.transitions[transition];
}

static bool is_left_out(const Findings *findings, uint32_t transition) {
    TransitionFate fate = findings_fate(findings, transition);
    return fate == TRANSITION_NEVER_FIRES || fate == TRANSITION_STARVES;
}

// Whether the net would let it fire, or go on firing, in a way that this run does not.
static Answer has_a_chance(const Findings *findings, uint32_t transition) {
    const TransitionFacts *played = facts_in(findings, VIEW_PLAYED, transition);
    const TransitionFacts *orders = facts_in(findings, VIEW_ORDERS, transition);
    if (findings_fate(findings, transition) == TRANSITION_STARVES)
        return answer_or(played->live, orders->live);
    return answer_or(played->fires, orders->fires);
}

static void write_impossible(Text *out, const Findings *findings, const Transition *transition) {
    const SpaceReport *orders = &findings->views[VIEW_ORDERS].space;
    text_format(out, "    `%s` cannot fire in any order", transition->name);
    for (uint32_t i = 0; i < transition->first_arc[ARC_RESET]; i++) {
        const Arc *arc = &transition->arcs[i];
        const PlaceFacts *facts = &orders->places[arc->place];
        const char *place = findings->net->places[arc->place].name;
        if (arc->kind != ARC_INHIBITOR && facts->most_exact && facts->most < arc->weight) {
            text_format(out,
                        ": `%s` never holds more than %lld, and it needs %lld. Give that place "
                        "tokens, or an arc that brings some\n",
                        place, (long long)facts->most, (long long)arc->weight);
            return;
        }
        if (arc->kind == ARC_INHIBITOR && !arc->colour && facts->exact &&
            facts->least >= arc->weight) {
            text_format(out, ": `%s` always holds enough to inhibit it. Let something take them\n",
                        place);
            return;
        }
    }
    text_add(out, ": what it needs is never all there at once. Change its arcs or its guard\n");
}

// Whether under that policy each transition that had a chance can always come to fire again.
static bool policy_cures(const Findings *findings, Conflict conflict) {
    Net net = *findings->net;
    net.rules.conflict = conflict;
    Search search = findings_search(findings, VIEW_PLAYED, true);
    search.net = &net;
    search.effort = effort_at_most(search.effort, TRIAL_MARKINGS);
    SpaceReport trial = report_on_net(&(ReportOptions){.search = search});
    bool cured = trial.can_die == ANSWER_NO;
    for (uint32_t t = 0; t < net.transition_count; t++)
        if (is_left_out(findings, t) && has_a_chance(findings, t) == ANSWER_YES)
            cured &= trial.transitions[t].live == ANSWER_YES;
    report_free(&trial);
    return cured;
}

static void write_cure(Text *out, const Findings *findings) {
    Conflict own = findings->net->rules.conflict;
    if (own == CONFLICT_RANDOM)
        text_add(
            out,
            "    To let one in, try another `!seed`, or give it a higher `w` than its rivals\n");
    else if (own != CONFLICT_ROUND_ROBIN && policy_cures(findings, CONFLICT_ROUND_ROBIN))
        text_add(out, "    With `!conflict round-robin`, all of those fire for ever\n");
    else if (policy_cures(findings, CONFLICT_RANDOM))
        text_add(out, "    With `!conflict random`, all of those always keep a chance\n");
    else
        text_add(out, "    To let one in, give it a higher `pri` than its rivals, under `!conflict "
                      "priority`, or tokens of its own\n");
}

static void write_left_out(Text *out, const Findings *findings) {
    const Net *net = findings->net;
    NameList never = {0}, starved = {0}, by_policy = {0}, unheard = {0};
    for (uint32_t t = 0; t < net->transition_count; t++) {
        TransitionFate fate = findings_fate(findings, t);
        if (is_left_out(findings, t) || fate == TRANSITION_UNDECIDED)
            name_list_add(fate == TRANSITION_NEVER_FIRES ? &never
                          : fate == TRANSITION_STARVES   ? &starved
                                                         : &unheard,
                          net->transitions[t].name);
        if (is_left_out(findings, t) && has_a_chance(findings, t) == ANSWER_YES)
            name_list_add(&by_policy, net->transitions[t].name);
    }
    name_list_write(out, "never fires: ", &never);
    name_list_write(out, "starves (fires only before the loop): ", &starved);
    name_list_write(out, "has not fired yet: ", &unheard);
    size_t shown = 0;
    for (uint32_t t = 0; t < net->transition_count; t++)
        if (findings_fate(findings, t) == TRANSITION_NEVER_FIRES &&
            has_a_chance(findings, t) == ANSWER_NO && shown++ < REASONS_SHOWN)
            write_impossible(out, findings, &net->transitions[t]);
    bool open = net_has_open_place(net), curable = by_policy.count > 0 && !open;
    name_list_write(out,
                    open ? "could fire, given other tokens from outside or another order: "
                         : "left out by this run's policy and timing, not by the net: ",
                    &by_policy);
    if (curable)
        write_cure(out, findings);
}

void write_run_section(Text *out, const Findings *findings) {
    const RunReport *run = &findings->run;
    text_add(out, "  The run ");
    write_run_fate(out, run, findings->request->piece->cps);
    if (run->fate == RUN_UNKNOWN && findings_runs_forever(findings) == ANSWER_YES)
        text_add(out, ", and goes on for ever");
    text_add(out, "\n");
    NameList growing = {0};
    for (uint32_t p = 0; p < run->net->place_count; p++)
        if (run->grows[p])
            name_list_add(&growing, run->net->places[p].name);
    name_list_write(out, "gains tokens each time round: ", &growing);
    Answer invariant = loop_is_invariant(run);
    if (invariant != ANSWER_UNKNOWN)
        text_format(out, "    its loop is %sa T-invariant\n",
                    invariant == ANSWER_YES ? "" : "NOT ");
    write_left_out(out, findings);
}
