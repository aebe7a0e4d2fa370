// A stretch of a piece as a Standard MIDI File: a tempo track, then a track for each voice.
#pragma once
#include "engine/piece/piece.h"

enum {
    // Exact for triplets and quintuplets, and what most sequencers use. A cycle is four quarters.
    MIDI_TICKS_PER_QUARTER = 960,
    // The format's longest wait between two messages is a little more than this.
    MIDI_FILE_CYCLES_MAX = 60000,
    // Days of dense music, and about 250 MB while a track is sorted.
    MIDI_FILE_EVENTS_MAX = 2000000,
};

// Appends the file to `bytes`. Notes that start in `span` are written whole.
bool midi_file_make(const Piece *piece, Span span, Bytes *bytes, Failure *failure);
