#include "analysis/handover/recolour.h"

#include "engine/pattern/functions.h"

// Far longer than any melody. Tokens past it keep their colours.
enum { PAIRS_MAX = 2048 };

static Value declared_colour(const Place *place, int64_t index) {
    const TokenRun *run = place->initial;
    while ((index -= run->count) >= 0)
        run++;
    return run->colour;
}

Recolouring recolouring_between(const Net *old, const Net *edited, Store *store) {
    Recolouring recolouring = {.store = store};
    bool changed = false;
    for (const Place *place = edited->places; place < edited->places + edited->place_count;
         place++) {
        uint32_t namesake = place->coloured ? net_find_place(old, place->name) : NO_INDEX;
        int64_t count = namesake == NO_INDEX
                            ? 0
                            : MIN_OF(place->initial_count, old->places[namesake].initial_count);
        for (int64_t i = 0; i < count && recolouring.pairs.count < PAIRS_MAX; i++) {
            Recoloured pair = {store_adopt(store, declared_colour(&old->places[namesake], i)),
                               declared_colour(place, i)};
            changed |= !value_equal(pair.from, pair.to);
            VEC_PUSH(recolouring.pairs, pair);
        }
    }
    if (!changed)
        VEC_FREE(recolouring.pairs);
    return recolouring;
}

void recolouring_free(Recolouring *recolouring) {
    VEC_FREE(recolouring->pairs);
}

// Equal tokens may have been edited differently, so each takes the next declaration that fits.
Value recolouring_apply(Recolouring *recolouring, Value colour) {
    size_t count = recolouring->pairs.count;
    for (size_t i = 0; i < count; i++) {
        size_t at = (recolouring->next + i) % count;
        if (value_equal(recolouring->pairs.items[at].from, colour)) {
            recolouring->next = at + 1;
            return recolouring->pairs.items[at].to;
        }
    }
    VEC_EACH (pair, recolouring->pairs) {
        Value rebuilt;
        if (value_is(colour, VALUE_PATTERN) && value_is(pair->from, VALUE_PATTERN) &&
            value_is(pair->to, VALUE_PATTERN) &&
            pattern_substitute(recolouring->store, colour, pair->from, pair->to, &rebuilt,
                               &(Failure){0}))
            colour = rebuilt;
    }
    return colour;
}

// A queue that goes round is its declaration turned by some amount: the one that matches longest.
static void align(Recolouring *recolouring, const Marking *marking, uint32_t place) {
    size_t count = recolouring->pairs.count, longest = 0, first = recolouring->next;
    for (size_t turn = 0; turn < count && longest < count; turn++) {
        size_t matched = 0;
        bool matching = true;
        for (uint32_t i = 0; matching && i < marking_run_count(marking, place); i++) {
            TokenRun run = marking_run(marking, place, i);
            for (; matching && run.count > 0; run.count--)
                matched += matching =
                    matched < count &&
                    value_equal(recolouring->pairs.items[(first + turn + matched) % count].from,
                                run.colour);
        }
        if (matched > longest) {
            longest = matched;
            recolouring->next = first + turn;
        }
    }
}

void recolouring_copy(Recolouring *recolouring, const Marking *from, uint32_t from_place,
                      Marking *to, uint32_t to_place) {
    int64_t singly =
        recolouring->pairs.count > 0 && to->net->places[to_place].coloured ? PAIRS_MAX : 0;
    if (singly > 0)
        align(recolouring, from, from_place);
    for (uint32_t i = 0; i < marking_run_count(from, from_place); i++) {
        TokenRun run = marking_run(from, from_place, i);
        for (; run.count > 0 && singly > 0; run.count--, singly--)
            marking_add(to, to_place, recolouring_apply(recolouring, run.colour), 1);
        marking_add(to, to_place, run.colour, run.count);
    }
}
