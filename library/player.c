#include "library/player.h"

#include "engine/piece/built_in_folder.h"
#include "live/background_check.h"
#include "live/queue.h"
#include "live/request.h"
#include "live/sync/follower.h"
#include "system/clock.h"
#include "system/path.h"
#include "system/platform.h"
#include "views/live/event_stream.h"
#include "views/live/status.h"

// Whoever needs both mutexes takes the session's first.
struct Player {
    pthread_mutex_t scheduler_mutex;
    Scheduler scheduler;
    atomic_bool closing, checking;

    pthread_mutex_t mutex; // for the rest
    pthread_cond_t command_queued, check_needed;
    Session session;
    EventStream events;
    SetLog log;
    char *log_folder;
    size_t sounds_logged;
};

static void lock_scheduler(void *mutex) {
    pthread_mutex_lock(mutex);
}

static void unlock_scheduler(void *mutex) {
    pthread_mutex_unlock(mutex);
}

static void unlock_session(Player *player) {
    if (player->session.check_is_stale)
        pthread_cond_signal(&player->check_needed);
    pthread_mutex_unlock(&player->mutex);
}

static double read_clock(void *context) {
    (void)context;
    return monotonic_seconds();
}

static void write_status(void *context, bool json, Text *out) {
    const Session *session = &((Player *)context)->session;
    (json ? status_write_json : status_write_text)(session, out);
    text_add(out, json ? "" : text_string(&session->verdict));
}

static void will_change(void *player, Rat cycle) {
    event_stream_catch_up(&((Player *)player)->events, cycle);
}

static void has_changed(void *player) {
    event_stream_restart(&((Player *)player)->events);
}

static char *locate(const char *folder, const char *path) {
    if (strcmp(path, BUILT_IN_FOLDER) == 0)
        return strdup(path);
    return folder ? path_relative(folder, path) : path_absolute(path);
}

Player *player_open(PlayerSettings settings) {
    Player *player = NEW(Player, 1);
    pthread_mutex_init(&player->scheduler_mutex, NULL);
    pthread_mutex_init(&player->mutex, NULL);
    condition_init(&player->command_queued);
    condition_init(&player->check_needed);
    outputs_journal(settings.outputs)->recording = settings.logged;
    scheduler_open(&player->scheduler, settings.outputs, settings.version, settings.end,
                   (HostLock){&player->scheduler_mutex, lock_scheduler, unlock_scheduler});
    player->scheduler.waits_for_sounds = settings.waits_for_sounds;
    player->scheduler.waits_at_end = settings.waits_at_end;
    session_open(&player->session, &player->scheduler, settings.version, settings.options,
                 settings.logged ? &player->log : NULL,
                 (SessionHost){player, read_clock, write_status, will_change, has_changed});
    player->events.session = &player->session;
    player->log_folder = settings.log_path ? path_folder(settings.log_path) : NULL;
    player->log = (SetLog){
        .folder = player->log_folder, .recording = settings.recording_path, .locate = locate};
    const Stream *stream = outputs_stream(settings.outputs);
    player->log.channels = stream ? stream_channels(stream) : 2;
    const TempoMap *tempo = &player->scheduler.transport.tempo;
    if (settings.logged)
        set_log_begin(&player->log, &settings.version->source, settings.options, tempo->rate,
                      tempo->anchor.frame, settings.end);
    // The scheduler has waited, and this puts that in the log.
    if (outputs_leader(settings.outputs))
        player_request(player, (const char *[]){"pause"}, 1, NULL, NULL);
    return player;
}

void player_close(Player *player) {
    assert(!player->checking);
    event_stream_free(&player->events);
    session_close(&player->session);
    scheduler_close(&player->scheduler);
    VEC_FREE(player->log.lines);
    free(player->log_folder);
    pthread_cond_destroy(&player->command_queued);
    pthread_cond_destroy(&player->check_needed);
    pthread_mutex_destroy(&player->mutex);
    pthread_mutex_destroy(&player->scheduler_mutex);
    free(player);
}

PlayPhase player_schedule(Player *player) {
    PlayPhase phase = scheduler_tick(&player->scheduler);
    if (phase != PLAY_RUNNING) {
        player->closing = true;
        player->session.check_is_stale = true;
        pthread_cond_signal(&player->check_needed);
    }
    return phase;
}

void player_stop(Player *player) {
    scheduler_stop(&player->scheduler);
    player_schedule(player);
}

bool player_is_closing(const Player *player) {
    return player->closing;
}

static void tick(Player *player) {
    queue_tick(&player->session);
    event_stream_tick(&player->events);
}

Text player_try_tick(Player *player) {
    if (player->closing || pthread_mutex_trylock(&player->mutex) != 0)
        return (Text){0};
    tick(player);
    Text messages = session_take_messages(&player->session);
    unlock_session(player);
    return messages;
}

void player_serve_queue(Player *player) {
    pthread_mutex_lock(&player->mutex);
    while (!player->closing) {
        tick(player);
        if (player->session.check_is_stale)
            pthread_cond_signal(&player->check_needed);
        condition_wait(&player->command_queued, &player->mutex, QUEUE_TICK_SECONDS);
    }
    pthread_mutex_unlock(&player->mutex);
}

bool player_check(Player *player) {
    CheckJob job;
    if (atomic_exchange(&player->checking, true))
        return false;
    pthread_mutex_lock(&player->mutex);
    bool needed = check_job_take(&player->session, &job);
    // Taking the job may have undone the cancelling that closing does.
    if (player->closing)
        player->session.check_is_stale = true;
    pthread_mutex_unlock(&player->mutex);
    if (needed) {
        // Running out would end the music. A search has several tables, and reserves the address
        // space of its whole limit for each.
        enum { SPARE_TO_LIMIT = 16, BYTES_LEAST = 1 << 16 };
        size_t share = (size_t)(megabytes_spare() << 20) / SPARE_TO_LIMIT;
        job.effort.bytes = MIN_OF(job.effort.bytes, MAX_OF(share, BYTES_LEAST));
        check_job_run(&job);
        pthread_mutex_lock(&player->mutex);
        check_job_finish(&player->session, &job);
        pthread_mutex_unlock(&player->mutex);
    }
    player->checking = false;
    return needed && !player->closing;
}

void player_serve_checks(Player *player) {
    // Closing signals without the mutex, so the signal can be missed.
    const double patience_seconds = 0.25;
    while (!player->closing) {
        if (player_check(player))
            continue;
        pthread_mutex_lock(&player->mutex);
        if (!player->session.check_is_stale)
            condition_wait(&player->check_needed, &player->mutex, patience_seconds);
        pthread_mutex_unlock(&player->mutex);
    }
}

bool player_request(Player *player, const char *const *words, size_t count, const Text *text,
                    Text *reply) {
    LiveRequest request;
    live_request_open(&request, words, count, text);
    pthread_mutex_lock(&player->mutex);
    for (RequestNeed need;
         (need = live_request_step(&player->session, &request)) != REQUEST_ANSWERED;) {
        unlock_session(player);
        if (need == REQUEST_HAS_JOB) {
            live_request_run_job(&request);
        } else {
            sleep_seconds(REQUEST_WAIT_SECONDS);
            player_schedule(player); // this may be the only thread that does
        }
        pthread_mutex_lock(&player->mutex);
    }
    if (reply)
        text_add(reply, text_string(&request.reply));
    else if (!request.done && !request.edits)
        session_tell_error(&player->session, text_string(&request.reply));
    if (player->session.pending.count > 0)
        pthread_cond_signal(&player->command_queued);
    unlock_session(player);
    bool done = request.done;
    live_request_free(&request);
    return done;
}

void player_attend(Player *player) {
    scheduler_attend(&player->scheduler);
}

// False if the set needed no command.
static bool follow_leader(Player *player, BeatFollower *follower) {
    PlayPosition position = scheduler_position(&player->scheduler);
    pthread_mutex_lock(&player->scheduler_mutex);
    double origin = outputs_time_of(player->scheduler.outputs, follower->leader->backend->offset,
                                    (FrameTime){0});
    pthread_mutex_unlock(&player->scheduler_mutex);
    Strings words = {0};
    Text messages = {0};
    follower_step(follower, &position, origin, monotonic_seconds(), &words, &messages);
    if (messages.count > 0)
        player_tell(player, messages.items, false);
    bool asked = words.count > 0 && !player->closing &&
                 player_request(player, (const char *const *)words.items, words.count, NULL, NULL);
    strings_free(&words);
    VEC_FREE(messages);
    return asked;
}

void player_serve_leader(Player *player) {
    // A start takes a seek, a tempo and a resume, with no wait between them.
    enum { COMMANDS_AT_ONCE_MAX = 4 };
    BeatFollower follower = {.leader = outputs_leader(player->scheduler.outputs)};
    for (; follower.leader && !player->closing; sleep_seconds(FOLLOWER_TICK_SECONDS))
        for (int i = 0; i < COMMANDS_AT_ONCE_MAX && follow_leader(player, &follower); i++)
            continue;
}

Version *player_version(Player *player) {
    pthread_mutex_lock(&player->mutex);
    Version *version = version_hold(set_state_version(&player->session.state));
    pthread_mutex_unlock(&player->mutex);
    return version;
}

void player_status(Player *player, bool json, Text *out) {
    pthread_mutex_lock(&player->mutex);
    (json ? status_write_json : status_write_text)(&player->session, out);
    pthread_mutex_unlock(&player->mutex);
}

void player_events(Player *player, uint64_t *position, Text *lines) {
    pthread_mutex_lock(&player->mutex);
    event_stream_read(&player->events, position, lines);
    pthread_mutex_unlock(&player->mutex);
}

void player_tell(Player *player, const char *lines, bool is_error) {
    pthread_mutex_lock(&player->mutex);
    (is_error ? session_tell_error : session_tell)(&player->session, lines);
    pthread_mutex_unlock(&player->mutex);
}

Text player_take_messages(Player *player) {
    pthread_mutex_lock(&player->mutex);
    Text messages = session_take_messages(&player->session);
    pthread_mutex_unlock(&player->mutex);
    return messages;
}

// Finding a path can wait for the disk, so it is not done under the scheduler's mutex.
static void log_new_sounds(Player *player) {
    const SoundJournal *journal = outputs_journal(player->scheduler.outputs);
    VEC(JournalEntry) fresh = {0};
    pthread_mutex_lock(&player->scheduler_mutex);
    while (player->sounds_logged < journal->entries.count)
        VEC_PUSH(fresh, journal->entries.items[player->sounds_logged++]);
    pthread_mutex_unlock(&player->scheduler_mutex);
    VEC_EACH (entry, fresh)
        set_log_add_sound(&player->log, entry);
    VEC_FREE(fresh);
}

bool player_read_log(Player *player, bool forget, Text *lines, SetEnding *ending) {
    pthread_mutex_lock(&player->mutex);
    log_new_sounds(player);
    text_add(lines, text_string(&player->log.lines));
    if (forget)
        player->log.lines.count = 0;
    bool whole = !player->log.broken;
    pthread_mutex_unlock(&player->mutex);
    PlayPosition position = scheduler_position(&player->scheduler);
    *ending = (SetEnding){MAX_OF(position.now, 1), position.fade_from, position.fade_frames};
    return whole;
}
