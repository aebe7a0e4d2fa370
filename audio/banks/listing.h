// The entries of a directory, and which of them are a bank's sounds.
#pragma once
#include "engine/base/arena.h"

#include <time.h>

typedef VEC(const char *) Names;

// All but the dot-files, in byte order whatever the locale. Nothing if it is not a directory. The
// strings are in the arena.
Names list_entries(const char *path, Arena *arena);
void names_sort(Names *names);
// When it last gained or lost an entry; 0 if it is not a directory.
time_t directory_changed_at(const char *path);

// By its extension.
bool is_sound_file(const char *name);
bool is_soundfont_file(const char *name);
// The length of a file's name without its extension.
size_t stem_length(const char *name);
// Appends the paths of those of `names` that take a number in a bank.
void add_sound_files(const char *parent, Names names, Arena *arena, Names *paths);

// The pitch that a file is named by, as in `piano_F#3.wav`, in semitones from C4. False if none.
bool pitch_in_file_name(const char *path, int *semitones);
