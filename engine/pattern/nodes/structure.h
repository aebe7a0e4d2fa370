// What other modules need to know of the nodes in structure.c.
#pragma once
#include "engine/pattern/scan.h"

// How a choice plays during its selector's event: as it stands, from its cycle 0, from the start of
// the current cycle, or with a cycle fitted in. With PICK_CLAMPED added, numbers do not wrap round.
typedef enum { PICK_RUNNING, PICK_RESTARTED, PICK_RESET, PICK_SQUEEZED, PICK_CLAMPED } PickMode;
enum { PICK_FIRST_CHOICE = 3 };

// `bounds` come from node_bounds. Where share `index` starts; past the last, their total.
static inline int64_t bounds_start(Value bounds, size_t index) {
    return value_is_black(bounds) || index == 0 ? (int64_t)index
                                                : bounds.object->items[index - 1].num;
}
// The share that holds `position`.
size_t bounds_find(Value bounds, int64_t position);
