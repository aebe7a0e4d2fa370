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

typedef struct {
    double position, step;
    double lowest, highest; // bounds on where it goes
    size_t count;
} Trajectory;

static inline Trajectory trajectory_bounded(Trajectory trajectory, double bend) {
    double frames = (int)trajectory.count - 1;
    double first = trajectory.step * frames, last = first + bend * frames * frames;
    double least = MIN_OF(first, last), most = MAX_OF(first, last);
    trajectory.lowest = least < 0 ? trajectory.position + least : trajectory.position;
    trajectory.highest = trajectory.position + MAX_OF(0, most);
    return trajectory;
}

__attribute__((noinline)) static Trajectory trajectory_up_to_wrap(const Path *path,
                                                                  Trajectory trajectory) {
    trajectory.position = wrapped(path, trajectory.position, trajectory.step);
    double last_step = trajectory.step + (double)trajectory.count * path->bend;
    double forward = fmax(trajectory.step, last_step), back = -fmin(trajectory.step, last_step);
    double count = (double)trajectory.count;
    if (forward > 0)
        count = fmin(count, ceil((path->region_end - trajectory.position) / forward));
    if (back > 0)
        count = fmin(count, ceil((trajectory.position - path->region_begin) / back));
    trajectory.count = (size_t)fmax(count, 1);
    return trajectory_bounded(trajectory, path->bend);
}

static inline __attribute__((always_inline)) void plan_leg(const Note *note, double age,
                                                           size_t count, Leg *leg) {
    const Sample *sample = note->sample;
    const Path *path = &note->path;
    Trajectory trajectory =
        trajectory_bounded((Trajectory){path->start + age * (path->step + age * path->bend),
                                        path->step + 2 * age * path->bend, .count = count},
                           path->bend);
    if (trajectory.lowest <= path->region_begin || trajectory.highest >= path->region_end)
        trajectory = trajectory_up_to_wrap(path, trajectory);
    int64_t origin = (int64_t)trajectory.lowest;
    leg->reading = (SampleRead){
        sample->frames + origin * sample->channels, (float)(trajectory.position - (double)origin),
        (float)trajectory.step, (float)path->bend,
        .room = origin >= READ_SLACK && trajectory.highest + READ_SLACK < sample->frame_count};
    leg->count = trajectory.count;
    __builtin_prefetch(leg->reading.frames);
}

void playhead_plan(const Note *note, const Stretch *stretch, Leg *leg) {
    plan_leg(note, stretch->age + (int)stretch->first, stretch->end - stretch->first, leg);
}

void playhead_read(const Kernels *kernels, const Note *note, const Stretch *stretch, Leg *leg,
                   Row *rows) {
    size_t first = stretch->first, end = stretch->end, channels = note->sample->channels;
    const SampleRead *reading = &leg->reading;
    for (size_t at = first; at < end; at += leg->count) {
        if (at > first)
            plan_leg(note, stretch->age + (int)at, end - at, leg);
        if (reading->step == 1 && channels == 1 && reading->offset == 0 && reading->bend == 0)
            memcpy(rows->at + at, reading->frames, leg->count * sizeof(float));
        else
            kernels->read(reading, channels, rows, at, leg->count);
    }
    for (size_t channel = 0; end - first < BLOCK_FRAMES && channel < channels; channel++) {
        memset(rows[channel].at, 0, first * sizeof(float));
        silence_after(&rows[channel], end);
    }
}
