#include "audio/banks/folder.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>

typedef enum { NOT_SOUND, COMPRESSED, PLAIN } FileKind;

static FileKind kind_of(const char *name) {
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {{".wav", PLAIN},      {".aif", PLAIN},       {".aiff", PLAIN},
                 {".aifc", PLAIN},     {".flac", COMPRESSED}, {".ogg", COMPRESSED},
                 {".oga", COMPRESSED}, {".opus", COMPRESSED}, {".mp3", COMPRESSED}};
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++)
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return NOT_SOUND;
}

static int compare_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// All but the dot-files, in byte order whatever the locale. Nothing if it is not a folder.
static Names list_entries(const char *path, Arena *arena) {
    Names names = {0};
    DIR *directory = opendir(path);
    if (!directory)
        return names;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            VEC_PUSH(names, arena_copy(arena, entry->d_name, strlen(entry->d_name) + 1, 1));
    closedir(directory);
    VEC_SORT(names, compare_bytes);
    return names;
}

static bool folder_open(Folder *folder, const char *path, Failure *failure) {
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
    free(real);
    return true;
}

static bool folder_open_installed(Folder *folder) {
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

bool folders_open(Folders *folders, const char *const *paths, size_t count, size_t *named,
                  Failure *failure) {
    Folder folder;
    bool wants_installed = true, all_read = true;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(paths[i], BUILT_IN_FOLDER) == 0)
            wants_installed = false;
        else if (folder_open(&folder, paths[i], failure))
            VEC_PUSH(*folders, folder);
        else
            all_read = false;
    }
    *named = folders->count;
    if (wants_installed && folder_open_installed(&folder))
        VEC_PUSH(*folders, folder);
    return all_read;
}

void folders_close(Folders *folders) {
    VEC_EACH (folder, *folders) {
        VEC_FREE(folder->entries);
        arena_free(&folder->arena);
    }
    VEC_FREE(*folders);
}

static time_t changed_at(const Folder *folder) {
    struct stat status;
    return stat(folder->path, &status) == 0 ? status.st_mtime : 0;
}

void folder_refresh(Folder *folder) {
    // Times are in whole seconds, so a change in the second of reading may have been missed.
    time_t changed = changed_at(folder);
    if (changed != folder->changed_at || changed == folder->listed_at)
        folder->listed_at = 0;
}

static Names entries_of(Folder *folder) {
    if (folder->listed_at == 0) {
        folder->listed_at = time(NULL);
        folder->changed_at = changed_at(folder);
        VEC_FREE(folder->entries);
        folder->entries = list_entries(folder->path, &folder->arena);
    }
    return folder->entries;
}

// SuperDirt passes over compressed files, so where it would find others, counting them would shift
// its indices.
static void add_sound_files(Folder *folder, const char *parent, Names names, Names *paths) {
    FileKind wanted = COMPRESSED;
    VEC_EACH (name, names) {
        if (kind_of(*name) == PLAIN)
            wanted = PLAIN;
    }
    VEC_EACH (name, names) {
        if (kind_of(*name) == wanted)
            VEC_PUSH(*paths, arena_format(&folder->arena, "%s/%s", parent, *name));
    }
}

// The entries that start with `prefix`, which are neighbours.
static Names entries_starting(Folder *folder, const char *prefix) {
    Names all = entries_of(folder);
    size_t first = 0, length = strlen(prefix), count = 0;
    for (size_t end = all.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (strcmp(all.items[middle], prefix) < 0)
            first = middle + 1;
        else
            end = middle;
    }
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
        add_sound_files(folder, path, inside, paths);
        VEC_FREE(inside);
    }
    VEC_EACH (entry, near) {
        if (strrchr(*entry, '.') == *entry + length)
            VEC_PUSH(loose, *entry);
    }
    if (paths->count == before)
        add_sound_files(folder, folder->path, loose, paths);
    if (paths->count == before && strcmp(name, folder->own_name) == 0)
        add_sound_files(folder, folder->path, folder->entries, paths);
    VEC_FREE(loose);
}

void folder_bank_names(Folder *folder, Names *names) {
    Names found = {0}, entries = entries_of(folder);
    VEC_PUSH(found, folder->own_name);
    VEC_EACH (entry, entries) {
        if (kind_of(*entry) == NOT_SOUND)
            VEC_PUSH(found, *entry);
        else
            VEC_PUSH(found, arena_format(&folder->arena, "%.*s",
                                         (int)(strrchr(*entry, '.') - *entry), *entry));
    }
    VEC_SORT(found, compare_bytes);
    VEC_APPEND(*names, found.items, found.count);
    VEC_FREE(found);
}
