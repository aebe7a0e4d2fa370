#include "engine/net/marking_text.h"

#include <inttypes.h>

static void write_multiple(Text *out, int64_t count) {
    if (count != 1)
        text_format(out, "%" PRId64 "*", count);
}

void write_colour(Text *out, Value colour) {
    if (value_is(colour, VALUE_UNBOUND))
        text_add(out, "a colour from outside");
    else
        value_write(out, colour);
}

void write_place_tokens(Text *out, const Marking *marking, uint32_t place) {
    enum { RUNS_SHOWN = 8 };
    uint32_t runs = marking_run_count(marking, place);
    bool black = runs == 0 || (runs == 1 && value_is_black(marking_run(marking, place, 0).colour));
    if (runs <= 1)
        write_multiple(out, marking->counts[place]);
    text_add(out, marking->net->places[place].name);
    for (uint32_t i = 0; !black && i < MIN_OF(runs, RUNS_SHOWN); i++) {
        TokenRun run = marking_run(marking, place, i);
        text_add(out, i == 0 ? "(" : ", ");
        write_multiple(out, runs > 1 ? run.count : 1);
        write_colour(out, run.colour);
    }
    text_add(out, black ? "" : runs > RUNS_SHOWN ? ", …)" : ")");
}

void write_marking(Text *out, const Marking *marking, size_t places_max) {
    size_t marked = 0;
    for (uint32_t p = 0; p < marking->net->place_count; p++) {
        if (marking->counts[p] == 0 || ++marked > places_max)
            continue;
        text_add(out, marked > 1 ? " + " : "");
        write_place_tokens(out, marking, p);
    }
    if (marked == 0)
        text_add(out, "no tokens");
    if (marked > places_max)
        text_format(out, " and %zu more places", marked - places_max);
}
