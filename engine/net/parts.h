// Splits a net into its connected parts, each a net of its own with the same name and rules.
// A part has no name tables: look a name up in the whole net. There is always at least one part.
#pragma once
#include "engine/net/net.h"

typedef struct {
    const Net *net;
    const uint32_t *places, *transitions; // the whole net's index for each of the part's
} Part;

typedef struct {
    uint32_t part, index;
} PartIndex;

typedef struct {
    Part *items; // in order of first transition; places that no arc touches make one last part
    size_t count;
    PartIndex *of_place, *of_transition;
    const Net *whole;
    Arena arena;
} Parts;

// For questions that ignore time and policy.
Parts parts_connected(const Net *net);
// For performances: under `event` timing all transitions compete, so the net is one part.
Parts parts_performed(const Net *net);
// The net as a single part.
Parts parts_whole(const Net *net);
void parts_free(Parts *parts);
