// The deciding side of a set: what each act does to it. It keeps a performance of its own, the twin
// of the transport's, so that working out a change never touches what is playing. Given the same
// acts at the same cycles it makes the same changes, live or from a log.
#pragma once
#include "analysis/handover/handover.h"
#include "app/live/act.h"
#include "app/live/transport.h"

// All that acts set besides tokens.
typedef struct {
    Strings muted, soloed, overrides;
    bool hushed, paused;
    Rat cps;
    float knobs[KNOB_COUNT];
} Faders;

typedef struct {
    const Arguments *arguments;
    Lineage lineage;
    Handover *handover;
    Faders faders;
} Scene;

void scene_open(Scene *scene, Edition *edition, const Arguments *arguments);
void scene_close(Scene *scene);

static inline Edition *scene_edition(const Scene *scene) {
    return VEC_LAST(scene->lineage).edition;
}
static inline Playing scene_playing(const Scene *scene) {
    return (Playing){scene->handover, VEC_LAST(scene->lineage).performance};
}

bool faders_list(const Strings *voices, const char *voice);
bool faders_let_through(const Faders *faders, const char *voice);

// What an edit of the `playing` text does to the overrides.
void overrides_follow(Strings *overrides, const Text *playing, const Act *edit);
// The overrides that an edit is loaded with. The caller frees them.
Strings scene_overrides_for(const Scene *scene, const Act *edit);

// An edit changes the tempo only if its own differs from the last.
Rat scene_tempo_after(const Scene *scene, const Piece *edited);
// Whether the edit has not been loaded, or another has been taken since that bears on it.
bool scene_must_load(const Scene *scene, const Act *edit);
// Whether each operand names a voice. Complains if not.
bool voices_are_known(const Piece *piece, const Act *act);

// An act worked out but not yet done.
typedef struct {
    Change change; // for the transport
    Faders faders;
    Edition *edition;
    Handover *handover; // NULL if the nets go on as they are
    Performance *twin;
} Move;

// Complains when it returns false. Either way the move must be freed.
bool scene_prepare(Scene *scene, Act *act, Rat at, Move *move);
void scene_commit(Scene *scene, Move *move);
void move_free(Move *move);
