// What the files behind petrichor.h share: a loaded piece, and what surrounds each call.
#pragma once
#include "dsl/messages.h"
#include "engine/piece/performance.h"
#include "library/options/arguments.h"
#include "library/petrichor.h"

#include <locale.h>

struct PetrichorPiece {
    Source source;
    char *path; // the source's, or NULL
    SourceOptions options;
    Performance *performance; // for events, once some have been asked for
};

// One call into the library. While it runs, the host's locale is set aside, so that a half is 0.5
// and never 0,5.
typedef struct {
    Text messages;
    locale_t own, host;
} LibraryCall;

void call_begin(LibraryCall *call);
// These go round a call back to the host, which expects its own locale.
void call_pause(LibraryCall *call);
void call_resume(LibraryCall *call);
// Hands the call's messages to the host, or frees them if `messages` is NULL.
void call_end(LibraryCall *call, char **messages);

// Reads the `options` of a call, which may be NULL. The arguments point into them.
bool options_read(Arguments *arguments, const char *const *options);
bool span_read(PetrichorTime begin, PetrichorTime end, Span *span, Text *messages);
