// What a command of the program is. Each file in commands/ defines the one that it is named for.
#pragma once
#include "app/terminal.h"
#include "library/options/piece_options.h"

typedef struct {
    const char *name;
    const char *operands; // for the usage line
    const char *summary;
    const char *example;
    const Option *options;     // ends with an entry whose name is NULL
    const Option *subcommands; // likewise, or NULL
    bool reads_piece;          // it also takes -e, -D, --cps and --samples
    ExitStatus (*run)(const Arguments *arguments);
} Command;

// Its own options, and then those of every command that reads a piece; NULL past the last.
const Option *command_option(const Command *command, size_t index);
void command_print_help(const Command *command);
// Parses the words after the command's name, runs it, and prints what was wrong with the words.
ExitStatus command_run(const Command *command, int count, char **words);
