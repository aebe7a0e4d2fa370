// Does each act when its time comes: works it out in the scene, and offers the scheduler the
// change.
#include "app/live/backstage.h"

#include "app/live/vetting.h"
#include "app/terminal.h"
#include "system/clock.h"

#include <math.h>

// An act that aims for a boundary allows this long for the scheduler's tick and for reaching it,
// besides the time that acts have been taking.
#define MARGIN_SECONDS 0.006
// One that waits for a boundary is done this far ahead of it. Nothing can then come before it.
#define AHEAD_SECONDS 0.1
#define TICK_SECONDS 0.02
#define TURN_SECONDS 0.0005
#define LOADING_SECONDS_MAX 0.25
enum { PENDING_MAX = 1024 };

static double margin_for(const LiveStage *stage, Rat every) {
    return MARGIN_SECONDS + (every.num > 0 ? 1.5 * stage->effort_seconds : 0);
}

static Rat time_for(LiveStage *stage, Rat every, double margin) {
    Position position = stage_position(stage);
    Rat earliest = position_earliest(&position, margin);
    if (every.num <= 0)
        return earliest;
    Rat boundary = rat_mul(rat_int(rat_ceil(rat_div(earliest, every))), every);
    return rat_valid(rat_div(earliest, every)) && rat_valid(boundary) ? boundary : earliest;
}

Rat director_time_for(LiveStage *stage, Rat every) {
    return time_for(stage, every, margin_for(stage, every));
}

static OfferState offer(LiveStage *stage, Change *change, int64_t *frame) {
    pthread_mutex_lock(&stage->door);
    stage->offer = change;
    stage->offer_state = OFFER_MADE;
    pthread_cond_signal(&stage->scheduler_bell);
    // The scheduler clears `offer` while it is at work on it, and only then must it be waited for.
    while (stage->offer_state == OFFER_MADE && !(stage->closing && stage->offer))
        condition_wait(&stage->answer_bell, &stage->door, TICK_SECONDS);
    OfferState answer = stage->offer_state;
    *frame = stage->offer_frame;
    stage->offer = NULL;
    stage->offer_state = OFFER_NONE;
    pthread_mutex_unlock(&stage->door);
    return answer;
}

// A note whose sound is not loaded in time is lost, so an act that is to be heard at once waits a
// little for its first sounds. The answer is OFFER_LOADING if that has made it late.
static OfferState offer_when_loaded(LiveStage *stage, Move *move, int64_t *frame) {
    double deadline = monotonic_seconds() + LOADING_SECONDS_MAX;
    move->change.audition = move->handover ? handover_perform(move->handover) : NULL;
    OfferState first = offer(stage, &move->change, frame), answer = first;
    while (answer == OFFER_LOADING && monotonic_seconds() < deadline) {
        sleep_seconds(2 * TURN_SECONDS);
        answer = offer(stage, &move->change, frame);
    }
    return answer == OFFER_TAKEN ? answer : first;
}

static void announce_edit(LiveStage *stage, const Pending *pending) {
    const Handover *handover = stage->scene.handover;
    Text news = {0};
    if (pending->act.kind == ACT_EVAL)
        text_format(&news, "cycle %.6g: playing the edit\n", rat_to_double(handover->at));
    write_restarts(&news, handover);
    stage_tell(stage, text_string(&news));
    VEC_FREE(news);
    stage_set_verdict(stage, &pending->verdict);
    pthread_mutex_lock(&stage->door);
    Edition *old = stage->edition;
    stage->edition = edition_hold(scene_edition(&stage->scene));
    stage->last_error.count = 0;
    pthread_mutex_unlock(&stage->door);
    edition_release(old);
}

static void adjust_waiting_acts(LiveStage *stage, const Act *done, const Change *change) {
    VEC_EACH (other, stage->pending) {
        if (done->kind == ACT_SEEK)
            other->at = rat_less(change->at, other->at) ? RAT_INVALID : change->seek_to;
        // Whoever hushes does not want the sound back from an edit that they made before.
        if (done->kind == ACT_HUSH && done->every.num == 0 && other->act.kind == ACT_EVAL)
            act_keep_hush(&other->act);
    }
}

static void follow_up(LiveStage *stage, Pending *pending, Move *move, int64_t frame) {
    bool changes_tokens = move->handover, was_vetted = pending->vetted_in == stage->outlook;
    reporter_catch_up(stage, move->change.at);
    scene_commit(&stage->scene, move);
    if (stage->log)
        set_log_add(stage->log, &pending->act, move->change.at, frame);
    if (act_is_edit(&pending->act))
        announce_edit(stage, pending);
    if (changes_tokens)
        vetter_outdate(stage);
    if (was_vetted)
        stage->vetted_in = stage->outlook;
    adjust_waiting_acts(stage, &pending->act, &move->change);
    reporter_restart(stage);
}

// Returns false on a refusal. Otherwise `*answer` says whether the act was in time.
static bool attempt(LiveStage *stage, Pending *pending, bool awaits_sounds, OfferState *answer) {
    double started = monotonic_seconds();
    Move move;
    int64_t frame;
    bool possible = scene_prepare(&stage->scene, &pending->act, pending->at, &move);
    // A seek may be slow to work out, but it comes out the same whenever it is made.
    if (pending->act.kind == ACT_SEEK && pending->act.every.num == 0)
        move.change.at = director_time_for(stage, RAT_ZERO);
    else if (possible)
        stage->effort_seconds = fmax(monotonic_seconds() - started, 0.8 * stage->effort_seconds);
    *answer = !possible       ? OFFER_NONE
              : awaits_sounds ? offer_when_loaded(stage, &move, &frame)
                              : offer(stage, &move.change, &frame);
    if (*answer == OFFER_TAKEN)
        follow_up(stage, pending, &move, frame);
    move_free(&move);
    return possible;
}

static void give_time(LiveStage *stage, Pending *pending) {
    Rat missed = pending->at;
    pending->at = director_time_for(stage, pending->act.every);
    vetter_outdate(stage);
    if (!rat_less(missed, pending->at))
        return;
    Text news = {0};
    text_add(&news, "petrichor: warning: `");
    act_write(&news, &pending->act);
    text_format(&news, "` was too late for cycle %s, and waits for %s\n", rat_text(missed).text,
                rat_text(pending->at).text);
    stage_tell(stage, news.items);
    VEC_FREE(news);
}

// Of those that share a cycle, the one that was asked for first.
static Pending *soonest(LiveStage *stage) {
    Pending *first = NULL;
    Rat floor = stage_position(stage).floor;
    VEC_EACH (pending, stage->pending) {
        if (!rat_valid(pending->at) || rat_less(pending->at, floor))
            give_time(stage, pending);
        if (!first || rat_less(pending->at, first->at))
            first = pending;
    }
    return first;
}

// Going first would put the waiting act's cycle in the past. Returns whether it had to wait.
static bool give_way(LiveStage *stage, Rat at) {
    const Pending *first = soonest(stage);
    if (!first || rat_less(at, first->at))
        return false;
    pthread_cond_signal(&stage->director_bell);
    pthread_mutex_unlock(&stage->scene_lock);
    sleep_seconds(TURN_SECONDS);
    pthread_mutex_lock(&stage->scene_lock);
    return true;
}

// It cuts things fine, since a miss costs only another try and a margin is heard every time.
bool director_perform(LiveStage *stage, Pending *pending) {
    OfferState answer = OFFER_NONE;
    for (double margin = fmin(stage->effort_seconds, MARGIN_SECONDS); !stage->closing;) {
        double started = monotonic_seconds();
        pending->at = time_for(stage, RAT_ZERO, margin);
        if (give_way(stage, pending->at))
            continue;
        if (!attempt(stage, pending, answer == OFFER_NONE, &answer))
            return false;
        if (answer == OFFER_TAKEN)
            return true;
        if (answer == OFFER_LATE)
            margin = 2 * fmax(margin, monotonic_seconds() - started);
    }
    return refuse("the player is finishing");
}

bool director_defer(LiveStage *stage, Pending *pending) {
    if (stage->pending.count >= PENDING_MAX)
        return refuse("%d acts are waiting for their cycle already, which is the limit",
                      PENDING_MAX);
    if (act_is_poke(&pending->act))
        vetter_outdate(stage);
    VEC_PUSH(stage->pending, *pending);
    *pending = (Pending){0};
    pthread_cond_signal(&stage->director_bell);
    return true;
}

static void drop(LiveStage *stage, Pending *pending) {
    act_free(&pending->act);
    VEC_FREE(pending->verdict);
    memmove(pending, pending + 1,
            (size_t)(stage->pending.items + --stage->pending.count - pending) * sizeof *pending);
}

void director_withdraw_edit(LiveStage *stage, const Edition *only) {
    for (size_t i = stage->pending.count; i-- > 0;) {
        const Act *act = &stage->pending.items[i].act;
        if (only ? act->loaded == only : act->kind == ACT_EVAL)
            drop(stage, &stage->pending.items[i]);
    }
}

// Returns whether there was an act to do.
static bool do_what_is_due(LiveStage *stage) {
    Pending *pending = soonest(stage);
    Position position = stage_position(stage);
    if (!pending ||
        rat_less(position_earliest(&position, AHEAD_SECONDS + 2 * stage->effort_seconds),
                 pending->at))
        return false;
    Text refusal = {0};
    OfferState answer;
    terminal_capture(&refusal);
    if (!attempt(stage, pending, false, &answer))
        stage_tell_error(stage, text_string(&refusal));
    terminal_capture(NULL);
    VEC_FREE(refusal);
    if (answer == OFFER_LATE)
        give_time(stage, pending);
    else
        drop(stage, pending);
    return true;
}

static void keep_log(LiveStage *stage, SetLog *log) {
    set_log_reach(log, stage_position(stage).now);
    if (log->failed && !log->told)
        stage_tell_error(stage, log->complaint.items);
    log->told = log->failed;
}

void *director_run(void *context) {
    LiveStage *stage = context;
    pthread_mutex_lock(&stage->scene_lock);
    while (!stage->closing) {
        if (do_what_is_due(stage))
            continue;
        reporter_tick(stage);
        if (stage->log)
            keep_log(stage, stage->log);
        condition_wait(&stage->director_bell, &stage->scene_lock, TICK_SECONDS);
    }
    pthread_mutex_unlock(&stage->scene_lock);
    return NULL;
}
