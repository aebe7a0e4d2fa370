#include "app/lsp/server.h"

#include "system/platform.h"
#include "system/thread.h"

typedef enum { PHASE_NEW, PHASE_SERVING, PHASE_SHUT_DOWN } ServerPhase;

typedef struct {
    Server server;
    ServerPhase phase;
    bool exits;
    VEC(pthread_t) threads;
} EditorConnection;

typedef enum { NEEDS_NOTHING, NEEDS_DOCUMENT, NEEDS_POSITION } Needs;

static const struct {
    const char *method;
    Needs needs;
    json_t *(*answer)(const EditorQuery *query); // NULL if it needs the server too
} METHODS[] = {
    {"textDocument/hover", NEEDS_POSITION, answer_hover},
    {"textDocument/completion", NEEDS_POSITION, answer_completion},
    {"textDocument/definition", NEEDS_POSITION, answer_definition},
    {"textDocument/references", NEEDS_POSITION, answer_references},
    {"textDocument/prepareRename", NEEDS_POSITION, answer_prepare_rename},
    {"textDocument/rename", NEEDS_POSITION, answer_rename},
    {"textDocument/documentSymbol", NEEDS_DOCUMENT, answer_symbols},
    {"textDocument/semanticTokens/full", NEEDS_DOCUMENT, answer_semantic_tokens},
    {"textDocument/codeLens", NEEDS_DOCUMENT, NULL},
    {"workspace/executeCommand", NEEDS_NOTHING, NULL},
};

Document *server_document(const Server *server, const char *uri) {
    VEC_EACH (document, server->documents)
        if (uri && strcmp((*document)->uri, uri) == 0)
            return *document;
    return NULL;
}

static json_t *capabilities(void) {
    enum { INCREMENTAL = 2 };
    return json_pack("{ss s{sb si sb} sb sb sb sb s{sb} s{} s{s[ssss]} s{so sb} s{so}}",
                     "positionEncoding", "utf-16",                                               //
                     "textDocumentSync", "openClose", true, "change", INCREMENTAL, "save", true, //
                     "hoverProvider", true, "definitionProvider", true,                          //
                     "referencesProvider", true, "documentSymbolProvider", true,                 //
                     "renameProvider", "prepareProvider", true, "codeLensProvider",              //
                     "completionProvider", "triggerCharacters", ".", "'", "\"", "!",             //
                     "semanticTokensProvider", "legend", semantic_token_legend(), "full", true,  //
                     "executeCommandProvider", "commands", command_names());
}

static void initialize(EditorConnection *connection, json_t *id, const json_t *parameters) {
    Server *server = &connection->server;
    const json_t *client = json_object_get(parameters, "capabilities");
    const char *format =
        json_string_value(json_array_get(json_at(client, "textDocument.hover.contentFormat"), 0));
    server->shows_markdown = format && strcmp(format, "markdown") == 0;
    server->refreshes_lenses = json_is_true(json_at(client, "workspace.codeLens.refreshSupport"));
    json_t *offered = capabilities();
    // Options for renaming may be given only to a client that says it can prepare one.
    if (!json_is_true(json_at(client, "textDocument.rename.prepareSupport")))
        json_object_set_new(offered, "renameProvider", json_true());
    wire_reply(id,
               json_pack("{so s{ss}}", "capabilities", offered, "serverInfo", "name", "petrichor"));
    connection->phase = PHASE_SERVING;
    VEC_PUSH(connection->threads, thread_start(reviewer_run, server));
    if (json_is_true(json_at(parameters, "initializationOptions.lights")))
        VEC_PUSH(connection->threads, thread_start(lights_run, server));
}

static void answer_method(Server *server, json_t *id, size_t index, const json_t *parameters) {
    Failure refusal = {0};
    EditorQuery query = {parameters, .shows_markdown = server->shows_markdown, .refusal = &refusal};
    Needs needs = METHODS[index].needs;
    query.document =
        server_document(server, json_string_value(json_at(parameters, "textDocument.uri")));
    if (needs >= NEEDS_DOCUMENT && !query.document) {
        wire_refuse(id, RPC_INVALID_PARAMS, "that document is not open");
    } else if (needs == NEEDS_POSITION &&
               !buffer_offset(&query.document->buffer, json_object_get(parameters, "position"),
                              &query.offset)) {
        wire_refuse(id, RPC_INVALID_PARAMS, "a position has a line and a character, from 0");
    } else if (needs == NEEDS_DOCUMENT && !METHODS[index].answer) {
        // Code lenses may have to wait for a review.
        json_array_append(query.document->lens_requests, id);
        if (query.document->reviewed != REVIEWED_NOT)
            answer_lenses(query.document);
    } else {
        json_t *result = METHODS[index].answer ? METHODS[index].answer(&query)
                                               : answer_command(server, parameters, &refusal);
        if (refusal.failed)
            wire_refuse(id, RPC_REQUEST_FAILED, refusal.message);
        else
            wire_reply(id, result);
    }
}

static void take_request(EditorConnection *connection, json_t *id, const char *method,
                         const json_t *parameters) {
    size_t index = 0;
    while (index < COUNT_OF(METHODS) && strcmp(METHODS[index].method, method) != 0)
        index++;
    bool initializes = strcmp(method, "initialize") == 0;
    if (connection->phase == PHASE_NEW && initializes) {
        initialize(connection, id, parameters);
    } else if (connection->phase == PHASE_NEW) {
        wire_refuse(id, RPC_NOT_INITIALIZED, "`initialize` comes first");
    } else if (connection->phase == PHASE_SHUT_DOWN || initializes) {
        wire_refuse(id, RPC_INVALID_REQUEST,
                    initializes ? "`initialize` comes once" : "the server has been shut down");
    } else if (strcmp(method, "shutdown") == 0) {
        connection->phase = PHASE_SHUT_DOWN;
        connection->server.closing = true;
        VEC_EACH (document, connection->server.documents)
            answer_lenses(*document);
        wire_reply(id, NULL);
    } else if (index == COUNT_OF(METHODS)) {
        wire_refuse(id, RPC_METHOD_NOT_FOUND, "there is no such method");
    } else {
        answer_method(&connection->server, id, index, parameters);
    }
}

static void close_document(Server *server, Document *document) {
    answer_lenses(document);
    wire_notify("textDocument/publishDiagnostics",
                json_pack("{ss s[]}", "uri", document->uri, "diagnostics"));
    VEC_EACH (each, server->documents)
        if (*each == document)
            *each = VEC_LAST(server->documents);
    server->documents.count--;
    document_free(document);
}

// After a change that was missed, its text would be wrong, and so would a rename or an evaluation.
static void abandon(Server *server, Document *document) {
    Text message = {0};
    text_format(&message, "Petrichor missed a change to %s; close it and open it again",
                document->path ? document->path : document->uri);
    wire_show(SHOW_ERROR, message.items);
    VEC_FREE(message);
    close_document(server, document);
}

// The file that was saved may be one of theirs.
static void review_users_again(Server *server) {
    VEC_EACH (document, server->documents) {
        if (text_uses_files(&(*document)->buffer.text)) {
            (*document)->reviewed = REVIEWED_NOT;
            server->review_is_stale = true;
        }
    }
    pthread_cond_broadcast(&server->changed);
}

static void take_notification(Server *server, const char *method, const json_t *parameters) {
    const json_t *item = json_object_get(parameters, "textDocument");
    const char *uri = json_string_value(json_object_get(item, "uri"));
    Document *document = server_document(server, uri);
    bool opens = uri && strcmp(method, "textDocument/didOpen") == 0, followed = true;
    bool changes = document && strcmp(method, "textDocument/didChange") == 0;
    bool closes = document && strcmp(method, "textDocument/didClose") == 0;
    if (strcmp(method, "textDocument/didSave") == 0)
        review_users_again(server);
    if (!opens && !changes && !closes)
        return;
    server->review_is_stale = true; // even for another document: a glance comes before all else
    if (!document)
        VEC_PUSH(server->documents, document = document_new(uri));
    if (opens)
        followed = document_change(document, item);
    const json_t *list = changes ? json_object_get(parameters, "contentChanges") : NULL;
    for (size_t i = 0; followed && i < json_array_size(list); i++)
        followed = document_change(document, json_array_get(list, i));
    document->version = json_integer_value(json_object_get(item, "version"));
    if (closes)
        close_document(server, document);
    else if (!followed)
        abandon(server, document);
    pthread_cond_broadcast(&server->changed);
}

static void take_message(EditorConnection *connection, const json_t *message) {
    json_t *id = json_object_get(message, "id"), *parameters = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    bool has_id = json_is_integer(id) || json_is_string(id);
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return;
    if (!method || (id && !has_id))
        wire_refuse(has_id ? id : NULL, RPC_INVALID_REQUEST,
                    "a message has a method, and any id is a number or a string");
    else if (id)
        take_request(connection, id, method, parameters);
    else if (strcmp(method, "exit") == 0)
        connection->exits = true;
    else if (connection->phase == PHASE_SERVING)
        take_notification(&connection->server, method, parameters);
}

static void refuse_unread(Server *server, WireStatus status, const Text *body, const char *fault) {
    Text reason = {0};
    if (status == WIRE_TOO_LONG)
        text_format(&reason, "the message is longer than %d MB, which is the limit",
                    MESSAGE_BYTES_MAX >> 20);
    else
        text_add(&reason, status == WIRE_NO_LENGTH ? "the message has no Content-Length" : fault);
    wire_refuse(NULL, RPC_PARSE_ERROR, text_string(&reason));
    bool may_be_change = status == WIRE_TOO_LONG ||
                         (status == WIRE_MESSAGE && strstr(text_string(body), "/didChange"));
    while (may_be_change && server->documents.count > 0)
        abandon(server, server->documents.items[0]);
    VEC_FREE(reason);
}

static void finish(EditorConnection *connection) {
    Server *server = &connection->server;
    pthread_mutex_lock(&server->lock);
    server->closing = true;
    server->review_is_stale = true;
    pthread_cond_broadcast(&server->changed);
    pthread_mutex_unlock(&server->lock);
    VEC_EACH (thread, connection->threads)
        pthread_join(*thread, NULL);
    VEC_FREE(connection->threads);
    VEC_EACH (document, server->documents)
        document_free(*document);
    VEC_FREE(server->documents);
    VEC_FREE(server->evaluated_text);
    free(server->evaluated_uri);
}

bool server_run(const char *socket) {
    EditorConnection connection = {.server.socket = socket};
    Text body = {0};
    json_object_seed(0);
    pthread_mutex_init(&connection.server.lock, NULL);
    condition_init(&connection.server.changed);
    for (WireStatus status; !connection.exits && (status = wire_read(&body)) != WIRE_CLOSED;) {
        json_error_t error = {0};
        json_t *message = status == WIRE_MESSAGE
                              ? json_loadb(text_string(&body), body.count,
                                           JSON_DECODE_ANY | JSON_ALLOW_NUL, &error)
                              : NULL;
        pthread_mutex_lock(&connection.server.lock);
        if (message)
            take_message(&connection, message);
        else
            refuse_unread(&connection.server, status, &body, error.text);
        json_decref(message); // the reviewer may hold its id
        pthread_mutex_unlock(&connection.server.lock);
    }
    VEC_FREE(body);
    finish(&connection);
    return connection.phase == PHASE_SHUT_DOWN;
}
