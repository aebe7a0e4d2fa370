// The texts that `undo` and `redo` go back and forth between, and the whole text that each kind of
// edit stands for.
#pragma once
#include "live/command.h"

// Older ones are forgotten, so that a long set's memory stays flat.
enum { UNDO_STEPS_MAX = 100, UNDO_BYTES_MAX = 32 << 20 };

typedef struct {
    Text text;
    char *path; // or NULL
    UsedFiles used;
} Revision;
typedef VEC(Revision) RevisionStack;

// All zeros is empty.
typedef struct {
    RevisionStack to_undo, to_redo;
} Revisions;

// Sets the `whole` text that an edit would play in place of `playing`, with its `whole_path` and
// `whole_files`. False if there is none, as for a bad block or with nothing to undo.
bool edit_resolve(LiveCommand *edit, const Version *playing, const Revisions *revisions,
                  Text *messages);
// After that, and only once: has the host read the used files afresh, if the edit's own text has a
// `use`. No other command reads any. It may wait for the disk.
void edit_read_files(LiveCommand *edit, const Version *playing);
// Notes that the edit has taken the place of `before`.
void revisions_follow(Revisions *revisions, const LiveCommand *edit, const Version *before);
void revisions_free(Revisions *revisions);
