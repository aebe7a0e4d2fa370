// The orders in which `arp` can play a chord.
#pragma once
#include "engine/value/value.h"

// Then NULL.
extern const char *const arp_orders[];

// Its index among those, or -1.
int arp_order_find(Value name);
