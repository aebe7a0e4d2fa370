#include "audio/effects/delay.h"

#include "audio/effects/send.h"
#include "engine/base/memory.h"

static const double CROSSFADE_SECONDS = 0.02;

typedef struct {
    size_t frames;
    float feedback;
} Tap;

typedef struct {
    float left, right;
} Pair;

struct Delay {
    double rate;
    Pair *line;
    size_t length, position;
    size_t written; // since it woke, up to `length`; anything older is stale, and reads as silence
    size_t quiet;   // frames since it last stored anything audible
    Tap tap, fading_to, wanted;
    size_t fade_frames, fade_left;
    bool ringing;
};

Delay *delay_create(double rate) {
    Delay *delay = NEW(Delay, 1);
    delay->rate = rate;
    delay->length = (size_t)(DELAY_SECONDS_MAX * rate) + 2;
    delay->line = NEW(Pair, delay->length);
    delay->fade_frames = (size_t)(CROSSFADE_SECONDS * rate) + 1;
    delay_set(delay, 0, 0);
    return delay;
}

void delay_free(Delay *delay) {
    if (delay)
        free(delay->line);
    free(delay);
}

void delay_set(Delay *delay, double seconds, double feedback) {
    size_t frames = (size_t)lround(send_parameter(seconds, 0, DELAY_SECONDS_MAX) * delay->rate);
    delay->wanted =
        (Tap){MAX_OF(frames, 1), (float)send_parameter(feedback, 0, DELAY_FEEDBACK_MAX)};
}

bool delay_is_ringing(const Delay *delay) {
    return delay->ringing;
}

static void wake(Delay *delay) {
    delay->tap = delay->fading_to = delay->wanted;
    delay->position = delay->written = delay->quiet = delay->fade_left = 0;
    delay->ringing = true;
}

static inline Pair read_tap(const Delay *delay, Tap tap) {
    if (tap.frames > delay->written)
        return (Pair){0, 0};
    size_t wrap = delay->position < tap.frames ? delay->length : 0;
    return delay->line[delay->position + wrap - tap.frames];
}

static inline Pair next_echo(Delay *delay, float *feedback) {
    Pair echo = read_tap(delay, delay->tap);
    *feedback = delay->tap.feedback;
    if (delay->fade_left == 0) {
        if (delay->wanted.frames == delay->tap.frames && delay->wanted.feedback == *feedback)
            return echo;
        delay->fading_to = delay->wanted;
        delay->fade_left = delay->fade_frames;
    }
    Pair next = read_tap(delay, delay->fading_to);
    float share = 1 - (float)delay->fade_left / (float)delay->fade_frames;
    *feedback += share * (delay->fading_to.feedback - *feedback);
    if (--delay->fade_left == 0)
        delay->tap = delay->fading_to;
    return (Pair){echo.left + share * (next.left - echo.left),
                  echo.right + share * (next.right - echo.right)};
}

static inline void store(Delay *delay, Pair pair) {
    // Each side is flushed long before it could become denormal.
    const float negligible = 1e-12F;
    float left = fabsf(pair.left), right = fabsf(pair.right);
    delay->line[delay->position] =
        (Pair){left > negligible ? pair.left : 0, right > negligible ? pair.right : 0};
    if (++delay->position == delay->length)
        delay->position = 0;
    delay->written += delay->written < delay->length;
    delay->quiet = left + right > SEND_SILENCE ? 0 : delay->quiet + 1;
    delay->ringing = delay->quiet <= MAX_OF(delay->tap.frames, delay->fading_to.frames);
}

void delay_process(Delay *delay, const float *const send[2], float *const out[2], size_t frames) {
    Delay state = *delay; // a copy that the output cannot alias stays in registers
    for (size_t frame = 0; frame < frames; frame++) {
        if (!state.ringing) {
            frame = send_next_sound(send, frame, frames);
            if (frame == frames)
                break;
            wake(&state);
        }
        float feedback;
        Pair echo = next_echo(&state, &feedback);
        store(&state, (Pair){send_cleaned(send[0][frame]) + feedback * echo.left,
                             send_cleaned(send[1][frame]) + feedback * echo.right});
        out[0][frame] += echo.left;
        out[1][frame] += echo.right;
    }
    *delay = state;
}
