#include "audio/banks/folder_tree.h"

#include "audio/banks/loose_name.h"

static void prefix_with(Text *name, const Text *parent) {
    Text joined = {0};
    text_format(&joined, "%s%s%s", parent->items, name->count > 0 && parent->count > 0 ? "_" : "",
                text_string(name));
    VEC_FREE(*name);
    *name = joined;
}

// Claims the directory's own name, and that with each further parent before it.
static void claim_names(FolderTree *tree, uint32_t index, Arena *arena) {
    Directory *directory = &tree->directories.items[index];
    Text loose = {0}, typed = {0}, word = {0};
    for (uint32_t at = index; at != NO_INDEX; at = tree->directories.items[at].parent) {
        const char *own_name = tree->directories.items[at].own_name;
        loose_name(&word, own_name, strlen(own_name));
        prefix_with(&loose, &word);
        typed_name(&word, own_name, strlen(own_name));
        prefix_with(&typed, &word);
        if (key_set_add(&tree->names, loose.items, loose.count) < tree->owners.count)
            continue;
        VEC_PUSH(tree->owners, index);
        // It is listed by a name that is sure to find it, which a number's spelling may not.
        loose_name(&word, typed.items, typed.count);
        if (at != index && directory->depth > 1 && !directory->bank_name)
            directory->bank_name =
                arena_format(arena, "%s", (strcmp(word.items, loose.items) ? loose : typed).items);
    }
    VEC_FREE(loose);
    VEC_FREE(typed);
    VEC_FREE(word);
}

static void read_directory(FolderTree *tree, uint32_t index, Arena *arena) {
    Directory parent = tree->directories.items[index];
    Arena scratch = {0};
    Names entries = list_entries(parent.path, &scratch);
    VEC_EACH (entry, entries) {
        if (is_sound_file(*entry)) {
            tree->directories.items[index].has_sounds = true;
            continue;
        }
        if (parent.depth == TREE_DEPTH_MAX || tree->directories.count == TREE_DIRECTORIES_MAX)
            continue;
        const char *path = arena_format(&scratch, "%s/%s", parent.path, *entry);
        time_t changed_at = directory_changed_at(path);
        if (changed_at == 0)
            continue;
        path = arena_format(arena, "%s", path);
        VEC_PUSH(tree->directories, (Directory){path, strrchr(path, '/') + 1, NULL, index,
                                                parent.depth + 1, changed_at, false});
    }
    if (tree->directories.items[index].has_sounds)
        claim_names(tree, index, arena);
    VEC_FREE(entries);
    arena_free(&scratch);
}

void folder_tree_read(FolderTree *tree, const char *path, const char *own_name, Arena *arena) {
    assert(tree->read_at == 0);
    tree->read_at = time(NULL);
    VEC_PUSH(tree->directories,
             (Directory){path, own_name, NULL, NO_INDEX, 0, directory_changed_at(path), false});
    for (uint32_t i = 0; i < tree->directories.count; i++)
        read_directory(tree, i, arena);
}

bool folder_tree_is_stale(const FolderTree *tree) {
    VEC_EACH (directory, tree->directories) {
        // Times are in whole seconds, so a change in the second of reading may have been missed.
        time_t changed_at = directory_changed_at(directory->path);
        if (changed_at != directory->changed_at || changed_at == tree->read_at)
            return true;
    }
    return false;
}

void folder_tree_free(FolderTree *tree) {
    VEC_FREE(tree->directories);
    VEC_FREE(tree->owners);
    key_set_free(&tree->names);
    *tree = (FolderTree){0};
}

// Those of the directory's sounds whose loose name is `stem`, or all if that is NULL.
static void add_files(const Directory *directory, const char *stem, Arena *arena, Names *paths) {
    Arena scratch = {0};
    Names entries = list_entries(directory->path, &scratch);
    Text loose = {0};
    size_t kept = 0;
    VEC_EACH (entry, entries) {
        if (stem)
            loose_name(&loose, *entry, stem_length(*entry));
        if (!stem || strcmp(loose.items, stem) == 0)
            entries.items[kept++] = *entry;
    }
    entries.count = kept;
    add_sound_files(directory->path, entries, arena, paths);
    VEC_FREE(loose);
    VEC_FREE(entries);
    arena_free(&scratch);
}

void folder_tree_files(const FolderTree *tree, const char *name, Arena *arena, Names *paths) {
    size_t before = paths->count;
    Text loose = {0};
    loose_name(&loose, name, strlen(name));
    for (size_t end = loose.count; end > 0 && paths->count == before; end--) {
        bool is_whole = end == loose.count;
        uint32_t found = is_whole || loose.items[end] == '_'
                             ? key_set_find(&tree->names, loose.items, end)
                             : NO_INDEX;
        if (found != NO_INDEX)
            add_files(&tree->directories.items[tree->owners.items[found]],
                      is_whole ? NULL : loose.items + end + 1, arena, paths);
    }
    if (paths->count == before && loose.count > 0)
        add_files(tree->directories.items, loose.items, arena, paths);
    VEC_FREE(loose);
}
