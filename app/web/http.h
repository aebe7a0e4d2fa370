// A web server on loopback that answers only those who know its address, which holds a secret.
// Each connection has a thread of its own, so a handler may take its time.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

typedef struct HttpServer HttpServer;

typedef struct {
    const char *path; // what follows the secret and its slash
    bool is_post;
    struct MHD_Connection *connection;
} HttpRequest;

// NULL if the address has no such parameter.
const char *http_parameter(const HttpRequest *request, const char *name);

// Waits for more of an endless answer and appends it. False ends the answer.
typedef bool HttpFeed(void *context, uint64_t *position, Text *more);

typedef enum {
    HTTP_OK = 200,
    HTTP_REFUSED = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NONE = 404
} HttpStatus;

typedef struct {
    HttpStatus status;
    const char *type; // NULL is plain text
    Text body;
    HttpFeed *feed; // in place of a body
} HttpAnswer;

typedef HttpAnswer HttpHandler(void *context, const HttpRequest *request);

// Takes the port, or for 0 any free one. Callers wait until http_serve. NULL after a failure.
HttpServer *http_open(int port, Failure *failure);
const char *http_address(const HttpServer *server);
bool http_serve(HttpServer *server, HttpHandler *handler, void *context, Failure *failure);
// Waits for the handlers and feeds that are running.
void http_close(HttpServer *server);
