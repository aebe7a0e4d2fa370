// A net with few markings needs no reduction, and a plain search gives it the shortest trace.
#include "analysis/reduce/problem.h"
#include "analysis/resumable.h"

// In a larger net, even a few markings cost more than reducing it does.
enum { PROBED_NODES_MAX = 1000 };

bool decide_by_probe(const Question *question, Verdict *verdict) {
    Search search = question->search;
    if (!question_is_reducible(question) || !net_is_plain(search.net) ||
        search.net->place_count + search.net->transition_count > PROBED_NODES_MAX)
        return false;
    search.effort = effort_at_most(search.effort, PROBE_MARKINGS);
    ResumableSearch resumable = resumable_new(question, search);
    resumable_continue(&resumable, SIZE_MAX);
    bool decided = resumable_conclude(&resumable, verdict);
    resumable_free(&resumable);
    return decided;
}
