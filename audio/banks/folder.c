#include "audio/banks/folder.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>

bool folder_open(Folder *folder, const char *path, Failure *failure) {
    DIR *directory = opendir(path);
    if (!directory)
        return failure_set(failure, NOWHERE, "cannot read the sample folder '%s': %s", path,
                           strerror(errno));
    closedir(directory);
    *folder = (Folder){0};
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    folder->path = arena_format(&folder->arena, "%.*s", (int)length, path);
    char *real = realpath(path, NULL);
    folder->own_name = arena_format(&folder->arena, "%s", real ? strrchr(real, '/') + 1 : "");
    folder->is_dirt = strncasecmp(folder->own_name, "Dirt-Samples", strlen("Dirt-Samples")) == 0;
    free(real);
    return true;
}

bool folder_open_installed(Folder *folder) {
    static const struct {
        const char *variable, *rest;
    } places[] = {
        {"XDG_DATA_HOME", "/SuperCollider/downloaded-quarks"},
        {"HOME", "/.local/share/SuperCollider/downloaded-quarks"},
        {"HOME", "/Library/Application Support/SuperCollider/downloaded-quarks"},
        {NULL, "/usr/local/share/SuperCollider/Extensions"},
        {NULL, "/usr/share/SuperCollider/Extensions"},
    };
    Failure ignored = {0};
    const char *named = getenv("PETRICHOR_DIRT_SAMPLES");
    if (named)
        return folder_open(folder, named, &ignored);
    Arena arena = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        const char *base = places[i].variable ? getenv(places[i].variable) : "";
        found = base &&
                folder_open(folder, arena_format(&arena, "%s%s/Dirt-Samples", base, places[i].rest),
                            &ignored);
    }
    arena_free(&arena);
    return found;
}

void folder_close(Folder *folder) {
    VEC_FREE(folder->entries);
    folder_tree_free(&folder->tree);
    arena_free(&folder->arena);
}

void folder_refresh(Folder *folder) {
    // Times are in whole seconds, so a change in the second of reading may have been missed.
    time_t changed = directory_changed_at(folder->path);
    if (changed != folder->changed_at || changed == folder->listed_at)
        folder->listed_at = 0;
    if (folder_tree_is_stale(&folder->tree))
        folder_tree_free(&folder->tree);
}

static Names entries_of(Folder *folder) {
    if (folder->listed_at == 0) {
        folder->listed_at = time(NULL);
        folder->changed_at = directory_changed_at(folder->path);
        VEC_FREE(folder->entries);
        folder->entries = list_entries(folder->path, &folder->arena);
    }
    return folder->entries;
}

static const FolderTree *tree_of(Folder *folder) {
    if (folder->tree.read_at == 0)
        folder_tree_read(&folder->tree, folder->path, folder->own_name, &folder->arena);
    return &folder->tree;
}

// The entries that start with `prefix`, which are neighbours.
static Names entries_starting(Folder *folder, const char *prefix) {
    Names all = entries_of(folder);
    size_t first = FIRST_NOT_BEFORE(i, 0, all.count, strcmp(all.items[i], prefix) < 0);
    size_t length = strlen(prefix), count = 0;
    while (first + count < all.count && strncmp(all.items[first + count], prefix, length) == 0)
        count++;
    return (Names){.items = count > 0 ? all.items + first : NULL, .count = count};
}

void folder_bank_files(Folder *folder, const char *name, Names *paths) {
    size_t before = paths->count, length = strlen(name);
    Names near = entries_starting(folder, name), loose = {0};
    if (near.count > 0 && near.items[0][length] == '\0') {
        const char *path = arena_format(&folder->arena, "%s/%s", folder->path, name);
        Names inside = list_entries(path, &folder->arena);
        add_sound_files(path, inside, &folder->arena, paths);
        VEC_FREE(inside);
    }
    VEC_EACH (entry, near) {
        if (strrchr(*entry, '.') == *entry + length)
            VEC_PUSH(loose, *entry);
    }
    if (paths->count == before)
        add_sound_files(folder->path, loose, &folder->arena, paths);
    if (paths->count == before && strcmp(name, folder->own_name) == 0)
        add_sound_files(folder->path, folder->entries, &folder->arena, paths);
    VEC_FREE(loose);
}

void folder_loose_files(Folder *folder, const char *name, Names *paths) {
    if (!folder->is_dirt)
        folder_tree_files(tree_of(folder), name, &folder->arena, paths);
}

void folder_bank_names(Folder *folder, Names *names) {
    Names found = {0}, entries = entries_of(folder);
    VEC_PUSH(found, folder->own_name);
    VEC_EACH (entry, entries) {
        if (is_sound_file(*entry))
            VEC_PUSH(found, arena_format(&folder->arena, "%.*s", (int)stem_length(*entry), *entry));
        else
            VEC_PUSH(found, *entry);
    }
    for (size_t i = 0; !folder->is_dirt && i < tree_of(folder)->directories.count; i++)
        if (folder->tree.directories.items[i].bank_name)
            VEC_PUSH(found, folder->tree.directories.items[i].bank_name);
    names_sort(&found);
    VEC_APPEND(*names, found.items, found.count);
    VEC_FREE(found);
}
