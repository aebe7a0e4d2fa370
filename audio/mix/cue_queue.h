// Cues that wait for their frame. They come out by frame, then by kind, then by voice, then as they
// went in, so the order does not depend on how the scheduler cut up time.
// Only creating and growing allocate.
#pragma once
#include "audio/voices/cue.h"

typedef struct {
    Cue cue;
    uint64_t arrival;
} WaitingCue;

// The frame is here too, so that most comparisons need not touch the cues, which are large.
typedef struct {
    int64_t frame;
    uint32_t slot;
} QueuePlace;

typedef struct {
    WaitingCue *slots;
    QueuePlace *order; // a heap of the `count` slots in use, then those that have been and are free
    size_t count, slots_touched, capacity;
    uint64_t arrivals;
} CueQueue;

CueQueue cue_queue_new(size_t capacity);
void cue_queue_free(CueQueue *queue);

void cue_queue_grow(CueQueue *queue, size_t capacity);

// False if it is full.
bool cue_queue_add(CueQueue *queue, const Cue *cue);
// Removes the first cue if it is before `frame`, else returns NULL. It lasts until the next add.
Cue *cue_queue_take(CueQueue *queue, int64_t frame);
// Forgets the notes and glides that a hush, retraction or fade does away with. Returns the frame
// after the last note that is left, or 0.
int64_t cue_queue_cancel(CueQueue *queue, const Cue *by);
