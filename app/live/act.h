// Something that a performer asks of a running player, from `send`, OSC, MIDI, the web view or a
// log.
#pragma once
#include "app/live/edition.h"

typedef enum {
    ACT_INJECT,
    ACT_REMOVE,
    ACT_CLEAR,
    ACT_FIRE,
    ACT_GOTO,
    ACT_RESET,
    ACT_EVAL,
    ACT_SET,
    ACT_MUTE,
    ACT_UNMUTE,
    ACT_SOLO,
    ACT_UNSOLO,
    ACT_HUSH,
    ACT_CPS,
    ACT_BPM,
    ACT_SEEK,
    ACT_PAUSE,
    ACT_RESUME,
    ACT_KNOB,
    ACT_STATUS,
    ACT_WATCH,
    ACT_QUIT,
    ACT_KINDS
} ActKind;

// By kind, with the operands of each as its `value`.
extern const Option VERBS[ACT_KINDS + 1];

typedef struct {
    ActKind kind;
    Strings words; // all but --at: what a log keeps
    VEC(const char *) operands;
    const char *net; // or NULL
    int64_t count;
    bool json;
    bool keeps_hush; // an evaluation that a hush came after, while it waited
    Rat every;       // it acts on the next multiple of this; zero is at once, and invalid unsaid
    Text text;       // of an evaluation
    // An edit that has been loaded already, and the scene's edition that it was loaded against.
    Edition *loaded;
    uint64_t loaded_against;
} Act;

// Complains when it returns false. Either way the act must be freed.
bool act_parse(Act *act, const char *const *words, size_t count);
void act_free(Act *act);
void act_write(Text *out, const Act *act);
void act_keep_hush(Act *act);

static inline bool act_is_poke(const Act *act) {
    return act->kind <= ACT_RESET;
}

static inline bool act_chooses_voices(const Act *act) {
    return act->kind >= ACT_MUTE && act->kind <= ACT_UNSOLO;
}

static inline bool act_is_edit(const Act *act) {
    return act->kind == ACT_EVAL || act->kind == ACT_SET;
}
