#include "app/lsp/wire.h"

#include <stdatomic.h>
#include <stdio.h>
#include <strings.h>

static const char LENGTH_HEADER[] = "Content-Length:";

// Keeps only the end of a long line, where a header that follows stray bytes would be.
static bool read_header_line(char *line, size_t size) {
    size_t count = 0;
    for (int byte; (byte = getchar()) != '\n';) {
        if (byte == EOF)
            return false;
        if (count == size - 1)
            memmove(line, line + size / 2, count -= size / 2);
        if (byte != '\r')
            line[count++] = (char)(byte ? byte : '?');
    }
    line[count] = '\0';
    return true;
}

WireStatus wire_read(Text *body) {
    char line[256];
    long long length = -1;
    do {
        if (!read_header_line(line, sizeof line))
            return WIRE_CLOSED;
        for (const char *at = line; *at; at++) {
            if (strncasecmp(at, LENGTH_HEADER, strlen(LENGTH_HEADER)) != 0)
                continue;
            char *end;
            length = strtoll(at + strlen(LENGTH_HEADER), &end, 10);
            length = end > at + strlen(LENGTH_HEADER) ? length : -1;
        }
    } while (*line);
    if (length < 0)
        return WIRE_NO_LENGTH;
    body->count = 0;
    char chunk[1 << 16];
    for (size_t left = (size_t)length, count; left > 0; left -= count) {
        if ((count = fread(chunk, 1, MIN_OF(left, sizeof chunk), stdin)) == 0)
            return WIRE_CLOSED;
        if (length <= MESSAGE_BYTES_MAX)
            text_append(body, chunk, count);
    }
    return length <= MESSAGE_BYTES_MAX ? WIRE_MESSAGE : WIRE_TOO_LONG;
}

static void send_message(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *body = json_dumps(message, JSON_COMPACT);
    flockfile(stdout);
    printf("%s %zu\r\n\r\n%s", LENGTH_HEADER, strlen(body), body);
    fflush(stdout);
    funlockfile(stdout);
    free(body);
    json_decref(message);
}

void wire_reply(json_t *id, json_t *result) {
    send_message(json_pack("{sO? so?}", "id", id, "result", result));
}

void wire_refuse(json_t *id, RpcError code, const char *message) {
    send_message(json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                           json_of_text(message)));
}

void wire_notify(const char *method, json_t *parameters) {
    send_message(json_pack("{ss so}", "method", method, "params", parameters));
}

void wire_ask(const char *method) {
    static atomic_int asked;
    send_message(json_pack("{si ss}", "id", ++asked, "method", method));
}

void wire_show(ShowKind kind, const char *message) {
    wire_notify("window/showMessage",
                json_pack("{si so}", "type", kind, "message", json_of_text(message)));
}
