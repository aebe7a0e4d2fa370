// Opens a system library when it is first needed. Graphviz and libmicrohttpd bring in a dozen more,
// which linking them would make every command load before its first sound.
#pragma once
#include "engine/base/failure.h"

#include <stddef.h>

typedef struct {
    const char *name;
    void *destination; // the pointer to set, to a function or to data
} LateSymbol;

// For lists of names: a member of a struct of pointers, and its entry for a struct called `late`.
#define LATE_MEMBER(name) __typeof__(name) *name;
#define LATE_SYMBOL(name) {#name, &late.name},

// The library stays open. `needed` completes "this needs …" in the failure.
bool late_library_open(const char *file, const LateSymbol *symbols, size_t count,
                       const char *needed, Failure *failure);
