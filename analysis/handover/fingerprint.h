// Hashes a subnet, to tell whether an edit left it as it was and, if not, how much of it changed.
#pragma once
#include "engine/net/net.h"

typedef struct {
    uint64_t shape; // all that decides how many tokens are where, whatever their declared colours
    uint64_t whole; // sounds, colours and the order of places too
} Fingerprint;

Fingerprint fingerprint_of(const Net *net);
bool net_is_fed(const Net *net);
