// One file of a render, the mix or a stem, with the mixer that makes it.
#pragma once
#include "audio/mix/mixer.h"
#include "io/files/audio_file.h"
#include "io/render/loudness.h"

#include <stdio.h>

enum {
    CHUNK_FRAMES = 1 << 14,
    // The end of a loop blends over this many frames into what came just before its start. They
    // hardly differ, but a reverb never repeats exactly.
    SEAM_FRAMES = 512,
};

// Which of the mixer's frames go in the file.
typedef struct {
    int64_t first, end;
    bool loops;
} Excerpt;

typedef struct {
    Mixer *mixer;
    AudioFile file;
    LoudnessMeter *meter; // or NULL
    FILE *unmastered;     // unless NULL, the frames wait here and do not go to the file
    Text messages;        // its own, since tracks are written in parallel
    bool failed;
    size_t channels;
    float *chunk, *seam;               // of CHUNK_FRAMES and SEAM_FRAMES
    float unmeasured[CHUNK_FRAMES][2]; // what was last written, which the meter has yet to see
    size_t unmeasured_count;
} RenderTrack;

// A track of more than two channels cannot be measured or mastered.
void track_open(RenderTrack *track, size_t channels);
void track_close(RenderTrack *track);

void track_pull(RenderTrack *track);
// Writes what the excerpt has of the chunk, which starts at `frame`.
void track_write(RenderTrack *track, int64_t frame, Excerpt excerpt);
// Shows the meter what has been written. It may run beside track_pull.
void track_measure(RenderTrack *track);
