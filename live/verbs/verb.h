// What the function of a verb is given. It fills in `update` and returns true, or says in
// `messages` why it cannot. It changes nothing else, since the update may yet be thrown away.
#pragma once
#include "analysis/handover/poke.h"
#include "dsl/messages.h"
#include "live/set_state.h"
#include "live/verbs.h"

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

#define VERB_DECLARE(name, operands, help, run, traits, variant) bool run(const VerbCall *call);
LIVE_VERBS(VERB_DECLARE)

// Says that there is no such thing, and what is near. Returns false.
bool verb_unknown_name(const VerbCall *call, const char *what, const Nearest *nearest);
