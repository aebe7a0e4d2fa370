// How a running set stands, for people and for programs. Each function appends to `out`.
#pragma once
#include "live/session.h"

void status_write_text(const Session *session, Text *out);
// One line: {"type":"status", "time", "cycle", "cps", "paused", "hushed", "version", "load",
// "notes", "late", "verdict", "error", "voices":[{"name","muted","soloed","audible"}],
// "nets":[{"name","marking":{PLACE:COUNT},"colours","running":[{"transition","until"}],"ready"}],
// "overrides":{NAME:EXPR}, "knobs":{N:VALUE}, "pending":[{"at","what"}]}.
void status_write_json(const Session *session, Text *out);
// The transitions of a net that could fire at that cycle, as a JSON list.
void status_write_ready(const Session *session, Rat cycle, size_t net, Text *out);
