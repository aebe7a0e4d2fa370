// The thread that follows the player and tells the editor what to light. Each `petrichor/lights`
// holds all that is lit, as ranges of the buffer as it is now, so an editor needs no timers.
#include "app/live/socket.h"
#include "app/lsp/server.h"
#include "system/clock.h"
#include "system/platform.h"
#include "views/editor/line_diff.h"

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
    LineDiff diff;
    uint64_t diff_revision; // of the text that the diff leads to, or 0
} Lighting;

static void add_light(Lighting *lighting, Light light) {
    VEC_EACH (lit, lighting->lights) {
        if (lit->is_firing == light.is_firing && lit->at.offset == light.at.offset &&
            lit->at.length == light.at.length) {
            lit->until = MAX_OF(lit->until, light.until);
            return;
        }
    }
    if (lighting->lights.count < LIGHTS_MAX) {
        VEC_PUSH(lighting->lights, light);
        lighting->changed = true;
    }
}

static void take_line(Lighting *lighting, const char *text, size_t length) {
    json_t *line = json_loadb(text, length, 0, NULL);
    const char *type, *path, *source;
    int offset, span;
    double seconds;
    if (json_unpack(line, "{ss ss}", "path", &path, "text", &source) == 0) {
        buffer_replace(&lighting->playing, buffer_whole(&lighting->playing), source,
                       strlen(source));
        free(lighting->path);
        lighting->path = strdup(path);
        lighting->lights.count = lighting->diff_revision = 0;
        lighting->changed = true;
    } else if (lighting->path && json_unpack(line, "{ss si si sF}", "type", &type, "offset",
                                             &offset, "length", &span, "seconds", &seconds) == 0) {
        double until = monotonic_seconds() + MAX_OF(seconds - BLINK_SECONDS, BLINK_SECONDS);
        add_light(lighting,
                  (Light){{(uint32_t)offset, (uint32_t)span}, strcmp(type, "firing") == 0, until});
        json_t *arguments = json_object_get(line, "arguments");
        for (size_t i = 0; i < json_array_size(arguments); i++)
            if (json_unpack(json_array_get(arguments, i), "[ii]", &offset, &span) == 0)
                add_light(lighting, (Light){{(uint32_t)offset, (uint32_t)span}, false, until});
    }
    json_decref(line);
}

// The one that the playing text was evaluated from, or else the player's own file.
static Document *playing_document(const Lighting *lighting) {
    const Server *server = lighting->server;
    Document *found = VEC_EQUAL(server->evaluated_text, lighting->playing.text)
                          ? server_document(server, server->evaluated_uri)
                          : NULL;
    // A text plays on after the next is evaluated, until the boundary.
    if (!found && lighting->diff_revision)
        found = server_document(server, lighting->lit_uri);
    for (size_t i = 0; !found && lighting->path && i < server->documents.count; i++) {
        Document *document = server->documents.items[i];
        char *path = document->path ? realpath(document->path, NULL) : NULL;
        found = path && strcmp(path, lighting->path) == 0 ? document : NULL;
        free(path);
    }
    // A block leaves a text that is in no file.
    return found || !server->evaluated_uri || !lighting->path || *lighting->path
               ? found
               : server_document(server, server->evaluated_uri);
}

static void notify(const char *uri, json_t *steps, json_t *firings) {
    wire_notify("petrichor/lights",
                json_pack("{ss so so}", "uri", uri, "steps", steps, "firings", firings));
}

static void light_document(Lighting *lighting, Document *document) {
    if (lighting->diff_revision != document->revision) {
        line_diff_free(&lighting->diff);
        lighting->diff = line_diff_between(&lighting->playing, &document->buffer);
        lighting->diff_revision = document->revision;
    }
    json_t *steps = json_array(), *firings = json_array();
    VEC_EACH (light, lighting->lights) {
        SourceSpan at =
            line_diff_follow(&lighting->diff, &lighting->playing, &document->buffer, light->at);
        if (at.length > 0)
            json_array_append_new(light->is_firing ? firings : steps,
                                  buffer_range(&document->buffer, at));
    }
    notify(document->uri, steps, firings);
}

static void send_lights(Lighting *lighting) {
    Server *server = lighting->server;
    pthread_mutex_lock(&server->lock);
    Document *document = playing_document(lighting);
    if (lighting->lit_uri && (!document || strcmp(document->uri, lighting->lit_uri) != 0))
        notify(lighting->lit_uri, json_array(), json_array());
    free(lighting->lit_uri);
    lighting->lit_uri = document ? strdup(document->uri) : NULL;
    if (document)
        light_document(lighting, document);
    pthread_mutex_unlock(&server->lock);
    lighting->changed = false;
    lighting->shown_at = monotonic_seconds();
}

// Puts out the lights that are over, and returns the milliseconds until there is more to do.
static int tick(Lighting *lighting) {
    double now = monotonic_seconds(), next = now + IDLE_MILLISECONDS / 1000.0;
    size_t kept = 0;
    VEC_EACH (light, lighting->lights) {
        if (light->until > now) {
            next = MIN_OF(next, light->until);
            lighting->lights.items[kept++] = *light;
        }
    }
    lighting->changed |= kept < lighting->lights.count;
    lighting->lights.count = kept;
    if (lighting->changed && now >= lighting->shown_at + FRAME_SECONDS)
        send_lights(lighting);
    if (lighting->changed)
        next = MIN_OF(next, lighting->shown_at + FRAME_SECONDS);
    return (int)((next - now) * 1000) + 1;
}

static void follow(Lighting *lighting, int descriptor) {
    Text unread = {0};
    char chunk[1 << 16];
    bool open = read(descriptor, chunk, 1) == 1 && chunk[0] == '0';
    while (open && !lighting->server->closing) {
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, tick(lighting)) <= 0)
            continue;
        ssize_t count = read(descriptor, chunk, sizeof chunk);
        open = count > 0;
        for (const char *at = chunk, *end = chunk + MAX_OF(count, 0); at < end;) {
            const char *newline = memchr(at, '\n', (size_t)(end - at));
            text_append(&unread, at, (size_t)((newline ? newline : end) - at));
            at = newline ? newline + 1 : end;
            if (newline) {
                take_line(lighting, text_string(&unread), unread.count);
                unread.count = 0;
            }
        }
    }
    VEC_FREE(unread);
    close(descriptor);
    if (lighting->lit_uri && !lighting->server->closing)
        notify(lighting->lit_uri, json_array(), json_array());
}

void *lights_run(void *context) {
    static const char WATCH[] = "watch\0" WATCH_WITH_SOURCE "\0";
    Server *server = context;
    while (!server->closing) {
        Lighting lighting = {.server = server};
        Text reason = {0};
        int descriptor = player_call(server->socket, WATCH, sizeof WATCH, &(Text){0}, &reason);
        if (descriptor >= 0)
            follow(&lighting, descriptor);
        VEC_FREE(reason);
        buffer_free(&lighting.playing);
        VEC_FREE(lighting.lights);
        line_diff_free(&lighting.diff);
        free(lighting.path);
        free(lighting.lit_uri);
        pthread_mutex_lock(&server->lock);
        if (!server->closing)
            condition_wait(&server->changed, &server->lock, RETRY_SECONDS);
        pthread_mutex_unlock(&server->lock);
    }
    return NULL;
}
