// What `send set NAME EXPR` has overridden, as a list of "NAME=EXPR".
#pragma once
#include "live/command.h"

// A `set` adds its override, in place of any for that name, and an `unset` drops those that it
// names. An `eval` drops each override whose `let` it changes or removes, compared with the
// `playing` text, because the newer word wins. False if an `unset` names one that is not there.
bool overrides_follow(Strings *overrides, const Source *playing, const LiveCommand *edit,
                      Text *messages);
