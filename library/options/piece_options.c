#include "library/options/piece_options.h"

const Option piece_options[] = {
    {"-e", "TEXT", "a piece, or one pattern, in place of FILE"},
    {"-D", "NAME=EXPR", "override a `let`; may be repeated"},
    {"--cps", "X", "tempo in cycles a second, in place of the piece's own"},
    {"--seed", "N", "the take to play, in place of each net's `!seed`"},
    {"--samples", "DIR", "a folder of sample banks; may be repeated"},
    {0},
};

bool source_options_read(SourceOptions *options, const Arguments *arguments) {
    *options = (SourceOptions){0};
    VEC_EACH (given, arguments->options) {
        if (strcmp(given->option->name, "-D") == 0)
            strings_add(&options->definitions, given->value);
        if (strcmp(given->option->name, "--samples") == 0)
            strings_add(&options->sample_folders, given->value);
    }
    options->reseeds = argument(arguments, "--seed") != NULL;
    return argument_positive(arguments, "--cps", &options->cps) &&
           argument_integer(arguments, "--seed", -INT64_MAX, INT64_MAX, &options->seed);
}
