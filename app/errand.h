// Work done by a second process of this program, so that a crash, an endless loop or a lack of
// memory in it cannot stop a player. Questions and answers are JSON, one to a line.
#pragma once
#include "engine/base/failure.h"

#include <jansson.h>
#include <stdatomic.h>
#include <sys/types.h>

// The command line of that process is this word and the errand's name.
#define ERRAND_WORD "--errand"

// Set the first three. The process starts with the first question.
typedef struct {
    const char *name;
    double seconds; // for all its questions together
    const atomic_bool *cancel;
    pid_t process;
    int socket;
    double deadline;
    Failure failure; // as in "it took more than 10 s"
} Errand;

// Takes the question. NULL if the errand has failed, now or earlier.
json_t *errand_ask(Errand *errand, json_t *question);
void errand_end(Errand *errand);

// The other side: answers standard input until that ends.
void errand_serve(json_t *(*answer)(json_t *question));
