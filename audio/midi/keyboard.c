#include "audio/midi/keyboard.h"

static void send(Keyboard *keyboard, int status, int first, int second) {
    const uint8_t bytes[] = {(uint8_t)status, (uint8_t)first, (uint8_t)second};
    keyboard->send(keyboard->context, bytes, sizeof bytes);
}

static void let_go(Keyboard *keyboard, int channel, int key) {
    const int usual_release_velocity = 64;
    send(keyboard, MIDI_NOTE_OFF | channel, key, usual_release_velocity);
}

void keyboard_start(Keyboard *keyboard, const MidiEvent *event, double time) {
    if (event->controller != MIDI_NONE)
        send(keyboard, MIDI_CONTROL_CHANGE | event->channel, event->controller, event->value);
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
    }
}
