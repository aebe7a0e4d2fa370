// The drawings of the nets that are playing, kept so that an edit moves as little as it can.
#pragma once
#include "live/version.h"
#include "views/draw/diagram.h"

typedef struct {
    const char *net; // its name, in the diagram's arena
    Diagram diagram;
} Exhibit;

// All zeros is an empty one.
typedef struct {
    VEC(Exhibit) exhibits;
    uint64_t version;
    Text json; // the `Gallery` of page/protocol.js
} Gallery;

// Brings it up to this version, unless `cancel` cuts that short.
void gallery_update(Gallery *gallery, const Version *version, const atomic_bool *cancel);
void gallery_free(Gallery *gallery);
