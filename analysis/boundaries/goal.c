#include "analysis/boundaries/goal.h"

// A place with a larger capacity is taken to have none. Sums of products of two numbers up to
// NUMBER_MAX cannot overflow.
enum { CAPACITY_MAX = 255, NUMBER_MAX = 1 << 16 };

// Counts up from the least that the sum can be or down from the most, whichever stops sooner, so
// that "all" and "at least two" alike need only a few values however many segments there are.
static bool add_comparison(Goal *goal, const Formula *atom, bool truth) {
    int64_t least = 0, most = 0;
    for (const FormulaTerm *term = atom->terms; term < atom->terms + atom->term_count; term++) {
        if (term->factor < -NUMBER_MAX || term->factor > NUMBER_MAX ||
            goal->ceilings[term->index] > NUMBER_MAX)
            return false;
        *(term->factor < 0 ? &least : &most) += term->factor * goal->ceilings[term->index];
    }
    int64_t bound = MIN_OF(MAX_OF(atom->bound, least - 1), most);
    bool down = most - bound < bound - least + 1;
    for (const FormulaTerm *term = atom->terms; term < atom->terms + atom->term_count; term++) {
        int64_t factor = down ? -term->factor : term->factor;
        VEC_PUSH(goal->shares, (Share){term->index, (uint32_t)goal->tallies.count,
                                       MAX_OF(0, -factor) * goal->ceilings[term->index], factor});
    }
    VEC_PUSH(goal->tallies,
             (Tally){(uint64_t)(down ? most - bound : bound - least + 1), down == truth});
    return true;
}

static bool add_tallies(Goal *goal, const Formula *formula, bool truth) {
    if (formula->kind == FORMULA_AT_MOST)
        return add_comparison(goal, formula, truth);
    if (formula->kind == FORMULA_DEAD)
        VEC_PUSH(goal->tallies, (Tally){ALIVE, !truth});
    for (uint32_t i = 0; i < formula->operand_count; i++)
        if (!add_tallies(goal, &formula->operands[i], truth != (formula->kind == FORMULA_NOT)))
            return false;
    return true;
}

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : COMPARE(a->tally, b->tally);
}

bool goal_init(Goal *goal, const Problem *problem) {
    uint32_t places = problem->place_count;
    *goal = (Goal){problem->goal, NEW(int64_t, places), .first_share = NEW(size_t, places + 1)};
    for (uint32_t p = 0; p < places; p++) {
        int64_t capacity = problem->question->search.net->places[p].capacity;
        goal->ceilings[p] = MAX_OF(problem->initial[p], capacity <= CAPACITY_MAX ? capacity : 1);
    }
    if (!add_tallies(goal, goal->test, true))
        return false;
    VEC_SORT(goal->shares, compare_shares);
    VEC_EACH (share, goal->shares)
        goal->first_share[share->place + 1]++;
    for (uint32_t p = 0; p < places; p++)
        goal->first_share[p + 1] += goal->first_share[p];
    return goal->tallies.count > 0 && goal->tallies.count <= TALLIES_MAX;
}

void goal_free(Goal *goal) {
    free(goal->ceilings);
    free(goal->first_share);
    VEC_FREE(goal->tallies);
    VEC_FREE(goal->shares);
}

typedef struct {
    const Tally *tally;
    const uint64_t *value;
    bool complete;
} GoalReader;

// Visits every atom, in the order of add_tallies.
static bool can_be(GoalReader *reader, const Formula *formula, bool truth) {
    if (formula->kind == FORMULA_AT_MOST || formula->kind == FORMULA_DEAD) {
        Tally tally = *reader->tally++;
        bool is_full = *reader->value++ == tally.full;
        return tally.wants_full ? is_full || !reader->complete : !is_full;
    }
    if (formula->kind == FORMULA_NOT)
        return can_be(reader, formula->operands, !truth);
    bool needs_all = (formula->kind == FORMULA_AND || formula->kind == FORMULA_TRUE) == truth;
    uint32_t met = 0;
    for (uint32_t i = 0; i < formula->operand_count; i++)
        met += can_be(reader, &formula->operands[i], truth);
    return needs_all ? met == formula->operand_count : met > 0;
}

bool goal_allows(const Goal *goal, const uint64_t *reading, bool complete) {
    return can_be(&(GoalReader){goal->tallies.items, reading, complete}, goal->test, true);
}

static bool is_as_good(const Goal *goal, const uint64_t *a, const uint64_t *b) {
    for (size_t i = 0; i < goal->tallies.count; i++) {
        Tally tally = goal->tallies.items[i];
        uint64_t more = tally.wants_full ? a[i] : b[i], less = tally.wants_full ? b[i] : a[i];
        if (tally.full == ALIVE ? (less & ~more) != 0 : less > more)
            return false;
    }
    return true;
}

// Turns a tally's value into one that is smaller the better it is, and back.
static uint64_t ranked(const Goal *goal, size_t tally, uint64_t value) {
    return goal->tallies.items[tally].wants_full ? ~value : value;
}

// A gathered reading starts with its length, which qsort has no other way to pass on.
void outlook_gather(Outlook *gathered, const Goal *goal, const uint64_t *reading) {
    if (!goal_allows(goal, reading, false))
        return;
    VEC_PUSH(*gathered, goal->tallies.count);
    for (size_t i = 0; i < goal->tallies.count; i++)
        VEC_PUSH(*gathered, ranked(goal, i, reading[i]));
}

static int compare_gathered(const void *left, const void *right) {
    const uint64_t *a = left, *b = right;
    size_t i = 1;
    while (i < *a && a[i] == b[i])
        i++;
    return COMPARE(a[i], b[i]);
}

// With one or two comparisons, the last reading kept is the only one that could be as good.
void outlook_settle(Outlook *gathered, const Goal *goal) {
    enum { NEIGHBOURS = 16 };
    size_t width = goal->tallies.count, count = gathered->count / (width + 1), kept = 0;
    uint64_t *items = gathered->items;
    if (count > 1)
        qsort(items, count, (width + 1) * sizeof *items, compare_gathered);
    for (size_t number = 0; number < count; number++) {
        uint64_t *reading = items + kept * width;
        for (size_t i = 0; i < width; i++)
            reading[i] = ranked(goal, i, items[number * (width + 1) + 1 + i]);
        bool is_new = true;
        for (size_t back = 1; is_new && back <= MIN_OF(kept, NEIGHBOURS); back++)
            is_new = !is_as_good(goal, reading - back * width, reading);
        kept += is_new;
    }
    gathered->count = kept * width;
}
