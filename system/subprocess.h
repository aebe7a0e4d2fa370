// Work done by a second process of this program, so that a crash, an endless loop or a lack of
// memory in it cannot stop a player. Questions and answers are JSON, one to a line.
#pragma once
#include "engine/base/failure.h"

#include <jansson.h>
#include <stdatomic.h>
#include <sys/types.h>

// The command line of that process is this word and the subprocess's name.
#define SUBPROCESS_WORD "--subprocess"

// Set the first three. The process starts with the first question.
typedef struct {
    const char *name;
    double seconds; // for all its questions together
    const atomic_bool *cancel;
    bool is_program; // `name` is another program, in the same folder as this one
    pid_t process;
    int socket;
    double deadline;
    Failure failure; // as in "it took more than 10 s"
} Subprocess;

// Takes the question. NULL if the subprocess has failed, now or earlier.
json_t *subprocess_ask(Subprocess *subprocess, json_t *question);
void subprocess_end(Subprocess *subprocess);

// The other side: answers standard input until that ends.
void subprocess_serve(json_t *(*answer)(json_t *question));
