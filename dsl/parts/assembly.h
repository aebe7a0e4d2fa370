// A `join` line on its way to a flat net: parts are instantiated and wired (instances.c), the sets
// of transitions that fire together are found (joints.c), and each becomes one (flatten.c).
//
// A wire joins two ports. A transition of the flat net is a *joint*: a connected set of the parts'
// own transitions that uses each wire at both ends or at neither. No two of its members share a
// port or a place. A port that no wire reaches holds nothing back.
#pragma once
#include "dsl/assemble/draft.h"

// On each side of one part; a boundary made of several parts may be wider.
enum { PORTS_MAX = 32 };

// A part with its arguments filled in. Uses with equal arguments share one.
typedef struct {
    Net *net; // under the part's own names
    uint32_t left_count, right_count;
    // For each transition, a bit for each port: the left ones from 0, the right ones from
    // PORTS_MAX.
    const uint64_t *ports;
} Leaf;

// One use of a leaf.
typedef struct {
    const char *name;
    uint32_t leaf;
    const uint32_t *places; // the flat net's index for each of the leaf's
} Instance;

typedef struct {
    uint32_t instance, transition; // the latter in the leaf's net
} FusionMember;

typedef struct {
    uint32_t member_count;
    const FusionMember *members;
} Fusion;

typedef struct {
    uint32_t instance, port;
} PortEnd;

// The part whose statements are running.
typedef struct PartDraft {
    KeySet names;
    uint8_t numbers[2 * PORTS_MAX]; // for each name
    uint32_t counts[2];             // left and right
} PartDraft;

typedef struct {
    Loader *loader;
    Draft *draft;
    SourceSpan at;
    VEC(Leaf) leaves;
    KeySet leaf_keys; // a part and its arguments, numbered as the leaves are
    VEC(Instance) instances;
    KeySet instance_names;
    Indices first_end;     // for each instance, where its ports start in `far_ends`
    VEC(PortEnd) far_ends; // of each port's wire; the instance is NO_INDEX if it has none
    VEC(Fusion) joints;
    Arena arena;
} Assembly;

static inline const Leaf *leaf_of(const Assembly *assembly, uint32_t instance) {
    return &assembly->leaves.items[assembly->instances.items[instance].leaf];
}

static inline const Transition *transition_of(const Assembly *assembly, FusionMember member) {
    return &leaf_of(assembly, member.instance)->net->transitions[member.transition];
}

static inline PortEnd *far_end(const Assembly *assembly, PortEnd end) {
    uint32_t index = end.port < PORTS_MAX
                         ? end.port
                         : end.port - PORTS_MAX + leaf_of(assembly, end.instance)->left_count;
    return &assembly->far_ends.items[assembly->first_end.items[end.instance] + index];
}

// The leaf for a part with these arguments, or NO_INDEX.
uint32_t leaf_for(Assembly *assembly, const Statement *part, const Value *arguments);
bool assemble_wiring(Assembly *assembly, const Wiring *wiring);
bool find_joints(Assembly *assembly);
bool flatten_joints(Assembly *assembly);

// Makes `parameters` the only local names in force. The caller frees the result.
Definition *enter_part(Loader *loader, const Statement *part, const Value *arguments);
