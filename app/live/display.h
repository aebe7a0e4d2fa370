// The player's terminal: messages as they come, and beneath them a status that is redrawn in place.
// Where standard error is not a terminal there are only the messages.
#pragma once
#include "library/player.h"

// Returns once the player is closing.
void serve_terminal(Player *player);
