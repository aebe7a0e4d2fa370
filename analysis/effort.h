// What every analysis shares: the view that it takes of a net, the limits on its search, and its
// three answers: yes, no and unknown.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { VIEW_PLAYED, VIEW_ORDERS } View;

static inline const char *view_name(View view) {
    return view == VIEW_PLAYED ? "played" : "orders";
}

typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

static inline Answer answer_of(bool truth) {
    return truth ? ANSWER_YES : ANSWER_NO;
}
static inline Answer answer_not(Answer a) {
    return a == ANSWER_UNKNOWN ? a : answer_of(a == ANSWER_NO);
}
static inline Answer answer_and(Answer a, Answer b) {
    return a == ANSWER_NO || b == ANSWER_NO ? ANSWER_NO : a == b ? a : ANSWER_UNKNOWN;
}
static inline Answer answer_or(Answer a, Answer b) {
    return answer_not(answer_and(answer_not(a), answer_not(b)));
}

// The limits hold for each search on its own. Zero is no limit, but for `bytes` a modest one.
typedef struct {
    size_t markings, bytes;
    uint64_t edges;
    unsigned threads;
    const atomic_bool *cancel; // any thread may set it; may be NULL
    // Called often, on the searching thread; may be NULL.
    void (*progress)(void *context, size_t markings, uint64_t edges);
    void *context;
} Effort;

static inline bool effort_cancelled(const Effort *effort) {
    return effort->cancel && atomic_load_explicit(effort->cancel, memory_order_relaxed);
}

// The same effort with at most that many markings, and edges in proportion.
Effort effort_at_most(Effort effort, size_t markings);

// Why a search ended before it had seen everything.
typedef enum { STOP_NONE, STOP_BUDGET, STOP_MEMORY, STOP_CANCELLED, STOP_FAILED } Stop;

// For "unknown, because …".
const char *stop_reason(Stop stop);
