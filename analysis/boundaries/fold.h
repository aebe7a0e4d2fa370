// Composes the segments of a chain one at a time, from the first on. The segments so far are
// replaced by a *summary*: the minimal automaton over the labels of their boundary, in which
// firings that do not cross it are hidden. The summary's output after a sequence of labels is the
// most that those segments can then contribute to the goal (an Outlook; see goal.h).
#pragma once
#include "analysis/boundaries/automaton.h"
#include "analysis/boundaries/chain.h"
#include "analysis/boundaries/goal.h"

// One segment on its own, whatever is around it. Subnets that are alike share one.
typedef struct {
    const ChainLink *link;
    Automaton moves;          // its states are markings, and its labels are the link's rules
    const uint64_t *readings; // what each marking adds to the tallies
} Behaviour;

typedef struct {
    const Cut *cut;
    const Goal *goal;
    uint32_t states_max; // of one automaton; what lies beyond is lost
    int64_t work_left;
    size_t states_made;
    KeySet behaviour_keys, summary_keys, outlooks, pairs;
    VEC(Behaviour) behaviours;
    VEC(Automaton) summaries;
    Indices joined; // for each of `pairs`, a summary and a behaviour: the summary of both
    Arena arena;
} Fold;

// A summary and the segment that comes next.
typedef struct {
    uint32_t summary, behaviour;
} FoldStage;

// A state of each.
typedef struct {
    uint32_t before, own;
} StagePoint;

// All but the first four fields of a new fold are zero.
void fold_free(Fold *fold);

static inline bool fold_spend(Fold *fold, size_t work) {
    return (fold->work_left -= (int64_t)work) >= 0 &&
           !effort_cancelled(&fold->cut->problem->question->search.effort);
}

// Each gives NO_INDEX if the work ran out; fold_join also if the start itself is lost.
uint32_t fold_behaviour(Fold *fold, const ChainLink *link);
uint32_t fold_join(Fold *fold, FoldStage stage);
// The summary of no segments.
uint32_t fold_nothing(Fold *fold);

typedef struct {
    const uint64_t *items;
    size_t count; // of words
} Readings;

Readings fold_outlook(const Fold *fold, uint32_t summary, uint32_t state);

// Where the segment's rule of that number leads. If either side refuses, both states are
// STATE_REFUSED; else if either is lost, both are.
StagePoint stage_next(const Fold *fold, FoldStage stage, StagePoint point, uint32_t rule);
// Adds what the segment contributes in one of its states to a reading of the segments before it.
void stage_read(const Fold *fold, FoldStage stage, uint32_t own, const uint64_t *before,
                uint64_t *sum);
