// Answers `send`, each caller on a thread of its own so that none waits for another.
#pragma once
#include "library/player.h"

// Returns once the player is closing and every caller has been seen off.
void serve_socket(Player *player, int listening);
