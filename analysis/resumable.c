#include "analysis/resumable.h"

#include "analysis/space/counter_abstraction.h"
#include "analysis/space/coverability.h"

ResumableSearch resumable_new(const Question *question, Search search) {
    Reach reach = reach_of(question->formula);
    search.keep_routes = true;
    search.keep_edges = !reach.test;
    search.watched = question->formula;
    return (ResumableSearch){question, reach, space_new(&search),
                             .judgement = {.loop_from = NO_INDEX}};
}

void resumable_free(ResumableSearch *resumable) {
    space_free(resumable->space);
    VEC_FREE(resumable->judgement.path);
}

// Tests the states that are new since last time, and returns whether one is what is looked for.
static bool find_among_new_states(ResumableSearch *resumable) {
    Space *space = resumable->space;
    Reach reach = resumable->reach;
    if (resumable->restarts != space->restarts)
        resumable->tested = 0;
    resumable->restarts = space->restarts;
    bool among_dead = reach_is_deadlock(reach);
    bool needs_edges = formula_contains(reach.test, FORMULA_DEAD, FORMULA_DEAD);
    size_t end = among_dead ? space->dead.count : needs_edges ? space->expanded : space->count;
    for (; resumable->tested < end; resumable->tested++) {
        uint32_t state =
            among_dead ? space->dead.items[resumable->tested] : (uint32_t)resumable->tested;
        if (space_holds(space, state, reach.test) == answer_of(reach.truth)) {
            resumable->judgement = (Judgement){reach.if_found, space_route(space, state), NO_INDEX};
            return true;
        }
    }
    return false;
}

bool resumable_continue(ResumableSearch *resumable, size_t goal) {
    Space *space = resumable->space;
    if (resumable->reach.test) {
        while (!find_among_new_states(resumable) && space->expanded < goal && space_grow(space)) {
        }
        if (resumable->judgement.answer == ANSWER_UNKNOWN && space_is_complete(space))
            resumable->judgement.answer = answer_not(resumable->reach.if_found);
    } else {
        space_grow_to(space, goal);
        VEC_FREE(resumable->judgement.path);
        resumable->judgement =
            ctl_judge(space, resumable->question->formula, resumable->question->dead_states_end);
    }
    return resumable->judgement.answer == ANSWER_UNKNOWN && !space_is_complete(space) &&
           !space->stop;
}

bool resumable_conclude(ResumableSearch *resumable, Verdict *verdict) {
    Space *space = resumable->space;
    const Judgement *judgement = &resumable->judgement;
    verdict->markings += space->count;
    // A test that failed may have been taken for false.
    bool tainted = space->stop == STOP_FAILED &&
                   formula_contains(resumable->question->formula, FORMULA_ENABLED, FORMULA_ENABLED);
    if (judgement->answer == ANSWER_UNKNOWN || tainted)
        return false;
    // Of the performances that are left out, it can only be said that they are not needed.
    if (space->sampled_since &&
        !ctl_is_universal(resumable->question->formula, judgement->answer != ANSWER_YES))
        return false;
    bool has_path =
        !ctl_is_universal(resumable->question->formula, judgement->answer == ANSWER_YES);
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

bool decide_by_counter_abstraction(const Question *question, Space *probe, Verdict *verdict) {
    if ((question->forbidden & REDUCE_COUNTERS) || !may_be_unbounded(&probe->search))
        return false;
    int64_t *ceilings = abstraction_ceilings(probe, question->formula);
    if (!ceilings)
        return false;
    Search search = question->search;
    search.ceilings = ceilings;
    search.effort = effort_at_most(search.effort, ABSTRACT_MARKINGS_MAX);
    ResumableSearch resumable = resumable_new(question, search);
    resumable_continue(&resumable, SIZE_MAX);
    bool decided = resumable_conclude(&resumable, verdict);
    verdict->used |= decided ? REDUCE_COUNTERS : 0;
    resumable_free(&resumable);
    free(ceilings);
    return decided;
}

static const char *reason_for_unknown(const ResumableSearch *resumable) {
    if (resumable->space->stop)
        return stop_reason(resumable->space->stop);
    if (resumable->judgement.answer == ANSWER_UNKNOWN)
        return stop_reason(STOP_CANCELLED);
    return "its witness could not be replayed, which is a bug in petrichor";
}

void resumable_finish(ResumableSearch *resumable, Verdict *verdict) {
    if (!resumable_conclude(resumable, verdict)) {
        verdict->reason = reason_for_unknown(resumable);
        verdict->failure = resumable->space->failure;
    }
}
