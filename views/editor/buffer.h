// A text as an editor holds it. It converts between byte offsets and the protocol's positions,
// which are a line number and a count of UTF-16 units along that line. LF, CRLF or CR ends a line.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/text.h"

#include <jansson.h>

typedef struct {
    uint32_t line, character;
} TextPosition;

// All zeros is ready for buffer_replace.
typedef struct {
    Text text; // UTF-8
    Indices line_starts;
    // The last conversion, so that a walk along one long line does not start again at each step.
    uint32_t known_offset;
    TextPosition known;
} Buffer;

void buffer_replace(Buffer *buffer, SourceSpan at, const char *text, size_t length);
void buffer_free(Buffer *buffer);

static inline SourceSpan buffer_whole(const Buffer *buffer) {
    return (SourceSpan){0, (uint32_t)buffer->text.count};
}

uint32_t buffer_line_of(const Buffer *buffer, uint32_t offset);
// Without its line break.
SourceSpan buffer_line(const Buffer *buffer, uint32_t line);

TextPosition buffer_position(Buffer *buffer, uint32_t offset);
json_t *buffer_range(Buffer *buffer, SourceSpan at);
// A position past the end of its line, or of the text, means that end. False if it is no position.
bool buffer_offset(const Buffer *buffer, const json_t *position, uint32_t *offset);
