// Decides a question by enumerating states, no further than it takes to know the answer.
#include "analysis/methods.h"
#include "analysis/resumable.h"
#include "analysis/space/effects.h"

bool decide_by_search(const Question *question, Verdict *verdict) {
    ResumableSearch resumable = resumable_new(question, question->search);
    size_t goal = PROBE_MARKINGS;
    bool open = resumable_continue(&resumable, goal);
    if (!open || !decide_by_counter_abstraction(question, resumable.space, verdict)) {
        while (open)
            open = resumable_continue(&resumable, goal *= GROWTH_BETWEEN_JUDGEMENTS);
        resumable_finish(&resumable, verdict);
    }
    resumable_free(&resumable);
    return true;
}

bool is_small_enough_as_it_is(const Question *question) {
    if (question->forbidden & REDUCE_AT_WILL)
        return false;
    Question brief = *question;
    brief.search.effort = effort_at_most(brief.search.effort, PROBE_MARKINGS);
    brief.forbidden = ~0U;
    Verdict probe = {0};
    decide_by_search(&brief, &probe);
    verdict_free(&probe);
    return probe.answer != ANSWER_UNKNOWN || failure_is_fault(&probe.failure, question->search.net);
}
