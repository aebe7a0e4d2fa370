// The means that `decide` chooses among. Each returns false, with the verdict untouched but for its
// count of markings, if it does not apply or cannot settle the question.
#pragma once
#include "analysis/decide.h"
#include "engine/net/subnets.h"

// A search this long costs about a millisecond, and shows whether something cleverer is needed.
enum { PROBE_MARKINGS = 1000 };

// A formula that says whether some state can be reached: `EF f` or `AG f`, perhaps negated.
typedef struct {
    const Formula *test; // NULL if it has another shape
    bool truth;          // of the test, in the state that is looked for
    Answer if_found;
} Reach;

Reach reach_of(const Formula *formula);

// Whether the states looked for are all the dead ones, or the stuck ones.
bool reach_is_deadlock(Reach reach);

// The subnets that run independently in the search's view. Freed with subnets_free.
Subnets subnets_in_view(const Search *search);

// Shrinks a set of places to the largest inside it to which whatever takes from it also gives.
void shrink_to_trap(const Net *net, bool *in_trap);

// Puts the verdict on another question in this one's place, adding up what both have used.
void decide_instead(const Question *question, Verdict *verdict);

// Whether a short plain search settles it, or meets an expression that fails.
bool is_small_enough_as_it_is(const Question *question);

bool decide_by_traps(const Question *question, Verdict *verdict);
bool decide_deadlock_by_subnets(const Question *question, Verdict *verdict);
bool decide_by_projection(const Question *question, Verdict *verdict);
bool decide_by_probe(const Question *question, Verdict *verdict);
bool decide_by_skeleton(const Question *question, Verdict *verdict);
bool decide_by_orders(const Question *question, Verdict *verdict);
bool decide_by_boundaries(const Question *question, Verdict *verdict);
bool decide_by_unfolding(const Question *question, Verdict *verdict);
bool decide_by_symmetry(const Question *question, Verdict *verdict);
bool decide_by_sweep(const Question *question, Verdict *verdict);
bool decide_by_structure(const Question *question, Verdict *verdict);
bool decide_by_walks(const Question *question, Verdict *verdict);
bool decide_by_equation(const Question *question, Verdict *verdict);
bool decide_by_splitting(const Question *question, Verdict *verdict);
bool decide_by_stubborn_sets(const Question *question, Verdict *verdict);
// The last resort, which always applies: it enumerates states.
bool decide_by_search(const Question *question, Verdict *verdict);
