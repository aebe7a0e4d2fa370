// Looks for a performance in which an expression fails, such as an emit that divides by zero under
// another seed. That stops the net, which no argument from the arcs can see.
#pragma once
#include "analysis/decide.h"

// Whether the net, or one that it hears, has choices. If not, its run has said all.
bool net_has_other_performances(const Net *net);

// The search is under `played`, from the start. With ANSWER_YES the verdict has the failure, and a
// trace up to the round in which it comes.
Verdict find_failing_expression(const Search *search);
