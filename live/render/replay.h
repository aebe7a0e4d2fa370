// Plays a logged set again, as a score to render. It drives the same state and transport as a live
// session does, with the cycles and frames that the log gives in place of a clock.
#pragma once
#include "live/render/logged_sounds.h"
#include "live/render/score.h"
#include "live/set_log.h"
#include "live/set_state.h"

typedef struct {
    Score score;
    // What to render the score with. It has no text, since the spans of events point into many.
    Source sounds;
    // The rest is private.
    LoggedSet *set;
    SoundFinder *finder;
    Text *messages;
    Version *first;
    SetState state;
    Transport transport;
    KeySet voices;
    VEC(const char *) voice_names;
    size_t next; // of the set's commands
    bool edited, faded;
} Replay;

// It uses up the set, which like the finder and `messages` must outlive it, and it must stay where
// it is. On false there is nothing to close. With no finder it gives events, and no sound.
bool replay_open(Replay *replay, LoggedSet *set, SoundFinder *finder, Text *messages);
void replay_close(Replay *replay);
