// The socket by which `send` reaches a player. Only its owner can open it.
//
// A request is words, each ended by a zero byte, then one more zero byte, then any text, up to the
// end of the stream. The answer is one byte, '0' if it was done and '2' if not, and then text.
#pragma once
#include "engine/base/text.h"

// It holds at most a large piece.
enum { REQUEST_BYTES_MAX = 16 << 20 };

#define SOCKET_OPTION                                                                              \
    { "--socket", "PATH", "the player's socket ($PETRICHOR_SOCKET, else the usual one)" }

// After `watch`, it adds a line {"type":"source", "path", "text"} whenever the playing text
// changes.
#define WATCH_WITH_SOURCE "--source"

// Each returns a descriptor, or -1 with the reason in `messages`. `wanted` may be NULL.
int socket_listen(const char *wanted, Text *path, Text *messages);
int socket_connect(const char *wanted, Text *messages);
