// A UDP socket to one OSC receiver. It never blocks, and it is not open to the network: it is bound
// to loopback when the receiver is there, and otherwise hears only from the receiver.
#pragma once
#include "engine/base/failure.h"

#include <lo/lo.h>

typedef struct OscLink OscLink;

// `address` is HOST:PORT, [IPV6]:PORT or just PORT; with a `default_port`, also HOST or "".
OscLink *osc_link_open(const char *address, const char *default_port, Failure *failure);
void osc_link_close(OscLink *link);
// "127.0.0.1:57120"
const char *osc_link_name(const OscLink *link);

// Both free the message. `when` is in monotonic seconds, and becomes wall-clock time only here, so
// that a step of the wall clock changes nothing about how far ahead a bundle is.
void osc_link_send(OscLink *link, const char *path, lo_message message);
void osc_link_send_at(OscLink *link, const char *path, lo_message message, double when);

// Reads all that has arrived, and says whether a message to `path` was among it.
bool osc_link_heard(OscLink *link, const char *path);
// The errno of the first send that failed, or 0.
int osc_link_error(const OscLink *link);
