// A running player as everything else sees it: the socket, the file watcher, OSC, MIDI, the web
// view and the terminal. Any thread may call these; none of them can hold up the music.
#pragma once
#include "app/live/edition.h"
#include "system/clock.h"

typedef struct LiveStage LiveStage;

// Does what `petrichor send` would with these words; `text` is for `eval`, else NULL. Appends the
// answer, or the reason for a refusal, to `reply`.
bool stage_request(LiveStage *stage, const char *const *words, size_t count, const Text *text,
                   Text *reply);
// The same for a caller with nobody to answer to: a refusal goes to the terminal.
void stage_ask(LiveStage *stage, const char *const *words, size_t count, const Text *text);

// The edition that is playing. The caller releases it.
Edition *stage_edition(LiveStage *stage);

// Appends one JSON object: {"type":"status", "time", "cycle", "cps", "paused", "hushed", "version",
// "load", "notes", "late", "verdict", "error", "voices":[{"name","muted","soloed","audible"}],
// "nets":[{"name","marking":{PLACE:COUNT},"colours","running":[{"transition","until"}],"ready"}],
// "pending":[{"at","what"}]}.
void stage_status(LiveStage *stage, Text *json);

// Appends the JSON lines after `*position` (start it at 0) and moves that on. Each has a "type" and
// a "time" on the monotonic_seconds() clock, up to about 0.1 s ahead of the sound:
//   status  as above, a few times a second and after every act
//   event   "cycle", "cycles", "seconds", "voice", "value":{…}, "offset", "length"
//   firing  "cycle", "seconds", "net", "transition", "offset", "length"
//   count   "cycle", "net", "place", "count": a change in a place's tokens
//   ready   "cycle", "net", "ready":[TRANSITION]: those that could fire after a firing
// Lines are made only while somebody keeps asking. A reader that falls behind misses some.
void stage_news(LiveStage *stage, uint64_t *position, Text *lines);

// Puts lines on the terminal without waiting for it.
void stage_tell(LiveStage *stage, const char *lines);
// True once the player is finishing; threads that serve it should then return.
bool stage_is_closing(const LiveStage *stage);
