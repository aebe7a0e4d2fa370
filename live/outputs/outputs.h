// Everywhere that a performance is heard, on one clock of frames: any mix of the sampler,
// SuperDirt, OSC addresses and a MIDI port. Any thread may call these, but only one at a time.
// io/outputs.h opens them for the player, and sampler_output.h for a host that pulls the sound.
#pragma once
#include "audio/realtime/stream.h"
#include "audio/schedule/onset.h"
#include "audio/sound_journal.h"
#include "engine/base/diagnostics.h"
#include "engine/base/string_list.h"
#include "live/outputs/leader.h"

typedef struct Outputs Outputs;

void outputs_close(Outputs *outputs);

// Opens an edit's sample folders beforehand, so that outputs_set_folders need not touch the disk.
// Unlike the rest, this may be called while another thread is using the outputs.
bool outputs_open_folders(Outputs *outputs, const Strings *folders, Failure *failure);
// Later onsets find their sounds in these.
void outputs_set_folders(Outputs *outputs, const Strings *folders);

// Call it every few milliseconds. It keeps the clock, sends what is due, and plays notes whose
// sounds have just loaded.
void outputs_poll(Outputs *outputs);
// What the outputs have to say, with the spans of the onsets that they were given. The caller shows
// these and empties them.
Diagnostics *outputs_diagnostics(Outputs *outputs);

// What the sampler's sounds turned out to be, once the caller has set its `recording`.
SoundJournal *outputs_journal(Outputs *outputs);

int64_t outputs_rate(const Outputs *outputs);
// The frame that is being heard now.
int64_t outputs_now(const Outputs *outputs);
// The first frame for which an onset handed over now is on time everywhere, and from which all
// can still be taken back. It allows for the earliest `nudge` that the sink or a loader has lately
// been given.
int64_t outputs_earliest(const Outputs *outputs);
// When a frame is due at one of the outputs, in monotonic seconds.
double outputs_time_of(const Outputs *outputs, OffsetId id, FrameTime time);
// The caller may change these at any time.
Offsets *outputs_offsets(Outputs *outputs);
// The clock whose beat the set is to follow, or NULL.
Leader *outputs_leader(const Outputs *outputs);
// Whether they have nothing left to play.
bool outputs_are_silent(const Outputs *outputs);

// Plays what it is given, without ever waiting. What SuperDirt has been sent cannot be hushed.
OnsetSink outputs_sink(Outputs *outputs);
// Tells those who follow our tempo, as by MIDI clock, that `span` is played from `begin`.
void outputs_pulse(Outputs *outputs, Span span, FrameTime begin, Rat cps);
// Takes back the onsets, glides and pulses from `cycle` on, which falls on `frame`. What is handed
// over next replaces them in one step, at outputs_commit. If a note has already gone, as to
// SuperDirt, its replacement is skipped.
void outputs_retract(Outputs *outputs, int64_t frame, Rat cycle);
// Ends a retraction, and sends the OSC that is due. outputs_poll does this too.
void outputs_commit(Outputs *outputs);
// Only loads the sounds of what it is given: in the background, or with `wait` before returning.
OnsetSink outputs_loader(Outputs *outputs, bool wait);
// How often a loader has been given a note whose sound was not there yet.
int64_t outputs_unready(const Outputs *outputs);

typedef struct {
    double load;        // the share of the audio thread's time that is in use
    int64_t notes;      // sounding in the sampler
    int64_t late;       // notes that were dropped, for being late or too many
    int64_t underflows; // times that the device ran out of sound
} OutputStatus;

OutputStatus outputs_status(const Outputs *outputs);
// The sampler's stream, for its tap. NULL if the sampler is not in use.
Stream *outputs_stream(const Outputs *outputs);
