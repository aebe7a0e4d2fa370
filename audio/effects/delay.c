#include "audio/effects/delay.h"

#include "audio/effects/lanes.h"
#include "audio/effects/send.h"
#include "engine/base/memory.h"

static const double CROSSFADE_SECONDS = 0.02;
// What is stored is flushed below this, long before it could become denormal.
static const float NEGLIGIBLE = 1e-12F;

typedef struct {
    size_t frames;
    float feedback;
} Tap;

typedef struct {
    float left, right;
} Pair;

struct Delay {
    double rate;
    float *lines[2];
    size_t length, position;
    size_t written; // since it woke, up to `length`; anything older is stale, and reads as silence
    size_t quiet;   // frames since it last stored anything audible
    Tap tap, fading_to, wanted;
    size_t fade_frames, fade_left;
    bool awake; // until all that any time could reach is inaudible
    bool timed; // the first time given is not faded to
};

Delay *delay_create(double rate) {
    Delay *delay = NEW(Delay, 1);
    delay->rate = rate;
    delay->length = (size_t)(DELAY_SECONDS_MAX * rate) + 2;
    delay->lines[0] = NEW(float, 2 * delay->length);
    delay->lines[1] = delay->lines[0] + delay->length;
    delay->fade_frames = (size_t)(CROSSFADE_SECONDS * rate) + 1;
    delay->tap = delay->fading_to = delay->wanted = (Tap){.frames = 1};
    return delay;
}

void delay_prefault(Delay *delay) {
    memory_prefault(delay->lines[0], 2 * delay->length * sizeof(float));
}

void delay_free(Delay *delay) {
    if (delay)
        free(delay->lines[0]);
    free(delay);
}

void delay_set(Delay *delay, double seconds, double feedback) {
    size_t frames = (size_t)lround(send_parameter(seconds, 0, DELAY_SECONDS_MAX) * delay->rate);
    delay->wanted =
        (Tap){MAX_OF(frames, 1), (float)send_parameter(feedback, 0, DELAY_FEEDBACK_MAX)};
    if (!delay->timed)
        delay->tap = delay->fading_to = delay->wanted;
    delay->timed = true;
}

bool delay_is_ringing(const Delay *delay) {
    size_t reach = MAX_OF(delay->tap.frames, MAX_OF(delay->fading_to.frames, delay->wanted.frames));
    return delay->awake && delay->quiet <= reach;
}

static void wake(Delay *delay) {
    delay->position = delay->written = delay->quiet = 0;
    delay->awake = true;
}

static inline size_t place_of(const Delay *delay, Tap tap) {
    return delay->position + (delay->position < tap.frames ? delay->length : 0) - tap.frames;
}

static inline bool is_steady(const Delay *delay) {
    return delay->fade_left == 0 && delay->wanted.frames == delay->tap.frames &&
           delay->wanted.feedback == delay->tap.feedback;
}

bool delay_is_idle(const Delay *delay) {
    return !delay->awake && is_steady(delay);
}

static inline Pair read_tap(const Delay *delay, Tap tap) {
    if (tap.frames > delay->written)
        return (Pair){0, 0};
    size_t place = place_of(delay, tap);
    return (Pair){delay->lines[0][place], delay->lines[1][place]};
}

static inline Pair next_echo(Delay *delay, float *feedback) {
    Pair echo = read_tap(delay, delay->tap);
    *feedback = delay->tap.feedback;
    if (is_steady(delay))
        return echo;
    if (delay->fade_left == 0) {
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

// After `count` frames were stored, of which the last `quiet` were inaudible.
static void advance(Delay *delay, size_t count, size_t quiet) {
    delay->position = delay->position + count == delay->length ? 0 : delay->position + count;
    delay->written = MIN_OF(delay->written + count, delay->length);
    delay->quiet = quiet == count ? delay->quiet + count : quiet;
    delay->awake = delay->quiet <= delay->length;
}

static bool is_audible(const Delay *delay, size_t place) {
    return fabsf(delay->lines[0][place]) + fabsf(delay->lines[1][place]) > SEND_SILENCE;
}

static void process_frame(Delay *delay, const float *const send[2], float *const out[2],
                          size_t frame) {
    float feedback;
    Pair echo = next_echo(delay, &feedback);
    const float echoes[2] = {echo.left, echo.right};
    for (size_t side = 0; side < 2; side++) {
        float stored = send_cleaned(send[side][frame]) + feedback * echoes[side];
        delay->lines[side][delay->position] = fabsf(stored) > NEGLIGIBLE ? stored : 0;
        out[side][frame] += echoes[side];
    }
    advance(delay, 1, !is_audible(delay, delay->position));
}

// How many frames can go as vectors: none wraps, hears another of them or could send it to sleep.
static size_t plain_run(const Delay *delay, size_t frames) {
    if (!is_steady(delay))
        return 0;
    size_t count = MIN_OF(frames, MIN_OF(delay->tap.frames, delay->length - delay->quiet));
    count = MIN_OF(count, delay->length - MAX_OF(delay->position, place_of(delay, delay->tap)));
    if (delay->written < delay->tap.frames)
        count = MIN_OF(count, delay->tap.frames - delay->written);
    return count / LANES * LANES;
}

// The same sums as process_frame.
static void process_run(Delay *delay, const float *const send[2], float *const out[2], size_t frame,
                        size_t count) {
    float feedback = delay->tap.feedback;
    bool echoing = delay->written >= delay->tap.frames;
    for (size_t side = 0; side < 2; side++) {
        const float *past = delay->lines[side] + place_of(delay, delay->tap),
                    *sent = send[side] + frame;
        float *now = delay->lines[side] + delay->position, *mix = out[side] + frame;
        for (size_t i = 0; i < count; i += LANES) {
            Lanes echo = echoing ? LANES_AT(past + i) : (Lanes){0}, in = LANES_AT(sent + i);
            Lanes stored = lanes_where(lanes_size(in) <= SEND_LEVEL_MAX, in) + feedback * echo;
            LANES_AT(now + i) = lanes_where(lanes_size(stored) > NEGLIGIBLE, stored);
            LANES_AT(mix + i) += echo;
        }
    }
    size_t quiet = 0;
    while (quiet < count && !is_audible(delay, delay->position + count - 1 - quiet))
        quiet++;
    advance(delay, count, quiet);
}

void delay_process(Delay *delay, const float *const send[2], float *const out[2], size_t frames) {
    for (size_t frame = 0; frame < frames;) {
        if (!delay->awake) {
            size_t sound = send_next_sound(send, frame, frames);
            for (float feedback; frame < sound && !is_steady(delay); frame++)
                next_echo(delay, &feedback);
            frame = sound;
            if (frame == frames)
                break;
            wake(delay);
        }
        size_t count = plain_run(delay, frames - frame);
        if (count > 0)
            process_run(delay, send, out, frame, count);
        else
            process_frame(delay, send, out, frame);
        frame += MAX_OF(count, 1);
    }
}
