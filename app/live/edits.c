// An edit's way to the stage. It is loaded, tried and given a quick pre-flight on the thread that
// brought it. If that leaves questions, the vetter takes them up while the edit waits for its
// boundary, or after it.
#include "app/live/backstage.h"

#include "app/live/poking.h"
#include "app/live/vetting.h"
#include "app/terminal.h"

typedef struct {
    Handover *handover;
    Performance *performance;
} Forecast;

static int by_turn(const void *left, const void *right) {
    const Pending *a = *(const Pending *const *)left, *b = *(const Pending *const *)right;
    return rat_equal(a->at, b->at) ? COMPARE(a, b) : rat_compare(a->at, b->at);
}

// It has no performance if the poke will be refused.
static Forecast after_poke(Playing playing, const Pending *poke) {
    Forecast next = {handover_edit(playing, playing.handover->piece, poke->at), NULL};
    if (!poke_as_asked(next.handover, &poke->act))
        return next;
    handover_settle(next.handover, playing.performance);
    if (next.handover->harm.failed)
        return next;
    next.performance = handover_perform(next.handover);
    performance_set_past(next.performance, playing.performance);
    return next;
}

Handover *edit_foresee(LiveStage *stage, const Pending *edit, Text *capture) {
    Playing playing = scene_playing(&stage->scene);
    VEC(const Pending *) pokes = {0};
    bool asked_later = false;
    VEC_EACH (other, stage->pending) {
        asked_later |= other == edit;
        if (act_is_poke(&other->act) && !rat_less(other->at, playing.handover->at) &&
            (rat_less(other->at, edit->at) || (rat_equal(other->at, edit->at) && !asked_later)))
            VEC_PUSH(pokes, other);
    }
    VEC_SORT(pokes, by_turn);
    VEC(Forecast) forecasts = {0};
    Text refusals = {0};
    terminal_capture(&refusals);
    VEC_EACH (poke, pokes) {
        Forecast next = after_poke(playing, *poke);
        VEC_PUSH(forecasts, next);
        if (next.performance)
            playing = (Playing){next.handover, next.performance};
    }
    terminal_capture(capture);
    Handover *handover = handover_edit(playing, edit->act.loaded->source.piece, edit->at);
    handover_settle(handover, playing.performance);
    VEC_EACH (forecast, forecasts) {
        performance_free(forecast->performance);
        handover_free(forecast->handover);
    }
    VEC_FREE(forecasts);
    VEC_FREE(refusals);
    VEC_FREE(pokes);
    return handover;
}

Rehearsal edit_rehearsal(const LiveStage *stage, const Pending *edit, const Handover *foreseen) {
    return (Rehearsal){{edition_hold(edit->act.loaded), handover_perform(foreseen)},
                       edit->at,
                       scene_tempo_after(&stage->scene, foreseen->piece)};
}

static bool load(LiveStage *stage, Act *act) {
    pthread_mutex_lock(&stage->scene_lock);
    Edition *playing = edition_hold(scene_edition(&stage->scene));
    Strings overrides = scene_overrides_for(&stage->scene, act);
    pthread_mutex_unlock(&stage->scene_lock);
    act->loaded = edition_load(playing, act->kind == ACT_SET ? &playing->source.text : &act->text,
                               stage->scene.arguments, &overrides);
    act->loaded_against = playing->version;
    strings_free(&overrides);
    edition_release(playing);
    if (act->loaded && !rat_valid(act->every))
        act->every = act->kind == ACT_EVAL ? act->loaded->source.piece->quantize : RAT_ZERO;
    return act->loaded;
}

// Two performances of the edit as it would be taken: one to judge, and one to load sounds by.
static void rehearse(LiveStage *stage, Pending *pending, Rehearsal *trial, Rehearsal *preview,
                     Text *reply) {
    pthread_mutex_lock(&stage->scene_lock);
    pending->at = director_time_for(stage, pending->act.every);
    pending->vetted_in = stage->outlook;
    Handover *foreseen = edit_foresee(stage, pending, reply);
    *trial = edit_rehearsal(stage, pending, foreseen);
    *preview = edit_rehearsal(stage, pending, foreseen);
    pthread_mutex_unlock(&stage->scene_lock);
    handover_free(foreseen);
}

static void show_scheduler(LiveStage *stage, Rehearsal *preview) {
    pthread_mutex_lock(&stage->door);
    Rehearsal unseen = stage->preview;
    stage->preview = *preview;
    pthread_cond_signal(&stage->scheduler_bell);
    pthread_mutex_unlock(&stage->door);
    *preview = unseen;
}

static bool wait_for_boundary(LiveStage *stage, Pending *pending, Text *reply) {
    // While it was being vetted its boundary may have passed, or a seek have brought another
    // nearer.
    Rat next = director_time_for(stage, pending->act.every);
    if (rat_less(pending->at, director_time_for(stage, RAT_ZERO)) || rat_less(next, pending->at)) {
        pending->at = next;
        pending->vetted_in = 0;
    }
    Rat at = pending->at;
    if (pending->vetted_in != stage->outlook)
        vetter_wake(stage);
    if (!director_defer(stage, pending))
        return false;
    text_format(reply, "the edit comes in at cycle %s\n", rat_text(at).text);
    return true;
}

// `turn` numbers evaluations as they arrived, since one that is slow to load can be overtaken.
static bool accept(LiveStage *stage, Pending *pending, uint64_t turn, Text *reply) {
    bool evaluates = pending->act.kind == ACT_EVAL, done = true;
    pthread_mutex_lock(&stage->scene_lock);
    if (evaluates && turn < stage->evaluation_accepted) {
        text_add(reply, "a newer edit has replaced this one\n");
    } else {
        if (evaluates) {
            stage->evaluation_accepted = turn;
            director_withdraw_edit(stage, NULL);
        }
        done = pending->act.every.num == 0 ? director_perform(stage, pending)
                                           : wait_for_boundary(stage, pending, reply);
    }
    pthread_mutex_unlock(&stage->scene_lock);
    return done;
}

bool edit_submit(LiveStage *stage, Act *act, Text *reply) {
    Pending pending = {0};
    Rehearsal trial = {0}, preview = {0};
    Vetting vetting = {0};
    uint64_t turn = ++stage->edits_begun;
    bool fine = load(stage, act);
    if (fine) {
        pending.act = *act;
        *act = (Act){0};
        rehearse(stage, &pending, &trial, &preview, reply);
        fine = edit_plays(trial.trial.edition, trial.trial.performance, trial.at);
    }
    if (fine) {
        vetting = edit_vet(trial.trial.edition, trial.trial.performance, trial.at, trial.cps, NULL);
        fine = vetting.sound != ANSWER_NO;
    }
    if (fine) {
        text_add(reply, text_string(&vetting.warnings));
        text_add(&pending.verdict, text_string(&vetting.verdict));
        show_scheduler(stage, &preview);
        pending.vetted_in = vetting.finished ? pending.vetted_in : 0;
        fine = accept(stage, &pending, turn, reply);
    }
    if (!fine)
        text_add(reply, EDIT_REFUSED);
    act_free(&pending.act);
    VEC_FREE(pending.verdict);
    vetting_free(&vetting);
    rehearsal_free(&trial);
    rehearsal_free(&preview);
    return fine;
}
