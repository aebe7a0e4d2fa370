// The drawings of the nets that are playing, kept so that an edit moves as little as it can.
#pragma once
#include "live/version.h"
#include "views/draw/diagram.h"

typedef struct {
    const char *net; // its name, in the diagram's arena
    Diagram diagram;
} NetDrawing;

// All zeros is an empty one.
typedef struct {
    VEC(NetDrawing) nets;
    uint64_t version;
    Text json; // the `Drawings` of app/web/page/protocol.js
} Drawings;

// How the host runs Graphviz: `settle` and `context` are as in a Diagram.
typedef struct {
    void (*settle)(Diagram *diagram, const DiagramComponent *component, void *context);
    void *context;
    Failure *failure; // where `settle` says why it fell back on rings
} SpringLayout;

// Brings them up to this version, if it is newer.
void drawings_update(Drawings *drawings, const Version *version, const SpringLayout *springs);
void drawings_free(Drawings *drawings);
