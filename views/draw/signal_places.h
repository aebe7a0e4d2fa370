// The places whose counts a piece's voices read, by `signal` or `level`.
#pragma once
#include "engine/piece/piece.h"

typedef struct {
    uint32_t net, place;
} SignalPlace;

typedef VEC(SignalPlace) SignalPlaces;

// Each once, in the order of the voices. The caller frees it.
SignalPlaces signal_places(const Piece *piece);
