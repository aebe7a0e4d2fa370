#include "views/draw/label.h"

#include "dsl/printable.h"

#include <ctype.h>
#include <utf8proc.h>

// Of the font's size. DejaVu Sans Mono and Menlo are 0.602 wide, and Consolas is narrower.
static const double COLUMN_WIDTH = 0.61;

// Moves past one character, and returns the columns that it takes.
static size_t take_character(const char **text) {
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &code);
    *text += MAX_OF(size, 1);
    return size < 1 ? 1 : (size_t)utf8proc_charwidth(code);
}

static size_t count_columns(const char *text) {
    size_t columns = 0;
    while (*text)
        columns += take_character(&text);
    return columns;
}

double text_width(const char *text, int size) {
    return (double)count_columns(text) * size * COLUMN_WIDTH;
}

static void squeeze_spaces(char *text) {
    char *kept = text;
    for (const char *next = text; *next; next++) {
        if (!isspace((unsigned char)*next))
            *kept++ = *next;
        else if (kept > text && next[1] && !isspace((unsigned char)next[1]))
            *kept++ = ' ';
    }
    *kept = '\0';
}

const char *text_fitted(Arena *arena, const char *text, size_t columns) {
    char *squeezed = memory_copied(text, strlen(text) + 1, 1);
    squeeze_spaces(squeezed);
    Text printable = {0};
    write_printable(&printable, squeezed, strlen(squeezed));
    const char *start = text_string(&printable), *end = start + printable.count;
    if (count_columns(start) > columns) {
        size_t used = 0;
        for (const char *next = start; used < columns; used += take_character(&next))
            end = next;
    }
    const char *fitted = arena_format(arena, "%.*s%s", (int)(end - start), start, *end ? "…" : "");
    VEC_FREE(printable);
    free(squeezed);
    return fitted;
}

void label_add(Label *label, Arena *arena, int size, const char *text) {
    if (!*text || label->count == LABEL_LINES_MAX)
        return;
    text = text_fitted(arena, text, LABEL_COLUMNS_MAX);
    label->lines[label->count++] = (LabelLine){text, size};
    label->half.x = fmax(label->half.x, text_width(text, size) / 2);
    label->half.y += line_height(size) / 2;
}
