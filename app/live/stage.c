#include "app/live/backstage.h"

#include "app/live/poking.h"
#include "app/terminal.h"
#include "system/clock.h"
#include "system/thread.h"

// What a terminal that has stopped reading may be owed.
enum { MESSAGE_BYTES_MAX = 1 << 20 };

static Rat cycle_after(const Position *position, int64_t frame, double seconds) {
    return tempo_cycle_at(&position->tempo,
                          frame + (int64_t)(seconds * (double)position->tempo.rate));
}

Rat position_earliest(const Position *position, double margin) {
    if (position->paused)
        return position->floor;
    return rat_max(position->floor, cycle_after(position, position->earliest, margin));
}

Rat position_cycle(const Position *position) {
    if (position->paused)
        return position->floor;
    return rat_max(RAT_ZERO,
                   cycle_after(position, position->now, monotonic_seconds() - position->seen_at));
}

double position_time_of(const Position *position, Rat cycle) {
    return position->seen_at +
           (double)(tempo_time_of(&position->tempo, cycle).frame - position->now) /
               (double)position->tempo.rate;
}

void rehearsal_free(Rehearsal *rehearsal) {
    performance_free(rehearsal->trial.performance);
    edition_release(rehearsal->trial.edition);
    *rehearsal = (Rehearsal){0};
}

LiveStage *stage_open(Edition *edition, const Arguments *arguments, SetLog *log,
                      Position position) {
    LiveStage *stage = NEW(LiveStage, 1);
    pthread_mutex_init(&stage->door, NULL);
    pthread_mutex_init(&stage->scene_lock, NULL);
    pthread_cond_t *bells[] = {&stage->scheduler_bell, &stage->answer_bell, &stage->director_bell,
                               &stage->vetter_bell};
    for (size_t i = 0; i < COUNT_OF(bells); i++)
        condition_init(bells[i]);
    stage->position = position;
    stage->edition = edition_hold(edition);
    stage->log = log;
    scene_open(&stage->scene, edition, arguments);
    stage->outlook = 1;
    stage->director = thread_start(director_run, stage);
    stage->vetter = thread_start(vetter_run, stage);
    return stage;
}

void stage_begin_closing(LiveStage *stage) {
    stage->closing = true;
    stage->vetting_cancelled = true;
}

void stage_close(LiveStage *stage) {
    pthread_mutex_lock(&stage->scene_lock);
    pthread_cond_signal(&stage->director_bell);
    pthread_cond_signal(&stage->vetter_bell);
    pthread_mutex_unlock(&stage->scene_lock);
    pthread_join(stage->director, NULL);
    pthread_join(stage->vetter, NULL);
    VEC_EACH (pending, stage->pending) {
        act_free(&pending->act);
        VEC_FREE(pending->verdict);
    }
    say(stderr, "%s", text_string(&stage->messages));
    VEC_FREE(stage->pending);
    rehearsal_free(&stage->preview);
    reporter_free(&stage->reporter);
    news_free(&stage->news);
    scene_close(&stage->scene);
    edition_release(stage->edition);
    VEC_FREE(stage->messages);
    VEC_FREE(stage->last_error);
    VEC_FREE(stage->verdict);
    free(stage);
}

bool stage_is_closing(const LiveStage *stage) {
    return stage->closing;
}

Position stage_position(LiveStage *stage) {
    pthread_mutex_lock(&stage->door);
    Position position = stage->position;
    pthread_mutex_unlock(&stage->door);
    return position;
}

Edition *stage_edition(LiveStage *stage) {
    pthread_mutex_lock(&stage->door);
    Edition *edition = edition_hold(stage->edition);
    pthread_mutex_unlock(&stage->door);
    return edition;
}

void stage_tell(LiveStage *stage, const char *lines) {
    pthread_mutex_lock(&stage->door);
    if (stage->messages.count < MESSAGE_BYTES_MAX)
        text_add(&stage->messages, lines);
    pthread_mutex_unlock(&stage->door);
}

void stage_tell_error(LiveStage *stage, const char *lines) {
    stage_tell(stage, lines);
    // Warnings may come before it.
    const char *error = strstr(lines, ": error: ");
    while (error && error > lines && error[-1] != '\n')
        error--;
    lines = error ? error : lines;
    pthread_mutex_lock(&stage->door);
    stage->last_error.count = 0;
    text_append(&stage->last_error, lines, strcspn(lines, "\n"));
    pthread_mutex_unlock(&stage->door);
}

void stage_set_verdict(LiveStage *stage, const Text *verdict) {
    pthread_mutex_lock(&stage->door);
    stage->verdict.count = 0;
    text_add(&stage->verdict, text_string(verdict));
    pthread_mutex_unlock(&stage->door);
}

void stage_status(LiveStage *stage, Text *json) {
    pthread_mutex_lock(&stage->scene_lock);
    status_write_json(stage, json);
    pthread_mutex_unlock(&stage->scene_lock);
}

void stage_news(LiveStage *stage, uint64_t *position, Text *lines) {
    pthread_mutex_lock(&stage->door);
    stage->news_wanted_at = monotonic_seconds();
    news_read(&stage->news, position, lines);
    pthread_mutex_unlock(&stage->door);
}

// An edit that is waiting may come in first.
static const Piece *piece_at(const LiveStage *stage, Rat cycle) {
    const Edition *edition = scene_edition(&stage->scene);
    VEC_EACH (pending, stage->pending)
        if (pending->act.kind == ACT_EVAL && !rat_less(cycle, pending->at))
            edition = pending->act.loaded;
    return edition->source.piece;
}

static bool will_make_sense(LiveStage *stage, Act *act, Rat at) {
    if (act_is_poke(act))
        return poke_is_meaningful(piece_at(stage, at), act);
    if (act_chooses_voices(act))
        return voices_are_known(piece_at(stage, at), act);
    Move move;
    bool possible = scene_prepare(&stage->scene, act, at, &move);
    move_free(&move);
    return possible;
}

static bool schedule(LiveStage *stage, Act *act, Text *reply) {
    Rat at = director_time_for(stage, act->every);
    Pending pending = {.act = *act, .at = at};
    if (act->every.num == 0 || act->kind == ACT_RESUME)
        return director_perform(stage, &pending);
    if (!will_make_sense(stage, act, at) || !director_defer(stage, &pending))
        return false;
    text_format(reply, "at cycle %s\n", rat_text(at).text);
    *act = (Act){0};
    return true;
}

static void report_status(LiveStage *stage, Text *reply) {
    status_write_text(stage, reply);
    pthread_mutex_lock(&stage->door);
    text_add(reply, text_string(&stage->verdict));
    pthread_mutex_unlock(&stage->door);
}

static bool answer(LiveStage *stage, Act *act, Text *reply) {
    if (act_is_edit(act))
        return edit_submit(stage, act, reply);
    if (act->kind == ACT_WATCH)
        return refuse("only `petrichor send` can watch");
    if (act->kind == ACT_QUIT) {
        stage->quit_asked = true;
        return true;
    }
    bool done = true;
    pthread_mutex_lock(&stage->scene_lock);
    if (act->kind == ACT_STATUS)
        (act->json ? status_write_json : report_status)(stage, reply);
    else
        done = schedule(stage, act, reply);
    pthread_mutex_unlock(&stage->scene_lock);
    return done;
}

bool stage_request(LiveStage *stage, const char *const *words, size_t count, const Text *text,
                   Text *reply) {
    Act act;
    size_t before = reply->count;
    terminal_capture(reply);
    bool done = act_parse(&act, words, count);
    bool edits = done && act_is_edit(&act);
    if (done && act.kind == ACT_EVAL && !text)
        done = refuse("there is no text to evaluate");
    if (done && text)
        text_append(&act.text, text_string(text), text->count);
    done = done && answer(stage, &act, reply);
    terminal_capture(NULL);
    act_free(&act);
    // The performer's eyes may be on the player rather than on the editor.
    if (edits && reply->count > before)
        (done ? stage_tell : stage_tell_error)(stage, reply->items + before);
    return done;
}

void stage_ask(LiveStage *stage, const char *const *words, size_t count, const Text *text) {
    Text reply = {0};
    bool edits = strcmp(words[0], "eval") == 0 || strcmp(words[0], "set") == 0;
    if (!stage_request(stage, words, count, text, &reply) && !edits)
        stage_tell_error(stage, text_string(&reply));
    VEC_FREE(reply);
}
