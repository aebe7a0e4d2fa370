// One version of the piece that is being played. It never changes, and is freed with its last
// reference, so any thread may hold it.
#pragma once
#include "app/source.h"

#include <stdatomic.h>

typedef struct {
    Source source;
    uint64_t version; // rises with each text that is loaded
    atomic_int references;
} Edition;

// Takes over an open source.
Edition *edition_from(Source *source);
// Loads another text in place of `like`'s, with `overrides` after any -D. Reports what is wrong,
// and returns NULL if anything is.
Edition *edition_load(const Edition *like, const Text *text, const Arguments *arguments,
                      const Strings *overrides);

Edition *edition_hold(Edition *edition);
void edition_release(Edition *edition);

// Drops each "NAME=EXPR" whose `let` the new text has changed or removed: the newer word wins.
void overrides_follow_edit(Strings *overrides, const Text *old_text, const Text *new_text);
// Adds "NAME=EXPR" in place of any for that name.
void overrides_set(Strings *overrides, const char *name, const char *expression);
