// Asks about the net without its colours, where they only multiply its states.
#include "analysis/methods.h"
#include "analysis/skeleton.h"

// The same firings, with whatever colours come first.
static bool colour_in(Trace *trace, const Search *search) {
    VEC_EACH (step, trace->steps)
        step->choice = search->view == VIEW_PLAYED ? ANY_OUTCOME : 0;
    trace->loop_recolours = true;
    return trace_replay(trace, search);
}

bool decide_by_skeleton(const Question *question, Verdict *verdict) {
    if (formula_contains(question->formula, FORMULA_HAS, FORMULA_HAS))
        return false;
    Net *skeleton = skeleton_new(&question->search, KEEP_OPEN_ARCS);
    Verdict own = {0};
    if (skeleton && !is_small_enough_as_it_is(question)) {
        Question black = *question;
        black.search.net = skeleton;
        own = decide(&black);
    }
    own.markings += verdict->markings;
    // With its colours the net has at least as many states, so what stops one search stops both.
    bool decided = own.answer == ANSWER_UNKNOWN
                       ? own.reason != NULL
                       : !own.trace.exists || colour_in(&own.trace, &question->search);
    if (decided)
        *verdict = own;
    else
        verdict_free(&own);
    skeleton_free(skeleton);
    return decided;
}
