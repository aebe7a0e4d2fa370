// The rules that remove a place by joining the transitions before it to those after it.
#include "analysis/reduce/reducer.h"

// A place is emptied in one go only of this many tokens, since each is a step of the trace. A way
// to die has to move them all anyway.
enum { TOKENS_PASSED_MAX = 1000 };

typedef struct {
    size_t givers, takers;
    int64_t largest_gift;
    uint32_t giver, taker; // the last of each
} Traffic;

// False unless each of the place's transitions either only gives to it, or takes one token.
static bool report_traffic(const Reducer *reducer, Traffic *traffic) {
    VEC_EACH (use, reducer->uses) {
        if (use->effect.least == 0 && use->effect.change > 0) {
            traffic->givers++;
            traffic->giver = use->transition;
            traffic->largest_gift = MAX_OF(traffic->largest_gift, use->effect.change);
        } else if (use->effect.least == 1 && use->effect.change == -1) {
            traffic->takers++;
            traffic->taker = use->transition;
        } else {
            return false;
        }
    }
    return traffic->takers > 0;
}

// Whether nobody can mind, or tell, if the place has some tokens sooner or for longer.
static bool is_indifferent(const ReducedPlace *place) {
    return !place->visible && place->hindered == 0;
}

// Whether a transition needs nothing but the place, and loses nothing by firing at once.
static bool can_hasten(Reducer *reducer, uint32_t transition, uint32_t place) {
    VEC_EACH (effect, reducer->transitions.items[transition].effects) {
        reducer->work_left--;
        if (effect->place != place && !effect_is_void(effect) &&
            (effect_tests(effect) || !is_indifferent(&reducer->places[effect->place])))
            return false;
    }
    return true;
}

// Whether a transition gives only to the place, and loses nothing by waiting. A rival for its
// inputs could then have them, which is a new way to avoid dying but not to reach a goal.
static bool can_delay(Reducer *reducer, uint32_t transition, uint32_t place) {
    bool takes = false;
    VEC_EACH (effect, reducer->transitions.items[transition].effects) {
        const ReducedPlace *input = &reducer->places[effect->place];
        reducer->work_left--;
        if (effect->place == place || effect_is_void(effect))
            continue;
        if (effect->change != -effect->least || !is_indifferent(input) ||
            (reducer->keep != KEEP_GOAL && input->testers > 1))
            return false;
        takes = true;
    }
    return takes;
}

// Whether the sums that joining makes stay within the limits on weights and tokens.
static bool stays_small(const Reducer *reducer, int64_t times) {
    VEC_EACH (use, reducer->uses)
        VEC_EACH (effect, reducer->transitions.items[use->transition].effects)
            if (MAX_OF(effect->least, effect->change) > REDUCIBLE_WEIGHT_MAX / 2 / times ||
                reducer->places[effect->place].initial > WEIGHT_MAX / 2)
                return false;
    return true;
}

static void fire_in_prelude(Reducer *reducer, uint32_t transition, int64_t times) {
    VEC_PUSH(reducer->prelude, (Repetition){transition, times});
    VEC_EACH (effect, reducer->transitions.items[transition].effects)
        reducer->places[effect->place].initial += effect->change * times;
}

static void join_across(Reducer *reducer, uint32_t place) {
    VEC_EACH (giver, reducer->uses)
        for (size_t i = 0; giver->effect.change > 0 && i < reducer->uses.count; i++)
            if (reducer->uses.items[i].effect.change < 0)
                reducer_add_sequence(reducer, giver->transition, reducer->uses.items[i].transition,
                                     giver->effect.change);
    VEC_EACH (use, reducer->uses)
        reducer_remove_transition(reducer, use->transition);
    reducer->places[place].gone = true;
}

static bool takers_can_hasten(Reducer *reducer, uint32_t place, const Traffic *traffic) {
    // With a choice of takers, it is made earlier than it was.
    if (traffic->takers > 1 &&
        (reducer->keep < KEEP_DEATHS || traffic->largest_gift > 1 ||
         reducer->places[place].initial > 0 ||
         traffic->givers * traffic->takers > traffic->givers + traffic->takers))
        return false;
    VEC_EACH (use, reducer->uses)
        if (use->effect.change < 0 && !can_hasten(reducer, use->transition, place))
            return false;
    return true;
}

void agglomerate_at(Reducer *reducer, uint32_t index) {
    ReducedPlace *place = &reducer->places[index];
    Traffic traffic = {.largest_gift = 1};
    if (reducer->keep == KEEP_STEPS || !is_indifferent(place))
        return;
    reducer_gather(reducer, index);
    if (!report_traffic(reducer, &traffic))
        return;
    int64_t times = MAX_OF(traffic.largest_gift, place->initial);
    bool hasten = (times <= TOKENS_PASSED_MAX || reducer->keep == KEEP_DEATHS) &&
                  takers_can_hasten(reducer, index, &traffic);
    bool delay = !hasten && reducer->keep >= KEEP_DEATHS && place->initial == 0 && times == 1 &&
                 traffic.givers == 1 && can_delay(reducer, traffic.giver, index);
    if ((!hasten && !delay) || !stays_small(reducer, times))
        return;
    if (delay)
        VEC_PUSH(reducer->delayed, traffic.giver);
    if (place->initial > 0)
        fire_in_prelude(reducer, traffic.taker, place->initial);
    join_across(reducer, index);
}
