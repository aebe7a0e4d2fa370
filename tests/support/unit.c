#include "support/unit.h"

#include "engine/base/hash.h"

int random_below(uint64_t *seed, int bound) {
    *seed = hash_mix(*seed, 1);
    return (int)(*seed % (uint64_t)bound);
}
