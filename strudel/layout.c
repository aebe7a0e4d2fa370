#include "strudel/layout.h"

#include "engine/base/key_set.h"

enum { INDENT = 2 };

typedef struct {
    const JsProgram *program;
    const SongRemark *remarks;
    LaidOut out;
    size_t line_start, indent; // of the line being written
    size_t breaks;             // that are owed before more text: 2 leaves an empty line
    Text above, beside, below; // comments for that line, each ending in a newline
    VEC(size_t) open;          // the indent of the line of each open bracket
    char quote;                // that is open
    KeySet said;
} Typesetter;

const char *mark_text(Arena *arena, MarkKind kind, uint32_t number) {
    return arena_format(arena, "\1%c%u\2", kind, number);
}

// Reads the mark at `*at`, and leaves that on its last byte.
static uint32_t mark_read(const char **at, MarkKind *kind) {
    char *end;
    *kind = (MarkKind)(*at)[1];
    uint32_t number = (uint32_t)strtoul(*at + 2, &end, 10);
    *at = end;
    return number;
}

const char *without_marks(Arena *arena, const char *marked) {
    char *plain = arena_take(arena, strlen(marked) + 1), *end = plain;
    for (MarkKind kind; *marked; marked++)
        *marked == '\1' ? (void)mark_read(&marked, &kind) : (void)(*end++ = *marked);
    *end = '\0';
    return plain;
}

const char *marks_for_stray_comments(Arena *arena, const JsProgram *program, const char *marked,
                                     uint32_t first, uint32_t last) {
    if (first > last)
        return "";
    bool *placed = ARENA_NEW(arena, bool, last - first + 1);
    for (MarkKind kind; (marked = strchr(marked, '\1'));) {
        uint32_t token = mark_read(&marked, &kind);
        if ((kind == MARK_GAP || kind == MARK_COMMENTS) && token >= first && token <= last)
            placed[token - first] = true;
    }
    Text marks = {0};
    for (uint32_t token = first; token <= last; token++)
        if (program->tokens.items[token].follows_comment && !placed[token - first])
            text_add(&marks, mark_text(arena, MARK_COMMENTS, token));
    const char *text = arena_format(arena, "%s", text_string(&marks));
    VEC_FREE(marks);
    return text;
}

// Each line of the text becomes a comment that starts with `lead`.
static void add_comment_lines(Text *comments, const char *lead, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        size_t line = 0;
        while (text + line < end && text[line] != '\n' && text[line] != '\r')
            line++;
        size_t kept = line;
        while (kept > 0 && (text[kept - 1] == ' ' || text[kept - 1] == '\t'))
            kept--;
        text_format(comments, "%s%.*s\n", kept > 0 ? lead : "//", (int)kept, text);
        text += line + 1 + (text[line] == '\r' && text[line + 1] == '\n');
    }
}

static void write_comments(Text *out, Text *comments, size_t indent) {
    for (const char *line = text_string(comments); *line;) {
        int length = (int)strcspn(line, "\n");
        text_format(out, "%*s%.*s\n", length > 0 ? (int)indent : 0, "", length, line);
        line += length + 1;
    }
    comments->count = 0;
}

static bool line_is_empty(const Typesetter *setter) {
    return setter->out.text.count == setter->line_start;
}

static void put_comments_above(Typesetter *setter) {
    Text *out = &setter->out.text, rest = {0};
    write_comments(&rest, &setter->above, setter->indent);
    for (size_t i = setter->out.edges.count;
         i-- > 0 && setter->out.edges.items[i].offset >= setter->line_start;)
        setter->out.edges.items[i].offset += (uint32_t)rest.count;
    text_add(&rest, text_string(out) + setter->line_start);
    out->count = setter->line_start;
    text_append(out, text_string(&rest), rest.count);
    VEC_FREE(rest);
}

static void end_line(Typesetter *setter, size_t comment_indent) {
    Text *out = &setter->out.text;
    bool was_empty = line_is_empty(setter);
    while (!line_is_empty(setter) && VEC_LAST(*out) == ' ')
        out->items[--out->count] = '\0';
    if (setter->above.count > 0)
        put_comments_above(setter);
    if (!was_empty)
        text_add(out, setter->beside.count > 0 ? "  " : "\n");
    write_comments(out, &setter->beside, 0);
    write_comments(out, &setter->below, comment_indent);
    if (setter->breaks > 1 && out->count > 0)
        text_add(out, "\n");
    setter->line_start = out->count;
    setter->breaks = 0;
}

// Comments that stand on lines of their own, before whatever comes next.
static Text *comments_below(Typesetter *setter) {
    bool is_first = setter->out.text.count == 0 && setter->below.count == 0;
    if (setter->breaks > 1 && !is_first)
        text_add(&setter->below, "\n");
    setter->breaks = 1;
    return &setter->below;
}

static void set_gap(Typesetter *setter, const JsToken *token, bool keeps_breaks) {
    const char *at = setter->program->text + token->gap;
    size_t breaks = 0;
    for (const char *end = setter->program->text + token->at.offset; at < end; at++) {
        size_t length = js_comment_length(at);
        breaks += *at == '\n' || (*at == '\r' && at[1] != '\n');
        if (length == 0)
            continue;
        if (keeps_breaks)
            setter->breaks = MAX_OF(setter->breaks, breaks);
        bool stands_alone = setter->breaks > 0 || line_is_empty(setter);
        Text *comments = stands_alone                             ? comments_below(setter)
                         : setter->beside.count > 0 || breaks > 0 ? &setter->above
                                                                  : &setter->beside;
        if (at[1] == '/')
            add_comment_lines(comments, "", at, length);
        else
            add_comment_lines(comments, "//", at + 2, length - 4);
        at += length - 1;
        breaks = 0;
    }
    if (keeps_breaks)
        setter->breaks = MAX_OF(setter->breaks, breaks);
}

static void set_remark(Typesetter *setter, uint32_t index) {
    const SongRemark *remark = &setter->remarks[index];
    size_t known = setter->said.keys.count;
    // A remark that quotes nothing holds for the whole piece, so it is made once.
    bool is_general = remark->quoted.length == 0;
    if (key_set_add(&setter->said, is_general ? (const void *)remark->message : &index,
                    is_general ? strlen(remark->message) : sizeof index) < known)
        return;
    VEC_PUSH(setter->out.remarks, index);
    Text *comments =
        setter->breaks > 0 || line_is_empty(setter) ? comments_below(setter) : &setter->above;
    const char *lead = remark->fault.length > 0 ? "// NOT TRANSLATED: " : "// From Strudel: ";
    add_comment_lines(comments, lead, remark->message, strlen(remark->message));
    add_comment_lines(comments, "//   ", setter->program->text + remark->quoted.offset,
                      remark->quoted.length);
}

static void start_line(Typesetter *setter, char first) {
    size_t indent = setter->open.count > 0 ? VEC_LAST(setter->open) + INDENT : 0;
    if (first == '.') {
        indent += INDENT;
    } else if (setter->open.count > 0 && strchr(")]", first)) {
        indent -= INDENT;
        setter->breaks = 1;
    }
    size_t comment_indent =
        MAX_OF(indent, setter->open.count > 0 ? VEC_LAST(setter->open) + INDENT : 0);
    // The part that this text belongs to was opened before the line broke.
    size_t before = setter->out.text.count, waiting = 0;
    PartEdge *edges = setter->out.edges.items + setter->out.edges.count;
    while (waiting < setter->out.edges.count && edges[-1].offset == before &&
           edges[-1].part != NO_PART) {
        edges--;
        waiting++;
    }
    end_line(setter, comment_indent);
    setter->indent = indent;
    for (size_t i = 0; i < waiting; i++)
        edges[i].offset = (uint32_t)setter->line_start;
    text_format(&setter->out.text, "%*s", (int)indent, "");
}

static void set_character(Typesetter *setter, char c) {
    if (setter->quote) {
        if (c == setter->quote)
            setter->quote = '\0';
    } else if (c == '\n' || (c == ' ' && setter->breaks > 0)) {
        setter->breaks = MAX_OF(setter->breaks, 1);
        return;
    } else {
        if (setter->breaks > 0)
            start_line(setter, c);
        if (c == '"' || c == '\'')
            setter->quote = c;
        else if (c == '(' || c == '[')
            VEC_PUSH(setter->open, setter->indent);
        else if ((c == ')' || c == ']') && setter->open.count > 0)
            setter->open.count--;
    }
    text_append(&setter->out.text, &c, 1);
}

LaidOut lay_out(const JsProgram *program, const SongRemark *remarks, const char *marked) {
    Typesetter setter = {.program = program, .remarks = remarks};
    for (; *marked; marked++) {
        if (*marked != '\1') {
            set_character(&setter, *marked);
            continue;
        }
        MarkKind kind;
        uint32_t number = mark_read(&marked, &kind);
        if (kind == MARK_GAP || kind == MARK_COMMENTS)
            set_gap(&setter, &program->tokens.items[number], kind == MARK_GAP);
        else if (kind == MARK_REMARK)
            set_remark(&setter, number);
        else
            VEC_PUSH(setter.out.edges, (PartEdge){(uint32_t)setter.out.text.count,
                                                  kind == MARK_OPEN ? number : NO_PART});
    }
    setter.breaks = 0;
    end_line(&setter, 0);
    VEC_FREE(setter.above);
    VEC_FREE(setter.beside);
    VEC_FREE(setter.below);
    VEC_FREE(setter.open);
    key_set_free(&setter.said);
    return setter.out;
}

void laid_out_free(LaidOut *piece) {
    VEC_FREE(piece->text);
    VEC_FREE(piece->edges);
    VEC_FREE(piece->remarks);
}

uint32_t laid_out_part_at(const LaidOut *piece, uint32_t offset, bool outermost) {
    size_t closed = 0;
    uint32_t part = NO_PART;
    for (size_t i = piece->edges.count; i-- > 0 && (outermost || part == NO_PART);) {
        const PartEdge *edge = &piece->edges.items[i];
        if (edge->offset > offset)
            continue;
        if (edge->part == NO_PART)
            closed++;
        else if (closed > 0)
            closed--;
        else
            part = edge->part;
    }
    return part;
}
