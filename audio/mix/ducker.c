#include "audio/mix/ducker.h"

// Quick enough to clear the way for a kick, and slow enough not to click.
#define FALL_SECONDS 0.004

static double ease(double x) {
    return x * x * (3 - 2 * x);
}

static double reduction_at(const Ducker *ducker, int64_t frame) {
    double age = (double)(frame - ducker->start);
    if (age < ducker->fall_frames)
        return ducker->from + (ducker->depth - ducker->from) * ease(age / ducker->fall_frames);
    age -= ducker->fall_frames;
    return age < ducker->rise_frames ? ducker->depth * ease(1 - age / ducker->rise_frames) : 0;
}

static void draw_until(Ducker *ducker, int64_t block_frame, size_t end) {
    for (size_t n = ducker->drawn; n < end; n++)
        ducker->gain.at[n] = (float)(1 - reduction_at(ducker, block_frame + (int64_t)n));
    ducker->drawn = end;
}

void ducker_start(Ducker *ducker, Duck duck, int64_t frame, int64_t block_frame, double rate) {
    draw_until(ducker, block_frame, (size_t)(frame - block_frame));
    ducker->from = reduction_at(ducker, frame);
    ducker->depth = MAX_OF(duck.depth, ducker->from);
    ducker->start = frame;
    ducker->fall_frames = FALL_SECONDS * rate;
    ducker->rise_frames = duck.frames;
}

const Row *ducker_gain(Ducker *ducker, int64_t block_frame) {
    if ((double)(block_frame - ducker->start) >= ducker->fall_frames + ducker->rise_frames)
        return NULL;
    draw_until(ducker, block_frame, BLOCK_FRAMES);
    ducker->drawn = 0;
    return &ducker->gain;
}
