// The live engine (live/session.h) behind mutexes, so that any thread may call it. `play` and
// petrichor.h both use it. It starts no thread: its user decides which of them does what.
#pragma once
#include "live/scheduler.h"
#include "live/set_log.h"

typedef struct Player Player;

typedef struct {
    Outputs *outputs;
    Version *version;
    const SourceOptions *options;
    Rat end; // the cycle at which to stop, or invalid
    bool logged;
    const char *log_path, *recording_path; // where those will be kept; each may be NULL
    bool waits_for_sounds;                 // as in live/scheduler.h
    bool waits_at_end;                     // likewise
} PlayerSettings;

// Starts the music. The outputs and options must outlive the player.
Player *player_open(PlayerSettings settings);
// Every other call must have returned.
void player_close(Player *player);

// What keeps it going.

// Call it every SCHEDULER_TICK_SECONDS, until the set is over. It waits for nothing slow.
PlayPhase player_schedule(Player *player);
// Does the commands whose cycle is near and takes the messages, unless another thread is at work on
// a command.
Text player_try_tick(Player *player);
// Finishes one verdict that the quick check left open. False if there was none.
bool player_check(Player *player);
// Each does one of those two over and over, as a thread's whole job, until the player is closing.
void player_serve_queue(Player *player);
void player_serve_checks(Player *player);
// Keeps the set in time with the outputs' leader, if they have one, until the player is closing.
void player_serve_leader(Player *player);
// Starts to fade out.
void player_stop(Player *player);
// True once the set is finishing; threads that serve it should then return.
bool player_is_closing(const Player *player);

// What a performer does with it. None of these can hold up the music.

// Does what `petrichor send` would with these words; `text` is for `eval`, else NULL. Appends the
// answer, or the reason for a refusal, to `reply`. With no `reply`, a refusal goes to the messages.
bool player_request(Player *player, const char *const *words, size_t count, const Text *text,
                    Text *reply);
// Says that an editor or a page has attached itself.
void player_attend(Player *player);
// The version that is playing. The caller releases it.
Version *player_version(Player *player);
// These append what views/live/ describes.
void player_status(Player *player, bool json, Text *out);
void player_events(Player *player, uint64_t *position, Text *lines);

// Adds to the messages for the performer, without waiting for them to be shown.
void player_tell(Player *player, const char *lines, bool is_error);
// Returns those so far, which the caller frees.
Text player_take_messages(Player *player);
// Appends the log's lines so far, which with `forget` are not given again, and sets how the set
// would end if it did so now. False once a line has been lost for not being UTF-8.
bool player_read_log(Player *player, bool forget, Text *lines, SetEnding *ending);
