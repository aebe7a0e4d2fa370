// How a net was put together from parts with boundaries, kept so that questions about it can be
// answered part by part.
//
// A wire joins two ports. A transition of the flat net is a *joint*: a connected set of the parts'
// own transitions that uses each wire at both ends or at neither. No two of its members share a
// port or a place. A port that no wire reaches holds nothing back.
#pragma once
#include "engine/net/net.h"

// On each side of one part; a boundary made of several parts may be wider.
enum { PORTS_MAX = 32 };

// A bit for each port, the first declared in the lowest.
typedef struct {
    uint32_t left, right;
} PortSet;

// A part with its arguments filled in. Uses with equal arguments share one.
typedef struct {
    Net *net; // under the part's own names
    uint32_t left_count, right_count;
    const PortSet *ports; // for each transition
} Leaf;

// One use of a leaf.
typedef struct {
    const char *name;
    uint32_t leaf;
    const uint32_t *places; // the flat net's index for each of the leaf's
} Instance;

typedef enum {
    SHAPE_INSTANCE,
    SHAPE_SERIES, // each child's right ports are wired to the next one's left ports, in order
    SHAPE_BESIDE, // the children's ports follow one another on both sides
    SHAPE_LOOP,   // its one child's right ports are wired to its left ones, which leaves no ports
} ShapeKind;

typedef struct Shape Shape;
struct Shape {
    ShapeKind kind;
    uint32_t left_count, right_count;
    uint32_t instance; // instances are numbered from left to right
    const Shape *children;
    size_t child_count;
};

typedef struct {
    uint32_t instance, transition; // the latter in the leaf's net
} Member;

typedef struct {
    uint32_t transition; // in the flat net
    uint32_t member_count;
    const Member *members;
} Joint;

// One `join` line. All but the leaves' nets lives in the piece's arena.
typedef struct Composition {
    uint32_t net;
    // No other line adds to the net, so its places are the instances' and its transitions the
    // joints.
    bool is_whole_net;
    Shape shape;
    const Leaf *leaves;
    const Instance *instances;
    const Joint *joints;
    size_t leaf_count, instance_count, joint_count;
} Composition;

static inline void composition_release(const Composition *composition) {
    for (size_t i = 0; i < composition->leaf_count; i++)
        net_free(composition->leaves[i].net);
}
