// Answers a yes-or-no question about a net, such as `EF dead`. It tries the methods of
// method_table.h in turn, and each either settles the question or passes.
#pragma once
#include "analysis/question.h"

// It changes nothing but the search's store, so any thread with a store of its own may call it.
Verdict decide(const Question *question);

// The rest is for methods. Each returns false, with the verdict untouched but for its count of
// markings, if it does not apply or cannot settle the question.
#define METHOD_PROTOTYPE(flag, bit, name, function, use)                                           \
    bool function(const Question *question, Verdict *verdict);
METHOD_TABLE(METHOD_PROTOTYPE)

// Decides it, or says why not, if it needs a joint search; see joint/joint.h.
bool decide_jointly(const Question *question, Verdict *verdict);

// Puts the verdict on another question in this one's place, adding up what both have used.
void decide_instead(const Question *question, Verdict *verdict);

// A search this long costs about a millisecond, and shows whether something cleverer is needed.
enum { PROBE_MARKINGS = 1000 };
