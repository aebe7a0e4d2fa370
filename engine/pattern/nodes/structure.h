// What other modules need to know of the nodes in structure.c.
#pragma once
#include "engine/pattern/scan.h"

typedef enum { PICK_CLAMPED, PICK_WRAPPED, PICK_RESTARTED, PICK_SQUEEZED } PickMode;
enum { PICK_FIRST_CHOICE = 3 };

// `bounds` come from node_bounds. Where share `index` starts; past the last, their total.
static inline int64_t bounds_start(Value bounds, size_t index) {
    return value_is_black(bounds) || index == 0 ? (int64_t)index
                                                : bounds.object->items[index - 1].num;
}
// The share that holds `position`.
size_t bounds_find(Value bounds, int64_t position);
