// JSON-RPC messages as the Language Server Protocol frames them, on standard input and output.
#pragma once
#include "engine/base/text.h"
#include "views/editor/json_values.h"

// Room for the longest document that is understood, however it is escaped.
enum { MESSAGE_BYTES_MAX = 32 << 20 };

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_REQUEST_FAILED = -32803,
} RpcError;

typedef enum { WIRE_MESSAGE, WIRE_NO_LENGTH, WIRE_TOO_LONG, WIRE_CLOSED } WireStatus;

// Replaces `body` with the next message's.
WireStatus wire_read(Text *body);

// Any thread may call these. Each takes over its last JSON value; NULL is null.
void wire_reply(json_t *id, json_t *result);
void wire_refuse(json_t *id, RpcError code, const char *message);
void wire_notify(const char *method, json_t *parameters);
// A request whose answer does not matter.
void wire_ask(const char *method);

typedef enum { SHOW_ERROR = 1, SHOW_WARNING, SHOW_INFO } ShowKind;
void wire_show(ShowKind kind, const char *message);
