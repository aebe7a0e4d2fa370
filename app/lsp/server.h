// The language server. One thread answers the editor, one reviews what is typed, and one follows
// the player; none does slow work while it holds the lock, except to answer a request.
#pragma once
#include "app/lsp/wire.h"
#include "views/editor/answers.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;   // guards all below, and the documents
    pthread_cond_t changed; // signalled when a document changes, and at the end
    VEC(Document *) documents;
    const char *socket; // the player's, or NULL to look for it
    bool refreshes_lenses, shows_markdown;
    atomic_bool closing, review_is_stale;
    char *evaluated_uri;
    Text evaluated_text;
} Server;

// Serves standard input and output. True if the editor asked it to shut down before it went.
bool server_run(const char *socket);

// NULL if it is not open.
Document *server_document(const Server *server, const char *uri);

// reviewer.c
void *reviewer_run(void *context);
// Answers the requests for code lenses that wait.
void answer_lenses(Document *document);

// player.c
json_t *answer_command(Server *server, const json_t *parameters, Failure *refusal);
json_t *command_names(void);
// Sends a request, as app/live/socket.h describes it. -1, with the reason, if nothing is playing.
int player_call(const char *socket, const char *words, size_t words_length, const Text *text,
                Text *reason);

// lights.c
void *lights_run(void *context);
