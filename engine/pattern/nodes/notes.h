// What the nodes about pitch share, and the words that their functions take.
#pragma once
#include "engine/pattern/control_list.h"

// The note that `anchor`, or the second field of `mode`, gave the event; else BLACK.
Value event_anchor(Scan *scan, const Event *event);

// The orders in which `arp` can play a chord, then NULL.
extern const char *const arp_orders[];

// The index of the text among `words`, which end with NULL; or -1.
int word_index(const char *const *words, Value text);
