// What the commands so far have made of a set: its version, tokens, tempo and mutes. It has a
// performance of its own, the twin of the transport's, so that working out a command never touches
// what is playing. The same commands at the same cycles give the same changes, live or from a log.
#pragma once
#include "analysis/handover/handover.h"
#include "live/fades.h"
#include "live/revisions.h"
#include "live/transport.h"

// All that commands set besides tokens.
typedef struct {
    Strings muted, soloed, overrides;
    Strings stopped; // voices that are silent until they are evaluated again
    bool hushed, paused;
    VoiceFades fades;
    Rat cps;            // the tempo, or where its ramp will end
    bool follows_tempo; // the piece's pattern sets it instead
    float knobs[KNOB_COUNT];
} SetSettings;

typedef struct {
    const SourceOptions *options; // what edits are compiled with; the caller's
    History history;
    Handover *handover;
    SetSettings settings;
    Revisions revisions;
    uint32_t song;               // how many have come before this one
    SourceOptions later_options; // those of every song but the first, which alone has the -D
} SetState;

void set_state_open(SetState *state, Version *version, const SourceOptions *options);
void set_state_close(SetState *state);

static inline Version *set_state_version(const SetState *state) {
    return VEC_LAST(state->history).version;
}
static inline Playing set_state_playing(const SetState *state) {
    return (Playing){state->handover, VEC_LAST(state->history).performance};
}

bool voice_list_has(const Strings *list, const char *voice);
// Puts the voices that the command names (all, if it has no operands) on the list or takes them
// off, and drops those that the piece lacks. `command` may be NULL.
void voice_list_update(Strings *list, const Piece *piece, const LiveCommand *command, bool listed);
bool voice_is_audible(const SetSettings *settings, const char *voice);

// An edit changes the tempo only if its own differs from the last version's.
bool set_state_keeps_tempo(const SetState *state, const Piece *edited);
Rat set_state_tempo_after(const SetState *state, const Piece *edited);
// Whether the edit has not been compiled, or another that bears on it has been taken since.
bool set_state_must_compile(const SetState *state, const LiveCommand *edit);
// What the songs after the first are compiled with. It points into the first's.
SourceOptions later_song_options(const SourceOptions *first);
// Sets a resolved edit's `compiled`, which is NULL after an error. Any thread may call it.
void edit_compile(LiveCommand *edit, const Version *playing, const SourceOptions *options,
                  const Strings *overrides, Text *messages);

// A command that has been worked out but not yet done.
typedef struct {
    TransportChange change;
    SetSettings settings;
    Version *version;
    const LiveCommand *edit; // that made the version, or NULL
    Handover *handover;      // NULL if the nets go on as they are
    Performance *twin;       // for the state, as the change's is for the transport
    Text answer;             // for whoever asked, once it is certain
} SetUpdate;

// What the function of a verb is given.
struct VerbCall {
    LiveCommand *command;
    Text *messages;
    const Piece *piece;
    const SetState *state;
    // It starts as "nothing changes". It is NULL when a verb that takes names is only to look them
    // up in `piece`, for a command that will act later.
    SetUpdate *update;
    struct Session *session; // an unlogged verb has this in place of the three above
};

// The update must be freed even if this fails.
bool set_state_prepare(const SetState *state, LiveCommand *command, Rat at, SetUpdate *update,
                       Text *messages);
// The state must not have changed since the update was prepared, nor its command been freed.
void set_state_commit(SetState *state, SetUpdate *update);
void set_update_free(SetUpdate *update);
