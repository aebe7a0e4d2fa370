// A sample folder: which banks it offers, and which files each may hold. Nothing here opens a file.
#pragma once
#include "audio/banks/folder_tree.h"
#include "engine/base/failure.h"

// It is read when first asked about.
typedef struct {
    const char *path;
    const char *own_name; // its loose files are also one bank, of this name
    bool is_dirt;         // Dirt-Samples, whose names mean only what they mean to SuperDirt
    Names entries;
    time_t listed_at;  // 0 until then
    time_t changed_at; // as it was then
    FolderTree tree;
    Arena arena;
} Folder;

bool folder_open(Folder *folder, const char *path, Failure *failure);
// The Dirt-Samples that SuperCollider installed, or that PETRICHOR_DIRT_SAMPLES names.
bool folder_open_installed(Folder *folder);
void folder_close(Folder *folder);

// If it has changed since it was read, it will be read again.
void folder_refresh(Folder *folder);

// Appends the paths of a bank's files in index order; none if no entry has just that name. The
// strings, here and below, last as long as the folder.
void folder_bank_files(Folder *folder, const char *name, Names *paths);
// The same for a bank that lies deeper or is spelt otherwise, as folder_tree.h says.
void folder_loose_files(Folder *folder, const char *name, Names *paths);
// Appends every name that may be a bank, in order.
void folder_bank_names(Folder *folder, Names *names);
