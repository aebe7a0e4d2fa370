// Keeps a set in time with a leader. It does so by the commands that a performer could give (`bpm`,
// `nudge`, `pause`, `resume` and `seek`), so the log has all of it, and renders with no leader.
#pragma once
#include "engine/base/string_list.h"
#include "live/outputs/leader.h"
#include "live/scheduler.h"

// How often the host should call follower_step.
#define FOLLOWER_TICK_SECONDS 0.004

// Set the first field and zero the rest. The set starts paused.
typedef struct {
    Leader *leader;
    bool leader_ran, we_ran; // as last seen
    bool awaits_bar;         // we have started, and have yet to fall in with the leader
    bool said_whose_tempo;
    double own_cps; // as last seen or asked for
    uint64_t jumps;
    double rests_until, leads_until;
} BeatFollower;

// `origin` is when frame 0 falls by the leader's clock. If the set needs a command, this sets
// `words` to it: the host does it, and calls again with the new position.
void follower_step(BeatFollower *follower, const PlayPosition *position, double origin, double now,
                   Strings *words, Text *messages);
