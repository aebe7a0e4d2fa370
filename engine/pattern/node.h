// A pattern is a tree of nodes: "a b".fast(2) is a FAST node over a SEQUENCE of two PURE ones. This
// is the one place where they are made, and the maker's store owns them. A node is an Object whose
// `op` is a NodeOp and whose `derived` is its traits.
#pragma once
#include "engine/pattern/pattern.h"
#include "engine/pattern/repeat/periodicity.h"

// clang-format off
#define NODE_LIST(X) \
    X(SILENCE) X(PURE) X(STACK) X(SEQUENCE) X(COUNT_UP) X(PICK) X(BIND) X(VARIABLE) X(READINGS) \
    X(STEPS) X(PICK_OUT) X(SECTIONS) X(INTO) X(PLAY_FOR) X(ZIP_VALUES) X(CYCLE_NUMBER) \
    X(FAST) X(SLOW) X(LATE) X(EARLY) X(REV) X(PALINDROME) X(ITER) X(REPEAT_CYCLES) \
    X(ZOOM) X(COMPRESS) X(LINGER) X(RIBBON) X(EUCLID) X(PULSES) X(BEAT) X(MORPH) X(EUCLIDISH) \
    X(WHEN) X(EVERY) X(WHENMOD) X(WITHIN) X(CHUNK) X(MASK) X(STRUCT) X(MATCHING) \
    X(PLY) X(NTH_PART) X(PRESS) X(RESTART) X(BITE) X(ECHO) X(ROT) \
    X(CONTROL) X(COMBINE) X(MAP) X(RANGE) X(PAIR) X(SHIFT_PAN) X(AS) \
    X(CHOP) X(STRIATE) X(STRIATE_BY) X(SLICE) X(SLICE_AT) X(FIT) \
    X(SCALE) X(IN_SCALE) X(TRANSPOSE) X(SCALE_TRANSPOSE) \
    X(CHORD) X(VOICING) X(ROOT_NOTES) X(NAMED_CHORD) X(ARP) X(ARP_NUMBERS) X(ROLL) \
    X(FOLLOW) X(WAVE) X(KNOB) X(RAND) X(PERLIN) X(DEGRADE) X(CHOOSE) X(CHOOSE_CYCLES) \
    X(SHUFFLE) X(SEED) X(BERLIN) \
    X(EMITS) X(FIRINGS) X(COLOURS) X(UNFOLD) X(TOKENS) X(RAMP) X(GATE) X(ACTIVE) X(PROGRESS) \
    X(DURING) X(STAND_IN) X(DEFERRED)
// clang-format on

#define NODE_ENUMERATOR(name) NODE_##name,
typedef enum { NODE_LIST(NODE_ENUMERATOR) NODE_OPS } NodeOp;

enum {
    TRAIT_SIGNAL = 1 << 0, // it may give values that have no onset
    TRAIT_SMOOTH = 1 << 1, // and those are right only when asked for at a point
    TRAIT_LIVE = 1 << 2,   // it reads a net's state or a knob
    TRAIT_RANDOM = 1 << 3,
    TRAIT_NET = 1 << 4,       // it reads a net in any way
    TRAIT_WORDS = 1 << 5,     // some of its values are text or tuples written in it
    TRAIT_CONTROLS = 1 << 6,  // some of its values are sets of controls
    TRAIT_CONSTANT = 1 << 7,  // it has the same one value at all times
    TRAIT_PATTERNED = 1 << 8, // one of this node's joined arguments is a pattern
    TRAIT_FOLLOWED = 1 << 9,  // a control that is set to it is to go on reading it during a note
    TRAIT_READINGS = 1 << 10, // some of its values are read otherwise as truths; see READINGS
    TRAIT_BITS = 16,          // above them, a bit for each stand-in that is not yet filled
};

// What each item of a node is, as a letter of NodeType.roles.
enum {
    ROLE_SOURCE = 's', // a pattern that gives events and their values
    ROLE_RHYTHM = 'r', // a pattern that gives only events
    ROLE_VALUES = 'w', // a pattern, read for each event, that gives only values
    ROLE_OTHER = 'p',  // a pattern that the node reads in its own way
    // Arguments, which stay plain values where they can. The node is scanned once for each stretch
    // over which its joined arguments hold; sampled ones are read for each event.
    ROLE_JOINED_NUMBER = 'n',
    ROLE_JOINED = 'j',
    ROLE_SAMPLED_NUMBER = 'v',
    ROLE_SAMPLED = 'a',
    ROLE_CONSTANT = 'c',
    ROLE_MORE = '*', // any number of items like the last
};

// Arguments are among this many first items.
enum { NODE_ARGUMENTS_MAX = 6 };

typedef enum {
    YIELDS_SAME,  // the values of its sources
    YIELDS_OTHER, // numbers, or what cannot be known
    YIELDS_CONTROLS,
    YIELDS_WORKED, // controls if it is given any, else numbers
} Yield;

typedef struct Scan Scan;
typedef struct ScanView ScanView;
typedef struct Inference Inference;

// A node at work: `items` are its first ones, with each joined argument a plain value.
typedef struct {
    const Object *node;
    const Value *items;
    const ScanView *view; // NULL for a period rule
} NodeVisit;

// Says when a node repeats. Checks rely on the answer: a longer period than the shortest is fine,
// and so is "unknown", but a wrong one gives wrong verdicts. repeat/inference.h has common rules.
typedef Periodicity PeriodRule(Inference *inference, NodeVisit visit);

// It has `scan`, which appends its events, or `change`, which is given each event of its first
// item and says whether to keep it.
typedef struct {
    const char *name;
    const char *roles;
    PeriodRule *period;
    void (*scan)(Scan *scan, NodeVisit visit);
    bool (*change)(Scan *scan, const NodeVisit *visit, Event *event);
    void (*expand)(Scan *scan, NodeVisit visit, const Event *outer); // for scan_expanded
    Yield yields;
    unsigned traits;
} NodeType;

// Defines a node of NODE_LIST. Without a period rule it does not compile.
#define NODE_TYPE(id, name, roles, rule, ...)                                                      \
    const NodeType id##_node = {name, roles, (rule), __VA_ARGS__}
#define NODE_DECLARATION(name) extern const NodeType name##_node;
NODE_LIST(NODE_DECLARATION)
extern const NodeType *const node_types[NODE_OPS];

char node_role(const NodeType *type, size_t item);
// Whether the node's values come from that item.
static inline bool node_takes_values(const Object *node, size_t item) {
    char role = node_role(node_types[node->op], item);
    return role == ROLE_SOURCE || role == ROLE_VALUES;
}
// The first joined argument from `item` on that is a pattern; the node's count if there is none.
size_t node_next_joined(const Object *node, size_t item);

static inline bool node_is(Value value, NodeOp op) {
    return value_is(value, VALUE_PATTERN) && value.object->op == op;
}
static inline Value node_without_steps(Value pattern) {
    return node_is(pattern, NODE_STEPS) ? pattern.object->items[0] : pattern;
}
static inline uint64_t node_traits(Value value) {
    bool has_traits = value_is(value, VALUE_PATTERN) || value_is(value, VALUE_TRANSFORM);
    return has_traits ? (uint64_t)value.object->derived.num : 0;
}

// Written out in full. Each `every` or `jux` doubles it, so this leaves room for twenty of them.
enum { PATTERN_SIZE_MAX = 1 << 27 };
// Calls and objects that one call or one string leads to: a fraction of a second's work.
enum { MAKING_STEPS_MAX = 400000 };
// Steps in a sequence, slices of an event, and the like: far beyond what can be heard.
enum { PARTS_MAX = 1 << 16 };

// Makes nodes. After a failure it gives silence, so that callers need test only at the end.
typedef struct {
    Store *store;
    Failure *failure;
    SourceSpan at;
    bool failed;
    int64_t steps;
} Maker;

Value maker_fail(Maker *maker, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// False once anything has failed.
bool maker_spend(Maker *maker, int64_t steps);
// Any object, checked against the limits.
Value maker_object(Maker *maker, ValueKind kind, unsigned op, const Value *items, size_t count,
                   Value derived);

// In normal form. Plain values are accepted for patterns; `items` may be overwritten.
Value node_make(Maker *maker, NodeOp op, Value *items, size_t count);
#define NODE(maker, op, ...)                                                                       \
    node_make(maker, NODE_##op, (Value[]){__VA_ARGS__},                                            \
              sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))

Value node_silence(Maker *maker);
// The plain value of a pattern that has just one, else the pattern.
Value plain_of(Value pattern);
// The pattern, read once a cycle if it is smooth: otherwise its value over a span would depend on
// where a query happened to start.
Value node_steady(Maker *maker, Value pattern);
// 0, 1 … count - 1 and round again, one each cycle.
Value counting_cycles(Maker *maker, Value count);
// Steps that share a cycle; equally if `weights`, which are positive, is NULL.
Value node_sequence(Maker *maker, const Value *steps, const Rat *weights, size_t count);
// A tuple of the running totals of `weights`, scaled to whole numbers; BLACK if all are the same.
Value node_bounds(Maker *maker, const Rat *weights, size_t count);

// The first value written in the pattern, among its text and tuples, that `accept` turns down: its
// PURE node, or NULL.
const Object *node_find_misfit(Value pattern, bool (*accept)(Value value));
