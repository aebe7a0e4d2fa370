// Reads the notes of a Standard MIDI File, of type 0 or 1. A piece has one tempo, so changes of
// tempo are worked into the notes' times.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/rat.h"
#include "engine/base/text.h"

enum {
    // A symphony has half as many, and a place's queue holds them all.
    MIDI_READ_NOTES_MAX = 100000,
    MIDI_READ_PARTS_MAX = 256,
    MIDI_READ_CHORD_MAX = 256, // notes of one part that start together
    MIDI_READ_TEMPOS_MAX = 1000000,
};

typedef struct {
    int64_t start, length; // in the song's ticks; the length is at least 1
    uint8_t key, velocity;
} TrackNote;

// What one track plays on one channel.
typedef struct {
    Text name; // the track's, in whatever encoding the file has
    int channel, program;
    VEC(TrackNote) notes; // by start, then key; never empty
    size_t chord_size;    // the most that start together
} MidiPart;

// What a file may hold that changes how its notes sound, and is not read.
typedef enum {
    MIDI_SKIPPED_PEDAL = 1,
    MIDI_SKIPPED_BEND = 2,
    MIDI_SKIPPED_CONTROLLERS = 4,
    MIDI_SKIPPED_PROGRAMS = 8, // after a part has begun
} MidiSkipped;

typedef struct {
    Rat bpm; // the tempo that holds for the most beats
    bool tempo_changes;
    int64_t ticks_per_cycle; // four beats at that tempo
    VEC(MidiPart) parts;
    unsigned skipped;
} MidiSong;

bool midi_file_is_recognised(const uint8_t *bytes, size_t size);

// A failure's offset is that of the byte at fault. Free the song either way.
bool midi_file_read(const uint8_t *bytes, size_t size, MidiSong *song, Failure *failure);
void midi_song_free(MidiSong *song);
