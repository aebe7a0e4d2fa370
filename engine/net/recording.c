#include "engine/net/recording.h"

static Rat or_zero(Rat time) {
    return rat_valid(time) ? time : RAT_ZERO;
}

void recording_add_firing(Recording *recording, Firing firing) {
    recording->reach =
        rat_max(or_zero(recording->reach), rat_max(rat_sub(firing.span.end, firing.at),
                                                   rat_sub(firing.at, firing.span.begin)));
    VEC_PUSH(recording->firings, firing);
}

void recording_free(Recording *recording) {
    VEC_FREE(recording->firings);
    VEC_FREE(recording->changes);
    free(recording->counts);
}

// Notes the reading, and returns the span in the recording's own time.
static Span read_span(Recording *recording, Span span) {
    if (rat_less(span.begin, recording->earliest_read))
        recording->earliest_read = span.begin;
    recording->overrun |=
        rat_valid(recording->known_until) && (rat_less(recording->known_until, span.end) ||
                                              !rat_less(span.begin, recording->known_until));
    Rat origin = or_zero(recording->origin);
    return (Span){rat_sub(span.begin, origin), rat_sub(span.end, origin)};
}

// How many whole periods lie between the start of the loop and `time`.
static int64_t periods_before(const Recording *recording, Rat time) {
    if (!rat_valid(recording->period))
        return 0;
    return MAX_OF(rat_floor(rat_div(rat_sub(time, recording->loop_from), recording->period)), 0);
}

static Rat periods_length(const Recording *recording, int64_t periods) {
    return periods == 0 ? RAT_ZERO : rat_mul(recording->period, rat_int(periods));
}

static size_t first_firing_from(const Recording *recording, size_t low, Rat time) {
    const Firings *all = &recording->firings;
    return FIRST_NOT_BEFORE(i, low, all->count, rat_less(all->items[i].at, time));
}

static void add_firings(const Recording *recording, int64_t periods, Span span, Firings *out) {
    Rat back = periods_length(recording, periods), reach = or_zero(recording->reach);
    Rat shift = rat_add(back, or_zero(recording->origin));
    span = (Span){rat_sub(span.begin, back), rat_sub(span.end, back)};
    bool point = rat_equal(span.begin, span.end);
    Rat until = rat_add(span.end, reach);
    for (size_t i = first_firing_from(recording, periods > 0 ? recording->first_looped_firing : 0,
                                      rat_sub(span.begin, reach));
         i < recording->firings.count && !rat_less(until, recording->firings.items[i].at); i++) {
        Firing firing = recording->firings.items[i];
        if (!rat_less(span.begin, firing.span.end) ||
            rat_compare(firing.span.begin, span.end) >= point)
            continue;
        firing = firing_moved(firing, shift);
        if (rat_valid(firing.span.begin) && rat_valid(firing.span.end))
            VEC_PUSH(*out, firing);
    }
}

void recording_firings(Recording *recording, Span span, Budget *budget, Firings *out) {
    span = read_span(recording, span);
    Rat reach = or_zero(recording->reach);
    int64_t last = periods_before(recording, rat_add(span.end, reach));
    for (int64_t periods = MAX_OF(periods_before(recording, rat_sub(span.begin, reach)) - 1, 0);
         periods <= last && budget_spend(budget, 1); periods++)
        add_firings(recording, periods, span, out);
}

// What the place gains each time round the loop.
static int64_t growth_of(const Recording *recording, uint32_t place) {
    int64_t before = recording->counts[place], after = before;
    for (size_t i = 0; i < recording->changes.count; i++) {
        if (recording->changes.items[i].place != place)
            continue;
        after = recording->changes.items[i].count;
        before = i < recording->first_looped_change ? after : before;
    }
    return after - before;
}

void recording_counts(Recording *recording, uint32_t place, Span span, Budget *budget,
                      CountHistory *out) {
    Span read = read_span(recording, span);
    // An earlier period than the span's own gives the count with which that starts.
    int64_t first = MAX_OF(periods_before(recording, read.begin) - 1, 0),
            last = periods_before(recording, read.end);
    int64_t growth = last > 0 ? growth_of(recording, place) : 0;
    count_history_add(out, span.begin, recording->counts[place]);
    for (int64_t periods = first; periods <= last && budget_spend(budget, 1); periods++) {
        Rat shift = periods_length(recording, periods);
        for (size_t i = periods > first ? recording->first_looped_change : 0;
             i < recording->changes.count; i++) {
            const CountChange *change = &recording->changes.items[i];
            if (change->place != place)
                continue;
            Rat at = rat_add(change->at, shift);
            if (rat_less(read.begin, at) && !rat_less(at, read.end))
                break;
            count_history_add(
                out, rat_max(span.begin, rat_add(at, or_zero(recording->origin))),
                (int64_t)MIN_OF(change->count + (__int128)periods * growth, TOKENS_MAX));
        }
    }
}

Repeat recording_repeat(const Recording *recording) {
    if (rat_valid(recording->period))
        return (Repeat){REPEAT_LOOPS, rat_add(recording->loop_from, recording->period),
                        recording->period};
    Rat end = recording->changes.count > 0 ? VEC_LAST(recording->changes).at : RAT_ZERO;
    VEC_EACH (firing, recording->firings)
        end = rat_max(end, firing->span.end);
    return (Repeat){REPEAT_ENDS, end, RAT_ZERO};
}
