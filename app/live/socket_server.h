// Answers `send`, each caller on a thread of its own so that none waits for another.
#pragma once
#include "app/live/stage.h"

// Returns once the stage is closing and every caller has been seen off.
void serve_socket(LiveStage *stage, int listening);
