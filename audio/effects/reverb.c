// A feedback delay network: all-pass diffusers feed eight slowly swaying, damped delay lines that a
// Hadamard matrix mixes back into each other. Every delay is longer than a block, so whole blocks
// are worked on as vectors. Its blocks are its own, and their lateness is the pre-delay.
#include "audio/effects/reverb.h"

#include "audio/effects/send.h"
#include "engine/base/memory.h"

#include <complex.h>

enum {
    BLOCK = 64,
    WIDTH = 8, // of a vector
    LINES = 8,
    DIFFUSERS = 4, // on each side
    TAPS = 4,      // of the filter that damps a line and reads between its frames
};

// No two are near a simple ratio, so that their echoes do not pile up.
static const double LINE_SECONDS[LINES] = {0.0297, 0.0371, 0.0431, 0.0509,
                                           0.0593, 0.0677, 0.0791, 0.0919};
static const double DIFFUSER_SECONDS[2][DIFFUSERS] = {{0.00311, 0.00479, 0.00871, 0.01373},
                                                      {0.00293, 0.00523, 0.00797, 0.01499}};
static const float DIFFUSION = 0.65F;
// Enough to smear the network's resonances, at about a cent of pitch on each pass.
static const double SWAY_SECONDS = 0.0002, SWAY_HERTZ = 0.31, SWAY_HERTZ_STEP = 0.07;
// Bass in a reverb is mud.
static const double LOW_CUT_HERTZ = 110;
// Over before new sound has crossed the shortest line, so a reverb that slept through it is no
// different.
static const double GLIDE_SECONDS = 0.025;
static const float EARLY_LEVEL = 0.16F, LATE_LEVEL = 0.4F;
// Far below hearing, and keeps every decaying value from becoming denormal.
static const float BIAS = 1e-15F;

typedef float Wide __attribute__((vector_size(WIDTH * sizeof(float)), aligned(4), may_alias));
typedef int32_t WideBits __attribute__((vector_size(sizeof(Wide))));
#define WIDE_AT(pointer) (*(Wide *)(pointer))

// Its first two blocks are repeated after its end, so that any read is contiguous.
typedef struct {
    float *storage, *frames; // `frames` is aligned for vectors
    size_t length, position, delay;
} DelayBuffer;

typedef struct {
    DelayBuffer ring;
    double sway_step;          // radians a block
    double complex sway, turn; // its imaginary part is in frames
    float gain, wanted_gain;
} Line;

struct Reverb {
    double rate, size;
    Line lines[LINES];
    DelayBuffer diffusers[2][DIFFUSERS];
    float in[2][BLOCK], out[2][BLOCK];
    size_t filled;
    float lows[2][WIDTH], low_cut;
    float late_gain, wanted_late_gain;
    size_t glide_blocks;        // that are left
    size_t quiet, quiet_needed; // in frames
    bool ringing;
    bool sized; // the first size given is not glided to
};

static size_t ring_floats(const DelayBuffer *ring) {
    return ring->length + 2 * BLOCK;
}

static DelayBuffer ring_create(double frames, double slack) {
    size_t margin = (size_t)slack + TAPS + 1;
    DelayBuffer ring = {.delay = MAX_OF((size_t)frames, BLOCK + margin)};
    ring.length = ((ring.delay + margin) / BLOCK + 2) * BLOCK;
    ring.storage = NEW(float, ring_floats(&ring) + WIDTH);
    ring.frames = ring.storage + -(uintptr_t)ring.storage % sizeof(Wide) / sizeof(float);
    return ring;
}

static void ring_clear(DelayBuffer *ring) {
    memset(ring->frames, 0, ring_floats(ring) * sizeof(float));
    ring->position = 0;
}

static float *ring_past(const DelayBuffer *ring, size_t delay) {
    return ring->frames + (ring->position + (ring->position < delay ? ring->length : 0) - delay);
}

// After the block at `position` has been written.
static void ring_advance(DelayBuffer *ring) {
    float *block = ring->frames + ring->position;
    if (ring->position < 2 * BLOCK)
        memcpy(block + ring->length, block, BLOCK * sizeof(float));
    ring->position = ring->position + BLOCK == ring->length ? 0 : ring->position + BLOCK;
}

Reverb *reverb_create(double rate) {
    Reverb *reverb = NEW(Reverb, 1);
    reverb->rate = rate;
    for (size_t i = 0; i < LINES; i++) {
        Line *line = &reverb->lines[i];
        line->ring = ring_create(LINE_SECONDS[i] * rate, 1.1 * SWAY_SECONDS * rate);
        line->sway_step = 2 * M_PI * (SWAY_HERTZ + SWAY_HERTZ_STEP * (double)i) * BLOCK / rate;
        line->turn = cexp(I * line->sway_step);
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < DIFFUSERS; i++)
            reverb->diffusers[side][i] = ring_create(DIFFUSER_SECONDS[side][i] * rate, 0);
    reverb->low_cut = (float)(1 - exp(-2 * M_PI * LOW_CUT_HERTZ * WIDTH / rate));
    reverb->quiet_needed = reverb->lines[LINES - 1].ring.length;
    reverb_set_size(reverb, REVERB_DEFAULT_SIZE);
    reverb->sized = false;
    return reverb;
}

void reverb_prefault(Reverb *reverb) {
    memory_prefault(reverb, sizeof *reverb);
    for (size_t i = 0; i < LINES; i++)
        ring_clear(&reverb->lines[i].ring);
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < DIFFUSERS; i++)
            ring_clear(&reverb->diffusers[side][i]);
}

void reverb_free(Reverb *reverb) {
    if (!reverb)
        return;
    for (size_t i = 0; i < LINES; i++)
        free(reverb->lines[i].ring.storage);
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < DIFFUSERS; i++)
            free(reverb->diffusers[side][i].storage);
    free(reverb);
}

double reverb_decay_seconds(double size) {
    return 0.4 * pow(30, send_parameter(size, 0, 1));
}

static void glide(Reverb *reverb) {
    if (reverb->glide_blocks == 0)
        return;
    float share = 1 / (float)reverb->glide_blocks--;
    reverb->late_gain += share * (reverb->wanted_late_gain - reverb->late_gain);
    for (Line *line = reverb->lines; line < reverb->lines + LINES; line++)
        line->gain += share * (line->wanted_gain - line->gain);
}

void reverb_set_size(Reverb *reverb, double size) {
    if (reverb->sized && size == reverb->size)
        return;
    reverb->size = size;
    double decay_frames = reverb_decay_seconds(size) * reverb->rate, kept_energy = 0;
    for (size_t i = 0; i < LINES; i++) {
        double gain = pow(1e-3, (double)reverb->lines[i].ring.delay / decay_frames);
        reverb->lines[i].wanted_gain = (float)gain;
        kept_energy += gain * gain / LINES;
    }
    // A power of 0.5 would make all sizes equally loud; a hall should be a little louder.
    reverb->wanted_late_gain = LATE_LEVEL * (float)pow(1 - kept_energy, 0.4);
    reverb->glide_blocks = reverb->sized ? (size_t)(GLIDE_SECONDS * reverb->rate / BLOCK) + 1 : 1;
    if (!reverb->sized)
        glide(reverb);
    reverb->sized = true;
}

bool reverb_is_ringing(const Reverb *reverb) {
    return reverb->ringing;
}

bool reverb_is_idle(const Reverb *reverb) {
    return !reverb->ringing && reverb->glide_blocks == 0;
}

static void wake(Reverb *reverb, int64_t frame) {
    reverb->filled = (size_t)((uint64_t)frame % BLOCK);
    double block = (double)(frame - (int64_t)reverb->filled) / BLOCK;
    for (size_t i = 0; i < LINES; i++) {
        Line *line = &reverb->lines[i];
        ring_clear(&line->ring);
        line->sway =
            (i % 2 ? 1 : -1) * SWAY_SECONDS * reverb->rate * cexp(I * line->sway_step * block);
    }
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < DIFFUSERS; i++)
            ring_clear(&reverb->diffusers[side][i]);
    memset(reverb->in, 0, sizeof reverb->in);
    memset(reverb->out, 0, sizeof reverb->out);
    memset(reverb->lows, 0, sizeof reverb->lows);
    reverb->quiet = 0;
    reverb->ringing = true;
}

// Each lane has a low cut of its own. That also leaves a hairline notch at each eighth of the rate,
// which cannot be heard in a reverb.
static void prepare_input(float *block, float *state, float cut) {
    Wide lows = WIDE_AT(state);
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK; i += WIDTH) {
        Wide level = WIDE_AT(block + i);
        // As send_cleaned does, by a sign bit, which needs no comparison of wide vectors.
        const Wide most = (Wide){0} + SEND_LEVEL_MAX;
        WideBits fits = (((WideBits)level & INT32_MAX) - (WideBits)most) >> 31;
        level = (Wide)((WideBits)level & fits);
        lows = (1 - cut) * lows + (cut * level + BIAS);
        WIDE_AT(block + i) = level - lows;
    }
    WIDE_AT(state) = lows;
}

static void diffuse(DelayBuffer *ring, float *block) {
    float *past = ring_past(ring, ring->delay), *now = ring->frames + ring->position;
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK; i += WIDTH) {
        Wide delayed = WIDE_AT(past + i), stored = WIDE_AT(block + i) + DIFFUSION * delayed;
        WIDE_AT(now + i) = stored;
        WIDE_AT(block + i) = delayed - DIFFUSION * stored;
    }
    ring_advance(ring);
}

// Reads a block through a (1, 2, 1) low-pass, from a point that slides between frames.
static void read_line(Line *line, float *block) {
    double from = (double)line->ring.delay + cimag(line->sway);
    line->sway *= line->turn;
    double to = (double)line->ring.delay + cimag(line->sway);

    size_t whole = (size_t)from + 1;
    float slope = (float)((from - to) / BLOCK);
    Wide fraction = (float)((double)whole - from) + slope * (Wide){0, 1, 2, 3, 4, 5, 6, 7};
    float *past = ring_past(&line->ring, whole + 1);
#pragma GCC unroll 8
    for (size_t i = 0; i < BLOCK; i += WIDTH) {
        Wide second = WIDE_AT(past + i + 1), third = WIDE_AT(past + i + 2);
        Wide early = WIDE_AT(past + i) + second, late = third + WIDE_AT(past + i + 3);
        WIDE_AT(block + i) = early + second + third + fraction * (late - early);
        fraction += slope * WIDTH;
    }
}

static inline void hadamard(Wide mixed[LINES]) {
#pragma GCC unroll 3
    for (size_t stride = 1; stride < LINES; stride *= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LINES; i++) {
            if (i & stride)
                continue;
            Wide sum = mixed[i] + mixed[i + stride];
            mixed[i + stride] = mixed[i] - mixed[i + stride];
            mixed[i] = sum;
        }
    }
}

// Makes the output from the lines' blocks, and feeds them back. Returns the output's energy.
static float circulate(Reverb *reverb, float heard[LINES][BLOCK]) {
    const float filter_gain = 0.25F, matrix_gain = 1 / sqrtf(LINES);
    float late_gain = reverb->late_gain * filter_gain, gains[LINES], *writes[LINES];
    for (size_t line = 0; line < LINES; line++) {
        gains[line] = reverb->lines[line].gain * filter_gain * matrix_gain;
        writes[line] = reverb->lines[line].ring.frames + reverb->lines[line].ring.position;
    }
    Wide energy = {0};
    for (size_t i = 0; i < BLOCK; i += WIDTH) {
        Wide in[2] = {WIDE_AT(reverb->in[0] + i), WIDE_AT(reverb->in[1] + i)}, v[LINES];
#pragma GCC unroll 8
        for (size_t line = 0; line < LINES; line++)
            v[line] = WIDE_AT(heard[line] + i);
        Wide left = EARLY_LEVEL * in[0] + late_gain * (v[0] - v[3] + v[4] - v[7]);
        Wide right = EARLY_LEVEL * in[1] + late_gain * (v[1] - v[2] - v[5] + v[6]);
        WIDE_AT(reverb->out[0] + i) = left;
        WIDE_AT(reverb->out[1] + i) = right;
        energy += left * left + right * right;
#pragma GCC unroll 8
        for (size_t line = 0; line < LINES; line++)
            v[line] *= gains[line];
        hadamard(v);
        // Each side's send enters the lines that the same side hears. The matrix alone is its own
        // inverse, so the lines are also rotated.
#pragma GCC unroll 8
        for (size_t line = 0; line < LINES; line++)
            WIDE_AT(writes[line] + i) = v[(line + 3) % LINES] + in[(line + 1) / 2 % 2];
    }
    float total = 0;
    for (size_t lane = 0; lane < WIDTH; lane++)
        total += energy[lane];
    return total;
}

static void run_block(Reverb *reverb) {
    glide(reverb);
    for (size_t side = 0; side < 2; side++) {
        prepare_input(reverb->in[side], reverb->lows[side], reverb->low_cut);
        for (size_t i = 0; i < DIFFUSERS; i++)
            diffuse(&reverb->diffusers[side][i], reverb->in[side]);
    }
    _Alignas(sizeof(Wide)) float heard[LINES][BLOCK];
    for (size_t i = 0; i < LINES; i++)
        read_line(&reverb->lines[i], heard[i]);
    bool audible = circulate(reverb, heard) > BLOCK * SEND_SILENCE * SEND_SILENCE;
    for (size_t i = 0; i < LINES; i++)
        ring_advance(&reverb->lines[i].ring);
    reverb->quiet = audible ? 0 : reverb->quiet + BLOCK;
    reverb->ringing = reverb->quiet < reverb->quiet_needed;
}

static void add_frames(float *to, float *from, size_t count) {
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH)
        WIDE_AT(to + i) += WIDE_AT(from + i);
    for (; i < count; i++)
        to[i] += from[i];
}

static void process(Reverb *reverb, const float *const send[2], float *const out[2], size_t frames,
                    int64_t first_frame) {
    for (size_t frame = 0; frame < frames;) {
        if (!reverb->ringing) {
            size_t sound = send_next_sound(send, frame, frames);
            while (frame < sound && reverb->glide_blocks > 0)
                if (((uint64_t)first_frame + ++frame) % BLOCK == 0)
                    glide(reverb);
            frame = sound;
            if (frame == frames)
                break;
            wake(reverb, first_frame + (int64_t)frame);
        }
        size_t count = MIN_OF(frames - frame, BLOCK - reverb->filled);
        for (size_t side = 0; side < 2; side++) {
            memcpy(reverb->in[side] + reverb->filled, send[side] + frame, count * sizeof(float));
            add_frames(out[side] + frame, reverb->out[side] + reverb->filled, count);
        }
        frame += count;
        reverb->filled = (reverb->filled + count) % BLOCK;
        if (reverb->filled == 0)
            run_block(reverb);
    }
}

#ifdef __x86_64__
// The same sums in wider registers, so the sound is the same to the bit.
__attribute__((target("avx2"), flatten)) static void
process_avx2(Reverb *reverb, const float *const send[2], float *const out[2], size_t frames,
             int64_t first_frame) {
    process(reverb, send, out, frames, first_frame);
}
#endif

void reverb_process(Reverb *reverb, const float *const send[2], float *const out[2], size_t frames,
                    int64_t first_frame) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        process_avx2(reverb, send, out, frames, first_frame);
        return;
    }
#endif
    process(reverb, send, out, frames, first_frame);
}
