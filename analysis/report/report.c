// Puts the reports of a net's independent subnets together.
#include "analysis/methods.h"
#include "analysis/report/steps.h"

SpaceReport report_blank(const Net *net) {
    SpaceReport report = {.most_in_marking = -1,
                          .transitions = NEW(TransitionFacts, net->transition_count),
                          .places = NEW(PlaceFacts, net->place_count)};
    mpz_inits(report.markings, report.edges, report.dead_markings, report.home_markings, NULL);
    return report;
}

void report_free(SpaceReport *report) {
    mpz_clears(report->markings, report->edges, report->dead_markings, report->home_markings, NULL);
    free(report->transitions);
    free(report->places);
    VEC_FREE(report->colours);
}

// The report of no subnets at all.
static SpaceReport report_unit(const Net *net) {
    SpaceReport report = report_blank(net);
    report.complete = report.ends_counted = true;
    report.can_die = report.reversible = ANSWER_YES;
    report.can_cycle = ANSWER_NO;
    report.most_in_marking = 0;
    mpz_set_ui(report.markings, 1);
    mpz_set_ui(report.dead_markings, 1);
    mpz_set_ui(report.home_markings, 1);
    return report;
}

static void take_facts(SpaceReport *whole, const Subnet *subnet, const SpaceReport *own) {
    for (uint32_t p = 0; p < subnet->net->place_count; p++)
        whole->places[subnet->places[p]] = own->places[p];
    for (uint32_t t = 0; t < subnet->net->transition_count; t++)
        whole->transitions[subnet->transitions[t]] = own->transitions[t];
    for (size_t i = 0; i < own->colours.count; i++) {
        VEC_PUSH(whole->colours, own->colours.items[i]);
        VEC_LAST(whole->colours).place = subnet->places[own->colours.items[i].place];
    }
    whole->can_die = answer_and(whole->can_die, own->can_die);
    whole->can_cycle = answer_or(whole->can_cycle, own->can_cycle);
    whole->reversible = answer_and(whole->reversible, own->reversible);
    whole->complete &= own->complete;
    if (own->reason && !whole->infinite && (own->infinite || !whole->reason))
        whole->reason = own->reason;
    whole->infinite |= own->infinite;
    if (own->failure.failed && (!whole->failure.failed || whole->failure.undecidable))
        whole->failure = own->failure;
}

// Under `orders`, any state of one subnet goes with any state of another.
static void multiply_counts(SpaceReport *whole, const SpaceReport *own) {
    mpz_mul(whole->edges, whole->edges, own->markings);
    mpz_addmul(whole->edges, whole->markings, own->edges);
    mpz_mul(whole->markings, whole->markings, own->markings);
    mpz_mul(whole->dead_markings, whole->dead_markings, own->dead_markings);
    mpz_mul(whole->home_markings, whole->home_markings, own->home_markings);
    whole->ends_counted &= own->ends_counted;
    bool known = whole->most_in_marking >= 0 && own->most_in_marking >= 0 &&
                 whole->most_in_marking < TOKENS_MAX;
    whole->most_in_marking = known ? whole->most_in_marking + own->most_in_marking : -1;
}

// Subnets that take every step together, with no choice, repeat when all their loops line up. Under
// round-robin a state also holds whose turn it is across subnets.
static bool count_in_step(SpaceReport *whole, const Net *net, const SpaceReport *owns,
                          size_t count) {
    size_t lead_in = 0;
    for (size_t i = 0; i < count; i++) {
        if (owns[i].period == 0)
            return false;
        lead_in = MAX_OF(lead_in, owns[i].lead_in);
    }
    if (net->rules.timing != TIMING_STEP || net->rules.conflict == CONFLICT_ROUND_ROBIN)
        return false;
    bool dies = true;
    for (size_t i = 0; i < count; i++) {
        mpz_lcm_ui(whole->home_markings, whole->home_markings, owns[i].period);
        dies &= mpz_cmp(owns[i].edges, owns[i].markings) < 0;
    }
    mpz_set_ui(whole->dead_markings, dies);
    mpz_add_ui(whole->markings, whole->home_markings, lead_in);
    mpz_sub(whole->edges, whole->markings, whole->dead_markings);
    for (size_t i = 0; i < count; i++)
        whole->ends_counted &= owns[i].ends_counted;
    return true;
}

static void count_performances(SpaceReport *whole, const ReportOptions *options,
                               const SpaceReport *owns, size_t count) {
    whole->most_in_marking = -1;
    if (count_in_step(whole, options->search.net, owns, count))
        return;
    whole->ends_counted = false;
    if (!whole->complete) {
        for (size_t i = 0; i < count; i++)
            if (mpz_cmp(owns[i].markings, whole->markings) > 0) {
                mpz_set(whole->markings, owns[i].markings);
                mpz_set(whole->edges, owns[i].edges);
            }
        return;
    }
    Space *space = space_explore(&options->search);
    whole->complete = space_is_complete(space) && !space->abstracted;
    whole->reason = stop_reason(space->abstracted ? STOP_BUDGET : space->stop);
    mpz_set_ui(whole->markings, space->count);
    mpz_set_ui(whole->edges, space->edge_count);
    space_free(space);
}

// A subnet's fairness, given that another subnet can go on for ever.
static Fairness fairness_beside_others(View view, TransitionFacts facts, const SpaceReport *own) {
    if (view == VIEW_ORDERS)
        return facts.fires == ANSWER_UNKNOWN ? FAIRNESS_UNKNOWN
               : facts.fires == ANSWER_YES   ? FAIRNESS_NONE
                                             : FAIRNESS_FAIR;
    if (own->can_die == ANSWER_UNKNOWN)
        return FAIRNESS_UNKNOWN;
    return own->can_die == ANSWER_YES ? MIN_OF(facts.fairness, FAIRNESS_FAIR) : facts.fairness;
}

static void combine_fairness(SpaceReport *whole, View view, const Subnets *subnets,
                             const SpaceReport *owns) {
    size_t with_answer[ANSWER_YES + 1] = {0};
    for (size_t i = 0; i < subnets->count; i++)
        with_answer[owns[i].can_cycle]++;
    for (uint32_t t = 0; t < subnets->whole->transition_count; t++) {
        const SpaceReport *own = &owns[subnets->of_transition[t].subnet];
        TransitionFacts *facts = &whole->transitions[t];
        if (with_answer[ANSWER_YES] > (own->can_cycle == ANSWER_YES))
            facts->fairness = fairness_beside_others(view, *facts, own);
        else if (with_answer[ANSWER_UNKNOWN] > (own->can_cycle == ANSWER_UNKNOWN))
            facts->fairness = FAIRNESS_UNKNOWN;
    }
}

static SpaceReport report_subnets(const ReportOptions *options, const Subnets *subnets) {
    SpaceReport whole = report_unit(subnets->whole);
    SpaceReport *owns = NEW(SpaceReport, subnets->count);
    for (size_t i = 0; i < subnets->count; i++) {
        ReportOptions own = *options;
        own.search.net = subnets->items[i].net;
        owns[i] = report_whole(&own);
        take_facts(&whole, &subnets->items[i], &owns[i]);
        if (options->search.view == VIEW_ORDERS)
            multiply_counts(&whole, &owns[i]);
    }
    if (options->search.view == VIEW_PLAYED)
        count_performances(&whole, options, owns, subnets->count);
    combine_fairness(&whole, options->search.view, subnets, owns);
    for (size_t i = 0; i < subnets->count; i++)
        report_free(&owns[i]);
    free(owns);
    return whole;
}

SpaceReport report_on_net(const ReportOptions *options) {
    if (search_is_controlled(&options->search))
        return report_whole(&(ReportOptions){options->search, options->only_count, ~0U});
    if (options->forbidden & REDUCE_SUBNETS)
        return report_whole(options);
    Subnets subnets = subnets_in_view(&options->search);
    SpaceReport report =
        subnets.count > 1 ? report_subnets(options, &subnets) : report_whole(options);
    subnets_free(&subnets);
    return report;
}

void report_note_deadlock(SpaceReport *report, const Net *net, bool at_start) {
    report->can_die = ANSWER_YES;
    report->reversible = answer_of(at_start);
    for (uint32_t t = 0; t < net->transition_count; t++)
        report->transitions[t].live = ANSWER_NO;
}

int64_t report_most_tokens(const SpaceReport *report, const Net *net) {
    int64_t most = 0;
    for (uint32_t p = 0; p < net->place_count; p++) {
        if (net->places[p].input)
            continue;
        if (!report->places[p].most_exact)
            return -1;
        most = MAX_OF(most, report->places[p].most);
    }
    return most;
}

Answer report_is_safe(const SpaceReport *report, const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!net->places[p].input &&
            (report->places[p].most > 1 || report->places[p].unbounded == ANSWER_YES))
            return ANSWER_NO;
    return report_most_tokens(report, net) < 0 ? ANSWER_UNKNOWN : ANSWER_YES;
}

Answer report_is_live(const SpaceReport *report, const Net *net) {
    Answer live = ANSWER_YES;
    for (uint32_t t = 0; t < net->transition_count; t++)
        live = answer_and(live, report->transitions[t].live);
    return live;
}
