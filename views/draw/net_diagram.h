// A net as a diagram, not yet laid out. Node i stands for the selection's family i.
#pragma once
#include "views/draw/selection.h"
#include "views/draw/snapshot.h"

typedef struct {
    const Piece *piece;
    const Net *net;
    const Selection *selection;
    const Snapshot *snapshot; // NULL leaves the tokens out, with room for a live page's colours
    bool short_names;         // the steps of a `ring` go by their numbers and sounds
} NetView;

Diagram net_diagram(const NetView *view);

// Appends what the picture leaves out, as a sentence; nothing if it shows the whole net.
void write_selection_note(Text *out, const NetView *view);

typedef struct {
    const char *style, *meaning;
    Head head;
} ArcLook;

extern const ArcLook ARC_LOOKS[ARC_KINDS];
