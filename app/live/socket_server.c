#include "app/live/socket_server.h"

#include "app/live/socket.h"
#include "live/json_text.h"
#include "system/clock.h"
#include "system/file.h"
#include "system/path.h"
#include "system/thread.h"

#include <jansson.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

// Many editors and scripts at once; more wait their turn. Watchers stay, so they may not take all.
enum { CALLERS_MAX = 40, WATCHERS_MAX = 32, PATIENCE_SECONDS = 2, GLANCE_MILLISECONDS = 20 };

typedef struct {
    Player *player;
    const char *followed;
    int descriptor;
    pthread_t thread;
    bool present;
    atomic_bool done;
    atomic_int *watchers;
} Caller;

static bool is_readable(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, milliseconds) > 0;
}

static bool read_request(const Caller *caller, Text *request) {
    char chunk[1 << 14];
    double heard_at = monotonic_seconds();
    while (!player_is_closing(caller->player) && request->count <= REQUEST_BYTES_MAX &&
           monotonic_seconds() < heard_at + PATIENCE_SECONDS) {
        if (!is_readable(caller->descriptor, GLANCE_MILLISECONDS))
            continue;
        ssize_t count = read(caller->descriptor, chunk, sizeof chunk);
        if (count <= 0)
            return count == 0 && request->count > 0;
        text_append(request, chunk, (size_t)count);
        heard_at = monotonic_seconds();
    }
    return false;
}

typedef struct {
    double time;
    char *line;
} HeldLine;
typedef VEC(HeldLine) HeldLines;

// The text that later lines' offsets count in. It waits for the lines about the text before it.
static void hold_source(HeldLines *held, Player *player) {
    Version *version = player_version(player);
    char *path = version->source.path ? realpath(version->source.path, NULL) : NULL;
    Text line = {0};
    text_add(&line, "{\"type\":\"source\",\"path\":");
    write_json_string(&line, path ? path : "");
    text_add(&line, ",\"text\":");
    write_json_string(&line, text_string(&version->source.text));
    text_add(&line, "}\n");
    double time = 0;
    VEC_EACH (earlier, *held)
        time = MAX_OF(time, earlier->time);
    VEC_PUSH(*held, (HeldLine){time, line.items});
    free(path);
    version_release(version);
}

// `version` is that of the last source that was given, or NULL if none is wanted.
static void hold_lines(HeldLines *held, const char *events, Player *player, json_int_t *version) {
    for (size_t length; *events; events += length) {
        length = strcspn(events, "\n") + 1;
        json_t *line = json_loadb(events, length, 0, NULL);
        json_int_t playing = json_integer_value(json_object_get(line, "version"));
        if (version && playing > 0 && playing != *version) {
            *version = playing;
            hold_source(held, player);
        }
        if (json_integer_value(json_object_get(line, "length")) > 0)
            VEC_PUSH(*held, (HeldLine){json_number_value(json_object_get(line, "time")),
                                       strndup(events, length)});
        json_decref(line);
    }
}

// Events come early, and editors have no clock to hold them by, so they are held here.
static void watch(const Caller *caller, bool with_source) {
    const double tick_seconds = 0.005;
    HeldLines held = {0};
    Text events = {0}, due = {0};
    uint64_t position = 0;
    json_int_t version = 0;
    if (with_source)
        player_attend(caller->player);
    struct pollfd hang_up = {caller->descriptor, 0, 0};
    for (bool open = true; open && !player_is_closing(caller->player) && poll(&hang_up, 1, 0) <= 0;
         sleep_seconds(tick_seconds)) {
        events.count = due.count = 0;
        player_events(caller->player, &position, &events);
        hold_lines(&held, text_string(&events), caller->player, with_source ? &version : NULL);
        size_t kept = 0;
        VEC_EACH (line, held) {
            if (line->time > monotonic_seconds() + tick_seconds) {
                held.items[kept++] = *line;
                continue;
            }
            text_add(&due, line->line);
            free(line->line);
        }
        held.count = kept;
        open = write_all(caller->descriptor, due.items, due.count);
    }
    VEC_EACH (line, held)
        free(line->line);
    VEC_FREE(held);
    VEC_FREE(events);
    VEC_FREE(due);
}

static void answer(const Caller *caller, const Text *request) {
    VEC(const char *) words = {0};
    const char *at = request->items, *end = at + request->count;
    for (; at < end && *at; at += strlen(at) + 1) {
        // Under another name the followed file's sample folders would be read all over again.
        bool is_followed = caller->followed && words.count > 0 &&
                           strcmp(VEC_LAST(words), PATH_OPTION) == 0 &&
                           paths_lead_to_one_file(at, caller->followed);
        VEC_PUSH(words, is_followed ? caller->followed : at);
    }
    Text text = {0}, reply = {0};
    if (at + 1 < end)
        text_append(&text, at + 1, (size_t)(end - at - 1));
    bool with_source = words.count == 2 && strcmp(words.items[1], WATCH_WITH_SOURCE) == 0;
    bool watches = words.count == 1u + with_source && strcmp(words.items[0], "watch") == 0;
    bool done = watches ? ++*caller->watchers <= WATCHERS_MAX
                        : player_request(caller->player, words.items, words.count, &text, &reply);
    if (watches && !done)
        text_format(&reply, "petrichor: error: %d others are watching, which is the limit\n",
                    WATCHERS_MAX);
    if (write_all(caller->descriptor, done ? "0" : "2", 1) &&
        write_all(caller->descriptor, reply.items, reply.count) && watches && done)
        watch(caller, with_source);
    *caller->watchers -= watches;
    VEC_FREE(words);
    VEC_FREE(text);
    VEC_FREE(reply);
}

static void *serve_caller(void *context) {
    Caller *caller = context;
    Text request = {0};
    setsockopt(caller->descriptor, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){PATIENCE_SECONDS, 0},
               sizeof(struct timeval));
    if (read_request(caller, &request))
        answer(caller, &request);
    VEC_FREE(request);
    close(caller->descriptor);
    caller->done = true;
    return NULL;
}

static void join_caller(Caller *caller) {
    if (caller->present)
        pthread_join(caller->thread, NULL);
    caller->present = false;
    caller->done = false;
}

void serve_socket(Player *player, int listening, const char *followed) {
    Caller callers[CALLERS_MAX] = {0};
    atomic_int watchers = 0;
    while (!player_is_closing(player)) {
        Caller *vacant = NULL;
        for (Caller *caller = callers; caller < callers + CALLERS_MAX; caller++) {
            if (caller->done)
                join_caller(caller);
            vacant = caller->present ? vacant : caller;
        }
        if (!is_readable(vacant ? listening : -1, GLANCE_MILLISECONDS) ||
            (vacant->descriptor = accept(listening, NULL, NULL)) < 0)
            continue;
        vacant->player = player;
        vacant->followed = followed;
        vacant->watchers = &watchers;
        vacant->present = true;
        vacant->thread = thread_start(serve_caller, vacant);
    }
    for (Caller *caller = callers; caller < callers + CALLERS_MAX; caller++)
        join_caller(caller);
}
