// One version of a piece: a text and what it compiled to. It never changes and is freed with its
// last reference, so any thread may hold one.
#pragma once
#include "dsl/source.h"

#include <stdatomic.h>

typedef struct {
    Source source;
    Strings names;   // the source's name and path
    uint64_t number; // rises with each version that is made
    atomic_int references;
} Version;

// Takes over a compiled source, and copies its name and path.
Version *version_from(Source *source);
// Compiles another text, with `overrides` after any -D. It is from the file at `path`, or if that
// is NULL from wherever `like` is. It reads nothing: its used files are those of `like`. NULL if
// there is an error.
Version *version_compile(const Source *like, const char *path, const Text *text,
                         const SourceOptions *options, const Strings *overrides, Text *messages);

Version *version_hold(Version *version);
// `version` may be NULL.
void version_release(Version *version);

// As source_compile, but refuses a model that has no run.
bool compile_to_play(Source *source, const SourceOptions *options, Text *messages);
