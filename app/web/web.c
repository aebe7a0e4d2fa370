#include "app/web/web.h"

#include "app/command.h"
#include "app/web/http.h"
#include "app/web/springs.h"
#include "app/web/walk.h"
#include "system/clock.h"
#include "system/embedded_file.h"
#include "views/draw/svg.h"
#include "views/live/drawings.h"

#include <pthread.h>

#define UPDATE_SECONDS 0.015

extern const EmbeddedFile page_files[];

struct Web {
    HttpServer *server;
    Player *player;
    atomic_bool closing;
    bool plays_witness;
    // One layout and one search at a time, however many pages ask.
    pthread_mutex_t drawing, searching;
    Drawings drawings;
};

// Each message is a batch of lines, after one that tells the page the time.
static bool feed_updates(void *context, uint64_t *position, Text *more) {
    Web *web = context;
    Text lines = {0};
    if (*position == 0) {
        player_attend(web->player);
        player_events(web->player, position, &lines);
        player_status(web->player, true, &lines);
    } else {
        sleep_seconds(UPDATE_SECONDS);
        player_events(web->player, position, &lines);
    }
    if (lines.count > 0) {
        text_format(more, "data:%.4f\n", monotonic_seconds());
        for (const char *line = lines.items, *end; (end = strchr(line, '\n')); line = end + 1)
            text_format(more, "data:%.*s\n", (int)(end - line), line);
        text_add(more, "\n");
    }
    VEC_FREE(lines);
    return !web->closing;
}

static HttpAnswer answer_updates(Web *web, const HttpRequest *request) {
    (void)web, (void)request;
    return (HttpAnswer){HTTP_OK, "text/event-stream", .feed = feed_updates};
}

static HttpAnswer answer_styles(Web *web, const HttpRequest *request) {
    (void)web, (void)request;
    HttpAnswer answer = {.status = HTTP_OK, .type = "text/css"};
    svg_page_styles(&answer.body);
    return answer;
}

static HttpAnswer answer_drawings(Web *web, const HttpRequest *request) {
    (void)request;
    HttpAnswer answer = {.status = HTTP_OK, .type = "application/json"};
    pthread_mutex_lock(&web->drawing);
    Version *version = player_version(web->player);
    Subprocess springs = {
        .name = SPRINGS_SUBPROCESS, .seconds = SPRINGS_SECONDS_MAX, .cancel = &web->closing};
    drawings_update(&web->drawings, version,
                    &(SpringLayout){springs_ask, &springs, &springs.failure});
    subprocess_end(&springs);
    version_release(version);
    text_add(&answer.body, text_string(&web->drawings.json));
    pthread_mutex_unlock(&web->drawing);
    return answer;
}

static HttpAnswer refusal(HttpStatus status, const char *reason) {
    HttpAnswer answer = {.status = status};
    text_add(&answer.body, reason);
    return answer;
}

static HttpAnswer answer_walk(Web *web, const HttpRequest *request) {
    const char *net = http_parameter(request, "net"),
               *question = http_parameter(request, "question");
    if (!net || !question)
        return refusal(HTTP_REFUSED, "name a net and a question\n");
    if (web->plays_witness)
        return refusal(HTTP_REFUSED, "--trace is playing a witness already\n");
    HttpAnswer answer = {.status = HTTP_OK, .type = "application/json"};
    pthread_mutex_lock(&web->searching);
    Version *version = player_version(web->player);
    if (!walk_ask(&answer.body, &version->source, net, question, &web->closing))
        answer = (HttpAnswer){HTTP_NONE, .body = answer.body};
    version_release(version);
    pthread_mutex_unlock(&web->searching);
    return answer;
}

// Nothing here evaluates text, reads a file or ends the set.
static bool page_may(const char *verb) {
    static const char *const VERBS[] = {"inject", "remove", "fire",   "steer", "mute",
                                        "unmute", "solo",   "unsolo", "pause", "resume"};
    for (size_t i = 0; verb && i < COUNT_OF(VERBS); i++)
        if (strcmp(VERBS[i], verb) == 0)
            return true;
    return false;
}

static HttpAnswer answer_page_command(Web *web, const HttpRequest *request) {
    const char *words[] = {http_parameter(request, "verb"), http_parameter(request, "name"),
                           "--net", http_parameter(request, "net")};
    if (!page_may(words[0]))
        return refusal(HTTP_REFUSED, "the page cannot ask for that\n");
    HttpAnswer answer = {0};
    size_t count = !words[1] ? 1 : !words[3] ? 2 : COUNT_OF(words);
    answer.status =
        player_request(web->player, words, count, NULL, &answer.body) ? HTTP_OK : HTTP_REFUSED;
    return answer;
}

static HttpAnswer answer_file(const char *name) {
    static const char *const TYPES[][2] = {{"*.html", "text/html"},
                                           {"*.css", "text/css"},
                                           {"*.js", "text/javascript"},
                                           {"*.svg", "image/svg+xml"}};
    const EmbeddedFile *file = page_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return refusal(HTTP_NONE, "there is no such page\n");
    HttpAnswer answer = {.status = HTTP_OK};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (glob_matches(TYPES[i][0], name))
            answer.type = TYPES[i][1];
    text_add(&answer.body, file->text);
    return answer;
}

static HttpAnswer answer_request(void *web, const HttpRequest *request) {
    static const struct {
        const char *path;
        bool is_post;
        HttpAnswer (*answer)(Web *, const HttpRequest *);
    } ROUTES[] = {
        {"updates", false, answer_updates},   {"drawings", false, answer_drawings},
        {"walk", false, answer_walk},         {"command", true, answer_page_command},
        {"figure.css", false, answer_styles},
    };
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
        if (strcmp(ROUTES[i].path, request->path) == 0 && ROUTES[i].is_post == request->is_post)
            return ROUTES[i].answer(web, request);
    return answer_file(*request->path ? request->path : "index.html");
}

bool web_open(Web **web, const Arguments *arguments) {
    const char *given = argument(arguments, "--web");
    int64_t port = 0;
    Failure failure = {0};
    *web = NULL;
    if (!given)
        return true;
    if (*given && !argument_integer(arguments, "--web", 1, UINT16_MAX, &port))
        return false;
    HttpServer *server = http_open((int)port, &failure);
    if (!server)
        return refuse("%s", failure.message);
    *web = NEW(Web, 1);
    (*web)->server = server;
    (*web)->plays_witness = argument(arguments, "--trace");
    pthread_mutex_init(&(*web)->drawing, NULL);
    pthread_mutex_init(&(*web)->searching, NULL);
    return true;
}

void web_start(Web *web, Player *player) {
    if (!web)
        return;
    Failure failure = {0};
    Text line = {0};
    web->player = player;
    if (http_serve(web->server, answer_request, web, &failure))
        text_format(&line, "live view: %s\n", http_address(web->server));
    else
        text_format(&line, "petrichor: warning: %s\n", failure.message);
    player_tell(player, text_string(&line), false);
    VEC_FREE(line);
}

void web_close(Web **web) {
    if (!*web)
        return;
    (*web)->closing = true;
    http_close((*web)->server);
    drawings_free(&(*web)->drawings);
    pthread_mutex_destroy(&(*web)->drawing);
    pthread_mutex_destroy(&(*web)->searching);
    free(*web);
    *web = NULL;
}

bool web_run_subprocess(const char *name) {
    bool is_walk = strcmp(name, WALK_SUBPROCESS) == 0;
    if (!is_walk && strcmp(name, SPRINGS_SUBPROCESS) != 0)
        return false;
    subprocess_serve(is_walk ? walk_answer : springs_answer);
    return true;
}
