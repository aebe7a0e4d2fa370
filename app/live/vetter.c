// Takes a thorough look, on a thread of its own, at each edit that waits and at what is playing,
// and again whenever a poke has changed what lies ahead.
#include "app/live/backstage.h"

#include "app/live/vetting.h"
#include "app/terminal.h"

void vetter_wake(LiveStage *stage) {
    stage->vetting_cancelled = true;
    pthread_cond_signal(&stage->vetter_bell);
}

void vetter_outdate(LiveStage *stage) {
    stage->outlook++;
    vetter_wake(stage);
}

// A waiting edit comes first, since it can still be refused. It has no performance if all is done.
static Rehearsal next_job(LiveStage *stage) {
    const Scene *scene = &stage->scene;
    VEC_EACH (pending, stage->pending) {
        if (!act_is_edit(&pending->act) || pending->vetted_in == stage->outlook ||
            !rat_valid(pending->at) || rat_less(pending->at, scene->handover->at) ||
            scene_must_load(scene, &pending->act))
            continue;
        Handover *foreseen = edit_foresee(stage, pending, NULL);
        Rehearsal job = edit_rehearsal(stage, pending, foreseen);
        handover_free(foreseen);
        return job;
    }
    if (stage->vetted_in == stage->outlook)
        return (Rehearsal){0};
    return (Rehearsal){{edition_hold(scene_edition(scene)), handover_perform(scene->handover)},
                       scene->handover->at,
                       scene->faders.cps};
}

static bool differs(const Text *a, const Text *b) {
    return strcmp(text_string(a), text_string(b)) != 0;
}

static void judge_waiting(LiveStage *stage, Pending *pending, const Vetting *vetting, Text *said) {
    if (vetting->sound == ANSWER_NO) {
        text_add(said, EDIT_REFUSED);
        stage_tell_error(stage, said->items);
        director_withdraw_edit(stage, pending->act.loaded);
        return;
    }
    if (differs(&pending->verdict, &vetting->verdict))
        stage_tell(stage, text_string(&vetting->warnings));
    pending->vetted_in = stage->outlook;
    pending->verdict.count = 0;
    text_add(&pending->verdict, text_string(&vetting->verdict));
}

static void judge_playing(LiveStage *stage, const Vetting *vetting, const Text *said) {
    pthread_mutex_lock(&stage->door);
    bool is_news = differs(&stage->verdict, &vetting->verdict);
    bool is_first = stage->verdict.count == 0;
    pthread_mutex_unlock(&stage->door);
    stage_set_verdict(stage, &vetting->verdict);
    stage->vetted_in = stage->outlook;
    if (is_news && vetting->sound == ANSWER_NO)
        stage_tell_error(stage, text_string(said));
    else if (is_news && !is_first)
        stage_tell(stage, text_string(&vetting->warnings));
}

static void deliver(LiveStage *stage, const Edition *edition, const Vetting *vetting, Text *said) {
    if (edition == scene_edition(&stage->scene))
        judge_playing(stage, vetting, said);
    VEC_EACH (pending, stage->pending) {
        if (pending->act.loaded == edition) {
            judge_waiting(stage, pending, vetting, said);
            return;
        }
    }
}

void *vetter_run(void *context) {
    LiveStage *stage = context;
    pthread_mutex_lock(&stage->scene_lock);
    for (;;) {
        // In this order, since closing sets the two without the lock.
        stage->vetting_cancelled = false;
        if (stage->closing)
            break;
        Rehearsal job = next_job(stage);
        if (!job.trial.performance) {
            condition_wait(&stage->vetter_bell, &stage->scene_lock, 1);
            continue;
        }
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
