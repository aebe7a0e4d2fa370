#include "engine/net/controller.h"

// Zero marks a free slot, so every hash is kept with its lowest bit set.
static uint64_t *slot_for(const StateHashes *set, uint64_t hash) {
    size_t at = (size_t)(hash >> 1) & set->mask;
    while (set->slots[at] != 0 && set->slots[at] != (hash | 1))
        at = (at + 1) & set->mask;
    return &set->slots[at];
}

StateHashes state_hashes_new(size_t count) {
    size_t slots = 2;
    while (slots / 3 * 2 <= count)
        slots *= 2;
    return (StateHashes){NEW(uint64_t, slots), slots - 1};
}

void state_hashes_add(StateHashes *set, uint64_t hash) {
    *slot_for(set, hash) = hash | 1;
}

bool state_hashes_has(const StateHashes *set, uint64_t hash) {
    return set->slots && *slot_for(set, hash) != 0;
}

void state_hashes_free(StateHashes *set) {
    free(set->slots);
    *set = (StateHashes){0};
}

void controller_free(Controller *controller) {
    if (controller)
        state_hashes_free(&controller->winning);
    free(controller);
}
