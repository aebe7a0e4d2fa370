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
// NULL, to read the file at `path`. Its `use` lines read files beside that, or else in the working
// folder. Options: -D, --cps, --samples. NULL if there is an error.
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

// A piece that is being played live, as by `petrichor play`. It has no clock but the frames that
// have been pulled from it. Any thread may call these functions, and several may at once, but
// petrichor_pull must not overlap itself.
typedef struct PetrichorPerformance PetrichorPerformance;

enum {
    PETRICHOR_LOGGED = 1, // it keeps a log of the set, in memory
    // It is pulled by the thread that advances it, at any speed, so it waits for sounds to load. A
    // note whose sound is not ready in time is otherwise dropped, and the rest play on.
    PETRICHOR_OFFLINE = 2
};

// The piece must outlive it. NULL on an error.
PetrichorPerformance *petrichor_perform(const PetrichorPiece *piece, int rate, unsigned flags,
                                        char **messages);
// Every other call on it must have returned.
void petrichor_performance_free(PetrichorPerformance *performance);

// Writes the next `count` frames, left and right interleaved. It takes no lock, allocates nothing
// and makes no system call, so an audio callback can call it.
void petrichor_pull(PetrichorPerformance *performance, float *frames, size_t count);
// Works out the notes ahead, and does the commands whose cycle is near. Call it from outside the
// audio callback, at least once for every 50 ms of sound. False once the piece has ended or quit.
bool petrichor_advance(PetrichorPerformance *performance, char **messages);
// Does what `petrichor send` does with these words, which end with NULL: {"goto", "chorus", NULL}.
// `text` is the new piece for "eval", else NULL. `reply` is set as `messages` would be, to the
// answer or the reason. False if it is refused.
bool petrichor_send(PetrichorPerformance *performance, const char *const *words, const char *text,
                    char **reply);
// An edit gets a check of a few milliseconds. This finishes one verdict that is still open, which
// can take minutes, so call it now and then from a spare thread; "quit" cuts it short. What it
// finds is among the messages of petrichor_advance. False if there was nothing to do.
bool petrichor_verify(PetrichorPerformance *performance);
// The log of the set so far, which `petrichor render` plays again; free() it. NULL if it is not
// logged, or if a text in it was not UTF-8.
char *petrichor_log(PetrichorPerformance *performance);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
