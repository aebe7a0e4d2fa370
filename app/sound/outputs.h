// Everywhere that a performance is heard, on one clock of frames: the sampler on a sound device,
// SuperDirt, OSC addresses and a MIDI port, in any combination. It belongs to the one thread that
// schedules. With a device the clock is the device's; without, it is the system's at 48 kHz.
#pragma once
#include "app/source.h"
#include "audio/sampler.h"
#include "io/device/device.h"

typedef struct {
    bool sampler;
    const char *device; // NULL for the default
    bool limited;
    bool tapped;       // stream_read_tap gives all that the device plays, from frame 0
    const char *dirt;  // an address, "" for the default, or NULL for no SuperDirt
    double latency;    // seconds by which OSC is sent ahead; until then it can be taken back
    double dirt_shift; // seconds added to its timetags
    const char *osc;   // where voices with an `osc` control go; NULL for where SuperDirt is
    const char *midi;  // a port as for midi_port_open, or NULL
} OutputSettings;

typedef struct Outputs Outputs;

// Complains when it returns NULL.
Outputs *outputs_open(const Source *source, const OutputSettings *settings);
void outputs_close(Outputs *outputs);
// After an edit: the source that later onsets' spans point into, and whose folders they use.
void outputs_set_source(Outputs *outputs, const Source *source);

// Call it every few milliseconds. It keeps the clock, plays notes whose sounds have just loaded and
// prints any news. False, after complaining, once the device has died.
bool outputs_poll(Outputs *outputs);

int64_t outputs_rate(const Outputs *outputs);
// The frame that is being heard now.
int64_t outputs_now(const Outputs *outputs);
// The first frame for which an onset handed over now is on time everywhere, and from which all
// can still be taken back.
int64_t outputs_earliest(const Outputs *outputs);
// When a frame is heard, in monotonic seconds.
double outputs_time_of(const Outputs *outputs, FrameTime time);
// Whether the sampler has nothing left to play.
bool outputs_are_silent(const Outputs *outputs);

// Plays what it is given, without ever waiting. What SuperDirt has been sent cannot be hushed.
OnsetSink outputs_sink(Outputs *outputs);
// Takes back the onsets and glides whose origin is at or after `frame`. What is handed over next
// replaces them in one step, at outputs_commit; a replacement for what has gone already is skipped.
void outputs_retract(Outputs *outputs, int64_t frame);
// Ends a retraction, and sends the OSC that is due. outputs_poll does this too.
void outputs_commit(Outputs *outputs);
// Only loads the sounds of what it is given: in the background, or with `wait` before returning.
OnsetSink outputs_loader(Outputs *outputs, bool wait);
// How often a loader has been given a note whose sound was not there yet.
int64_t outputs_unready(const Outputs *outputs);

// For status, the tap and MIDI clock. Each is NULL if it is not in use.
Device *outputs_device(const Outputs *outputs);
struct MidiOutput *outputs_midi(const Outputs *outputs);
