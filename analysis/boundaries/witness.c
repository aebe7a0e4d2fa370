// At each boundary there is a word: the firings found so far that cross it, in order. The stage
// before it finds a way to say that word, which adds firings of its own and gives the next word.
#include "analysis/boundaries/witness.h"

// Some thousands of pages; and the points that may be visited in finding that many firings.
enum { WITNESS_FIRINGS_MAX = 100000, WITNESS_POINTS_MAX = 8000000 };

// In a circular list, whose head is the first.
typedef struct {
    uint64_t signature;
    uint32_t previous, next;
} ListedFiring;

typedef struct {
    uint32_t firing, label;
} Labelled;

typedef VEC(Labelled) Word;

typedef struct {
    StagePoint point;
    uint32_t said; // letters
} StageVisit;

typedef struct {
    uint32_t from, rule;
} Predecessor;

typedef struct {
    const Fold *fold;
    VEC(ListedFiring) firings;
    Word word;
    uint64_t reading[TALLIES_MAX];
    size_t points;
    KeySet visits;
    VEC(Predecessor) arrivals;
} Recovery;

static StageVisit visit_at(const Recovery *recovery, uint32_t number) {
    return *(const StageVisit *)(const void *)recovery->visits.keys.items[number].bytes;
}

// If the point gives the wanted reading, what the segments before must give becomes the wanted one.
static bool gives_reading(Recovery *recovery, FoldStage stage, StagePoint point) {
    size_t width = recovery->fold->goal->tallies.count;
    Readings before = fold_outlook(recovery->fold, stage.summary, point.before);
    uint64_t sum[TALLIES_MAX];
    for (size_t i = 0; i < before.count; i += width) {
        stage_read(recovery->fold, stage, point.own, before.items + i, sum);
        if (memcmp(sum, recovery->reading, width * sizeof *sum) == 0) {
            memcpy(recovery->reading, before.items + i, width * sizeof *sum);
            return true;
        }
    }
    return false;
}

static void arrive(Recovery *recovery, StageVisit visit, Predecessor arrival) {
    if (key_set_add(&recovery->visits, &visit, sizeof visit) == recovery->arrivals.count)
        VEC_PUSH(recovery->arrivals, arrival);
}

// The visit that ends a shortest way, or NO_INDEX.
static uint32_t say_word(Recovery *recovery, FoldStage stage, const ChainLink *link) {
    key_set_free(&recovery->visits);
    recovery->arrivals.count = 0;
    arrive(recovery, (StageVisit){{STATE_START, STATE_START}, 0}, (Predecessor){0});
    for (uint32_t i = 0; i < recovery->arrivals.count && recovery->points < WITNESS_POINTS_MAX;
         i++, recovery->points++) {
        StageVisit visit = visit_at(recovery, i);
        bool is_said = visit.said == recovery->word.count;
        if (is_said && gives_reading(recovery, stage, visit.point))
            return i;
        for (uint32_t rule = 0; rule < link->rule_count; rule++) {
            uint32_t out = link->rules[rule].out;
            if (out != NO_INDEX && (is_said || out != recovery->word.items[visit.said].label))
                continue;
            StagePoint next = stage_next(recovery->fold, stage, visit.point, rule);
            if (next.own >= STATE_START)
                arrive(recovery, (StageVisit){next, visit.said + (out != NO_INDEX)},
                       (Predecessor){i, rule});
        }
    }
    return NO_INDEX;
}

static uint32_t insert_before(Recovery *recovery, uint32_t next) {
    uint32_t added = (uint32_t)recovery->firings.count;
    uint32_t previous = recovery->firings.items[next].previous;
    VEC_PUSH(recovery->firings, (ListedFiring){0, previous, next});
    return recovery->firings.items[previous].next = recovery->firings.items[next].previous = added;
}

// A firing that does not cross the boundary only has to keep its place among those that do.
static void take_way(Recovery *recovery, const ChainLink *link, uint32_t last) {
    Word backwards = {0};
    for (uint32_t at = last, firing = 0; at > 0; at = recovery->arrivals.items[at].from) {
        LinkRule rule = link->rules[recovery->arrivals.items[at].rule];
        firing = rule.out == NO_INDEX
                     ? insert_before(recovery, firing)
                     : recovery->word.items[visit_at(recovery, at).said - 1].firing;
        recovery->firings.items[firing].signature +=
            action_signature(link->first_place, rule.action);
        if (rule.in != NO_INDEX)
            VEC_PUSH(backwards, (Labelled){firing, rule.in});
    }
    for (recovery->word.count = 0; backwards.count > 0; backwards.count--)
        VEC_PUSH(recovery->word, VEC_LAST(backwards));
    VEC_FREE(backwards);
}

static void name_firings(const Recovery *recovery, Route *route) {
    const Cut *cut = recovery->fold->cut;
    KeySet signatures = {0};
    uint32_t *transitions = NEW(uint32_t, cut->problem->transition_count);
    for (uint32_t t = cut->problem->transition_count; t-- > 0;) {
        uint64_t signature = transition_signature(cut, t);
        transitions[key_set_add(&signatures, &signature, sizeof signature)] = t;
    }
    const ListedFiring *firings = recovery->firings.items;
    for (uint32_t at = firings->next; at != 0; at = firings[at].next) {
        uint32_t number = key_set_find(&signatures, &firings[at].signature, sizeof(uint64_t));
        route_add(route, number == NO_INDEX ? NO_INDEX : transitions[number], 0);
    }
    key_set_free(&signatures);
    free(transitions);
}

Route fold_witness(const Fold *fold, SegmentChain chain, const FoldStage *stages,
                   const uint64_t *reading) {
    Recovery recovery = {.fold = fold};
    memcpy(recovery.reading, reading, fold->goal->tallies.count * sizeof *reading);
    VEC_PUSH(recovery.firings, (ListedFiring){0});
    Route route = {0};
    for (size_t i = chain.count; i-- > 0 && !route.too_long;) {
        uint32_t last = say_word(&recovery, stages[i], &chain.items[i]);
        if (last != NO_INDEX)
            take_way(&recovery, &chain.items[i], last);
        else if (recovery.points < WITNESS_POINTS_MAX)
            route_add(&route, NO_INDEX, 0); // the fold was wrong, which must not pass replay
        route.too_long = recovery.points >= WITNESS_POINTS_MAX ||
                         recovery.firings.count - 1 > WITNESS_FIRINGS_MAX;
    }
    if (!route.too_long)
        name_firings(&recovery, &route);
    VEC_FREE(recovery.firings);
    VEC_FREE(recovery.word);
    VEC_FREE(recovery.arrivals);
    key_set_free(&recovery.visits);
    return route;
}
