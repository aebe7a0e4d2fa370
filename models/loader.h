// What the readers of each format share while a model loads.
#pragma once
#include "engine/base/diagnostics.h"
#include "engine/net/builder.h"
#include "engine/piece/piece.h"
#include "models/xml.h"
#include "typed/rule.h"

typedef struct {
    const char *text;
    size_t length;
    Piece *piece;
    Diagnostics *diagnostics;
    size_t error_count;
    bool is_typed;                      // the net that is being read
    TypedFeatures features;             // and what it uses, if so
    Budget budget;                      // of the latest evaluation
    int64_t steps_granted, steps_spent; // to that evaluation, and by all before it
    Arena scratch;                      // lasts while the model loads
} ModelLoader;

// Both record an error and return false.
bool model_refuse(ModelLoader *loader, SourceSpan at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool model_refuse_failure(ModelLoader *loader, const Failure *failure);

// Reads a whole number from `least` to `most`, or refuses it as `what`.
bool model_read_integer(ModelLoader *loader, const char *text, SourceSpan at, const char *what,
                        int64_t least, int64_t most, int64_t *result);
