// Blocks: a few statements that are evaluated apart from the rest of their file. Each takes the
// place of the voice, `let`, net or directive of its name. This works on texts; it compiles
// nothing.
#pragma once
#include "engine/base/string_list.h"
#include "engine/base/text.h"

// Appends `piece` with the block's statements in it to `merged`. `net` names the net of the lines
// that have no `#petri` above them, or is NULL. False, with the reason in `messages`, if the block
// has a syntax error or no statement.
bool block_merge(const Text *piece, const Text *block, const char *net, Text *merged,
                 Text *messages);

// Adds a glob for each voice that the block plays, and for each net, which may be a voice too.
void block_voices(const Text *block, Strings *globs);

// Appends the block that an editor's cursor is in: the statements between two empty lines. If some
// of them belong to a net, the rest of that net comes too, but for any lines that cannot be read.
void block_around(const Text *buffer, uint32_t offset, Text *block);
