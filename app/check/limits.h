// How far a search from the command line goes: its budget, its memory, and until Ctrl-C.
#pragma once
#include "analysis/effort.h"
#include "app/command.h"

// Reads --budget, --memory and --threads, where the command has them. Complains on false.
bool limits_read(const Arguments *arguments, Effort *effort);

// From now on Ctrl-C cancels the effort, and a long search shows its progress on a terminal.
void limits_watch(Effort *effort);
// Wipes the progress line, and gives Ctrl-C its usual meaning again.
void limits_unwatch(void);
