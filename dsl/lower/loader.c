#include "dsl/lower/loader.h"

static void write_loop_variables(Text *out, const Definition *scope) {
    VEC(const Definition *) loops = {0};
    for (; scope; scope = scope->outer)
        if (scope->role == ROLE_LOOP)
            VEC_PUSH(loops, scope);
    for (size_t i = loops.count; i-- > 0;) {
        text_format(out, "%s%s = ", i + 1 == loops.count ? " (when " : ", ",
                    loops.items[i]->symbol->name);
        value_write(out, loops.items[i]->value.constant);
    }
    text_add(out, loops.count > 0 ? ")" : "");
    VEC_FREE(loops);
}

__attribute__((format(printf, 4, 0))) static void
say(Loader *loader, Severity severity, SourceSpan at, const char *format, va_list arguments) {
    if (loader->exhausted || !report_is_wanted(&loader->reporter, severity, at))
        return;
    Text message = {0};
    text_vformat(&message, format, arguments);
    write_loop_variables(&message, loader->context.statement_scope);
    report(&loader->reporter, severity, at, message.items);
    VEC_FREE(message);
}

bool load_error(Loader *loader, SourceSpan at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(loader, SEVERITY_ERROR, at, format, arguments);
    va_end(arguments);
    return false;
}

void load_warning(Loader *loader, SourceSpan at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(loader, SEVERITY_WARNING, at, format, arguments);
    va_end(arguments);
}

bool load_failure(Loader *loader, Failure *failure, SourceSpan otherwise) {
    assert(failure->failed);
    enum { STEPS_TO_WORD_A_FAILURE = 50 };
    load_error(loader, failure->at.length > 0 ? failure->at : otherwise, "%s", failure->message);
    failure->failed = false;
    load_spend(loader, otherwise, STEPS_TO_WORD_A_FAILURE);
    return false;
}

bool load_limit(Loader *loader, SourceSpan at, int limit, const char *what) {
    load_error(loader, at, "this makes more than %d %s, which is the limit", limit, what);
    loader->exhausted = true;
    return false;
}

static size_t bytes_used(const Loader *loader) {
    return store_bytes(loader->piece->store) + loader->piece->arena.reserved +
           loader->scratch.reserved - loader->bytes_of_text;
}

bool load_spend(Loader *loader, SourceSpan at, int64_t steps) {
    assert(steps >= 0);
    if (!budget_spend(&loader->budget, steps))
        return load_limit(loader, at, LOAD_STEPS_MAX, "steps of work while loading");
    if (bytes_used(loader) > LOAD_BYTES_MAX)
        return load_limit(loader, at, LOAD_BYTES_MAX >> 20, "megabytes of values");
    return !loader->exhausted && !loader->unwinding;
}

bool may_be_in_broken_line(const Loader *loader, const char *name, size_t length) {
    // A ring or a computed name declares more than it spells, so the first word must do.
    length = MIN_OF(length, word_length(name));
    VEC_EACH (line, loader->parser.broken) {
        const char *next = loader->reporter.text + line->offset, *end = next + line->length;
        for (size_t word = 0; next < end; next += MAX_OF(word, 1)) {
            word = word_length(next);
            if (word == length && length > 0 && memcmp(next, name, length) == 0)
                return true;
        }
    }
    return false;
}

unsigned line_of(const Loader *loader, SourceSpan at) {
    unsigned line = 1;
    const char *text = loader->reporter.text;
    for (uint32_t i = at.offset; i > 0 && text[i - 1]; i--) // a used file follows a zero byte
        line += text[i - 1] == '\n';
    return line;
}
