// A net is dead when each of its independent subnets is, so each subnet is asked on its own.
#include "analysis/methods.h"

static Verdict ask_subnet(const Question *question, const Subnet *subnet, const Formula *formula,
                          Verdict *whole) {
    Question own = *question;
    own.search.net = subnet->net;
    own.formula = formula;
    own.forbidden |= REDUCE_SUBNETS;
    Verdict verdict = decide(&own);
    whole->markings += verdict.markings;
    whole->used |= verdict.used;
    if (verdict.answer == ANSWER_UNKNOWN && !whole->reason) {
        whole->reason = verdict.reason;
        whole->failure = verdict.failure;
    }
    return verdict;
}

// Given each subnet's shortest way to die, swaps one for a way to get stuck, adding the fewest
// steps.
static Answer strand_one_subnet(const Question *question, const Subnets *subnets, Verdict *deaths,
                                Verdict *whole) {
    Answer answer = ANSWER_NO;
    Verdict best = {0};
    size_t best_subnet = 0, fewest = SIZE_MAX;
    for (size_t i = 0; i < subnets->count && fewest > 0; i++) {
        Verdict stuck = ask_subnet(question, &subnets->items[i], &CAN_GET_STUCK, whole);
        answer = answer_or(answer, stuck.answer);
        size_t added = stuck.trace.steps.count - deaths[i].trace.steps.count;
        if (stuck.answer == ANSWER_YES && added < fewest) {
            verdict_free(&best);
            best = stuck;
            best_subnet = i;
            fewest = added;
        } else {
            verdict_free(&stuck);
        }
    }
    if (answer == ANSWER_YES) {
        verdict_free(&deaths[best_subnet]);
        deaths[best_subnet] = best;
    }
    return answer;
}

typedef struct {
    const TraceStep *step;
    const Subnet *subnet;
} SubnetStep;

static int compare_moments(const TraceStep *a, const TraceStep *b) {
    int order = rat_compare(a->at, b->at);
    return order != 0 ? order : COMPARE(a->round, b->round);
}

static int compare_subnet_steps(const void *left, const void *right) {
    const SubnetStep *a = left, *b = right;
    int order = compare_moments(a->step, b->step);
    return order != 0 ? order : COMPARE(a->subnet, b->subnet);
}

static void add_joint_step(Trace *trace, const SubnetStep *steps, size_t count) {
    size_t firings = 0;
    for (size_t i = 0; i < count; i++)
        firings += steps[i].step->count;
    TraceStep *joint = trace_add_step(trace, firings, steps->step->choice);
    joint->at = steps->step->at;
    joint->round = steps->step->round;
    TraceFiring *next = joint->items;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < steps[i].step->count; j++, next++) {
            *next = steps[i].step->items[j];
            next->transition = steps[i].subnet->transitions[next->transition];
            next->binding = arena_format(&trace->arena, "%s", next->binding);
        }
}

// Each subnet's trace has been replayed on that subnet. Under `played`, their rounds are put
// together.
static Trace joint_trace(const Search *search, const Subnets *subnets, const Verdict *deaths) {
    Trace trace = {.exists = true,
                   .view = search->view,
                   .end = RAT_ZERO,
                   .reached = marking_empty(search->net)};
    VEC(SubnetStep) steps = {0};
    for (size_t i = 0; i < subnets->count; i++) {
        const Trace *own = &deaths[i].trace;
        trace.exists &= own->exists;
        trace.end = rat_max(trace.end, own->end);
        for (size_t j = 0; j < own->steps.count; j++)
            if (own->steps.items[j].count > 0)
                VEC_PUSH(steps, (SubnetStep){&own->steps.items[j], &subnets->items[i]});
        if (own->reached.net)
            marking_add_subnet(&trace.reached, &own->reached, subnets->items[i].places);
    }
    VEC_SORT(steps, compare_subnet_steps);
    for (size_t first = 0, end = 1; first < steps.count; first = end++) {
        while (search->view == VIEW_PLAYED && end < steps.count &&
               compare_moments(steps.items[first].step, steps.items[end].step) == 0)
            end++;
        add_joint_step(&trace, steps.items + first, end - first);
    }
    VEC_FREE(steps);
    if (!trace.exists || (search->view == VIEW_ORDERS && !trace_replay(&trace, search)))
        trace_free(&trace);
    return trace;
}

static void combine_subnets(const Question *question, const Subnets *subnets, Reach reach,
                            Verdict *verdict) {
    Verdict *deaths = NEW(Verdict, subnets->count);
    Answer found = ANSWER_YES;
    for (size_t i = 0; i < subnets->count && found != ANSWER_NO; i++) {
        deaths[i] = ask_subnet(question, &subnets->items[i], &CAN_BE_DEAD, verdict);
        found = answer_and(found, deaths[i].answer);
    }
    if (found == ANSWER_YES && reach.test->kind != FORMULA_DEAD && subnets->whole->rules.has_final)
        found = strand_one_subnet(question, subnets, deaths, verdict);
    if (found == ANSWER_YES)
        verdict->trace = joint_trace(&question->search, subnets, deaths);
    verdict->answer = reach.if_found == ANSWER_YES ? found : answer_not(found);
    if (found != ANSWER_UNKNOWN) {
        verdict->reason = NULL;
        verdict->failure.failed = false;
    }
    for (size_t i = 0; i < subnets->count; i++) {
        verdict->trace_too_long |= found == ANSWER_YES && deaths[i].trace_too_long;
        verdict_free(&deaths[i]);
    }
    free(deaths);
}

bool decide_by_subnets(const Question *question, Verdict *verdict) {
    Reach reach = reach_of(question->formula);
    if (!reach_is_deadlock(reach) || question->search.start)
        return decide_by_projection(question, verdict);
    Subnets subnets = subnets_in_view(&question->search);
    bool several = subnets.count > 1;
    if (several)
        combine_subnets(question, &subnets, reach, verdict);
    subnets_free(&subnets);
    return several || decide_by_projection(question, verdict);
}
