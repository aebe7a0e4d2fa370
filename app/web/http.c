#include "app/web/http.h"

#include "system/late_library.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

#define MICROHTTPD_NAMES(X)                                                                        \
    X(MHD_start_daemon)                                                                            \
    X(MHD_stop_daemon)                                                                             \
    X(MHD_lookup_connection_value)                                                                 \
    X(MHD_create_response_from_buffer)                                                             \
    X(MHD_create_response_from_callback)                                                           \
    X(MHD_add_response_header) X(MHD_queue_response) X(MHD_destroy_response)

static struct { MICROHTTPD_NAMES(LATE_MEMBER) } late;

// A page takes about eight connections. One that neither speaks nor listens is dropped.
enum { CONNECTIONS_MAX = 128, SILENCE_SECONDS_MAX = 20 };
// The stack is a main thread's, which the checker needs.
enum { SECRET_BYTES = 16, FEED_BLOCK_BYTES = 1 << 15, STACK_BYTES = 8 << 20 };

struct HttpServer {
    int socket;
    struct MHD_Daemon *daemon;
    Text port, root, address; // ":8080", "/SECRET/", and the whole of it
    HttpHandler *handler;
    void *context;
};

static bool listen_on_loopback(HttpServer *server, int port, Failure *failure) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    int yes = 1, listener = server->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, CONNECTIONS_MAX) != 0 || fcntl(listener, F_SETFL, O_NONBLOCK) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return failure_set(failure, NOWHERE, "cannot serve the page on port %d: %s", port,
                           strerror(errno));
    text_format(&server->port, ":%d", ntohs(address.sin_port));
    return true;
}

static bool choose_address(HttpServer *server, Failure *failure) {
    uint8_t secret[SECRET_BYTES];
    if (getentropy(secret, sizeof secret) != 0)
        return failure_set(failure, NOWHERE, "cannot make a secret: %s", strerror(errno));
    text_add(&server->root, "/");
    for (size_t i = 0; i < SECRET_BYTES; i++)
        text_format(&server->root, "%02x", secret[i]);
    text_add(&server->root, "/");
    text_format(&server->address, "http://127.0.0.1%s%s", server->port.items, server->root.items);
    return true;
}

HttpServer *http_open(int port, Failure *failure) {
    static const LateSymbol SYMBOLS[] = {MICROHTTPD_NAMES(LATE_SYMBOL)};
    if (!late_library_open(MICROHTTPD_LIBRARY, SYMBOLS, COUNT_OF(SYMBOLS), "libmicrohttpd",
                           failure))
        return NULL;
    HttpServer *server = NEW(HttpServer, 1);
    if (listen_on_loopback(server, port, failure) && choose_address(server, failure))
        return server;
    http_close(server);
    return NULL;
}

const char *http_address(const HttpServer *server) {
    return server->address.items;
}

const char *http_parameter(const HttpRequest *request, const char *name) {
    return late.MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

// Browsers leave the usual port out.
static bool is_own_host(const HttpServer *server, const char *host) {
    static const char *const NAMES[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < COUNT_OF(NAMES); i++) {
        size_t length = strlen(NAMES[i]);
        if (strncasecmp(host, NAMES[i], length) == 0 &&
            strcmp(host[length] ? host + length : ":80", server->port.items) == 0)
            return true;
    }
    return false;
}

// It takes as long wherever the first wrong digit is.
static bool holds_secret(const HttpServer *server, const char *path) {
    if (strlen(path) < server->root.count)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < server->root.count; i++)
        difference |= path[i] ^ server->root.items[i];
    return difference == 0;
}

// NULL if the caller may come in.
static const char *objection(const HttpServer *server, struct MHD_Connection *connection,
                             const char *path) {
    static const char SCHEME[] = "http://";
    const char *origin = late.MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    if (!is_own_host(server, late.MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host")))
        return "This player answers only to 127.0.0.1 and localhost.\n";
    if (origin && (strncmp(origin, SCHEME, strlen(SCHEME)) != 0 ||
                   !is_own_host(server, origin + strlen(SCHEME))))
        return "This player answers only its own page.\n";
    if (!holds_secret(server, path))
        return "Open the whole address that `petrichor play --web` printed.\n";
    return NULL;
}

typedef struct {
    HttpFeed *feed;
    void *context;
    uint64_t position;
    Text ready;
    size_t sent;
} Flow;

// A browser that stops reading is asked for no more, so nothing piles up for it.
static ssize_t read_flow(void *context, uint64_t offset, char *buffer, size_t room) {
    (void)offset;
    Flow *flow = context;
    while (flow->sent == flow->ready.count) {
        flow->sent = flow->ready.count = 0;
        if (!flow->feed(flow->context, &flow->position, &flow->ready))
            return MHD_CONTENT_READER_END_OF_STREAM;
    }
    size_t length = MIN_OF(room, flow->ready.count - flow->sent);
    memcpy(buffer, flow->ready.items + flow->sent, length);
    flow->sent += length;
    return (ssize_t)length;
}

static void free_flow(void *context) {
    Flow *flow = context;
    VEC_FREE(flow->ready);
    free(flow);
}

static struct MHD_Response *response_for(const HttpServer *server, const HttpAnswer *answer) {
    if (!answer->feed)
        return late.MHD_create_response_from_buffer(answer->body.count, answer->body.items,
                                                    MHD_RESPMEM_MUST_COPY);
    Flow *flow = NEW(Flow, 1);
    *flow = (Flow){.feed = answer->feed, .context = server->context};
    return late.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, FEED_BLOCK_BYTES, read_flow,
                                                  flow, free_flow);
}

// It answers on the headers alone, so no body is ever read.
static enum MHD_Result respond(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *body,
                               size_t *body_size, // NOLINT(readability-non-const-parameter)
                               void **progress) {
    (void)version, (void)body, (void)body_size, (void)progress;
    const HttpServer *server = context;
    const char *refusal = objection(server, connection, path);
    HttpAnswer answer = {.status = HTTP_FORBIDDEN};
    if (refusal)
        text_add(&answer.body, refusal);
    else
        answer = server->handler(
            server->context,
            &(HttpRequest){path + server->root.count, strcmp(method, "POST") == 0, connection});
    struct MHD_Response *response = response_for(server, &answer);
    VEC_FREE(answer.body);
    if (!response)
        return MHD_NO;
    const char *const headers[][2] = {
        {"Content-Type", answer.type ? answer.type : "text/plain; charset=utf-8"},
        {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        late.MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = late.MHD_queue_response(connection, answer.status, response);
    late.MHD_destroy_response(response);
    return result;
}

bool http_serve(HttpServer *server, HttpHandler *handler, void *context, Failure *failure) {
    server->handler = handler;
    server->context = context;
    server->daemon = late.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        respond, server, MHD_OPTION_LISTEN_SOCKET, server->socket, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_SECONDS_MAX,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES, MHD_OPTION_END);
    return server->daemon || failure_set(failure, NOWHERE, "the page's server did not start");
}

void http_close(HttpServer *server) {
    if (server->daemon)
        late.MHD_stop_daemon(server->daemon);
    else if (server->socket >= 0)
        close(server->socket);
    VEC_FREE(server->port);
    VEC_FREE(server->root);
    VEC_FREE(server->address);
    free(server);
}
