// A sample folder: which banks it offers, and which files each may hold. Nothing here opens a file.
#pragma once
#include "engine/base/arena.h"
#include "engine/base/failure.h"
#include "engine/piece/built_in_folder.h"

#include <time.h>

typedef VEC(const char *) Names;

// It is read when first asked about.
typedef struct {
    const char *path;
    const char *own_name; // its loose files are also one bank, of this name
    Names entries;
    time_t listed_at;  // 0 until then
    time_t changed_at; // as it was then
    Arena arena;
} Folder;

typedef VEC(Folder) Folders;

// Appends those that can be read, and counts them in `named`. After them comes the Dirt-Samples
// that SuperCollider installed, or that PETRICHOR_DIRT_SAMPLES names. False if a path cannot be
// read.
bool folders_open(Folders *folders, const char *const *paths, size_t count, size_t *named,
                  Failure *failure);
void folders_close(Folders *folders);

// If it has changed since it was read, it will be read again.
void folder_refresh(Folder *folder);

// Appends the paths of a bank's files in index order; none if the folder has no such bank. The
// strings, here and below, last as long as the folder.
void folder_bank_files(Folder *folder, const char *name, Names *paths);
// Appends every name that may be a bank, in order.
void folder_bank_names(Folder *folder, Names *names);
