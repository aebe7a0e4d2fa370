#include "audio/voices/playhead.h"

#include <math.h>

void silence_after(Row *row, size_t end) {
    memset(row->at + end, 0, (BLOCK_FRAMES - end) * sizeof(float));
}

static double wrapped(const Path *path, double position, double step) {
    double length = path->region_end - path->region_begin;
    double turns = (position - path->region_begin) / length;
    // Going backwards, the region's end belongs to it and its beginning does not.
    position -= length * (step < 0 ? ceil(turns) - 1 : floor(turns));
    return fmax(path->region_begin, fmin(position, path->region_end));
}

// Frames that can be read in one go, because they do not wrap.
typedef struct {
    double position, step;
    double lowest, highest; // bounds on where it goes
    size_t count;
} Leg;

static inline Leg leg_bounded(Leg leg, double bend) {
    double frames = (int)leg.count - 1;
    double first = leg.step * frames, last = first + bend * frames * frames;
    leg.lowest = leg.position + MIN_OF(0, MIN_OF(first, last));
    leg.highest = leg.position + MAX_OF(0, MAX_OF(first, last));
    return leg;
}

static Leg leg_up_to_wrap(const Path *path, Leg leg) {
    leg.position = wrapped(path, leg.position, leg.step);
    double last_step = leg.step + (double)leg.count * path->bend;
    double forward = fmax(leg.step, last_step), back = -fmin(leg.step, last_step);
    double count = (double)leg.count;
    if (forward > 0)
        count = fmin(count, ceil((path->region_end - leg.position) / forward));
    if (back > 0)
        count = fmin(count, ceil((leg.position - path->region_begin) / back));
    leg.count = (size_t)fmax(count, 1);
    return leg_bounded(leg, path->bend);
}

// Reads up to the next wrap, and returns how many frames that was.
static inline size_t read_leg(const Kernels *kernels, const Note *note, double age, Row *rows,
                              size_t first, size_t count) {
    const Sample *sample = note->sample;
    const Path *path = &note->path;
    Leg leg = leg_bounded((Leg){path->start + age * (path->step + age * path->bend),
                                path->step + 2 * age * path->bend, .count = count},
                          path->bend);
    if (leg.lowest <= path->region_begin || leg.highest >= path->region_end)
        leg = leg_up_to_wrap(path, leg);
    int64_t origin = (int64_t)leg.lowest;
    Reading reading = {sample->frames + origin * sample->channels,
                       (float)(leg.position - (double)origin), (float)leg.step, (float)path->bend,
                       .room =
                           origin >= READ_SLACK && leg.highest + READ_SLACK < sample->frame_count};
    if (leg.step == 1 && sample->channels == 1 && reading.offset == 0 && reading.bend == 0)
        memcpy(rows->at + first, reading.frames, leg.count * sizeof(float));
    else
        kernels->read(&reading, sample->channels, rows, first, leg.count);
    return leg.count;
}

void playhead_read(const Kernels *kernels, const Note *note, const Stretch *stretch, Row *rows) {
    size_t first = stretch->first, end = stretch->end;
    for (size_t at = first; at < end;)
        at += read_leg(kernels, note, stretch->age + (int)at, rows, at, end - at);
    for (size_t channel = 0; end - first < BLOCK_FRAMES && channel < note->sample->channels;
         channel++) {
        memset(rows[channel].at, 0, first * sizeof(float));
        silence_after(&rows[channel], end);
    }
}
