// What is sounding, as timed JSON lines for editors and the web view. They are read off the scene's
// own performance, so making them costs the scheduler nothing.
#pragma once
#include "app/live/stage.h"
#include "audio/schedule/sequencer.h"

// The latest lines. All zeros is empty.
typedef struct {
    Text lines;
    uint64_t dropped; // bytes before those
} NewsRing;

void news_read(const NewsRing *ring, uint64_t *position, Text *out);
void news_free(NewsRing *ring);

// All zeros is one that has reported nothing.
typedef struct {
    Sequencer sequencer; // its `next` is how far it has reported
    double status_at, rest_until;
    Text batch;
} Reporter;

// These need the stage's scene lock.
void reporter_tick(LiveStage *stage);
// Reports up to a cycle at which the scene is about to change.
void reporter_catch_up(LiveStage *stage, Rat cycle);
void reporter_restart(LiveStage *stage);
void reporter_free(Reporter *reporter);
