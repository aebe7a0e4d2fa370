// The commands that an editor's keys send on to a running `play`.
#include "app/live/socket.h"
#include "app/lsp/server.h"
#include "dsl/blocks.h"
#include "live/command.h"
#include "system/file.h"

#include <sys/socket.h>
#include <unistd.h>

// Longer than a player takes over the largest edit, so that only a stopped one meets it.
enum { PATIENCE_SECONDS = 15 };

typedef enum { EVALUATE, EVALUATE_BLOCK, STOP_BLOCK, UNDO, REDO, HUSH, ACTIONS } EditorAction;

static const struct {
    const char *command, *verb, *answer;
} ACTION[ACTIONS] = {
    [EVALUATE] = {"petrichor.evaluate", "eval", "playing"},
    [EVALUATE_BLOCK] = {"petrichor.evaluateBlock", "eval", "playing"},
    [STOP_BLOCK] = {"petrichor.stopBlock", "stop", "stopped"},
    [UNDO] = {"petrichor.undo", "undo", "undone"},
    [REDO] = {"petrichor.redo", "redo", "redone"},
    [HUSH] = {"petrichor.hush", "hush", "hushed"},
};

json_t *command_names(void) {
    json_t *names = json_array();
    for (size_t i = 0; i < ACTIONS; i++)
        json_array_append_new(names, json_string(ACTION[i].command));
    return names;
}

int player_call(const char *socket, const char *words, size_t words_length, const Text *text,
                Text *reason) {
    int descriptor = socket_connect(socket, reason);
    if (descriptor < 0)
        return -1;
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (write_all(descriptor, words, words_length))
        write_all(descriptor, text->items, text->count);
    shutdown(descriptor, SHUT_WR);
    return descriptor;
}

static bool ask(const char *socket, const Strings *list, const Text *text, Text *answer) {
    Text words = {0};
    VEC_EACH (word, *list)
        text_append(&words, *word, strlen(*word) + 1);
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

// False, with the reason in `answer`, if there is nothing to send.
static bool make_request(EditorAction action, const Document *document, uint32_t cursor,
                         Strings *words, Text *text, Text *answer) {
    strings_add(words, ACTION[action].verb);
    if (action == EVALUATE) {
        text_append(text, text_string(&document->buffer.text), document->buffer.text.count);
        if (document->path) {
            strings_add(words, PATH_OPTION);
            strings_add(words, document->path);
        }
    }
    if (action != EVALUATE_BLOCK && action != STOP_BLOCK)
        return true;
    block_around(&document->buffer.text, cursor, text);
    if (action == STOP_BLOCK)
        block_voices(text, words);
    else if (text->count > 0)
        strings_add(words, "--block");
    if (words->count == 1)
        text_format(answer, "there is no %s here", action == STOP_BLOCK ? "voice" : "block");
    return words->count > 1;
}

json_t *answer_command(Server *server, const json_t *parameters, Failure *refusal) {
    const char *command = json_string_value(json_object_get(parameters, "command"));
    const json_t *arguments = json_object_get(parameters, "arguments");
    const Document *document =
        server_document(server, json_string_value(json_array_get(arguments, 0)));
    EditorAction action = 0;
    while (command && action < ACTIONS && strcmp(command, ACTION[action].command) != 0)
        action++;
    uint32_t cursor = 0;
    if (!command || action == ACTIONS || (action <= STOP_BLOCK && !document) ||
        ((action == EVALUATE_BLOCK || action == STOP_BLOCK) &&
         !buffer_offset(&document->buffer, json_array_get(arguments, 1), &cursor))) {
        failure_set(refusal, NOWHERE,
                    "the commands are petrichor.evaluate, with an open document's URI; "
                    "evaluateBlock and stopBlock, with a position too; and undo, redo and hush");
        return NULL;
    }
    Strings words = {0};
    Text answer = {0}, text = {0};
    // Only this thread changes a document's text, so the lights need not wait for the player.
    pthread_mutex_unlock(&server->lock);
    bool done = make_request(action, document, cursor, &words, &text, &answer) &&
                ask(server->socket, &words, &text, &answer);
    pthread_mutex_lock(&server->lock);
    if (action <= EVALUATE_BLOCK && done) {
        free(server->evaluated_uri);
        server->evaluated_uri = strdup(document->uri);
        VEC_ASSIGN(server->evaluated_text, document->buffer.text);
    }
    if (answer.count == 0)
        text_add(&answer, ACTION[action].answer);
    json_t *result = json_pack("{sb so}", "done", done, "message", json_of_text(answer.items));
    strings_free(&words);
    VEC_FREE(text);
    VEC_FREE(answer);
    return result;
}
