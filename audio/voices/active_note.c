#include "audio/voices/active_note.h"

#include <math.h>

void active_note_start(ActiveNote *active, const Note *note, int64_t frame) {
    // A hair less, so that rounding in a length of whole frames does not add one.
    double frames = ceil(fmin(note->length, note->envelope.release_end) - 1e-6);
    *active = (ActiveNote){.note = *note,
                           .start = frame,
                           .end = frame + (int64_t)frames,
                           .stop = {INFINITY, 0},
                           .tone = note->tone,
                           .next_tone = note->tone,
                           .target = note->tone};
}

bool active_note_is_stopping(const ActiveNote *active) {
    return active->stop.frames > 0;
}

void active_note_stop(ActiveNote *active, int64_t frame, double fade_frames) {
    if (active_note_is_stopping(active))
        return;
    active->stop = (EarlyFade){(double)(frame - active->start), fade_frames};
    active->end = MIN_OF(active->end, frame + (int64_t)ceil(fade_frames));
}

void active_note_glide(ActiveNote *active, Tone target) {
    bool same = true;
    for (size_t part = 0; part < TONE_PARTS; part++)
        same &= target.of[part] == active->target.of[part];
    // An edit may send a glide again, and that must not be heard.
    if (same)
        return;
    active->target = target;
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
