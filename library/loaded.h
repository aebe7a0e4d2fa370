// What the library's files share: a loaded piece, and the catching of what would be printed.
#pragma once
#include "app/source.h"
#include "engine/piece/performance.h"
#include "library/petrichor.h"

struct PetrichorPiece {
    Source source;
    Strings words; // what the source and the arguments point into
    Arguments arguments;
    Performance *performance; // for events, once some have been asked for
};

// From here on, this thread's complaints go into `said`, which starts empty.
void messages_begin(Text *said);
// Ends that, and hands them to the caller or frees them.
void messages_end(Text *said, char **messages);

// These complain when they return false.
bool options_read(Arguments *arguments, Strings *kept, const char *const *options);
bool span_read(PetrichorTime begin, PetrichorTime end, Span *span);
