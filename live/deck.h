// What plays beside a set's song, on the same clock: the last song as it fades out, or a pattern
// that is played once. It has cycles of its own.
#pragma once
#include "audio/schedule/sequencer.h"
#include "live/history.h"

// How the voices of a piece reach the outputs.
typedef struct {
    uint32_t song;         // 0 for the first of the set
    VEC(bool) audible;     // for each voice; all are if it is empty
    VEC(uint32_t) numbers; // of each voice, among all those of the set
} VoiceRouting;

// Adds the voice to those of the whole set. A later song's voices have its number after their
// names, as in `kick-2`, so that each has a stem and a fader of its own.
uint32_t voice_number(KeySet *voice_names, const char *name, uint32_t song);
void routing_number_voices(VoiceRouting *routing, const Piece *piece, KeySet *voice_names);
void routing_free(VoiceRouting *routing);

// It owns all that it has.
typedef struct {
    History history;
    Sequencer sequencer;
    VoiceRouting routing;
    Rat offset; // its cycle, less the song's
} Deck;

// More at once are a slip of the hand, and the oldest gives way.
enum { DECKS_MAX = 32 };

typedef VEC(Deck) Decks;

void decks_add(Decks *decks, Deck deck);
// Frees those that have finished by that cycle of the song's.
void decks_drop_finished(Decks *decks, Rat cycle);
void decks_free(Decks *decks);
