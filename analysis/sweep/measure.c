#include "analysis/sweep/measure.h"

#include "engine/value/shapes.h"

// A number is itself, rounded; a constant of an enumeration is its position; a tuple or a list is
// the sum of its items.
static uint64_t worth(Value colour) {
    colour = colour_unstamped(colour);
    if (value_is(colour, VALUE_NUMBER))
        return (uint64_t)(colour.num / colour.tag);
    uint64_t sum = 0;
    if (value_is(colour, VALUE_TUPLE))
        VEC_EACH (item, *colour.object)
            sum += worth(*item);
    return sum;
}

int64_t measure_of_token(const MeasureTerm *term, Value colour) {
    return (int64_t)((uint64_t)term->factor * (term->sums_colours ? worth(colour) : 1));
}

int64_t measure_of_marking(const Measure *measure, const Marking *marking) {
    uint64_t sum = 0;
    VEC_EACH (term, *measure) {
        if (!term->sums_colours)
            sum += (uint64_t)term->factor * (uint64_t)marking->counts[term->place];
        for (uint32_t i = 0; term->sums_colours && i < marking_run_count(marking, term->place);
             i++) {
            TokenRun run = marking_run(marking, term->place, i);
            sum += (uint64_t)measure_of_token(term, run.colour) * (uint64_t)run.count;
        }
    }
    return (int64_t)sum;
}
