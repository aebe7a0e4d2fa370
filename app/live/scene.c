#include "app/live/scene.h"

#include "app/live/poking.h"
#include "app/terminal.h"

// Tempo from a cycle in three hours to a thousand a second; beyond that it is a slip of the hand.
#define CPS_LEAST ((Rat){1, 10000})
#define CPS_MOST ((Rat){1000, 1})
enum { BEATS_A_MINUTE_AT_ONE_CPS = 240 };

void scene_open(Scene *scene, Edition *edition, const Arguments *arguments) {
    const Piece *piece = edition->source.piece;
    *scene =
        (Scene){.arguments = arguments, .handover = handover_new(piece), .faders.cps = piece->cps};
    lineage_add(&scene->lineage, (Generation){edition, performance_new(piece)}, false);
}

static void faders_free(Faders *faders) {
    strings_free(&faders->muted);
    strings_free(&faders->soloed);
    strings_free(&faders->overrides);
}

void scene_close(Scene *scene) {
    handover_free(scene->handover);
    lineage_free(&scene->lineage);
    faders_free(&scene->faders);
}

bool faders_list(const Strings *voices, const char *voice) {
    VEC_EACH (name, *voices)
        if (strcmp(*name, voice) == 0)
            return true;
    return false;
}

bool faders_let_through(const Faders *faders, const char *voice) {
    return !faders->hushed && !faders_list(&faders->muted, voice) &&
           (faders->soloed.count == 0 || faders_list(&faders->soloed, voice));
}

void overrides_follow(Strings *overrides, const Text *playing, const Act *edit) {
    if (edit->kind == ACT_SET)
        overrides_set(overrides, edit->operands.items[0], edit->operands.items[1]);
    else
        overrides_follow_edit(overrides, playing, &edit->text);
}

Strings scene_overrides_for(const Scene *scene, const Act *edit) {
    Strings overrides = strings_copy(&scene->faders.overrides);
    overrides_follow(&overrides, &scene_edition(scene)->source.text, edit);
    return overrides;
}

static bool names_voice(const Piece *piece, const char *glob) {
    Nearest nearest = {.wanted = glob};
    VEC_EACH (voice, piece->voices) {
        if (glob_matches(glob, voice->name))
            return true;
        nearest_offer(&nearest, voice->name);
    }
    return complain_of_name("voice", &nearest);
}

bool voices_are_known(const Piece *piece, const Act *act) {
    VEC_EACH (glob, act->operands)
        if (!names_voice(piece, *glob))
            return false;
    return true;
}

// Rebuilds a list from the piece's voices, so that no mute or solo outlives its voice.
static void relist(Strings *list, const Piece *piece, const Act *act, bool wanted) {
    Strings fresh = {0};
    VEC_EACH (voice, piece->voices) {
        bool named = act && act->operands.count == 0;
        for (size_t i = 0; act && i < act->operands.count; i++)
            named |= glob_matches(act->operands.items[i], voice->name);
        if (named ? wanted : faders_list(list, voice->name))
            strings_add(&fresh, voice->name);
    }
    strings_free(list);
    *list = fresh;
}

static bool prepare_voices(const Act *act, Move *move) {
    const Piece *piece = move->edition->source.piece;
    Faders *faders = &move->faders;
    if (!voices_are_known(piece, act))
        return false;
    bool solos = act->kind == ACT_SOLO || act->kind == ACT_UNSOLO;
    relist(solos ? &faders->soloed : &faders->muted, piece, act,
           act->kind == ACT_MUTE || act->kind == ACT_SOLO);
    if (act->kind == ACT_UNMUTE && faders->hushed && act->operands.count > 0) {
        relist(&faders->muted, piece, &(Act){0}, true);
        relist(&faders->muted, piece, act, false);
    }
    faders->hushed &= act->kind != ACT_UNMUTE;
    return true;
}

Rat scene_tempo_after(const Scene *scene, const Piece *edited) {
    bool same = rat_equal(edited->cps, scene_edition(scene)->source.piece->cps);
    return same ? scene->faders.cps : edited->cps;
}

bool scene_must_load(const Scene *scene, const Act *edit) {
    bool stands_alone = edit->kind == ACT_EVAL && scene->faders.overrides.count == 0;
    return !edit->loaded ||
           (edit->loaded_against != scene_edition(scene)->version && !stands_alone);
}

static bool prepare_edit(Scene *scene, Act *act, Move *move) {
    Edition *playing = scene_edition(scene);
    strings_free(&move->faders.overrides);
    move->faders.overrides = scene_overrides_for(scene, act);
    if (scene_must_load(scene, act)) {
        edition_release(act->loaded);
        act->loaded =
            edition_load(playing, act->kind == ACT_SET ? &playing->source.text : &act->text,
                         scene->arguments, &move->faders.overrides);
        act->loaded_against = playing->version;
    }
    if (!act->loaded)
        return false;
    const Piece *piece = act->loaded->source.piece;
    edition_release(move->edition);
    move->edition = edition_hold(act->loaded);
    move->handover = handover_edit(scene_playing(scene), piece, move->change.at);
    move->faders.cps = scene_tempo_after(scene, piece);
    move->faders.hushed &= act->kind != ACT_EVAL || act->keeps_hush;
    relist(&move->faders.muted, piece, NULL, false);
    relist(&move->faders.soloed, piece, NULL, false);
    return true;
}

static bool read_number(const Act *act, size_t index, Rat least, Rat most, Rat *number) {
    const char *word = act->operands.items[index];
    *number = rat_parse(word, strlen(word));
    return (rat_valid(*number) && !rat_less(*number, least) && !rat_less(most, *number)) ||
           refuse("`%s` takes a number from %s to %s, not `%s`", VERBS[act->kind].name,
                  rat_text(least).text, rat_text(most).text, word);
}

static bool prepare_tempo(const Act *act, Move *move) {
    Rat unit = rat_int(act->kind == ACT_BPM ? BEATS_A_MINUTE_AT_ONE_CPS : 1), tempo;
    if (!read_number(act, 0, rat_mul(CPS_LEAST, unit), rat_mul(CPS_MOST, unit), &tempo))
        return false;
    move->faders.cps = rat_div(tempo, unit);
    return rat_valid(move->faders.cps) || refuse("that tempo has too many digits to keep exactly");
}

static bool prepare_knob(const Act *act, Move *move) {
    Rat knob, value;
    if (!read_number(act, 0, RAT_ZERO, rat_int(KNOB_COUNT - 1), &knob) ||
        !read_number(act, 1, RAT_ZERO, RAT_ONE, &value))
        return false;
    move->faders.knobs[rat_floor(knob)] = (float)rat_to_double(value);
    return true;
}

static bool prepare_seek(const Act *act, Move *move) {
    // Far past any set, and it leaves exact time plenty of room.
    const Rat furthest = rat_int(INT64_C(1000000000));
    if (!read_number(act, 0, RAT_ZERO, furthest, &move->change.seek_to))
        return false;
    move->handover = handover_new(move->edition->source.piece);
    move->handover->at = move->change.seek_to;
    return true;
}

static bool prepare_kind(Scene *scene, Act *act, Move *move) {
    switch (act->kind) {
    case ACT_EVAL:
    case ACT_SET:
        return prepare_edit(scene, act, move);
    case ACT_MUTE:
    case ACT_UNMUTE:
    case ACT_SOLO:
    case ACT_UNSOLO:
        return prepare_voices(act, move);
    case ACT_HUSH:
        return move->faders.hushed = move->change.hushes = true;
    case ACT_CPS:
    case ACT_BPM:
        return prepare_tempo(act, move);
    case ACT_SEEK:
        return prepare_seek(act, move);
    case ACT_PAUSE:
    case ACT_RESUME:
        move->faders.paused = act->kind == ACT_PAUSE;
        return true;
    case ACT_KNOB:
        return prepare_knob(act, move);
    default:
        move->handover =
            handover_edit(scene_playing(scene), move->edition->source.piece, move->change.at);
        return poke_as_asked(move->handover, act);
    }
}

bool scene_prepare(Scene *scene, Act *act, Rat at, Move *move) {
    const Faders *now = &scene->faders;
    *move = (Move){.change.at = at, .faders = *now, .edition = edition_hold(scene_edition(scene))};
    move->faders.muted = strings_copy(&now->muted);
    move->faders.soloed = strings_copy(&now->soloed);
    move->faders.overrides = strings_copy(&now->overrides);
    if (!prepare_kind(scene, act, move))
        return false;
    Change *change = &move->change;
    change->cps = move->faders.cps;
    change->paused = move->faders.paused;
    memcpy(change->knobs, move->faders.knobs, sizeof change->knobs);
    VEC_EACH (voice, move->edition->source.piece->voices)
        VEC_PUSH(change->audible, faders_let_through(&move->faders, voice->name));
    if (!move->handover)
        return true;
    handover_settle(move->handover, scene_playing(scene).performance);
    if (move->handover->harm.failed)
        return refuse("that would stop its part of the net: %s", move->handover->harm.message);
    move->twin = handover_perform(move->handover);
    change->next = (Generation){move->edition, handover_perform(move->handover)};
    change->needs_past = move->handover->needs_past;
    Failure failure = {0};
    return handover_warm_up(move->handover, change->next.performance, &failure) ||
           !source_report_failure(&move->edition->source, &failure);
}

void scene_commit(Scene *scene, Move *move) {
    Faders old = scene->faders;
    scene->faders = move->faders;
    move->faders = old;
    if (!move->handover)
        return;
    handover_free(scene->handover);
    scene->handover = move->handover;
    lineage_add(&scene->lineage, (Generation){move->edition, move->twin},
                move->handover->needs_past);
    move->handover = NULL;
    move->twin = NULL;
}

void move_free(Move *move) {
    change_free(&move->change);
    performance_free(move->twin);
    handover_free(move->handover);
    faders_free(&move->faders);
    edition_release(move->edition);
}
