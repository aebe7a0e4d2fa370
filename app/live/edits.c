// An edit's way to the stage. It is loaded, tried and given a quick pre-flight on the thread that
// brought it. If that leaves questions, the vetter takes them up while the edit waits for its
// boundary, or after it.
#include "app/live/backstage.h"

#include "app/live/vetting.h"
#include "app/terminal.h"

void vetter_ask(LiveStage *stage, Rehearsal rehearsal) {
    rehearsal_free(&stage->to_vet);
    stage->to_vet = rehearsal;
    stage->vetting_cancelled = true;
    pthread_cond_signal(&stage->vetter_bell);
}

static void deliver(LiveStage *stage, const Edition *edition, const Vetting *vetting, Text *said) {
    bool waiting = false, playing = edition == scene_edition(&stage->scene);
    VEC_EACH (pending, stage->pending) {
        if (pending->act.loaded != edition)
            continue;
        waiting = true;
        pending->verdict.count = 0;
        text_add(&pending->verdict, text_string(&vetting->verdict));
    }
    pthread_mutex_lock(&stage->door);
    bool is_news = strcmp(text_string(&stage->verdict), text_string(&vetting->verdict)) != 0;
    bool is_first = stage->verdict.count == 0;
    pthread_mutex_unlock(&stage->door);
    if (playing)
        stage_set_verdict(stage, &vetting->verdict);
    if (vetting->sound == ANSWER_NO && waiting) {
        text_add(said, "the edit is refused, and the piece plays on\n");
        director_withdraw_edit(stage, edition);
    }
    if (vetting->sound == ANSWER_NO && (waiting || (playing && is_news)))
        stage_tell_error(stage, text_string(said));
    else if (waiting || (playing && is_news && !is_first))
        stage_tell(stage, text_string(&vetting->warnings));
}

void *vetter_run(void *context) {
    LiveStage *stage = context;
    pthread_mutex_lock(&stage->scene_lock);
    while (!stage->closing) {
        Rehearsal job = stage->to_vet;
        if (!job.trial.performance) {
            bell_wait(&stage->vetter_bell, &stage->scene_lock, 1);
            continue;
        }
        stage->to_vet = (Rehearsal){0};
        stage->vetting_cancelled = false;
        if (stage->closing)
            stage->vetting_cancelled = true;
        pthread_mutex_unlock(&stage->scene_lock);
        Text said = {0};
        terminal_capture(&said);
        Vetting vetting = edit_vet(job.trial.edition, job.trial.performance, job.at, job.cps,
                                   &stage->vetting_cancelled);
        terminal_capture(NULL);
        pthread_mutex_lock(&stage->scene_lock);
        if (!stage->vetting_cancelled)
            deliver(stage, job.trial.edition, &vetting, &said);
        vetting_free(&vetting);
        VEC_FREE(said);
        rehearsal_free(&job);
    }
    pthread_mutex_unlock(&stage->scene_lock);
    return NULL;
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
static void rehearse(LiveStage *stage, Pending *pending, Rehearsal *trial, Rehearsal *preview) {
    Edition *edition = pending->act.loaded;
    pthread_mutex_lock(&stage->scene_lock);
    Rat at = director_time_for(stage, pending->act.every), cps = stage->scene.faders.cps;
    if (!rat_equal(edition->source.piece->cps, scene_edition(&stage->scene)->source.piece->cps))
        cps = edition->source.piece->cps;
    Handover *handover = handover_edit(scene_playing(&stage->scene), edition->source.piece, at);
    handover_settle(handover, scene_playing(&stage->scene).performance);
    pending->at = at;
    pending->vetted_after = stage->acts_done;
    pthread_mutex_unlock(&stage->scene_lock);
    *trial = (Rehearsal){{edition_hold(edition), handover_perform(handover)}, at, cps};
    *preview = (Rehearsal){{edition_hold(edition), handover_perform(handover)}, at, cps};
    handover_free(handover);
}

static void show_scheduler(LiveStage *stage, Rehearsal *preview) {
    pthread_mutex_lock(&stage->door);
    Rehearsal unseen = stage->preview;
    stage->preview = *preview;
    pthread_cond_signal(&stage->scheduler_bell);
    pthread_mutex_unlock(&stage->door);
    *preview = unseen;
}

static bool accept(LiveStage *stage, Pending *pending, Rehearsal *trial, bool finished,
                   Text *reply) {
    bool done = true;
    pthread_mutex_lock(&stage->scene_lock);
    if (pending->act.kind == ACT_EVAL)
        director_withdraw_edit(stage, NULL);
    if (!finished) {
        vetter_ask(stage, *trial);
        *trial = (Rehearsal){0};
    }
    if (pending->act.every.num == 0 || stage->scene.faders.paused) {
        done = director_perform(stage, pending);
    } else {
        if (rat_less(pending->at, director_time_for(stage, RAT_ZERO)))
            pending->at = director_time_for(stage, pending->act.every);
        text_format(reply, "the edit comes in at cycle %s\n", rat_text(pending->at).text);
        VEC_PUSH(stage->pending, *pending);
        *pending = (Pending){0};
        pthread_cond_signal(&stage->director_bell);
    }
    pthread_mutex_unlock(&stage->scene_lock);
    return done;
}

bool edit_submit(LiveStage *stage, Act *act, Text *reply) {
    Pending pending = {0};
    Rehearsal trial = {0}, preview = {0};
    Vetting vetting = {0};
    bool fine = load(stage, act);
    if (fine) {
        pending.act = *act;
        *act = (Act){0};
        rehearse(stage, &pending, &trial, &preview);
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
        fine = accept(stage, &pending, &trial, vetting.finished, reply);
    }
    if (!fine)
        text_add(reply, "the edit is refused, and the piece plays on\n");
    act_free(&pending.act);
    VEC_FREE(pending.verdict);
    vetting_free(&vetting);
    rehearsal_free(&trial);
    rehearsal_free(&preview);
    return fine;
}
