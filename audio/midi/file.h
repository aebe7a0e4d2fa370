// A stretch of a piece as a Standard MIDI File: a tempo track, then a track for each voice.
#pragma once
#include "audio/midi/event.h"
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

// For other sources of notes. Times are in cycles from the start of the file.

// The start or end of a note.
typedef struct {
    uint32_t tick;
    bool starts;
    uint32_t event;
} MidiEdge;

// One voice's notes. All zeros is empty.
typedef struct {
    VEC(MidiEvent) events;
    VEC(MidiEdge) edges;
} MidiScore;

typedef struct {
    const ControlSet *controls;
    double begin, cycles, cps;
    size_t voice;
    double faded; // as in an Onset
} MidiNote;

bool midi_score_add(MidiScore *score, MidiNote note, Failure *failure);
void midi_score_free(MidiScore *score);

typedef struct {
    uint32_t tick, microseconds; // a quarter
} MidiTempo;
typedef VEC(MidiTempo) MidiTempi;

// In order of time. It adds nothing unless the tempo has changed.
bool midi_tempi_add(MidiTempi *tempi, double cycle, double cps, Failure *failure);

// A file of that length is the first of these, and then the second for each voice.
bool midi_file_begin(Bytes *bytes, size_t voices, const MidiTempi *tempi, double cycles,
                     Failure *failure);
void midi_file_add_track(Bytes *bytes, const char *name, MidiScore *score, double cycles);
