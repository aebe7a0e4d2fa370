// Reads a note's sample. Each block's positions come from the note's age, so nothing accumulates.
#pragma once
#include "audio/kernels/kernels.h"
#include "audio/voices/note.h"

// The frames of a block in which a note sounds, from `first` up to `end`, and its age at frame 0 of
// the block, which is negative in the block where it starts.
typedef struct {
    size_t first, end;
    double age;
} Stretch;

// Frames that can be read in one go, because they do not wrap.
typedef struct {
    SampleRead reading;
    size_t count;
} Leg;

// A stretch's first leg. Finding it is a long chain of arithmetic, so a batch finds all of its legs
// before it reads any, and the processor overlaps them.
void playhead_plan(const Note *note, const Stretch *stretch, Leg *leg);
// Fills a row for each of the sample's channels, with silence outside the stretch. Spoils `leg`.
void playhead_read(const Kernels *kernels, const Note *note, const Stretch *stretch, Leg *leg,
                   Row *rows);

void silence_after(Row *row, size_t end);
