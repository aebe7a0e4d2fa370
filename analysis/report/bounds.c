#include "analysis/report/steps.h"
#include "analysis/space/effects.h"
#include "engine/value/shapes.h"

typedef struct {
    KeySet keys;
    VEC(ColourBound) bounds;
    VEC(size_t) streaks; // how many of its place's looks in a row, from the first, have seen it
    size_t *looks;       // for each place; one that is as it was at the last look needs no other
    Marking last_seen;
} Colours;

static void note_colours(Colours *colours, const Marking *marking, uint32_t place) {
    if (colours->looks[place] > 0 && marking_place_equal(marking, &colours->last_seen, place))
        return;
    size_t look = colours->looks[place]++;
    marking_clear(&colours->last_seen, place);
    // Under `orders` a place is sorted, so each colour is one run, but for time stamps.
    for (uint32_t i = 0; i < marking_run_count(marking, place); i++) {
        TokenRun run = marking_run(marking, place, i);
        marking_add(&colours->last_seen, place, run.colour, run.count);
        if (net_has_precedence(marking->net)) {
            run.colour = colour_unstamped(run.colour);
            run.count = tokens_of_colour(marking, place, run.colour);
        }
        int64_t key[] = {place, run.colour.tag, value_identity(run.colour).num};
        uint32_t index = key_set_add(&colours->keys, key, sizeof key);
        if (index == colours->bounds.count) {
            VEC_PUSH(colours->bounds, (ColourBound){place, run.colour, run.count, run.count});
            VEC_PUSH(colours->streaks, 0);
        }
        ColourBound *bound = &colours->bounds.items[index];
        bound->least = MIN_OF(bound->least, run.count);
        bound->most = MAX_OF(bound->most, run.count);
        colours->streaks.items[index] += colours->streaks.items[index] == look;
    }
}

static int compare_bounds(const void *left, const void *right) {
    const ColourBound *a = left, *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : value_compare(a->colour, b->colour);
}

static void keep_colours(SpaceReport *report, Colours *colours) {
    for (size_t i = 0; i < colours->bounds.count; i++)
        if (colours->streaks.items[i] < colours->looks[colours->bounds.items[i].place])
            colours->bounds.items[i].least = 0;
    VEC_SORT(colours->bounds, compare_bounds);
    VEC_ASSIGN(report->colours, colours->bounds);
}

static void report_colours(SpaceReport *report, Space *space) {
    const Net *net = space->search.net;
    Colours colours = {.looks = NEW(size_t, net->place_count), .last_seen = marking_empty(net)};
    uint32_t state = 0;
    for (; state < space->count && !effort_cancelled(&space->search.effort); state++) {
        const Marking *marking = space_marking(space, state);
        for (uint32_t p = 0; p < net->place_count; p++)
            if (net->places[p].coloured && !place_is_open(&net->places[p]))
                note_colours(&colours, marking, p);
    }
    if (state == space->count)
        keep_colours(report, &colours);
    key_set_free(&colours.keys);
    VEC_FREE(colours.bounds);
    VEC_FREE(colours.streaks);
    free(colours.looks);
    marking_free(&colours.last_seen);
}

void report_bounds(SpaceReport *report, Space *space) {
    const Net *net = space->search.net;
    int64_t *least = NEW(int64_t, net->place_count), *most = NEW(int64_t, net->place_count);
    __int128 most_in_marking = space_extremes(space, least, most);
    if (space_is_complete(space) && net->coloured && space->search.view == VIEW_ORDERS)
        report_colours(report, space);
    bool exact = space_is_complete(space) && !effort_cancelled(&space->search.effort);
    if (exact && most_in_marking <= TOKENS_MAX && !net_has_open_place(net))
        report->most_in_marking = (int64_t)most_in_marking;
    for (uint32_t p = 0; p < net->place_count; p++) {
        PlaceFacts *facts = &report->places[p];
        facts->least = least[p];
        facts->most = MAX_OF(facts->most, most[p]);
        if (exact && !(space->is_joint ? net->places[p].input : place_is_open(&net->places[p]))) {
            facts->exact = facts->most_exact = true;
            facts->unbounded = ANSWER_NO;
        }
    }
    free(least);
    free(most);
}
