#include "audio/banks/listing.h"

#include "engine/base/text.h"

#include <ctype.h>
#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

typedef enum { NOT_SOUND, COMPRESSED, PLAIN, SOUNDFONT } FileKind;

static FileKind kind_of(const char *name) {
    static const struct {
        const char *extension;
        FileKind kind;
    } kinds[] = {{".wav", PLAIN},      {".aif", PLAIN},       {".aiff", PLAIN},
                 {".aifc", PLAIN},     {".flac", COMPRESSED}, {".ogg", COMPRESSED},
                 {".oga", COMPRESSED}, {".opus", COMPRESSED}, {".mp3", COMPRESSED},
                 {".sf2", SOUNDFONT},  {".sf3", SOUNDFONT}};
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < COUNT_OF(kinds); i++)
        if (strcasecmp(extension, kinds[i].extension) == 0)
            return kinds[i].kind;
    return NOT_SOUND;
}

bool is_sound_file(const char *name) {
    return kind_of(name) == PLAIN || kind_of(name) == COMPRESSED;
}

bool is_soundfont_file(const char *name) {
    return kind_of(name) == SOUNDFONT;
}

size_t stem_length(const char *name) {
    return (size_t)(path_ending(name) - name);
}

static int compare_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(Names *names) {
    VEC_SORT(*names, compare_bytes);
}

Names list_entries(const char *path, Arena *arena) {
    Names names = {0};
    DIR *directory = opendir(path);
    if (!directory)
        return names;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            VEC_PUSH(names, arena_copy(arena, entry->d_name, strlen(entry->d_name) + 1, 1));
    closedir(directory);
    names_sort(&names);
    return names;
}

time_t directory_changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? MAX_OF(status.st_mtime, 1) : 0;
}

// SuperDirt passes over compressed files, so where it would find others, counting them would shift
// its indices.
void add_sound_files(const char *parent, Names names, Arena *arena, Names *paths) {
    FileKind wanted = COMPRESSED;
    VEC_EACH (name, names) {
        if (kind_of(*name) == PLAIN)
            wanted = PLAIN;
    }
    VEC_EACH (name, names) {
        if (kind_of(*name) == wanted)
            VEC_PUSH(*paths, arena_format(arena, "%s/%s", parent, *name));
    }
}

bool pitch_in_file_name(const char *path, int *semitones) {
    static const int steps[] = {9, 11, 0, 2, 4, 5, 7};
    const char *name = path_name(path);
    bool found = false;
    for (const char *at = name, *end = name + stem_length(name); at < end; at++) {
        int letter = tolower((unsigned char)*at) - 'a';
        if (letter < 0 || letter > 6 || (at > name && isalpha((unsigned char)at[-1])))
            continue;
        int accidental = at[1] == '#' || at[1] == 's' || at[1] == 'S' ? 1 : at[1] == 'b' ? -1 : 0;
        const char *octave = at + 1 + (accidental != 0);
        if (!isdigit((unsigned char)octave[0]) || isdigit((unsigned char)octave[1]))
            continue;
        // Of two, as in `C3_f2`, a capital is the pitch; otherwise the first is.
        if (!found || isupper((unsigned char)*at))
            *semitones = steps[letter] + accidental + 12 * (*octave - '4');
        found = true;
        if (isupper((unsigned char)*at))
            break;
    }
    return found;
}
