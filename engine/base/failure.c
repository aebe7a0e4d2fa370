#include "engine/base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// A message cut short must not end in half a UTF-8 character.
static void end_with_ellipsis(char *message) {
    size_t end = FAILURE_MESSAGE_MAX - sizeof "…";
    while (end > 0 && (message[end] & 0xC0) == 0x80)
        end--;
    memcpy(message + end, "…", sizeof "…");
}

__attribute__((format(printf, 4, 0))) static void
record(Failure *failure, bool undecidable, SourceSpan at, const char *format, va_list arguments) {
    if (failure->failed)
        return;
    failure->failed = true;
    failure->undecidable = undecidable;
    failure->at = at;
    if (vsnprintf(failure->message, FAILURE_MESSAGE_MAX, format, arguments) >= FAILURE_MESSAGE_MAX)
        end_with_ellipsis(failure->message);
}

bool failure_set(Failure *failure, SourceSpan at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(failure, false, at, format, arguments);
    va_end(arguments);
    return false;
}

bool failure_undecidable(Failure *failure, SourceSpan at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(failure, true, at, format, arguments);
    va_end(arguments);
    return false;
}
