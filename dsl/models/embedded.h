// PNML cannot express most of what a piece says, so the PNML that we write carries the piece's text
// inside it. When such a file is read, that text is used only if the PNML nets around it still
// match it.
#pragma once
#include "models/loader.h"

typedef struct {
    Text text;     // the piece; empty if the file carries none
    Piece *edited; // that piece, loaded, if the nets no longer match it
} Origin;

void origin_free(Origin *origin);

// As load_model. The caller frees the origin.
Piece *load_model_with_origin(const char *text, size_t length, Origin *origin,
                              Diagnostics *diagnostics);

// Replaces the loader's piece with the one that the document carries, if it has one that matches.
void embedded_restore(ModelLoader *loader, const Xml *root, Origin *origin);

// Whether places, counts and arcs alone decide which orders of firing the net allows.
bool net_is_place_transition(const Net *net);
