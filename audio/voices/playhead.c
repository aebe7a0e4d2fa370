#include "audio/voices/playhead.h"

#include <math.h>

void silence_after(Row *row, size_t end) {
    if (end < BLOCK_FRAMES)
        memset(row->at + end, 0, (BLOCK_FRAMES - end) * sizeof(float));
}

static double wrapped(const Path *path, double position, double step) {
    double length = path->region_end - path->region_begin;
    double turns = (position - path->region_begin) / length;
    // Going backwards, the region's end belongs to it and its beginning does not.
    position -= length * (step < 0 ? ceil(turns) - 1 : floor(turns));
    return fmax(path->region_begin, fmin(position, path->region_end));
}

// Where a leg of frames starts, how it moves, and bounds on how far it gets each way.
typedef struct {
    double position, step;
    double fastest_forward, fastest_back; // both at least 0
    size_t count;
} Leg;

static Leg leg_from(const Path *path, double age, size_t count) {
    Leg leg = {path->start + age * (path->step + age * path->bend),
               path->step + 2 * age * path->bend, .count = count};
    double last_step = leg.step + (double)count * path->bend;
    leg.fastest_forward = MAX_OF(0, MAX_OF(leg.step, last_step));
    leg.fastest_back = MAX_OF(0, MAX_OF(-leg.step, -last_step));
    if (leg.position <= path->region_begin || leg.position >= path->region_end)
        leg.position = wrapped(path, leg.position, leg.step);
    double ahead = path->region_end - leg.position, behind = leg.position - path->region_begin;
    if (leg.fastest_forward * (double)leg.count > ahead)
        leg.count = (size_t)ceil(ahead / leg.fastest_forward);
    if (leg.fastest_back * (double)leg.count > behind)
        leg.count = (size_t)ceil(behind / leg.fastest_back);
    leg.count = MAX_OF(1, MIN_OF(leg.count, count));
    return leg;
}

// Reads up to the next wrap, and returns how many frames that was.
static size_t read_leg(const Kernels *kernels, const Note *note, Stretch stretch, Row *rows) {
    const Sample *sample = note->sample;
    Leg leg = leg_from(&note->path, stretch.age + (double)stretch.first,
                       stretch.end - stretch.first);
    int64_t origin = (int64_t)(leg.position - leg.fastest_back * (double)(leg.count - 1));
    Reading reading = {sample->frames + origin * sample->channels,
                       (float)(leg.position - (double)origin), (float)leg.step,
                       (float)note->path.bend};
    if (sample->channels == 1 && reading.step == 1 && reading.offset == 0 && reading.bend == 0)
        memcpy(rows->at + stretch.first, reading.frames, leg.count * sizeof(float));
    else
        kernels->read(reading, sample->channels, rows, stretch.first, leg.count);
    return leg.count;
}

void playhead_read(const Kernels *kernels, const Note *note, Stretch stretch, Row *rows) {
    size_t channels = note->sample->channels;
    for (size_t channel = 0; channel < channels && stretch.first > 0; channel++)
        memset(rows[channel].at, 0, stretch.first * sizeof(float));
    while (stretch.first < stretch.end)
        stretch.first += read_leg(kernels, note, stretch, rows);
    for (size_t channel = 0; channel < channels; channel++)
        silence_after(&rows[channel], stretch.end);
}
