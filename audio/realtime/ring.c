#include "audio/realtime/ring.h"

#include "engine/base/memory.h"

void ring_init(Ring *ring, size_t item_size, size_t capacity) {
    *ring = (Ring){memory_zeroed(capacity, item_size), item_size, .capacity = capacity};
}

void ring_free(Ring *ring) {
    free(ring->items);
}

size_t ring_write(Ring *ring, const void *items, size_t count) {
    size_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    size_t waiting = written - atomic_load_explicit(&ring->read, memory_order_acquire);
    count = MIN_OF(count, ring->capacity - waiting);
    size_t at = written % ring->capacity, size = ring->item_size;
    size_t before_wrap = MIN_OF(count, ring->capacity - at);
    memcpy(ring->items + at * size, items, before_wrap * size);
    memcpy(ring->items, (const char *)items + before_wrap * size, (count - before_wrap) * size);
    atomic_store_explicit(&ring->written, written + count, memory_order_release);
    return count;
}

size_t ring_waiting(Ring *ring) {
    return atomic_load_explicit(&ring->written, memory_order_acquire) -
           atomic_load_explicit(&ring->read, memory_order_relaxed);
}

size_t ring_read(Ring *ring, void *items, size_t count) {
    size_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    size_t waiting = ring_waiting(ring);
    count = MIN_OF(count, waiting);
    size_t at = read % ring->capacity, size = ring->item_size;
    size_t before_wrap = MIN_OF(count, ring->capacity - at);
    memcpy(items, ring->items + at * size, before_wrap * size);
    memcpy((char *)items + before_wrap * size, ring->items, (count - before_wrap) * size);
    atomic_store_explicit(&ring->read, read + count, memory_order_release);
    return count;
}
