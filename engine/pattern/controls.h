// The named parameters of a sound, as SuperDirt knows them, and the sets of them that events carry.
#pragma once
#include "engine/pattern/frame.h"
#include "engine/value/value.h"

typedef enum { CONTROL_TAKES_NUMBER, CONTROL_TAKES_INTEGER, CONTROL_TAKES_TEXT } ControlType;

// X(ID, name, type)
// clang-format off
#define CONTROL_LIST(X) \
    X(S, "s", TEXT) X(N, "n", NUMBER) X(NOTE, "note", NUMBER) X(MIDINOTE, "midinote", NUMBER) \
    X(OCTAVE, "octave", INTEGER) X(SPEED, "speed", NUMBER) X(UNIT, "unit", TEXT) \
    X(BEGIN, "begin", NUMBER) X(END, "end", NUMBER) X(ACCELERATE, "accelerate", NUMBER) \
    X(LOOP, "loop", NUMBER) X(LEGATO, "legato", NUMBER) X(SUSTAIN, "sustain", NUMBER) \
    X(CUT, "cut", INTEGER) X(GAIN, "gain", NUMBER) X(AMP, "amp", NUMBER) \
    X(OVERGAIN, "overgain", NUMBER) X(PAN, "pan", NUMBER) X(CHANNEL, "channel", INTEGER) \
    X(FADETIME, "fadeTime", NUMBER) X(ATTACK, "attack", NUMBER) X(HOLD, "hold", NUMBER) \
    X(RELEASE, "release", NUMBER) X(CURVE, "curve", NUMBER) X(CUTOFF, "cutoff", NUMBER) \
    X(RESONANCE, "resonance", NUMBER) X(HCUTOFF, "hcutoff", NUMBER) \
    X(HRESONANCE, "hresonance", NUMBER) X(BANDF, "bandf", NUMBER) X(BANDQ, "bandq", NUMBER) \
    X(SHAPE, "shape", NUMBER) X(CRUSH, "crush", NUMBER) X(COARSE, "coarse", NUMBER) \
    X(VOWEL, "vowel", TEXT) X(TREMOLORATE, "tremolorate", NUMBER) \
    X(TREMOLODEPTH, "tremolodepth", NUMBER) X(PHASERRATE, "phaserrate", NUMBER) \
    X(PHASERDEPTH, "phaserdepth", NUMBER) X(ORBIT, "orbit", INTEGER) X(DELAY, "delay", NUMBER) \
    X(DELAYTIME, "delaytime", NUMBER) X(DELAYFEEDBACK, "delayfeedback", NUMBER) \
    X(LOCK, "lock", NUMBER) X(ROOM, "room", NUMBER) X(SIZE, "size", NUMBER) X(DRY, "dry", NUMBER) \
    X(NUDGE, "nudge", NUMBER) X(LAG, "lag", NUMBER) X(OFFSET, "offset", NUMBER) \
    X(DUCK, "duck", INTEGER) X(DUCKDEPTH, "duckdepth", NUMBER) X(DUCKTIME, "ducktime", NUMBER) \
    X(MIDICHAN, "midichan", INTEGER) X(CCN, "ccn", INTEGER) X(CCV, "ccv", NUMBER) \
    X(VELOCITY, "velocity", NUMBER) X(LIMITERTYPE, "limitertype", INTEGER) X(OSC, "osc", TEXT)
// clang-format on

#define CONTROL_ENUMERATOR(id, name, type) CONTROL_##id,
typedef enum {
    CONTROL_LIST(CONTROL_ENUMERATOR) CONTROL_COUNT,
    CONTROL_CUSTOM = CONTROL_COUNT
} ControlId;

const char *control_name(ControlId id);
ControlType control_type(ControlId id);

// A user's own controls, from p('name', VALUE), on one event.
enum { CUSTOM_CONTROLS_MAX = 32 };

// An event's controls laid out for reading. Only entries whose bit is in `present` are set; each is
// text or numeric as its type says.
typedef struct {
    uint64_t present;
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
    return (set->present >> id) & 1;
}

// Each control that the set has: the named ones in the table's order, then the user's own.
static inline void controls_visit(const ControlSet *set,
                                  void (*visit)(void *context, const char *name, Value value),
                                  void *context) {
    for (uint64_t left = set->present; left != 0; left &= left - 1) {
        ControlId id = (ControlId)__builtin_ctzll(left);
        visit(context, control_name(id), set->values[id]);
    }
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

// How a control follows a net's signal or a knob, for pattern_control_at. It is plain data that
// stays good for as long as the piece does.
typedef struct {
    Value pattern; // in the piece's store
    Frame frame;
    uint64_t seed;
    double scale, offset; // arithmetic done on the control since
} ControlSource;

// Whether the control follows anything; only cutoff, hcutoff, bandf, gain, amp and pan can.
bool controls_source(Value event_value, ControlId id, ControlSource *source);
