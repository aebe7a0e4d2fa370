#include "audio/voices/active_note.h"

#include <math.h>

static int64_t end_of(const Note *note, int64_t start) {
    // A hair less, so that rounding in a length of whole frames does not add one.
    return start + (int64_t)ceil(fmin(note->length, note->envelope.release_end) - 1e-6);
}

void active_note_start(ActiveNote *active, const Note *note, int64_t frame) {
    memset(active, 0, offsetof(ActiveNote, state) + note->state_size);
    active->note = *note;
    active->start = active->last_onset = frame;
    active->end = end_of(note, frame);
    active->stop = (EarlyFade){INFINITY, 0};
    active->tone = active->next_tone = active->target = note->tone;
}

bool active_note_is_stopping(const ActiveNote *active) {
    return active->stop.frames > 0;
}

void active_note_stop(ActiveNote *active, int64_t frame, double fade_frames) {
    if (active_note_is_stopping(active))
        return;
    active->stop = (EarlyFade){(double)(frame - active->start), fade_frames};
    active->stretch.known = false;
    active->end = MIN_OF(active->end, frame + (int64_t)ceil(fade_frames));
}

void active_note_glide(ActiveNote *active, const Tone *target) {
    bool same = true;
    for (size_t part = 0; part < TONE_PARTS; part++)
        same &= target->of[part] == active->target.of[part];
    // An edit may send a glide again, and that must not be heard.
    if (same)
        return;
    active->target = *target;
    active->glide_blocks = GLIDE_BLOCKS;
}

void active_note_advance(ActiveNote *active) {
    active->settling = active->gliding;
    if (active->gliding)
        active->tone = active->next_tone;
    active->gliding = active->glide_blocks > 0;
    if (!active->gliding)
        return;
    float share_left = 1 - 1 / (float)active->glide_blocks--;
    for (size_t part = 0; part < TONE_PARTS; part++) {
        float target = active->target.of[part];
        active->next_tone.of[part] = target + (active->tone.of[part] - target) * share_left;
    }
}

// In semitones, with any slide but no envelope or vibrato.
static float active_note_pitch(const ActiveNote *active, int64_t frame) {
    return note_pitch(&active->note.pitch, &active->next_tone) +
           slide_at(active->slide, (double)(frame - active->start));
}

bool active_note_is_held(const ActiveNote *active, int64_t frame) {
    // Onsets are rounded to frames, so notes that touch may be a frame apart.
    return !active_note_is_stopping(active) && active->end > frame &&
           active->note.gate + 1.5 >= (double)(frame - active->start);
}

bool active_note_tie(ActiveNote *active, const Note *note, int64_t frame) {
    Note *held = &active->note;
    if (held->sound != note->sound || held->orbit != note->orbit ||
        held->unit_count != note->unit_count || held->pitch.n_counts != note->pitch.n_counts ||
        (note->pitch.has_fm && !held->pitch.has_fm) ||
        memcmp(held->units, note->units, note->unit_count * sizeof *note->units) != 0)
        return false;
    double age = (double)(frame - active->start);
    float from = active_note_pitch(active, frame);
    active->slide = (Slide){age, from - note_pitch(&note->pitch, &note->tone), note->pitch.glide};
    // The slide moves the pitch, so the tone must not.
    const TonePart pitch_parts[] = {TONE_PITCH, TONE_N};
    for (size_t i = 0; i < COUNT_OF(pitch_parts); i++)
        active->tone.of[pitch_parts[i]] = active->next_tone.of[pitch_parts[i]] =
            active->target.of[pitch_parts[i]] = note->tone.of[pitch_parts[i]];
    active_note_glide(active, &note->tone);
    held->gate = age + note->gate;
    held->adsr.release = note->adsr.release;
    held->envelope =
        envelope_gated(held->adsr, age + note->envelope.hold_end, held->envelope.curve);
    held->length = age + note->length;
    held->sets_delay |= note->sets_delay;
    held->sets_room |= note->sets_room;
    held->pitch.has_vibrato |= note->pitch.has_vibrato;
    active->stretch.known = false;
    active->last_onset = frame;
    active->end = end_of(held, active->start);
    return true;
}
