// A lock-free queue of fixed-size items from one thread to one other. Only creating allocates.
#pragma once
#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    char *items;
    size_t item_size, capacity;
    atomic_size_t written, read;
} Ring;

// `capacity` is a power of two.
void ring_init(Ring *ring, size_t item_size, size_t capacity);
void ring_free(Ring *ring);

// For the reader: how many it can take.
size_t ring_waiting(Ring *ring);
// Both return how many items they moved, which may be fewer than asked.
size_t ring_write(Ring *ring, const void *items, size_t count);
size_t ring_read(Ring *ring, void *items, size_t count);
