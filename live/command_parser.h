// The words of `petrichor send` to a command, by the table in live/verbs.h.
#pragma once
#include "live/command.h"

// The command must be freed even if this fails.
bool command_parse(LiveCommand *command, const char *const *words, size_t count, Text *messages);
