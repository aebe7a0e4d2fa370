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

// Fills a row for each of the sample's channels, with silence outside the stretch.
void playhead_read(const Kernels *kernels, const Note *note, const Stretch *stretch, Row *rows);

void silence_after(Row *row, size_t end);
