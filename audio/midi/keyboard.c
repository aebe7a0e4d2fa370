#include "audio/midi/keyboard.h"

static void send(Keyboard *keyboard, int status, int first, int second) {
    const uint8_t bytes[] = {(uint8_t)status, (uint8_t)first, (uint8_t)second};
    keyboard->send(keyboard->context, bytes, sizeof bytes);
}

static void let_go(Keyboard *keyboard, int channel, int key) {
    const int usual_release_velocity = 64;
    send(keyboard, MIDI_NOTE_OFF | channel, key, usual_release_velocity);
}

static void send_short(Keyboard *keyboard, int status, int value) {
    keyboard->send(keyboard->context, (const uint8_t[]){(uint8_t)status, (uint8_t)value}, 2);
}

static void bend(Keyboard *keyboard, int channel, int value) {
    send(keyboard, MIDI_PITCH_BEND | channel, value & 0x7F, value >> 7);
    keyboard->channels[channel].is_bent = value != MIDI_BEND_CENTRE;
}

// Many instruments fall silent for a moment at a program change, so one is not repeated.
static void set_channel(Keyboard *keyboard, const MidiEvent *event) {
    int channel = event->channel, *program = &keyboard->channels[channel].program_from_1;
    if (event->controller != MIDI_NONE)
        send(keyboard, MIDI_CONTROL_CHANGE | channel, event->controller, event->value);
    // A bank is chosen by controllers 0 and 32, and comes in only with the next program change.
    if (event->controller == 0 || event->controller == 32)
        *program = 0;
    if (event->sends & SENDS_PROGRAM && *program != event->program_change + 1) {
        *program = event->program_change + 1;
        send_short(keyboard, MIDI_PROGRAM_CHANGE | channel, event->program_change);
    }
    if (event->sends & SENDS_BEND)
        bend(keyboard, channel, event->bend);
    if (event->sends & SENDS_CHANNEL_PRESSURE)
        send_short(keyboard, MIDI_CHANNEL_PRESSURE | channel, event->channel_pressure);
}

void keyboard_start(Keyboard *keyboard, const MidiEvent *event, double time) {
    set_channel(keyboard, event);
    if (event->key == MIDI_NONE)
        return;
    bool was_down = keyboard->keys[event->channel][event->key].notes++ > 0;
    double *struck_at = &keyboard->keys[event->channel][event->key].struck_at;
    if (was_down && *struck_at == time)
        return;
    *struck_at = time;
    if (was_down)
        let_go(keyboard, event->channel, event->key);
    send(keyboard, MIDI_NOTE_ON | event->channel, event->key, event->velocity);
    if (event->sends & SENDS_KEY_PRESSURE)
        send(keyboard, MIDI_KEY_PRESSURE | event->channel, event->key, event->key_pressure);
}

void keyboard_end(Keyboard *keyboard, const MidiEvent *event) {
    if (event->key != MIDI_NONE && --keyboard->keys[event->channel][event->key].notes == 0)
        let_go(keyboard, event->channel, event->key);
}

void keyboard_release_all(Keyboard *keyboard) {
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        for (int key = 0; key < MIDI_KEYS; key++) {
            if (keyboard->keys[channel][key].notes > 0)
                let_go(keyboard, channel, key);
            keyboard->keys[channel][key].notes = 0;
        }
        if (keyboard->channels[channel].is_bent)
            bend(keyboard, channel, MIDI_BEND_CENTRE);
    }
}
