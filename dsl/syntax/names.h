// Which characters make names and spaces. Each function reads UTF-8 that ends in a zero byte, and
// a length is in bytes: zero where there is no such thing.
#pragma once
#include <stdbool.h>
#include <stddef.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

size_t character_length(const char *text);
// One character of space within a line.
size_t space_length(const char *text);
// A letter of any script, or `_`.
bool starts_name(const char *text);
// A run of letters, digits and `_`.
size_t word_length(const char *text);
// The same, with each `.` or `-` that comes before more of it or before a `{`.
size_t joined_word_length(const char *text);

// Whether a place or transition of this name can be written without quotes.
bool name_is_plain(const char *name);
// Whether it can name a net, a voice or a value.
bool name_is_identifier(const char *name);
// Whether these bytes are a word that expressions keep for themselves, such as `and`.
bool word_is_reserved(const char *word, size_t length);
