#include "audio/voices/amplitude.h"

#include <math.h>

// Part of an envelope: from one level at one age to another at another.
typedef struct {
    double begin, end;
    double from, to;
} EnvelopeSegment;

static EnvelopeSegment segment_at(const Envelope *envelope, double age) {
    if (age < envelope->attack_end)
        return (EnvelopeSegment){0, envelope->attack_end, 0, envelope->peak};
    if (age < envelope->decay_end)
        return (EnvelopeSegment){envelope->attack_end, envelope->decay_end, envelope->peak,
                                 envelope->level};
    if (age < envelope->hold_end)
        return (EnvelopeSegment){envelope->decay_end, envelope->hold_end, envelope->level,
                                 envelope->level};
    if (age < envelope->release_end)
        return (EnvelopeSegment){envelope->hold_end, envelope->release_end, envelope->level, 0};
    return (EnvelopeSegment){envelope->release_end, INFINITY, 0, 0};
}

static double segment_slope(EnvelopeSegment segment) {
    return segment.to == segment.from ? 0
                                      : (segment.to - segment.from) / (segment.end - segment.begin);
}

// The first frame of the block that is at least this far into it.
static size_t frame_from(double offset) {
    return offset <= 0 ? 0 : offset >= BLOCK_FRAMES ? BLOCK_FRAMES : (size_t)ceil(offset);
}

static void draw_segment(Row *row, EnvelopeSegment segment, double curve, double age, size_t first,
                         size_t end) {
    double elapsed = age + (double)first - segment.begin;
    if (curve == 0 || segment.to == segment.from) {
        double slope = segment_slope(segment), level = segment.from + slope * elapsed;
        // Runs on into the next segment, or the row's scratch, so that it can be all vectors.
        float start = (float)level, rise = (float)fmax(-1, fmin(slope, 1));
        for (int n = 0; n < (int)(end - first); n += LANES_MAX) {
            float *at = row->at + first + n;
            for (int lane = 0; lane < LANES_MAX; lane++)
                at[lane] = start + rise * (float)(n + lane);
        }
        return;
    }
    double length = segment.end - segment.begin;
    double scale = (segment.to - segment.from) / (1 - exp(curve));
    double growth = exp(curve * elapsed / length), ratio = exp(curve / fmax(length, 1));
    for (size_t n = first; n < end; n++) {
        row->at[n] = (float)(segment.from + scale * (1 - growth));
        growth *= ratio;
    }
}

static void draw_envelope(Row *curve, const Envelope *envelope, double age) {
    size_t first = frame_from(-age);
    memset(curve->at, 0, first * sizeof(float));
    while (first < BLOCK_FRAMES) {
        EnvelopeSegment segment = segment_at(envelope, age + (double)first);
        size_t end = MAX_OF(frame_from(segment.end - age), first + 1);
        draw_segment(curve, segment, envelope->curve, age, first, end);
        first = end;
    }
}

static inline bool fade_touches(double offset, double frames) {
    return offset < BLOCK_FRAMES && offset + frames > 0 && frames >= 1;
}

// Half a cosine that starts `offset` frames into the block; `sign` is 1 to fall and −1 to rise.
static void fade(Row *curve, const Kernels *kernels, double offset, double frames, double sign) {
    if (!fade_touches(offset, frames))
        return;
    Row faded = *curve;
    double step = M_PI / frames;
    kernels->modulate(&faded, (Sinusoid){0.5, sign / 2, -offset * step, step});
    size_t first = frame_from(offset), end = frame_from(offset + frames);
    memcpy(curve->at + first, faded.at + first, (end - first) * sizeof(float));
}

void amplitude_find(Amplitude *amplitude, StraightStretch *stretch, const Note *note,
                    EarlyFade stop, double age) {
    EnvelopeSegment segment = segment_at(&note->envelope, MAX_OF(age, 0));
    if (segment.end < age + BLOCK_FRAMES ||
        (note->envelope.curve != 0 && segment.to != segment.from)) {
        *amplitude = (Amplitude){1, 1, .bent = true, .curved = true};
        return;
    }
    double slope = segment_slope(segment), level = segment.from + slope * (age - segment.begin);
    double fade_start = note->length - note->fade_out;
    bool curved = fade_touches(-age, note->fade_in) ||
                  fade_touches(fade_start - age, note->fade_out) ||
                  fade_touches(stop.age - age, stop.frames);
    *amplitude = (Amplitude){(float)level, (float)(level + slope * BLOCK_FRAMES), false, curved};
    *stretch = (StraightStretch){level - slope * age, slope,
                                 MIN_OF(segment.end, MIN_OF(fade_start, stop.age)) - BLOCK_FRAMES,
                                 !curved};
}

void amplitude_draw(Row *curve, bool bent, const Kernels *kernels, const Note *note, EarlyFade stop,
                    double age) {
    if (bent)
        draw_envelope(curve, &note->envelope, age);
    else
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            curve->at[n] = 1;
    fade(curve, kernels, -age, note->fade_in, -1);
    fade(curve, kernels, note->length - note->fade_out - age, note->fade_out, 1);
    fade(curve, kernels, stop.age - age, stop.frames, 1);
}

double amplitude_remaining(const Note *note, double age) {
    EnvelopeSegment segment = segment_at(&note->envelope, MAX_OF(age, note->envelope.attack_end));
    double level = segment.from + segment_slope(segment) * MAX_OF(0, age - segment.begin);
    // Recorded sounds mostly die away as they go.
    double unplayed = note->sample->endless ? 1 : 1 - age / note->length;
    return level * unplayed * unplayed;
}
