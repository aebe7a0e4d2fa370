#include "views/editor/buffer.h"

#include <assert.h>

// Of the character that starts with this byte; 0 for a byte that starts none.
static uint32_t utf16_units(char byte) {
    uint8_t bits = (uint8_t)byte;
    return (bits & 0xC0) == 0x80 ? 0 : bits >= 0xF0 ? 2 : 1;
}

uint32_t buffer_line_of(const Buffer *buffer, uint32_t offset) {
    return (uint32_t)FIRST_NOT_BEFORE(i, 1, buffer->line_starts.count,
                                      buffer->line_starts.items[i] <= offset) -
           1;
}

// Lines are found again from just before the change to just after it, since it may part or join a
// CR and an LF.
static void find_lines(Buffer *buffer, SourceSpan at, uint32_t length) {
    Indices *starts = &buffer->line_starts, found = {0};
    const char *text = buffer->text.items;
    uint32_t from = at.offset > 0 ? at.offset - 1 : 0;
    size_t kept = buffer_line_of(buffer, from) + 1;
    size_t moved = buffer_line_of(buffer, at.offset + at.length) + 1, rest = starts->count - moved;
    for (uint32_t i = from; i < at.offset + length; i++)
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            VEC_PUSH(found, i + 1);
    for (size_t i = moved; i < starts->count; i++)
        starts->items[i] = starts->items[i] - at.length + length;
    VEC_RESERVE(*starts, kept + found.count + rest);
    memmove(starts->items + kept + found.count, starts->items + moved, rest * sizeof(uint32_t));
    starts->count = kept;
    VEC_APPEND(*starts, found.items, found.count);
    starts->count += rest;
    VEC_FREE(found);
}

void buffer_replace(Buffer *buffer, SourceSpan at, const char *text, size_t length) {
    assert((size_t)at.offset + at.length <= buffer->text.count);
    Text *whole = &buffer->text;
    size_t rest = whole->count - at.offset - at.length;
    if (buffer->line_starts.count == 0)
        VEC_PUSH(buffer->line_starts, 0);
    VEC_RESERVE(*whole, at.offset + length + rest + 1);
    memmove(whole->items + at.offset + length, whole->items + at.offset + at.length, rest);
    memcpy(whole->items + at.offset, text, length);
    whole->items[whole->count = at.offset + length + rest] = '\0';
    find_lines(buffer, at, (uint32_t)length);
    buffer->known_offset = 0;
    buffer->known = (TextPosition){0};
}

void buffer_free(Buffer *buffer) {
    VEC_FREE(buffer->text);
    VEC_FREE(buffer->line_starts);
}

SourceSpan buffer_line(const Buffer *buffer, uint32_t line) {
    assert(line < buffer->line_starts.count);
    const char *text = buffer->text.items;
    uint32_t start = buffer->line_starts.items[line];
    uint32_t end = line + 1 < buffer->line_starts.count ? buffer->line_starts.items[line + 1]
                                                        : (uint32_t)buffer->text.count;
    while (end > start && (text[end - 1] == '\n' || text[end - 1] == '\r'))
        end--;
    return (SourceSpan){start, end - start};
}

TextPosition buffer_position(Buffer *buffer, uint32_t offset) {
    offset = MIN_OF(offset, (uint32_t)buffer->text.count);
    uint32_t line = buffer_line_of(buffer, offset);
    if (line != buffer->known.line || offset < buffer->known_offset) {
        buffer->known = (TextPosition){line, 0};
        buffer->known_offset = buffer->line_starts.items[line];
    }
    while (buffer->known_offset < offset)
        buffer->known.character += utf16_units(buffer->text.items[buffer->known_offset++]);
    return buffer->known;
}

static json_t *json_position(TextPosition position) {
    return json_pack("{sI sI}", "line", (json_int_t)position.line, "character",
                     (json_int_t)position.character);
}

json_t *buffer_range(Buffer *buffer, SourceSpan at) {
    json_t *start = json_position(buffer_position(buffer, at.offset));
    json_t *end = json_position(buffer_position(buffer, at.offset + at.length));
    return json_pack("{so so}", "start", start, "end", end);
}

bool buffer_offset(const Buffer *buffer, const json_t *position, uint32_t *offset) {
    json_int_t line, character;
    if (json_unpack((json_t *)position, "{sI sI}", "line", &line, "character", &character) != 0 ||
        line < 0 || character < 0)
        return false;
    if ((uint64_t)line >= buffer->line_starts.count) {
        *offset = (uint32_t)buffer->text.count;
        return true;
    }
    SourceSpan span = buffer_line(buffer, (uint32_t)line);
    for (*offset = span.offset; *offset < span.offset + span.length; ++*offset)
        if ((character -= utf16_units(buffer->text.items[*offset])) < 0)
            break;
    return true;
}
