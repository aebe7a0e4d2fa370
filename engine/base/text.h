// Building and comparing strings.
#pragma once
#include "engine/base/memory.h"

#include <stdarg.h>

// A growing string, always terminated. All zeros is an empty one; free it with VEC_FREE.
typedef VEC(char) Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static inline const char *text_string(const Text *text) {
    return text->count > 0 ? text->items : "";
}

// Whether `name` matches `glob`, in which `*` stands for any run of characters.
bool glob_matches(const char *glob, const char *name);

// Finds what a misspelt name may have meant: set `wanted`, offer every candidate, read `best`,
// which stays NULL while nothing is near enough to suggest.
typedef struct {
    const char *wanted;
    const char *best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);

// For the end of a message: "; did you mean 'x'?" with that quote, or `otherwise` if there is no
// name or it is too long to show.
typedef struct {
    char text[200];
} Suggestion;
Suggestion did_you_mean(const char *name, char quote, const char *otherwise);

// Insertions, deletions, changes and swaps between two names, ignoring ASCII case.
size_t edit_distance(const char *a, const char *b);

// Whether the word, in any letter case, is among `words`, which are separated by spaces.
bool is_one_of(const char *word, const char *words);

// The "kick.wav" and the ".wav" of "drums/kick.wav". With no ending, that is the path's empty end.
const char *path_name(const char *path);
const char *path_ending(const char *path);
