// The commands that an editor's keys send on to a running `play`.
#include "app/live/socket.h"
#include "app/lsp/server.h"
#include "live/command.h"

#include <sys/socket.h>
#include <unistd.h>

// Longer than a player takes over the largest edit, so that only a stopped one meets it.
enum { PATIENCE_SECONDS = 15 };

static const char EVALUATE[] = "petrichor.evaluate", HUSH[] = "petrichor.hush";

json_t *command_names(void) {
    return json_pack("[ss]", EVALUATE, HUSH);
}

int player_call(const char *socket, const char *words, size_t words_length, const Text *text,
                Text *reason) {
    int descriptor = socket_connect(socket, reason);
    if (descriptor < 0)
        return -1;
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (socket_write(descriptor, words, words_length))
        socket_write(descriptor, text->items, text->count);
    shutdown(descriptor, SHUT_WR);
    return descriptor;
}

// `path` is that of the text's file, or NULL.
static bool ask(const char *socket, const char *verb, const char *path, const Text *text,
                Text *answer) {
    Text words = {0};
    text_append(&words, verb, strlen(verb) + 1);
    if (path) {
        text_append(&words, PATH_OPTION, sizeof PATH_OPTION);
        text_append(&words, path, strlen(path) + 1);
    }
    int descriptor = player_call(socket, words.items, words.count + 1, text, answer);
    VEC_FREE(words);
    if (descriptor < 0)
        return false;
    char chunk[1 << 12], outcome = '\0';
    if (read(descriptor, &outcome, 1) != 1)
        text_add(answer, "the player did not answer");
    for (ssize_t count; outcome && (count = read(descriptor, chunk, sizeof chunk)) > 0;)
        text_append(answer, chunk, (size_t)count);
    close(descriptor);
    return outcome == '0';
}

json_t *answer_command(Server *server, const json_t *parameters, Failure *refusal) {
    const char *command = json_string_value(json_object_get(parameters, "command"));
    const json_t *uri = json_array_get(json_object_get(parameters, "arguments"), 0);
    const Document *document = server_document(server, json_string_value(uri));
    bool evaluates = command && strcmp(command, EVALUATE) == 0;
    if (evaluates ? !document : !command || strcmp(command, HUSH) != 0) {
        failure_set(refusal, NOWHERE, "the commands are %s, with an open document's URI, and %s",
                    EVALUATE, HUSH);
        return NULL;
    }
    Text answer = {0}, nothing = {0};
    // Only this thread changes a document's text, so the lights need not wait for the player.
    pthread_mutex_unlock(&server->lock);
    bool done = ask(server->socket, evaluates ? "eval" : "hush", evaluates ? document->path : NULL,
                    evaluates ? &document->buffer.text : &nothing, &answer);
    pthread_mutex_lock(&server->lock);
    if (evaluates && done) {
        free(server->evaluated_uri);
        server->evaluated_uri = strdup(document->uri);
        VEC_ASSIGN(server->evaluated_text, document->buffer.text);
    }
    if (answer.count == 0)
        text_add(&answer, evaluates ? "playing" : "hushed");
    json_t *result = json_pack("{sb so}", "done", done, "message", json_of_text(answer.items));
    VEC_FREE(answer);
    return result;
}
