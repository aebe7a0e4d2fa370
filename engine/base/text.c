#include "engine/base/text.h"

#include <stdio.h>
#include <strings.h>

void text_append(Text *text, const char *bytes, size_t length) {
    VEC_RESERVE(*text, text->count + length + 1);
    VEC_APPEND(*text, bytes, length);
    text->items[text->count] = '\0';
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 64 };
    va_list again;
    va_copy(again, arguments);
    VEC_RESERVE(*text, text->count + USUAL_LENGTH);
    size_t room = text->capacity - text->count;
    int written = vsnprintf(text->items + text->count, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room) {
        VEC_RESERVE(*text, text->count + length + 1);
        vsnprintf(text->items + text->count, length + 1, format, again);
    }
    va_end(again);
    text->count += length;
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

bool glob_matches(const char *glob, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = name;
        } else if (*glob == *name) {
            glob++;
            name++;
        } else if (after_star) {
            glob = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

static int folded(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

size_t edit_distance(const char *a, const char *b) {
    enum { COMPARED = 64 }; // longer names are told apart by their beginnings
    size_t rows = strnlen(a, COMPARED), columns = strnlen(b, COMPARED);
    uint8_t cost[COMPARED + 1][COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN_OF(best, cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN_OF(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    size_t length = strlen(nearest->wanted), offered = strlen(candidate);
    size_t allowed = nearest->best ? nearest->distance : 1 + length / 4;
    if (offered > length + allowed || length > offered + allowed)
        return;
    size_t distance = edit_distance(nearest->wanted, candidate);
    if (distance < allowed || (distance == allowed && !nearest->best)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

bool is_one_of(const char *word, const char *words) {
    size_t length = strlen(word);
    while (*words) {
        size_t size = strcspn(words, " ");
        if (size == length && strncasecmp(word, words, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

Suggestion did_you_mean(const char *name, char quote, const char *otherwise) {
    Suggestion hint;
    if (name && strlen(name) < sizeof hint.text / 2)
        snprintf(hint.text, sizeof hint.text, "; did you mean %c%s%c?", quote, name, quote);
    else
        snprintf(hint.text, sizeof hint.text, "%s", otherwise);
    return hint;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_ending(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}
