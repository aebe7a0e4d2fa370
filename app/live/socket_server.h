// Answers `send`, each caller on a thread of its own so that none waits for another.
#pragma once
#include "library/player.h"

// Returns once the player is closing and every caller has been seen off.
// `followed` is the path that the player was started with, or NULL.
void serve_socket(Player *player, int listening, const char *followed);
