#include "dsl/messages.h"

#include "dsl/printable.h"

#include <utf8proc.h>

// Of a very long line, such as a whole XML file, only the neighbourhood is shown.
enum { SHOWN_BEFORE = 100, SHOWN_AFTER = 60 };

static bool starts_character(char byte) {
    return (byte & 0xC0) != 0x80;
}

// Appends `mark` for each column that the bytes take on a terminal. Blanks keep their tabs.
static void underline(Text *out, const char *from, const char *to, const char *mark) {
    while (from < to) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)from, to - from, &code);
        for (int columns = size < 1 || code < 0xA0 ? 1 : utf8proc_charwidth(code); columns > 0;
             columns--)
            text_add(out, *from == '\t' && *mark == ' ' ? "\t" : mark);
        from += MAX_OF(size, 1);
    }
}

static void write_excerpt(Text *out, const char *line, const char *at, size_t length,
                          const char *text_end) {
    const char *from = at - MIN_OF(at - line, SHOWN_BEFORE), *to = at;
    while (from < at && !starts_character(*from))
        from++;
    while (to < text_end && *to != '\n' && *to != '\r' &&
           (to - at < SHOWN_AFTER + SHOWN_BEFORE - (at - from) || !starts_character(*to)))
        to++;
    text_add(out, "    ");
    write_printable(out, from, (size_t)(to - from));
    text_add(out, "\n    ");
    underline(out, from, at, " ");
    size_t caret = out->count;
    underline(out, at, at + MIN_OF(length, (size_t)(to - at)), "~");
    if (out->count == caret)
        text_add(out, "~");
    out->items[caret] = '^';
}

void message_vformat(Text *messages, const char *format, va_list arguments) {
    Text raw = {0};
    text_vformat(&raw, format, arguments);
    write_printable(messages, text_string(&raw), raw.count);
    VEC_FREE(raw);
}

void message_format(Text *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_vformat(messages, format, arguments);
    va_end(arguments);
}

bool message_error(Text *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add(messages, "petrichor: error: ");
    message_vformat(messages, format, arguments);
    text_add(messages, "\n");
    va_end(arguments);
    return false;
}

void message_warning(Text *messages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add(messages, "petrichor: warning: ");
    message_vformat(messages, format, arguments);
    text_add(messages, "\n");
    va_end(arguments);
}

void message_at(Text *messages, const Source *source, Severity severity, SourceSpan at,
                const char *message) {
    const char *kind = severity == SEVERITY_ERROR ? "error" : "warning";
    const UsedFile *file = source ? used_file_at(&source->used, at) : NULL;
    if (file) {
        message_at(messages, &(Source){.name = file->path, .text = file->text}, severity,
                   (SourceSpan){at.offset - file->offset, at.length}, message);
        return;
    }
    if (!source || (at.length == 0 && at.offset == 0) || at.offset > source->text.count) {
        message_format(messages, "%s: %s: %s\n", source ? source->name : "petrichor", kind,
                       message);
        return;
    }
    const char *text = text_string(&source->text), *point = text + at.offset;
    const char *line = at.offset >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    size_t number = 1, column = 1;
    for (const char *newline; (newline = memchr(line, '\n', (size_t)(point - line))); number++)
        line = newline + 1;
    for (const char *byte = line; byte < point; byte++)
        column += starts_character(*byte);
    Text excerpt = {0};
    write_excerpt(&excerpt, line, point, at.length, text + source->text.count);
    message_format(messages, "%s:%zu:%zu: %s: %s\n%s\n", source->name, number, column, kind,
                   message, text_string(&excerpt));
    VEC_FREE(excerpt);
}

bool message_failure(Text *messages, const Source *source, const Failure *failure) {
    message_at(messages, source, SEVERITY_ERROR, failure->at, failure->message);
    return false;
}

void message_diagnostics(Text *messages, const Source *source, Diagnostics *diagnostics) {
    VEC_EACH (one, diagnostics->list) {
        bool general = one->severity == SEVERITY_WARNING && one->at.length == 0;
        if (one->severity == SEVERITY_NOTE)
            message_format(messages, "%s\n", one->message);
        else
            message_at(messages, general ? NULL : source, one->severity, one->at, one->message);
    }
    diagnostics_free(diagnostics);
}
