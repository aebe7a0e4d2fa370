// A `!midi` line: which keys or knob go to which place or `let`.
#pragma once
#include "engine/base/rat.h"

#include <stddef.h>

typedef enum { ROUTE_KEYS, ROUTE_RELEASES, ROUTE_KNOB } RouteSource;
// A key's or knob's number, its velocity or position, and its channel.
typedef enum { ROUTE_NUMBER, ROUTE_AMOUNT, ROUTE_CHANNEL } RouteField;

enum { ROUTE_FIELDS_MAX = 3, ROUTE_ANY_CHANNEL = -1, MIDI_ROUTES_MAX = 4096 };

typedef struct {
    RouteSource source;
    int first, last, channel;
    const char *net; // NULL if `name` is a `let`
    const char *name;
    RouteField fields[ROUTE_FIELDS_MAX]; // of the colour or value; several make a tuple
    size_t field_count;
    Rat least, most, step; // what an amount from 0 to 127 becomes; the step may be zero
} MidiRoute;
