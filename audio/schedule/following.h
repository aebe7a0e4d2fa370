// Notes with controls that follow a signal. Those are read again every GLIDE_FRAMES for as long as
// the note is held, and each change becomes a glide.
#pragma once
#include "audio/schedule/onset.h"
#include "engine/piece/performance.h"

// Half of the notes that can sound. Any more keep the values that they start with.
enum { FOLLOWERS_MAX = 256 };

typedef struct Follower Follower;

// All zeros is an empty one. It points into the pieces whose notes it holds.
typedef struct {
    VEC(Follower *) notes;
    uint64_t last_id;
} Following;

// If the event has anything to follow, remembers it and gives the onset an id.
void following_add(Following *following, const Event *event, Onset *onset, int64_t rate);
// Hands over the glides that come before `until`, each note's on a budget of `steps_max`.
void following_advance(Following *following, Performance *performance, const TempoMap *tempo,
                       Rat until, int64_t steps_max, const OnsetSink *sink);
// Goes back to a frame, by up to two seconds, and forgets the notes that started from there on.
void following_rewind(Following *following, int64_t frame);
// Has the notes so far go on reading this performance, whichever later ones are given.
void following_pin(Following *following, Performance *performance);
bool following_has_pinned(const Following *following);
// Forgets the notes that are pinned to it.
void following_unpin(Following *following, const Performance *performance);
// Forgets every note. Ids go on counting, so that notes still sounding are not mistaken for new.
void following_clear(Following *following);
