// The words of a command line, to a command's Arguments.
#pragma once
#include "app/command.h"

// The options of every command that reads a piece.
extern const Option piece_options[];

// Its own options, and then those; NULL past the last.
const Option *command_option(const Command *command, size_t index);

// Adds the words to the arguments, whose `command` is set. They must outlive them. Complains when
// it returns false.
bool arguments_read(Arguments *arguments, int count, const char *const *words);
void arguments_free(Arguments *arguments);

bool asks_for_help(const char *word);
void command_print_help(const Command *command);
// Parses the words after the command's name, and runs it.
ExitStatus command_run(const Command *command, int count, char **words);
