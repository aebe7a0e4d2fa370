// Every directory under a sample folder, for the names that are not simply one of its entries.
// `pack/Drums/Hi Hats` answers to `hi_hats`, `drums_hi_hats` and `pack_drums_hi_hats`, in any
// letter case. Where two directories would share a name, the shallower has it, and then the
// earlier.
#pragma once
#include "audio/banks/listing.h"
#include "engine/base/key_set.h"

enum {
    // Packs go four or five deep. The limits are for a link that loops, and for a whole home
    // folder.
    TREE_DEPTH_MAX = 8,
    TREE_DIRECTORIES_MAX = 20000,
};

typedef struct {
    const char *path, *own_name;
    const char *bank_name; // what it is listed as; NULL near the top, and if it has no sounds
    uint32_t parent, depth;
    time_t changed_at;
    bool has_sounds;
} Directory;

// All zeros is one that has not been read.
typedef struct {
    VEC(Directory) directories;
    KeySet names;   // loose ones, of the directories that have sounds
    Indices owners; // the directory that has each name
    time_t read_at;
} FolderTree;

// Strings, here and below, are put in the arena.
void folder_tree_read(FolderTree *tree, const char *path, const char *own_name, Arena *arena);
bool folder_tree_is_stale(const FolderTree *tree);
void folder_tree_free(FolderTree *tree);

// Appends the files of the directory with that name, or else the one file that is named by its
// directory and itself: `909_bd` for `909/bd.wav`.
void folder_tree_files(const FolderTree *tree, const char *name, Arena *arena, Names *paths);
