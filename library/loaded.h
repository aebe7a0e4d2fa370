// What the library's files share: a loaded piece, and the catching of what would be printed.
#pragma once
#include "app/source.h"
#include "engine/piece/performance.h"
#include "library/petrichor.h"

#include <locale.h>

struct PetrichorPiece {
    Source source;
    Strings words; // what the source and the arguments point into
    Arguments arguments;
    Performance *performance; // for events, once some have been asked for
};

// One call into the library. While it runs, this thread's complaints go into `said`, and the host's
// locale is set aside, so that a half is 0.5 and never 0,5.
typedef struct {
    Text said;
    locale_t own, host;
} Call;

void call_begin(Call *call);
// These go round a call back to the host, which may use the library too.
void call_pause(Call *call);
void call_resume(Call *call);
// Hands the complaints to the caller, or frees them.
void call_end(Call *call, char **messages);

// These complain when they return false.
bool options_read(Arguments *arguments, Strings *kept, const char *const *options);
bool span_read(PetrichorTime begin, PetrichorTime end, Span *span);
