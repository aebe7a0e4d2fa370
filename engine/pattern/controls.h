// The named parameters of a sound, as SuperDirt knows them, and the sets of them that events carry.
#pragma once
#include "engine/pattern/frame.h"
#include "engine/value/value.h"

typedef enum { CONTROL_TAKES_NUMBER, CONTROL_TAKES_INTEGER, CONTROL_TAKES_TEXT } ControlType;

typedef enum {
#define CONTROL(id, ...) CONTROL_##id,
#include "engine/pattern/control_table.h"
#undef CONTROL
    CONTROL_COUNT,
    CONTROL_CUSTOM = CONTROL_COUNT
} ControlId;

typedef enum {
    CONTROL_FOR_SAMPLER = 1, // the built-in sound uses it
    CONTROL_FOR_DIRT = 2,    // SuperDirt understands it
    CONTROL_FOR_MIDI = 4,    // it goes into a MIDI message
    CONTROL_MOVES = 8,       // it can follow a signal while its note sounds, when asked to
    CONTROL_FOLLOWS = 16,    // and it follows a net or a knob unasked
    CONTROL_FOR_DESK = 32,   // it sets an effect on a bus
} ControlTrait;

// A row of control_table.h. Its aliases and help are in the table of functions.
typedef struct {
    const char *name;
    ControlType type;
    unsigned traits;
    double usual, least, most;
} ControlInfo;
extern const ControlInfo control_table[CONTROL_COUNT];

static inline const char *control_name(ControlId id) {
    return control_table[id].name;
}
static inline ControlType control_type(ControlId id) {
    return control_table[id].type;
}
static inline bool control_is(ControlId id, ControlTrait trait) {
    return control_table[id].traits & trait;
}

// What the parts of a value such as `800:0.2` set, in order. The count is 0 if it can have none.
typedef struct {
    size_t count;
    ControlId ids[5];
} ControlFields;
ControlFields control_fields(ControlId id);
// The words that a control takes, ending with NULL; or NULL if it takes any.
const char *const *control_words(ControlId id);
// On a note, such a control works on the sum of the note's voice.
static inline bool control_is_only_for_desk(ControlId id) {
    return control_is(id, CONTROL_FOR_DESK) && !control_is(id, CONTROL_FOR_SAMPLER);
}

// A user's own controls, from p('name', VALUE), on one event.
enum { CUSTOM_CONTROLS_MAX = 32 };

// An event's controls laid out for reading. Only entries whose bit is in `present` are set; each is
// text or numeric as its type says.
typedef struct {
    uint64_t present[(CONTROL_COUNT + 63) / 64];
    Value values[CONTROL_COUNT];
    size_t custom_count;
    struct {
        const char *name;
        Value value;
    } custom[CUSTOM_CONTROLS_MAX];
} ControlSet;

// Reads any event's value where controls are needed: a bare word is `s` (`bd:3` is `s` and `n`),
// and a bare number is `midinote`.
void controls_read(Value event_value, ControlSet *set);

static inline bool controls_have(const ControlSet *set, ControlId id) {
    return (set->present[id / 64] >> id % 64) & 1;
}
static inline void controls_set(ControlSet *set, ControlId id, Value value) {
    set->present[id / 64] |= UINT64_C(1) << id % 64;
    set->values[id] = value;
}
static inline void controls_remove(ControlSet *set, ControlId id) {
    set->present[id / 64] &= ~(UINT64_C(1) << id % 64);
}
// These two are much quicker than assigning the whole struct.
void controls_clear(ControlSet *set);
void controls_copy(ControlSet *set, const ControlSet *from);

// The first control that the set has from `id` on, or CONTROL_COUNT.
static inline ControlId controls_next(const ControlSet *set, unsigned id) {
    for (; id < CONTROL_COUNT; id = (id | 63) + 1)
        if (set->present[id / 64] >> id % 64)
            return (ControlId)(id + (unsigned)__builtin_ctzll(set->present[id / 64] >> id % 64));
    return CONTROL_COUNT;
}
#define EACH_CONTROL(id, set)                                                                      \
    for (ControlId id = controls_next(set, 0); id < CONTROL_COUNT; id = controls_next(set, id + 1))

// Each control that the set has: the named ones in the table's order, then the user's own.
static inline void controls_visit(const ControlSet *set,
                                  void (*visit)(void *context, const char *name, Value value),
                                  void *context) {
    EACH_CONTROL (id, set)
        visit(context, control_name(id), set->values[id]);
    for (size_t i = 0; i < set->custom_count; i++)
        visit(context, set->custom[i].name, set->custom[i].value);
}
static inline double controls_number(const ControlSet *set, ControlId id, double otherwise) {
    return controls_have(set, id) ? value_double(set->values[id]) : otherwise;
}
static inline const char *controls_text(const ControlSet *set, ControlId id,
                                        const char *otherwise) {
    return controls_have(set, id) ? value_string(set->values[id]) : otherwise;
}

// How a control follows a signal, for pattern_control_at. It is plain data that
// stays good for as long as the piece does.
typedef struct {
    Value pattern; // in the piece's store
    Frame frame;
    uint64_t seed;
    double scale, offset; // arithmetic done on the control since
    bool asked;           // by `follow`
    bool live;            // it reads a net or a knob, so its future is not known
} ControlSource;

// Whether the control follows anything; only one that CONTROL_MOVES can.
bool controls_source(Value event_value, ControlId id, ControlSource *source);
