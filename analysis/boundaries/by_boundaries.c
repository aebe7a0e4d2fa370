// Decides reachability in a net made of segments without looking at any marking of the whole.
//
// Nothing is assumed: a firing that would overfill a place, like a state for which an automaton has
// no room, leads to STATE_LOST, and there is an answer only if the whole net cannot get there.
#include "analysis/boundaries/witness.h"

// Small automata come first: the rest of the net often asks little of a segment, as when a ring
// holds one token. Which end is the better to start from cannot be seen beforehand, so both are
// tried.
enum { STATES_AT_FIRST = 16, STATES_GROWTH = 8, STATES_AT_LAST = 1 << 16 };
// Each attempt may take about a tenth of a second and a little for each segment; more if the user
// has asked for this method.
enum { WORK_AT_WILL = 10000000, WORK_ON_REQUEST = 200000000, WORK_FOR_A_PART = 20000 };

static bool has_parts(const Net *net) {
    for (uint32_t p = 1; p < net->place_count; p++)
        if (net->places[p].instance != net->places[0].instance)
            return true;
    return false;
}

static void conclude(const Fold *fold, SegmentChain chain, const FoldStage *stages,
                     uint32_t summary, Verdict *verdict) {
    const Problem *problem = fold->cut->problem;
    Readings outlook = fold_outlook(fold, summary, STATE_START);
    for (size_t i = 0; i < outlook.count; i += fold->goal->tallies.count)
        if (goal_allows(fold->goal, outlook.items + i, true)) {
            Route route = fold_witness(fold, chain, stages, outlook.items + i);
            verdict->answer = problem->if_found;
            verdict_take_route(verdict, &problem->question->search, &route);
            return;
        }
    verdict->answer = answer_not(problem->if_found);
}

static bool attempt(Fold *fold, SegmentChain chain, Verdict *verdict) {
    FoldStage *stages = NEW(FoldStage, chain.count);
    uint32_t summary = fold_nothing(fold);
    for (size_t i = 0; i < chain.count && summary != NO_INDEX; i++) {
        stages[i] = (FoldStage){summary, fold_behaviour(fold, &chain.items[i])};
        summary = stages[i].behaviour == NO_INDEX ? NO_INDEX : fold_join(fold, stages[i]);
    }
    if (summary != NO_INDEX)
        conclude(fold, chain, stages, summary, verdict);
    verdict->markings += fold->states_made;
    free(stages);
    return summary != NO_INDEX;
}

static bool attempt_both_ways(Cut *cut, const Goal *goal, Verdict *verdict) {
    const Question *question = cut->problem->question;
    size_t budget = question->search.effort.markings;
    size_t most = budget > 0 ? MIN_OF(budget, STATES_AT_LAST) : STATES_AT_LAST;
    int64_t work = (question->forbidden & REDUCE_AT_WILL ? WORK_ON_REQUEST : WORK_AT_WILL) +
                   WORK_FOR_A_PART * (int64_t)cut->first_places.count;
    SegmentChain chains[2] = {{0}};
    bool decided = false;
    for (size_t states = STATES_AT_FIRST; !decided && states < most * STATES_GROWTH;
         states *= STATES_GROWTH)
        for (size_t backwards = 0; !decided && backwards < COUNT_OF(chains); backwards++) {
            if (states == STATES_AT_FIRST)
                chains[backwards] = chain_new(cut, backwards);
            if (!chains[backwards].items)
                continue;
            Fold fold = {cut, goal, (uint32_t)MIN_OF(states, most), .work_left = work};
            decided = attempt(&fold, chains[backwards], verdict);
            if (!fold_spend(&fold, 0))
                chains[backwards].items = NULL;
            fold_free(&fold);
        }
    return decided;
}

// The fold finds some way to the goal, and there may be a far shorter one.
static void look_for_short_witness(const Question *question, Verdict *verdict) {
    Question brief = *question;
    brief.search.effort = effort_at_most(brief.search.effort, PROBE_MARKINGS);
    brief.forbidden = ~0U;
    Verdict found = decide(&brief);
    verdict->trace = found.trace;
    verdict->trace_too_long = !found.trace.exists;
}

bool decide_by_boundaries(const Question *question, Verdict *verdict) {
    Problem problem;
    if (!has_parts(question->search.net) || !problem_init(&problem, question))
        return false;
    Goal goal = {0};
    bool decided = problem.goal && goal_init(&goal, &problem);
    if (decided) {
        Cut cut = cut_new(&problem);
        decided = attempt_both_ways(&cut, &goal, verdict);
        cut_free(&cut);
    }
    goal_free(&goal);
    problem_free(&problem);
    if (decided && verdict->trace_too_long)
        look_for_short_witness(question, verdict);
    return decided;
}
