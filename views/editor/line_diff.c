#include "views/editor/line_diff.h"

#include "engine/base/key_set.h"

// Lines of the same text are paired in order.
static void pair_lines(LineDiff *diff, const Buffer *playing, const Buffer *edited) {
    uint32_t first = buffer_line_of(playing, diff->same_before);
    uint32_t last = buffer_line_of(edited, (uint32_t)edited->text.count - diff->same_after);
    uint32_t *next_like = NEW(uint32_t, edited->line_starts.count);
    KeySet texts = {0};
    Indices first_like = {0};
    for (uint32_t line = last + 1; line-- > buffer_line_of(edited, diff->same_before);) {
        SourceSpan span = buffer_line(edited, line);
        uint32_t text = key_set_add(&texts, edited->text.items + span.offset, span.length);
        if (text == first_like.count)
            VEC_PUSH(first_like, NO_INDEX);
        next_like[line] = first_like.items[text];
        first_like.items[text] = line;
    }
    last = buffer_line_of(playing, (uint32_t)playing->text.count - diff->same_after);
    for (uint32_t line = first; line <= last; line++) {
        SourceSpan span = buffer_line(playing, line);
        uint32_t text = key_set_find(&texts, playing->text.items + span.offset, span.length);
        uint32_t like = text == NO_INDEX ? NO_INDEX : first_like.items[text];
        if (like != NO_INDEX)
            first_like.items[text] = next_like[like];
        VEC_PUSH(diff->lines, like);
    }
    free(next_like);
    key_set_free(&texts);
    VEC_FREE(first_like);
}

LineDiff line_diff_between(const Buffer *playing, const Buffer *edited) {
    const Text *a = &playing->text, *b = &edited->text;
    size_t shorter = MIN_OF(a->count, b->count);
    LineDiff diff = {0};
    while (diff.same_before < shorter && a->items[diff.same_before] == b->items[diff.same_before])
        diff.same_before++;
    while (diff.same_before + diff.same_after < shorter &&
           a->items[a->count - 1 - diff.same_after] == b->items[b->count - 1 - diff.same_after])
        diff.same_after++;
    pair_lines(&diff, playing, edited);
    return diff;
}

void line_diff_free(LineDiff *diff) {
    VEC_FREE(diff->lines);
}

SourceSpan line_diff_follow(const LineDiff *diff, const Buffer *playing, const Buffer *edited,
                            SourceSpan at) {
    if ((size_t)at.offset + at.length > playing->text.count)
        return NOWHERE;
    if (at.offset + at.length <= diff->same_before)
        return at;
    if (at.offset >= playing->text.count - diff->same_after)
        return (SourceSpan){(uint32_t)(at.offset + edited->text.count - playing->text.count),
                            at.length};
    uint32_t line = buffer_line_of(playing, at.offset);
    uint32_t index = line - buffer_line_of(playing, diff->same_before);
    SourceSpan was = buffer_line(playing, line);
    if (index >= diff->lines.count || diff->lines.items[index] == NO_INDEX ||
        at.offset + at.length > was.offset + was.length)
        return NOWHERE;
    uint32_t start = edited->line_starts.items[diff->lines.items[index]];
    return (SourceSpan){start + at.offset - was.offset, at.length};
}
