// Decides a question by enumerating states, no further than it takes to know the answer.
#include "analysis/inquiry.h"

bool decide_by_search(const Question *question, Verdict *verdict) {
    Inquiry inquiry = inquiry_new(question, question->search);
    size_t goal = PROBE_MARKINGS;
    bool open = inquiry_pursue(&inquiry, goal);
    if (!open || !decide_by_saturation(question, inquiry.space, verdict)) {
        while (open)
            open = inquiry_pursue(&inquiry, goal *= GROWTH_BETWEEN_JUDGEMENTS);
        inquiry_finish(&inquiry, verdict);
    }
    inquiry_free(&inquiry);
    return true;
}
