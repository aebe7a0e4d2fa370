// Makes an edit whenever the piece's file, or one that it uses, is saved in place or by rename.
#pragma once
#include "library/player.h"

// Returns once the player is closing. `played` is the text that was read at the start. After a
// `next` it follows that song's file instead.
void watch_file(Player *player, const char *path, const Text *played);
