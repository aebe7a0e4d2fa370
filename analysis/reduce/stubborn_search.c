// Searches along stubborn sets. A marking then costs about ten times what it does in a plain
// search, and nothing tells beforehand how many are saved, so unless the user has chosen, the two
// take turns.
#include "analysis/reduce/stubborn.h"
#include "analysis/resumable.h"

typedef struct {
    Stubborn *stubborn;
    uint64_t markings;
    uint64_t offered, followed; // edges
} EdgeTally;

static IndexSlice choose(void *context, const int64_t *counts, IndexSlice enabled) {
    EdgeTally *tally = context;
    IndexSlice chosen = stubborn_choose(tally->stubborn, counts, enabled);
    tally->markings++;
    tally->offered += enabled.count;
    tally->followed += chosen.count;
    return chosen;
}

// How many markings the plain search expands for each of the reduced one's. It gets the more time
// the fewer edges are left out, since a few seldom lead to markings that no others do.
static double plain_share(const EdgeTally *tally, const Net *net) {
    double markings = (double)tally->markings + 1, offered = (double)tally->offered + 1;
    double places = net->place_count, followed = (double)tally->followed / offered;
    // Both in steps of a few nanoseconds.
    double reduced_cost = (double)stubborn_work(tally->stubborn) + markings * (40 + places / 2);
    double plain_cost = offered * (4 + places / 64) + markings * (20 + places / 8);
    return reduced_cost / plain_cost *
           (followed > 0.9   ? 16
            : followed > 0.6 ? 4
            : followed > 0.3 ? 1
                             : 0.5);
}

// Returns whether the verdict is the reduced search's.
static bool take_turns(const Question *question, ResumableSearch *reduced, const EdgeTally *tally,
                       Verdict *verdict) {
    ResumableSearch plain = resumable_new(question, question->search);
    double growth = reduced->reach.test ? 1.25 : 4, goal = PROBE_MARKINGS;
    bool plain_open = true, reduced_open = true, probed = false, abstracted = false;
    while (!abstracted && (plain_open || reduced_open) && !plain.judgement.answer &&
           !reduced->judgement.answer) {
        size_t plain_goal = (size_t)(goal * plain_share(tally, question->search.net));
        if (plain_open && !probed && plain_goal >= PROBE_MARKINGS) {
            probed = true;
            plain_open = resumable_continue(&plain, PROBE_MARKINGS);
            abstracted =
                plain_open && decide_by_counter_abstraction(question, plain.space, verdict);
            continue;
        }
        plain_open = plain_open && resumable_continue(&plain, plain_goal);
        goal *= growth;
        if (reduced_open && !plain.judgement.answer)
            reduced_open = resumable_continue(reduced, (size_t)goal);
    }
    bool won = resumable_conclude(reduced, verdict);
    if (won || abstracted)
        verdict->markings += plain.space->count;
    else
        resumable_finish(&plain, verdict);
    resumable_free(&plain);
    return won;
}

static bool search_reduced(const Problem *problem, EdgeTally *tally, Verdict *verdict) {
    Question question = *problem->question;
    question.formula = problem->formula;
    question.search.chooser = (Chooser){choose, tally};
    ResumableSearch reduced = resumable_new(&question, question.search);
    size_t goal = PROBE_MARKINGS;
    bool open = resumable_continue(&reduced, goal), decided = true, used = true;
    if (open && !(question.forbidden & REDUCE_AT_WILL)) {
        used = take_turns(problem->question, &reduced, tally, verdict);
    } else if (open && decide_by_counter_abstraction(problem->question, reduced.space, verdict)) {
        used = false;
    } else {
        while (open)
            open = resumable_continue(&reduced, goal *= GROWTH_BETWEEN_JUDGEMENTS);
        used = decided = resumable_conclude(&reduced, verdict);
    }
    verdict->used |= used ? REDUCE_STUBBORN : 0;
    resumable_free(&reduced);
    return decided;
}

bool decide_by_stubborn_sets(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!problem_init(&problem, question))
        return false;
    EdgeTally tally = {.stubborn = stubborn_new(&problem)};
    bool decided = tally.stubborn && search_reduced(&problem, &tally, verdict);
    stubborn_free(tally.stubborn);
    problem_free(&problem);
    return decided;
}
