// Joins a summary and a segment by the subset construction.
#include "analysis/boundaries/fold.h"

// Pairs of states that one join may have to tell apart.
enum { POINTS_MAX = 1 << 24 };

void fold_free(Fold *fold) {
    key_set_free(&fold->behaviour_keys);
    key_set_free(&fold->summary_keys);
    key_set_free(&fold->outlooks);
    key_set_free(&fold->pairs);
    VEC_FREE(fold->behaviours);
    VEC_FREE(fold->summaries);
    VEC_FREE(fold->joined);
    arena_free(&fold->arena);
}

Readings fold_outlook(const Fold *fold, uint32_t summary, uint32_t state) {
    uint32_t output = *automaton_row(&fold->summaries.items[summary], state);
    const Key *key = &fold->outlooks.keys.items[output - STATE_START];
    return (Readings){(const void *)key->bytes, key->length / sizeof(uint64_t)};
}

static uint32_t output_for(Fold *fold, const uint64_t *readings, size_t words) {
    return STATE_START + key_set_add(&fold->outlooks, readings, words * sizeof *readings);
}

StagePoint stage_next(const Fold *fold, FoldStage stage, StagePoint point, uint32_t rule) {
    const Behaviour *behaviour = &fold->behaviours.items[stage.behaviour];
    uint32_t in = behaviour->link->rules[rule].in;
    point.own = automaton_next(&behaviour->moves, point.own, rule);
    if (in != NO_INDEX)
        point.before = automaton_next(&fold->summaries.items[stage.summary], point.before, in);
    uint32_t worse = MIN_OF(point.before, point.own);
    return worse < STATE_START ? (StagePoint){worse, worse} : point;
}

static uint64_t labels_enabled(const Behaviour *behaviour, uint32_t own, uint64_t before) {
    uint64_t labels = before == ALIVE ? ALIVE : 0;
    for (uint32_t i = 0; i < behaviour->link->rule_count; i++) {
        LinkRule rule = behaviour->link->rules[i];
        if ((rule.in == NO_INDEX || before >> rule.in & 1) &&
            automaton_next(&behaviour->moves, own, i) != STATE_REFUSED)
            labels |= rule.out == NO_INDEX ? ALIVE : UINT64_C(1) << rule.out;
    }
    return labels;
}

void stage_read(const Fold *fold, FoldStage stage, uint32_t own, const uint64_t *before,
                uint64_t *sum) {
    const Behaviour *behaviour = &fold->behaviours.items[stage.behaviour];
    size_t width = fold->goal->tallies.count;
    for (size_t i = 0; i < width; i++) {
        uint64_t full = fold->goal->tallies.items[i].full;
        sum[i] = full == ALIVE ? labels_enabled(behaviour, own, before[i])
                               : MIN_OF(full, before[i] + behaviour->readings[own * width + i]);
    }
}

static uint32_t keep_summary(Fold *fold, const Indices *rows, uint32_t labels) {
    Indices key = {0};
    VEC_PUSH(key, labels);
    automaton_minimise(&(Automaton){rows->items, (uint32_t)(rows->count / (labels + 1)), labels},
                       &key);
    uint32_t number = key_set_add(&fold->summary_keys, key.items, key.count * sizeof(uint32_t));
    const uint32_t *kept = (const void *)fold->summary_keys.keys.items[number].bytes;
    if (number == fold->summaries.count)
        VEC_PUSH(fold->summaries,
                 (Automaton){kept + 1, (uint32_t)((key.count - 1) / (labels + 1)), labels});
    VEC_FREE(key);
    return number;
}

uint32_t fold_nothing(Fold *fold) {
    static const uint64_t ZEROS[TALLIES_MAX];
    Indices rows = {0};
    automaton_begin(&rows, 0);
    VEC_PUSH(rows, output_for(fold, ZEROS, fold->goal->tallies.count));
    uint32_t summary = keep_summary(fold, &rows, 0);
    VEC_FREE(rows);
    return summary;
}

typedef struct {
    Fold *fold;
    FoldStage stage;
    uint32_t own_count;
    Indices *rules; // by the label that they leave under, then those that do not leave
    const Indices *inner_rules;
    KeySet subsets; // numbered from STATE_START
    Indices subset; // each point is `before * own_count + own`
    bool *in_subset;
    Outlook outlook;
} Join;

static StagePoint point_at(const Join *join, uint32_t number) {
    return (StagePoint){number / join->own_count, number % join->own_count};
}

static void add_point(Join *join, StagePoint point) {
    uint32_t number = point.before * join->own_count + point.own;
    if (!join->in_subset[number])
        VEC_PUSH(join->subset, number);
    join->in_subset[number] = true;
}

// False if one of the rules leads to being lost.
static bool add_successors(Join *join, uint32_t number, const Indices *rules) {
    StagePoint point = point_at(join, number);
    join->fold->work_left -= (int64_t)rules->count + 1;
    VEC_EACH (rule, *rules) {
        StagePoint next = stage_next(join->fold, join->stage, point, *rule);
        if (next.own == STATE_LOST)
            return false;
        if (next.own != STATE_REFUSED)
            add_point(join, next);
    }
    return true;
}

// The state for the points gathered and all that inner firings lead to from them.
static uint32_t close_subset(Join *join, bool followed) {
    for (size_t i = 0; followed && i < join->subset.count; i++)
        followed = add_successors(join, join->subset.items[i], join->inner_rules);
    VEC_EACH (number, join->subset)
        join->in_subset[*number] = false;
    uint32_t state = followed ? STATE_REFUSED : STATE_LOST;
    if (followed && join->subset.count > 0) {
        VEC_SORT(join->subset, compare_indices);
        size_t size = join->subset.count * sizeof(uint32_t);
        uint32_t number = join->subsets.keys.count < join->fold->states_max
                              ? key_set_add(&join->subsets, join->subset.items, size)
                              : key_set_find(&join->subsets, join->subset.items, size);
        state = number == NO_INDEX ? STATE_LOST : number + STATE_START;
    }
    join->subset.count = 0;
    return state;
}

static uint32_t output_of(Join *join, IndexSlice subset) {
    Fold *fold = join->fold;
    size_t width = fold->goal->tallies.count;
    uint64_t sum[TALLIES_MAX];
    join->outlook.count = 0;
    VEC_EACH (number, subset) {
        StagePoint point = point_at(join, *number);
        Readings before = fold_outlook(fold, join->stage.summary, point.before);
        for (size_t i = 0; i < before.count && fold_spend(fold, 4 * width); i += width) {
            stage_read(fold, join->stage, point.own, before.items + i, sum);
            outlook_gather(&join->outlook, fold->goal, sum);
        }
    }
    outlook_settle(&join->outlook, fold->goal);
    return output_for(fold, join->outlook.items, join->outlook.count);
}

static uint32_t determinise(Join *join, uint32_t labels) {
    Fold *fold = join->fold;
    add_point(join, (StagePoint){STATE_START, STATE_START});
    if (close_subset(join, true) != STATE_START)
        return NO_INDEX;
    Indices rows = {0};
    automaton_begin(&rows, labels);
    for (size_t i = 0; i < join->subsets.keys.count && fold_spend(fold, 4 * labels + 4); i++) {
        Key key = join->subsets.keys.items[i];
        IndexSlice subset = {(const void *)key.bytes, key.length / sizeof(uint32_t)};
        VEC_PUSH(rows, output_of(join, subset));
        for (uint32_t label = 0; label < labels; label++) {
            bool followed = true;
            for (size_t j = 0; followed && j < subset.count; j++)
                followed = add_successors(join, subset.items[j], &join->rules[label]);
            VEC_PUSH(rows, close_subset(join, followed));
        }
    }
    fold->states_made += join->subsets.keys.count;
    uint32_t summary = fold_spend(fold, 1) ? keep_summary(fold, &rows, labels) : NO_INDEX;
    VEC_FREE(rows);
    return summary;
}

static uint32_t join_anew(Fold *fold, FoldStage stage) {
    const Behaviour *behaviour = &fold->behaviours.items[stage.behaviour];
    uint32_t labels = behaviour->link->out_count, own_count = behaviour->moves.state_count;
    size_t points = (size_t)fold->summaries.items[stage.summary].state_count * own_count;
    if (points > POINTS_MAX || !fold_spend(fold, points / 64))
        return NO_INDEX;
    Join join = {fold, stage, own_count, NEW(Indices, labels + 1), .in_subset = NEW(bool, points)};
    join.inner_rules = &join.rules[labels];
    for (uint32_t i = 0; i < behaviour->link->rule_count; i++)
        VEC_PUSH(join.rules[MIN_OF(behaviour->link->rules[i].out, labels)], i);
    uint32_t summary = determinise(&join, labels);
    for (uint32_t label = 0; label <= labels; label++)
        VEC_FREE(join.rules[label]);
    free(join.rules);
    free(join.in_subset);
    key_set_free(&join.subsets);
    VEC_FREE(join.subset);
    VEC_FREE(join.outlook);
    return summary;
}

uint32_t fold_join(Fold *fold, FoldStage stage) {
    uint32_t pair = key_set_add(&fold->pairs, &stage, sizeof stage);
    if (pair == fold->joined.count)
        VEC_PUSH(fold->joined, join_anew(fold, stage));
    return fold->joined.items[pair];
}
