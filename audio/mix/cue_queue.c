#include "audio/mix/cue_queue.h"

#include <assert.h>

CueQueue cue_queue_new(size_t capacity) {
    return (CueQueue){NEW(WaitingCue, capacity), NEW(QueuePlace, capacity), .capacity = capacity};
}

void cue_queue_free(CueQueue *queue) {
    free(queue->slots);
    free(queue->order);
}

void cue_queue_grow(CueQueue *queue, size_t capacity) {
    assert(capacity >= queue->capacity);
    queue->slots = memory_resized(queue->slots, capacity, sizeof *queue->slots);
    queue->order = memory_resized(queue->order, capacity, sizeof *queue->order);
    queue->capacity = capacity;
}

static WaitingCue *entry(const CueQueue *queue, size_t place) {
    return &queue->slots[queue->order[place].slot];
}

static bool comes_before(const CueQueue *queue, size_t first, size_t second) {
    if (queue->order[first].frame != queue->order[second].frame)
        return queue->order[first].frame < queue->order[second].frame;
    const WaitingCue *a = entry(queue, first), *b = entry(queue, second);
    if (a->cue.kind != b->cue.kind)
        return a->cue.kind < b->cue.kind;
    if (a->cue.voice != b->cue.voice)
        return a->cue.voice < b->cue.voice;
    return a->arrival < b->arrival;
}

static void exchange(CueQueue *queue, size_t first, size_t second) {
    QueuePlace kept = queue->order[first];
    queue->order[first] = queue->order[second];
    queue->order[second] = kept;
}

static void rise(CueQueue *queue, size_t place) {
    for (; place > 0 && comes_before(queue, place, (place - 1) / 2); place = (place - 1) / 2)
        exchange(queue, place, (place - 1) / 2);
}

static void sink(CueQueue *queue, size_t place) {
    for (size_t child; (child = 2 * place + 1) < queue->count; place = child) {
        child += child + 1 < queue->count && comes_before(queue, child + 1, child);
        if (!comes_before(queue, child, place))
            return;
        exchange(queue, place, child);
    }
}

bool cue_queue_add(CueQueue *queue, const Cue *cue) {
    if (queue->count == queue->capacity)
        return false;
    if (queue->count == queue->slots_touched)
        queue->order[queue->count].slot = (uint32_t)queue->slots_touched++;
    queue->order[queue->count].frame = cue->frame;
    *entry(queue, queue->count) = (WaitingCue){*cue, queue->arrivals++};
    rise(queue, queue->count++);
    return true;
}

Cue *cue_queue_take(CueQueue *queue, int64_t frame) {
    if (queue->count == 0 || queue->order[0].frame >= frame)
        return NULL;
    exchange(queue, 0, --queue->count);
    sink(queue, 0);
    return &entry(queue, queue->count)->cue;
}

int64_t cue_queue_cancel(CueQueue *queue, const Cue *by) {
    int64_t onsets_end = 0;
    size_t kept = 0;
    for (size_t place = 0; place < queue->count; place++) {
        const Cue *cue = &entry(queue, place)->cue;
        if ((cue->kind == CUE_NOTE || cue->kind == CUE_GLIDE) &&
            (by->kind == CUE_HUSH ? cue->frame : cue->origin) >= by->frame)
            continue;
        if (cue->kind == CUE_DESK && by->kind == CUE_RETRACT && cue->origin >= by->frame)
            continue;
        if (cue->kind == CUE_NOTE)
            onsets_end = MAX_OF(onsets_end, cue->frame + 1);
        exchange(queue, place, kept);
        rise(queue, kept++);
    }
    queue->count = kept;
    return onsets_end;
}
