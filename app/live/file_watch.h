// Evaluates the piece's file whenever it is saved, in place or by rename.
#pragma once
#include "app/live/stage.h"

// Returns once the stage is closing. `played` is the text that was read at the start.
void watch_file(LiveStage *stage, const char *path, const Text *played);
