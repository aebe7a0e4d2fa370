// The scheduler: keeps the outputs supplied a little ahead of the sound, and takes the stage's
// changes.
#pragma once
#include "app/live/backstage.h"
#include "live/outputs/outputs.h"

typedef struct {
    Outputs *outputs;
    LiveStage *stage;
    Transport transport;
    Sequencer loading; // runs further ahead, so that sounds are ready for their first note
    Rat end;           // by --cycles
    Rat clocked_until;
    int64_t changed_at; // the frame of the last change
    int64_t late_told;  // how many late notes the performer has been told of, and when
    double late_told_at;
    KeySet voice_names, said;
    int64_t fade_from, fade_frames; // once it has been told to stop
} Scheduler;

// Chooses the frame of cycle 0, and hands over the first notes. `end` may be invalid.
void scheduler_start(Scheduler *scheduler, Outputs *outputs, Edition *edition, Rat end);
Position scheduler_position(const Scheduler *scheduler);
// Plays until the piece is over or it is told to stop. False if the device died.
bool scheduler_run(Scheduler *scheduler, LiveStage *stage);
void scheduler_free(Scheduler *scheduler);
