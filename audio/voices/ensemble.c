#include "audio/voices/ensemble.h"

#include "audio/voices/player.h"

#include <math.h>

// Notes that have given way fade out in the rest.
enum { PLAYERS = NOTES_MAX + NOTES_MAX / 4 };

// Neighbours that add to the same buses are mixed faster.
enum { DEALT_TOGETHER = 8 };

#define CUT_SECONDS 0.002
#define GIVE_WAY_SECONDS 0.005
#define HUSH_SECONDS 0.02

struct Ensemble {
    Workbench bench;
    uint32_t voice;
    unsigned share_mask;
    uint32_t dealt;
    int64_t last_end;
    size_t count;
    Player *order[PLAYERS]; // the first `count` are sounding, oldest first; the rest are spare
    Player *players;
};

Ensemble *ensemble_new(const Kernels *kernels, double rate, uint32_t voice, unsigned share_mask) {
    Ensemble *ensemble = rows_allocate(1, sizeof(Ensemble));
    ensemble->bench.kernels = kernels;
    ensemble->bench.rate = rate;
    ensemble->voice = voice;
    ensemble->share_mask = share_mask;
    ensemble->players = NEW(Player, PLAYERS);
    for (size_t i = 0; i < PLAYERS; i++)
        ensemble->order[i] = &ensemble->players[i];
    return ensemble;
}

void ensemble_free(Ensemble *ensemble) {
    free(ensemble->players);
    rows_free(ensemble);
}

#define EACH_PLAYER(player, ensemble)                                                              \
    for (Player **slot = (ensemble)->order, *player;                                               \
         slot < (ensemble)->order + (ensemble)->count && (player = *slot); slot++)

// Notes that start together, as in a chord, do not cut one another.
static void cut_group(Ensemble *ensemble, const Cue *cue) {
    const Note *note = &cue->note;
    EACH_PLAYER(player, ensemble) {
        if (abs(player->note.cut) == abs(note->cut) && player->note.orbit == note->orbit &&
            player->start < cue->frame && (note->cut > 0 || player->note.sample == note->sample))
            player_stop(player, cue->frame, CUT_SECONDS * ensemble->bench.rate);
    }
}

static bool holds_a_place(const Player *player, int64_t frame) {
    return !player_is_stopping(player) && player->end > frame;
}

// The voice of the piece that holds over half the places, if one does, by a majority vote.
static uint32_t greedy_voice(Ensemble *ensemble, int64_t frame, size_t *places_held) {
    uint32_t leader = EVERY_VOICE;
    size_t lead = 0, votes = 0;
    EACH_PLAYER(player, ensemble) {
        if (!holds_a_place(player, frame))
            continue;
        ++*places_held;
        leader = lead == 0 ? player->voice : leader;
        lead = player->voice == leader ? lead + 1 : lead - 1;
    }
    EACH_PLAYER(player, ensemble) votes += holds_a_place(player, frame) && player->voice == leader;
    return votes > NOTES_MAX / 2 ? leader : EVERY_VOICE;
}

static double audibility(const Note *note, const Tone *tone, int64_t age) {
    return fabsf(tone->of[TONE_LEVEL]) * amplitude_remaining(note, (double)age);
}

// Fades out the least audible note; false if that is the new one. A voice that has run away gives
// up its own notes, so that the others play on.
static bool make_room(Ensemble *ensemble, const Cue *cue) {
    size_t places_held = 0;
    uint32_t greedy = greedy_voice(ensemble, cue->frame, &places_held);
    if (places_held < NOTES_MAX)
        return true;
    bool may_lose = greedy == EVERY_VOICE || greedy == cue->voice;
    double least = may_lose ? audibility(&cue->note, &cue->note.tone, 0) : INFINITY;
    Player *quietest = NULL;
    EACH_PLAYER(player, ensemble) {
        if (!holds_a_place(player, cue->frame) ||
            (greedy != EVERY_VOICE && player->voice != greedy))
            continue;
        double heard = audibility(&player->note, &player->next_tone, cue->frame - player->start);
        if (heard < least || (heard == least && !quietest)) {
            least = heard;
            quietest = player;
        }
    }
    if (quietest)
        player_stop(quietest, cue->frame, GIVE_WAY_SECONDS * ensemble->bench.rate);
    return quietest != NULL;
}

// In a flood even the places for fading fill up, and the note nearest its end is dropped.
static void drop_nearest_end(Ensemble *ensemble) {
    Player **nearest = ensemble->order, **last = &ensemble->order[--ensemble->count];
    for (Player **slot = nearest; slot <= last; slot++)
        nearest = (*slot)->end < (*nearest)->end ? slot : nearest;
    Player *dropped = *nearest;
    memmove(nearest, nearest + 1, (size_t)(last - nearest) * sizeof(Player *));
    *last = dropped;
}

static void start_note(Ensemble *ensemble, const Cue *cue) {
    if (cue->note.cut != 0)
        cut_group(ensemble, cue);
    if (ensemble->count >= NOTES_MAX && !make_room(ensemble, cue))
        return;
    if (ensemble->count == PLAYERS)
        drop_nearest_end(ensemble);
    Player *player = ensemble->order[ensemble->count++];
    player_start(player, &cue->note, cue->frame);
    player->id = cue->id;
    player->voice = cue->voice;
    player->share = ensemble->dealt++ / DEALT_TOGETHER % SHARES;
}

void ensemble_cue(Ensemble *ensemble, const Cue *cue) {
    if (cue->kind == CUE_NOTE) {
        start_note(ensemble, cue);
        return;
    }
    EACH_PLAYER(player, ensemble) {
        if (cue->kind == CUE_HUSH)
            player_stop(player, cue->frame, HUSH_SECONDS * ensemble->bench.rate);
        else if (cue->kind == CUE_GLIDE && player->id == cue->id)
            player_glide(player, cue->tone);
    }
}

static bool renders(const Ensemble *ensemble, const Player *player) {
    return ((ensemble->share_mask >> player->share) & 1) &&
           (ensemble->voice == EVERY_VOICE || ensemble->voice == player->voice);
}

static void retire(Ensemble *ensemble, int64_t frame) {
    Player **kept = ensemble->order;
    EACH_PLAYER(player, ensemble) {
        if (player->end > frame) {
            *slot = *kept;
            *kept++ = player;
        } else {
            ensemble->last_end = MAX_OF(ensemble->last_end, player->end);
        }
    }
    ensemble->count = (size_t)(kept - ensemble->order);
}

void ensemble_render(Ensemble *ensemble, int64_t frame, Buses shares[SHARES]) {
    for (size_t share = 0; share < SHARES; share++)
        if ((ensemble->share_mask >> share) & 1)
            shares[share].used = 0;
    Player *batch[BATCH_PLAYERS];
    size_t count = 0;
    EACH_PLAYER(player, ensemble) {
        if (player->gliding || player->settling || player->glide_blocks > 0)
            player_advance(player);
        if (renders(ensemble, player))
            batch[count++] = player;
        if (count == BATCH_PLAYERS) {
            players_render(&ensemble->bench, batch, count, frame, shares);
            count = 0;
        }
    }
    if (count > 0)
        players_render(&ensemble->bench, batch, count, frame, shares);
    retire(ensemble, frame + BLOCK_FRAMES);
}

size_t ensemble_note_count(const Ensemble *ensemble) {
    return ensemble->count;
}

int64_t ensemble_last_end(const Ensemble *ensemble) {
    return ensemble->last_end;
}
