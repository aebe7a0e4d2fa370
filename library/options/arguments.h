// Options as words, such as `--cycles 4`. The program and petrichor.h both take their options in
// this form, and turn them into the option structs that the layers below take.
#pragma once
#include "engine/base/rat.h"
#include "engine/base/text.h"

typedef struct {
    const char *name;  // "--cycles" or "-o"
    const char *value; // its value's name in the help; NULL for a flag; "[IN:BRACKETS]" if optional
    const char *help;
} Option;

typedef struct {
    const Option *option;
    const char *value; // "" when there is none
} GivenOption;

// Set the first four fields and zero the rest.
typedef struct {
    const char *name;       // of the command or function, for messages
    bool has_help;          // `petrichor NAME --help` lists the options
    const Option *known[2]; // each NULL, or a table that ends with an entry whose name is NULL
    Text *messages;         // where the functions below say why they returned false
    VEC(GivenOption) options;
    VEC(const char *) operands;
    bool wants_help;
} Arguments;

// Counts through both tables; NULL past the last option.
const Option *option_at(const Option *const tables[2], size_t index);
bool asks_for_help(const char *word);

// Adds the words, which must outlive the arguments.
bool arguments_read(Arguments *arguments, int count, const char *const *words);
void arguments_free(Arguments *arguments);

// The option's last value, or NULL if it was not given.
const char *argument(const Arguments *arguments, const char *name);

// These leave `result` alone if the option was not given.
bool argument_number(const Arguments *arguments, const char *name, Rat *result);
bool argument_positive(const Arguments *arguments, const char *name, Rat *result);
bool argument_integer(const Arguments *arguments, const char *name, int64_t least, int64_t most,
                      int64_t *result);
// `choices` ends with NULL; `result` is the index of the one given, in any letter case.
bool argument_choice(const Arguments *arguments, const char *name, const char *const *choices,
                     int *result);
// The span from --from (0) that lasts --cycles (1).
bool argument_span(const Arguments *arguments, Span *span);
