#include "engine/pattern/euclid.h"

#include "engine/pattern/frame.h"

static void reverse(bool *hits, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        bool hit = hits[i];
        hits[i] = hits[count - 1 - i];
        hits[count - 1 - i] = hit;
    }
}

// The method deals copies of a short group onto copies of a long one until at most one is left
// over. The long group always starts the rhythm, and the short one is a rest or an earlier long
// group, so both can be read from what has been written.
static void spread(size_t pulses, size_t steps, bool *hits) {
    size_t longs = pulses, shorts = steps - pulses, long_length = 1, short_length = 1;
    bool short_is_rest = true;
    hits[0] = true;
    while (longs > 1 && shorts > 1) {
        for (size_t i = 0; i < short_length; i++)
            hits[long_length + i] = !short_is_rest && hits[i];
        size_t joined_length = long_length + short_length;
        if (longs > shorts) {
            size_t left_over = longs - shorts;
            longs = shorts;
            shorts = left_over;
            short_length = long_length;
            short_is_rest = false;
        } else {
            shorts -= longs;
        }
        long_length = joined_length;
    }
    size_t at = long_length;
    for (; at < longs * long_length; at++)
        hits[at] = hits[at - long_length];
    for (size_t i = 0; at < steps; at++, i++)
        hits[at] = !short_is_rest && hits[i % short_length];
}

void euclid_fill(int64_t pulses, size_t steps, int64_t rotation, bool *hits) {
    if (steps == 0)
        return;
    size_t count = pulses < 0 ? -(size_t)pulses : (size_t)pulses;
    if (count > 0)
        spread(count < steps ? count : steps, steps, hits);
    for (size_t i = 0; i < steps; i++)
        hits[i] = (count > 0 && hits[i]) != (pulses < 0);
    size_t turn = (size_t)floor_mod(rotation, (int64_t)steps);
    if (turn > 0) {
        reverse(hits, turn);
        reverse(hits + turn, steps - turn);
        reverse(hits, steps);
    }
}
