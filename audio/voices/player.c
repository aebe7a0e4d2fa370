#include "audio/voices/player.h"

#include <math.h>

void player_start(Player *player, const Note *note, int64_t frame) {
    // A hair less, so that rounding in a length of whole frames does not add one.
    double frames = ceil(fmin(note->length, note->envelope.release_end) - 1e-6);
    *player = (Player){.note = *note,
                       .start = frame,
                       .end = frame + (int64_t)frames,
                       .stop = {INFINITY, 0},
                       .tone = note->tone,
                       .next_tone = note->tone,
                       .target = note->tone};
}

bool player_is_stopping(const Player *player) {
    return player->stop.frames > 0;
}

void player_stop(Player *player, int64_t frame, double fade_frames) {
    if (player_is_stopping(player))
        return;
    player->stop = (Stop){(double)(frame - player->start), fade_frames};
    player->end = MIN_OF(player->end, frame + (int64_t)ceil(fade_frames));
}

void player_glide(Player *player, Tone target) {
    bool same = true;
    for (size_t part = 0; part < TONE_PARTS; part++)
        same &= target.of[part] == player->target.of[part];
    // An edit may send a glide again, and that must not be heard.
    if (same)
        return;
    player->target = target;
    player->glide_blocks = GLIDE_BLOCKS;
}

void player_advance(Player *player) {
    player->settling = player->gliding;
    if (player->gliding)
        player->tone = player->next_tone;
    player->gliding = player->glide_blocks > 0;
    if (!player->gliding)
        return;
    float share_left = 1 - 1 / (float)player->glide_blocks--;
    for (size_t part = 0; part < TONE_PARTS; part++) {
        float target = player->target.of[part];
        player->next_tone.of[part] = target + (player->tone.of[part] - target) * share_left;
    }
}
