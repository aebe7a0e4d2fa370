// What a command of the program is. Each file in commands/ defines the one that it is named for.
#pragma once
#include "engine/base/memory.h"
#include "engine/base/rat.h"

typedef enum { EXIT_FINE = 0, EXIT_FAULT = 1, EXIT_BAD_INPUT = 2, EXIT_UNKNOWN = 3 } ExitStatus;

typedef struct {
    const char *name;  // "--cycles" or "-o"
    const char *value; // its value's name in the help; NULL for a flag; "[IN:BRACKETS]" if optional
    const char *help;
} Option;

typedef struct {
    const Option *option;
    const char *value; // "" when there is none
} GivenOption;

typedef struct Command Command;

typedef struct {
    const Command *command;
    VEC(GivenOption) options;
    VEC(const char *) operands;
    bool wants_help;
} Arguments;

struct Command {
    const char *name;
    const char *operands; // for the usage line
    const char *summary;
    const char *example;
    const Option *options;     // ends with an entry whose name is NULL
    const Option *subcommands; // likewise, or NULL
    bool reads_piece;          // it also takes -e, -D, --cps and --samples
    ExitStatus (*run)(const Arguments *arguments);
};

// The option's last value, or NULL if it was not given.
const char *argument(const Arguments *arguments, const char *name);

// These leave `result` alone if the option was not given. On a bad value they say so and return
// false.
bool argument_number(const Arguments *arguments, const char *name, Rat *result);
bool argument_positive(const Arguments *arguments, const char *name, Rat *result);
bool argument_integer(const Arguments *arguments, const char *name, int64_t least, int64_t most,
                      int64_t *result);
// `choices` ends with NULL; `result` is the index of the one given, in any letter case.
bool argument_choice(const Arguments *arguments, const char *name, const char *const *choices,
                     int *result);
// The span from --from (0) that lasts --cycles (1).
bool argument_span(const Arguments *arguments, Span *span);
