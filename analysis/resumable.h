// A search for a question's answer that can be stopped and resumed, so that two methods can take
// turns or a short search can be tried first.
#pragma once
#include "analysis/ctl.h"
#include "analysis/decide.h"

// A formula is judged again each time that the space has grown this much, which adds little.
enum { GROWTH_BETWEEN_JUDGEMENTS = 16 };

typedef struct {
    const Question *question;
    Reach reach;
    Space *space;
    size_t tested;     // states
    unsigned restarts; // of the space, when those were
    Judgement judgement;
} ResumableSearch;

// The question must outlive it. The search stands in for the question's own.
ResumableSearch resumable_new(const Question *question, Search search);
void resumable_free(ResumableSearch *resumable);

// Searches on until that many states are expanded. Returns whether going further could help.
bool resumable_continue(ResumableSearch *resumable, size_t goal);

// Adds its markings to the verdict and, if it has one, its answer and trace.
bool resumable_conclude(ResumableSearch *resumable, Verdict *verdict);
// The same, but says why if it has none.
void resumable_finish(ResumableSearch *resumable, Verdict *verdict);

// A method, for the places that a short search has seen grow.
bool decide_by_counter_abstraction(const Question *question, Space *probe, Verdict *verdict);
