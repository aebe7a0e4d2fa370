// The functions of the verbs. Each fills in its call's `update` and returns true, or says in
// `messages` why it cannot. It changes nothing else, since the update may yet be thrown away.
#pragma once
#include "analysis/handover/poke.h"
#include "dsl/messages.h"
#include "live/set_state.h"
#include "live/verbs.h"

#define VERB_DECLARE(name, operands, help, run, traits, variant) bool run(const VerbCall *call);
LIVE_VERBS(VERB_DECLARE)

// Says that there is no such thing, and what is near. Returns false.
bool verb_unknown_name(const VerbCall *call, const char *what, const Nearest *nearest);
// Sets the net and the node that the first operand and --net name, or says why it cannot.
bool verb_find_node(const VerbCall *call, Poke *poke);
