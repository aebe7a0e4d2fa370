#include "engine/base/diagnostics.h"

#include "engine/base/text.h"

void diagnose(Diagnostics *diagnostics, Severity severity, SourceSpan at, const char *format, ...) {
    size_t *count =
        severity == SEVERITY_ERROR ? &diagnostics->error_count : &diagnostics->warning_count;
    if (++*count > DIAGNOSTICS_MAX)
        return;
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    const char *message = arena_copy(&diagnostics->arena, text_string(&text), text.count + 1, 1);
    VEC_PUSH(diagnostics->list, (Diagnostic){severity, at, message});
    VEC_FREE(text);
}

void diagnostics_free(Diagnostics *diagnostics) {
    VEC_FREE(diagnostics->list);
    arena_free(&diagnostics->arena);
    *diagnostics = (Diagnostics){0};
}
