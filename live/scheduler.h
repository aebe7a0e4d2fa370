// The playing half of the live engine. It keeps the outputs supplied a little ahead of the sound,
// and takes back what a change replaces. Nothing here is slow, since the music waits for it.
#pragma once
#include "live/edit_check.h"
#include "live/outputs/outputs.h"
#include "live/transport.h"

// How often the host should call scheduler_tick. It can be 0.2 s late before that is heard.
#define SCHEDULER_TICK_SECONDS 0.004

// A host that calls from several threads lends a mutex, which each function here then takes. All
// zeros is none.
typedef struct {
    void *mutex;
    void (*lock)(void *mutex), (*unlock)(void *mutex);
} HostLock;

typedef enum { PLAY_RUNNING, PLAY_FADING, PLAY_OVER } PlayPhase;

typedef struct {
    Outputs *outputs; // the caller's
    HostLock lock;
    // The host may set this if its clock stands still meanwhile: no note is then lost for being
    // slow to load.
    bool waits_for_sounds;
    // The host may set this: once someone has attended to the set, it outlasts its song's `!end`.
    bool waits_at_end;
    bool is_attended, has_said_end;
    PlayPhase phase;
    Transport transport;
    Sequencer loading; // runs further ahead, so that sounds are ready for their first note
    Rat pulsed_until;
    int64_t changed_at;    // the frame of the last change
    int64_t overlap_until; // notes from before the last nudge forward sound up to this frame
    int64_t late_told, late_quiet_until; // how many late notes have been reported, and a frame
    KeySet voice_names, said;
    int64_t fade_from, fade_frames; // once it has been told to stop
    Text messages, news;
} Scheduler;

// Loads the first sounds, chooses the frame of cycle 0, and hands over the first notes. `end` may
// be invalid. If the outputs have a leader it starts paused, and the host must then give the
// session a `pause`. The scheduler must stay where it is.
void scheduler_open(Scheduler *scheduler, Outputs *outputs, Version *version, Rat end,
                    HostLock lock);
void scheduler_close(Scheduler *scheduler);

PlayPhase scheduler_tick(Scheduler *scheduler);
// Notes that there is a performer, who has edited or poked the set or has an editor or page on it.
void scheduler_attend(Scheduler *scheduler);
Offsets scheduler_offsets(Scheduler *scheduler);
void scheduler_set_offsets(Scheduler *scheduler, Offsets offsets);
// Starts to fade out, if it is still running.
void scheduler_stop(Scheduler *scheduler);
// Returns the warnings since the last call, which the caller frees, and appends all else to `news`.
Text scheduler_take_messages(Scheduler *scheduler, Text *news);

typedef struct {
    TempoMap tempo; // as it is around `earliest`
    Rat floor;      // no change can come before this cycle
    bool paused;
    int64_t now, earliest; // the frame being heard, and the first that can still be changed
    OutputStatus output;
    int64_t fade_from, fade_frames; // once it has been told to stop
    Rat heard;                      // the cycle at `now`
} PlayPosition;

PlayPosition scheduler_position(Scheduler *scheduler);
// The cycle that is being heard.
Rat position_cycle(const PlayPosition *position);
// The first cycle at which something decided `margin` seconds from now could still be heard.
Rat position_earliest(const PlayPosition *position, double margin);

// Has the sounds of a trial's first `seconds` loaded. Returns whether they were there already.
bool scheduler_preload(Scheduler *scheduler, const Trial *trial, double seconds);

typedef enum { OFFER_TAKEN, OFFER_LATE, OFFER_REFUSED } OfferAnswer;

// Makes the change, and sets the frame at which it is heard. Nothing changes if it is too late for
// the change's cycle, or if the set is finishing, when it is refused.
OfferAnswer scheduler_offer(Scheduler *scheduler, TransportChange *change, int64_t *frame);
