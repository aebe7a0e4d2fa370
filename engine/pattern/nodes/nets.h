// What the nodes that read a net share. The first item of each is the net.
#pragma once
#include "engine/pattern/net_value.h"
#include "engine/pattern/scan.h"

// How a pattern that a firing carries is laid over it.
typedef enum {
    CARRY_FREE,    // in absolute time
    CARRY_RESTART, // from its own cycle 0
    CARRY_SQUEEZE, // one cycle fitted to the firing
    CARRY_FIT,     // squeezed into a firing shorter than a cycle, else restarted
} Carry;

// A ramp starts at most this many cycles before the change that it leads to. It bounds how far
// ahead of the music a net must be run.
enum { RAMP_CYCLES_MAX = 16 };

// NULL if the node is sure to be silent: it plays colours and the net has none, or the query has no
// such net, as when a colour has outlived an edit.
Run *net_run(Scan *scan, const Object *node);

// The net's own time that the view covers. A point that looks back gets a little length before it.
// False after failing.
bool net_span(Scan *scan, NodeVisit visit, const Run *run, Span *own);

// A span of the net's time in the query's; false, after failing, on overflow.
bool net_place_span(Scan *scan, NodeVisit visit, Span own, Span *placed);

// What the node plays for a firing: a value, a pattern, or BLACK.
Value net_firing_value(const Object *node, const Net *net, const Firing *firing);
