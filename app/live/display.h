// The player's terminal: messages as they come, and beneath them a status that is redrawn in place.
// Where standard error is not a terminal there are only the messages.
#pragma once
#include "app/live/stage.h"

// Returns once the stage is closing.
void serve_terminal(LiveStage *stage);
