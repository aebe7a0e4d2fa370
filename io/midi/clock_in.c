#include "io/midi/clock_in.h"

#include "dsl/messages.h"

#include <math.h>

// Pulses further apart than this, which is 5 beats a minute, are not one run.
#define GAP_SECONDS_MAX 0.5
enum { PULSES_PER_SIXTEENTH = MIDI_PULSES_PER_CYCLE / 16 };

static void jump(MidiClockIn *clock, int64_t pulse) {
    clock->next_pulse = pulse;
    clock->jumped_to = rat_make(pulse, MIDI_PULSES_PER_CYCLE);
    clock->jumps++;
}

static void hear_pulse(MidiClockIn *clock, double time) {
    const PulseLine *line = &clock->fit.line;
    // Many senders begin their pulses afresh when they start.
    bool begins_afresh =
        clock->starting && fabs(time - line->time - line->period) > line->period / 4;
    if (time - clock->last_arrival > GAP_SECONDS_MAX || begins_afresh)
        clock->fit = (PulseFit){0};
    pulse_fit_add(&clock->fit, time);
    clock->last_arrival = time;
    clock->running |= clock->starting;
    clock->starting = false;
    clock->next_pulse += clock->running;
}

void midi_clock_in_hear(MidiClockIn *clock, MidiInput input) {
    if (input.gesture == MIDI_PULSE)
        hear_pulse(clock, input.time);
    if (input.gesture == MIDI_START || input.gesture == MIDI_POSITION)
        jump(clock, input.gesture == MIDI_START ? 0 : (int64_t)input.value * PULSES_PER_SIXTEENTH);
    if (input.gesture == MIDI_START || input.gesture == MIDI_STOP)
        clock->running = clock->starting = false;
    if (input.gesture == MIDI_START || input.gesture == MIDI_CONTINUE)
        clock->starting = !clock->running;
    // We stop a little after they do, so Continue has to go back to where they are.
    if (input.gesture == MIDI_CONTINUE && clock->starting)
        jump(clock, clock->next_pulse);
}

BeatReading midi_clock_in_read(MidiClockIn *clock, double now, Text *messages) {
    bool silent = now - clock->last_arrival > GAP_SECONDS_MAX, is_lost = silent && clock->running;
    if (is_lost && !clock->is_lost)
        message_warning(messages, "no MIDI clock is coming in, so the set plays on at this tempo");
    clock->is_lost = is_lost;
    const PulseLine *line = &clock->fit.line;
    BeatReading reading = {clock->running, .jumps = clock->jumps, .jumped_to = clock->jumped_to};
    // No cable carries pulses faster than this.
    const double period_least = 0.0003;
    if (silent || !pulse_fit_is_ready(&clock->fit) || line->period < period_least)
        return reading;
    reading.timed = true;
    reading.cycle = (double)(clock->next_pulse - 1) / MIDI_PULSES_PER_CYCLE;
    reading.time = line->time;
    reading.cps = 1 / (MIDI_PULSES_PER_CYCLE * line->period);
    reading.seconds_error = line->time_error;
    reading.cps_error = 2 * reading.cps * line->period_error / line->period;
    return reading;
}

void midi_clock_in_join(MidiClockIn *clock, double cycle, double time) {
    if (clock->running || clock->starting)
        return;
    const PulseLine *line = &clock->fit.line;
    double pulses_since = pulse_fit_is_ready(&clock->fit) ? (time - line->time) / line->period : 0;
    clock->next_pulse = llround(fmax(cycle * MIDI_PULSES_PER_CYCLE - pulses_since, -1)) + 1;
    clock->running = true;
}
