// Lets the user follow and stop a search from the command line.
#pragma once
#include "analysis/effort.h"

// From now on Ctrl-C cancels the effort, and a long search shows its progress on a terminal.
void search_watch(Effort *effort);
// Wipes the progress line, and gives Ctrl-C its usual meaning again.
void search_unwatch(void);
