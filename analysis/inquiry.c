#include "analysis/inquiry.h"

#include "analysis/coverability.h"
#include "analysis/space/saturation.h"

Inquiry inquiry_new(const Question *question, Search search) {
    Reach reach = reach_of(question->formula);
    search.keep_routes = true;
    search.keep_edges = !reach.test;
    search.watched = question->formula;
    return (Inquiry){question, reach, space_new(&search), 0, {.loop_from = NO_INDEX}};
}

void inquiry_free(Inquiry *inquiry) {
    space_free(inquiry->space);
    VEC_FREE(inquiry->judgement.path);
}

// Tests the states that are new since last time, and returns whether one is what is looked for.
static bool find_among_new_states(Inquiry *inquiry) {
    Space *space = inquiry->space;
    Reach reach = inquiry->reach;
    bool among_dead = reach_is_deadlock(reach);
    bool needs_edges = formula_contains(reach.test, FORMULA_DEAD, FORMULA_DEAD);
    size_t end = among_dead ? space->dead.count : needs_edges ? space->expanded : space->count;
    for (; inquiry->tested < end; inquiry->tested++) {
        uint32_t state =
            among_dead ? space->dead.items[inquiry->tested] : (uint32_t)inquiry->tested;
        if (space_holds(space, state, reach.test) == answer_of(reach.truth)) {
            inquiry->judgement = (Judgement){reach.if_found, space_route(space, state), NO_INDEX};
            return true;
        }
    }
    return false;
}

bool inquiry_pursue(Inquiry *inquiry, size_t goal) {
    Space *space = inquiry->space;
    if (inquiry->reach.test) {
        while (!find_among_new_states(inquiry) && space->expanded < goal && space_grow(space)) {
        }
        if (inquiry->judgement.answer == ANSWER_UNKNOWN && space_is_complete(space))
            inquiry->judgement.answer = answer_not(inquiry->reach.if_found);
    } else {
        space_grow_to(space, goal);
        VEC_FREE(inquiry->judgement.path);
        inquiry->judgement =
            ctl_judge(space, inquiry->question->formula, inquiry->question->dead_states_end);
    }
    return inquiry->judgement.answer == ANSWER_UNKNOWN && !space_is_complete(space) && !space->stop;
}

bool inquiry_conclude(Inquiry *inquiry, Verdict *verdict) {
    Space *space = inquiry->space;
    const Judgement *judgement = &inquiry->judgement;
    verdict->markings += space->count;
    // A test that failed may have been taken for false.
    bool tainted = space->stop == STOP_FAILED &&
                   formula_contains(inquiry->question->formula, FORMULA_ENABLED, FORMULA_ENABLED);
    if (judgement->answer == ANSWER_UNKNOWN || tainted)
        return false;
    bool has_path = !ctl_is_universal(inquiry->question->formula, judgement->answer == ANSWER_YES);
    if (has_path && space->inexact)
        return false;
    if (has_path) {
        verdict->trace = trace_along(space, &judgement->path, judgement->loop_from);
        if (!verdict->trace.exists)
            return false;
    }
    verdict->answer = judgement->answer;
    return true;
}

bool decide_by_saturation(const Question *question, Space *probe, Verdict *verdict) {
    if ((question->forbidden & REDUCE_SATURATION) || !may_be_unbounded(&probe->search))
        return false;
    int64_t *ceilings = saturation_ceilings(probe, question->formula);
    if (!ceilings)
        return false;
    Search search = question->search;
    search.ceilings = ceilings;
    search.effort = effort_at_most(search.effort, SATURATED_MARKINGS_MAX);
    Inquiry inquiry = inquiry_new(question, search);
    inquiry_pursue(&inquiry, SIZE_MAX);
    bool decided = inquiry_conclude(&inquiry, verdict);
    verdict->used |= decided ? REDUCE_SATURATION : 0;
    inquiry_free(&inquiry);
    free(ceilings);
    return decided;
}

static const char *reason_for_unknown(const Inquiry *inquiry) {
    if (inquiry->space->stop)
        return stop_reason(inquiry->space->stop);
    if (inquiry->judgement.answer == ANSWER_UNKNOWN)
        return stop_reason(STOP_CANCELLED);
    return "its witness could not be replayed, which is a bug in petrichor";
}

void inquiry_finish(Inquiry *inquiry, Verdict *verdict) {
    if (!inquiry_conclude(inquiry, verdict)) {
        verdict->reason = reason_for_unknown(inquiry);
        verdict->failure = inquiry->space->failure;
    }
}
