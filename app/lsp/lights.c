// The thread that follows the player and tells the editor what to light. Each `petrichor/lights`
// holds all that is lit, as ranges of the buffer as it is now, so an editor needs no timers.
#include "app/live/socket.h"
#include "app/lsp/drift.h"
#include "app/lsp/server.h"
#include "system/clock.h"
#include "system/platform.h"

#include <poll.h>
#include <unistd.h>

#define RETRY_SECONDS 0.5
#define FRAME_SECONDS 0.015 // no screen shows more
#define BLINK_SECONDS 0.04  // the shortest light, and the dark before a repeat
enum { LIGHTS_MAX = 256, IDLE_MILLISECONDS = 100 };

typedef struct {
    SourceSpan at;
    bool is_firing;
    double until;
} Light;

typedef struct {
    Server *server;
    Buffer playing;
    char *path; // the playing file's; NULL until the player has said
    VEC(Light) lights;
    bool changed;
    double shown_at;
    char *lit_uri;
    Drift drift;
    uint64_t drift_revision; // of the text that the drift leads to, or 0
} Show;

static void add_light(Show *show, Light light) {
    VEC_EACH (lit, show->lights) {
        if (lit->is_firing == light.is_firing && lit->at.offset == light.at.offset &&
            lit->at.length == light.at.length) {
            lit->until = MAX_OF(lit->until, light.until);
            return;
        }
    }
    if (show->lights.count < LIGHTS_MAX) {
        VEC_PUSH(show->lights, light);
        show->changed = true;
    }
}

static void take_line(Show *show, const char *text, size_t length) {
    json_t *line = json_loadb(text, length, 0, NULL);
    const char *type, *path, *source;
    int offset, span;
    double seconds;
    if (json_unpack(line, "{ss ss}", "path", &path, "text", &source) == 0) {
        buffer_replace(&show->playing, buffer_whole(&show->playing), source, strlen(source));
        free(show->path);
        show->path = strdup(path);
        show->lights.count = show->drift_revision = 0;
        show->changed = true;
    } else if (show->path && json_unpack(line, "{ss si si sF}", "type", &type, "offset", &offset,
                                         "length", &span, "seconds", &seconds) == 0) {
        add_light(show,
                  (Light){{(uint32_t)offset, (uint32_t)span},
                          strcmp(type, "firing") == 0,
                          monotonic_seconds() + MAX_OF(seconds - BLINK_SECONDS, BLINK_SECONDS)});
    }
    json_decref(line);
}

static bool same_text(const Text *a, const Text *b) {
    return a->count == b->count && memcmp(text_string(a), text_string(b), a->count) == 0;
}

// The one that the playing text was evaluated from, or else the player's own file.
static Document *playing_document(const Show *show) {
    const Server *server = show->server;
    Document *found = same_text(&server->evaluated_text, &show->playing.text)
                          ? server_document(server, server->evaluated_uri)
                          : NULL;
    // A text plays on after the next is evaluated, until the boundary.
    if (!found && show->drift_revision)
        found = server_document(server, show->lit_uri);
    for (size_t i = 0; !found && show->path && i < server->documents.count; i++) {
        Document *document = server->documents.items[i];
        char *path = document->path ? realpath(document->path, NULL) : NULL;
        found = path && strcmp(path, show->path) == 0 ? document : NULL;
        free(path);
    }
    return found;
}

static void notify(const char *uri, json_t *steps, json_t *firings) {
    wire_notify("petrichor/lights",
                json_pack("{ss so so}", "uri", uri, "steps", steps, "firings", firings));
}

static void light_document(Show *show, Document *document) {
    if (show->drift_revision != document->revision) {
        drift_free(&show->drift);
        show->drift = drift_between(&show->playing, &document->buffer);
        show->drift_revision = document->revision;
    }
    json_t *steps = json_array(), *firings = json_array();
    VEC_EACH (light, show->lights) {
        SourceSpan at = drift_follow(&show->drift, &show->playing, &document->buffer, light->at);
        if (at.length > 0)
            json_array_append_new(light->is_firing ? firings : steps,
                                  buffer_range(&document->buffer, at));
    }
    notify(document->uri, steps, firings);
}

static void send_lights(Show *show) {
    Server *server = show->server;
    pthread_mutex_lock(&server->lock);
    Document *document = playing_document(show);
    if (show->lit_uri && (!document || strcmp(document->uri, show->lit_uri) != 0))
        notify(show->lit_uri, json_array(), json_array());
    free(show->lit_uri);
    show->lit_uri = document ? strdup(document->uri) : NULL;
    if (document)
        light_document(show, document);
    pthread_mutex_unlock(&server->lock);
    show->changed = false;
    show->shown_at = monotonic_seconds();
}

// Puts out the lights that are over, and returns the milliseconds until there is more to do.
static int tick(Show *show) {
    double now = monotonic_seconds(), next = now + IDLE_MILLISECONDS / 1000.0;
    size_t kept = 0;
    VEC_EACH (light, show->lights) {
        if (light->until > now) {
            next = MIN_OF(next, light->until);
            show->lights.items[kept++] = *light;
        }
    }
    show->changed |= kept < show->lights.count;
    show->lights.count = kept;
    if (show->changed && now >= show->shown_at + FRAME_SECONDS)
        send_lights(show);
    if (show->changed)
        next = MIN_OF(next, show->shown_at + FRAME_SECONDS);
    return (int)((next - now) * 1000) + 1;
}

static void follow(Show *show, int descriptor) {
    Text unread = {0};
    char chunk[1 << 16];
    bool open = read(descriptor, chunk, 1) == 1 && chunk[0] == '0';
    while (open && !show->server->closing) {
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, tick(show)) <= 0)
            continue;
        ssize_t count = read(descriptor, chunk, sizeof chunk);
        open = count > 0;
        for (const char *at = chunk, *end = chunk + MAX_OF(count, 0); at < end;) {
            const char *newline = memchr(at, '\n', (size_t)(end - at));
            text_append(&unread, at, (size_t)((newline ? newline : end) - at));
            at = newline ? newline + 1 : end;
            if (newline) {
                take_line(show, text_string(&unread), unread.count);
                unread.count = 0;
            }
        }
    }
    VEC_FREE(unread);
    close(descriptor);
    if (show->lit_uri && !show->server->closing)
        notify(show->lit_uri, json_array(), json_array());
}

void *lights_run(void *context) {
    static const char WATCH[] = "watch\0" WATCH_WITH_SOURCE "\0";
    Server *server = context;
    while (!server->closing) {
        Show show = {.server = server};
        Text reason = {0};
        int descriptor = player_call(server->socket, WATCH, sizeof WATCH, &(Text){0}, &reason);
        if (descriptor >= 0)
            follow(&show, descriptor);
        VEC_FREE(reason);
        buffer_free(&show.playing);
        VEC_FREE(show.lights);
        drift_free(&show.drift);
        free(show.path);
        free(show.lit_uri);
        pthread_mutex_lock(&server->lock);
        if (!server->closing)
            condition_wait(&server->bell, &server->lock, RETRY_SECONDS);
        pthread_mutex_unlock(&server->lock);
    }
    return NULL;
}
