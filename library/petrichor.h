// Petrichor as a library: load a piece, query its events, render its sound and check it.
//
// Nothing here prints. A function that takes `messages` sets it, unless it is NULL, to the errors
// and warnings that the program would have printed, or to NULL if there are none; free() them.
// `options` are words of the command line ending with NULL, or NULL for none. A piece and its
// renderers may each be used by one thread at a time.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct PetrichorPiece PetrichorPiece;
typedef struct PetrichorRenderer PetrichorRenderer;

// An exact number of cycles.
typedef struct {
    int64_t numerator, denominator;
} PetrichorTime;

// Loads a piece, a PNML or CPN Tools model, or with no `path` one bare pattern too. `text` may be
// NULL, to read the file at `path`. Options: -D, --cps, --samples. NULL if there is an error.
PetrichorPiece *petrichor_load(const char *path, const char *text, const char *const *options,
                               char **messages);
// Its renderers must be freed first.
void petrichor_free(PetrichorPiece *piece);
double petrichor_cycles_per_second(const PetrichorPiece *piece);

typedef struct {
    const char *name;
    const char *text; // NULL if it is a number
    double number;
} PetrichorControl;

typedef struct {
    PetrichorTime begin, end;
    const char *voice;
    const PetrichorControl *controls;
    size_t control_count;
} PetrichorEvent;

// The event lasts only for the call. Return false to stop.
typedef bool (*PetrichorVisitor)(void *context, const PetrichorEvent *event);

// Visits, in order, the events that start at or after `begin` and before `end`. False on an error.
bool petrichor_events(PetrichorPiece *piece, PetrichorTime begin, PetrichorTime end,
                      PetrichorVisitor visit, void *context, char **messages);

// For the sound of those events, at `rate` frames a second. NULL on an error.
PetrichorRenderer *petrichor_renderer(const PetrichorPiece *piece, PetrichorTime begin,
                                      PetrichorTime end, int rate, char **messages);
void petrichor_renderer_free(PetrichorRenderer *renderer);

// Writes the next `count` frames, left and right interleaved. Returns how many belong to the piece,
// which is fewer once its tails have died away, or -1 on an error. It may allocate and read sample
// files, so call it ahead of an audio callback and not from one.
int64_t petrichor_render(PetrichorRenderer *renderer, float *frames, size_t count, char **messages);

// The exit statuses of `petrichor check`.
typedef enum {
    PETRICHOR_FINE,
    PETRICHOR_FAULT,
    PETRICHOR_BAD_INPUT,
    PETRICHOR_UNKNOWN
} PetrichorVerdict;

// Takes the options of `petrichor check`. Sets `json`, unless it is NULL, to the document that
// --json prints, or to NULL on bad input; free() it.
PetrichorVerdict petrichor_check(const PetrichorPiece *piece, const char *const *options,
                                 char **json, char **messages);

// Stops a check from another thread. Once cancelled it stays so, and stops every check that is
// given it. Free it after those checks have returned.
typedef struct PetrichorCanceller PetrichorCanceller;
PetrichorCanceller *petrichor_canceller(void);
// Any thread, or a signal handler, may call this. It does not wait.
void petrichor_cancel(PetrichorCanceller *canceller);
void petrichor_canceller_free(PetrichorCanceller *canceller);

// As petrichor_check. After a cancel it soon returns what it knows, and the rest is "unknown".
PetrichorVerdict petrichor_check_cancellable(const PetrichorPiece *piece,
                                             const char *const *options,
                                             const PetrichorCanceller *canceller, char **json,
                                             char **messages);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
