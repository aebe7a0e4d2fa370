// The words of a command line, to a command's Arguments.
#pragma once
#include "app/command.h"

// The options of every command that reads a piece.
extern const Option piece_options[];

bool asks_for_help(const char *word);
void command_print_help(const Command *command);
// Parses the words after the command's name, and runs it.
ExitStatus command_run(const Command *command, int count, char **words);
