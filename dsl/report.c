#include "dsl/report.h"

static uint64_t key_of(Severity severity, SourceSpan at) {
    return (uint64_t)at.offset << 1 | severity;
}

bool report_is_wanted(const Reporter *reporter, Severity severity, SourceSpan at) {
    const Diagnostics *all = reporter->diagnostics;
    uint64_t key = key_of(severity, at);
    return (severity == SEVERITY_ERROR ? all->error_count : all->warning_count) <=
               DIAGNOSTICS_MAX &&
           key_set_find(&reporter->reported, &key, sizeof key) == NO_INDEX;
}

void report(Reporter *reporter, Severity severity, SourceSpan at, const char *message) {
    if (!report_is_wanted(reporter, severity, at))
        return;
    uint64_t key = key_of(severity, at);
    key_set_add(&reporter->reported, &key, sizeof key);
    if (at.offset <= reporter->piece_length) {
        diagnose(reporter->diagnostics, severity, at, "%s", message);
        return;
    }
    const char *definition = reporter->text + at.offset;
    while (definition[-1] != '\0')
        definition--;
    diagnose(reporter->diagnostics, severity, NOWHERE, "in -D %s: %s", definition, message);
}

static int by_position(const void *left, const void *right) {
    const Diagnostic *a = left, *b = right;
    return a->at.offset != b->at.offset ? COMPARE(a->at.offset, b->at.offset)
                                        : strcmp(a->message, b->message);
}

void reporter_finish(Reporter *reporter, size_t first) {
    Diagnostics *all = reporter->diagnostics;
    if (all->list.count > first)
        qsort(all->list.items + first, all->list.count - first, sizeof(Diagnostic), by_position);
    key_set_free(&reporter->reported);
}
