// The Karp-Miller coverability graph, under `orders`. If a route ends with more tokens than it
// began with, it can be taken again and again, so the places that gained are unbounded. That holds
// only if more tokens never disable a transition, so a place with an inhibitor arc, a reset arc or
// a capacity must come back to the same count.
#pragma once
#include "analysis/space/space.h"

#define UNLIMITED INT64_MAX

typedef struct {
    bool complete;  // else the rest is only what was seen
    bool unbounded; // some place is
    int64_t *most;  // for each place, perhaps UNLIMITED
    Bits *fired;
} Cover;

// Whether the construction applies to the search's net and view.
bool cover_applies(const Search *search);

// Gives up after a few milliseconds, unless by then it has found the net unbounded or it is told to
// be `thorough`; then it goes on in proportion to the search's effort. Freed with cover_free.
Cover cover_find(const Search *search, bool thorough);
void cover_free(Cover *cover);

// False if the construction applies and a short look finds no growth.
bool may_be_unbounded(const Search *search);

// The places that a short look finds to grow, if the construction applies. The caller frees it.
Bits *cover_growing_places(const Search *search);

// Whether the construction is blind to this place's growth.
bool *cover_rigid_places(const Net *net);
