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

bool failure_set(Failure *failure, SourceSpan at, const char *format, ...) {
    if (failure->failed)
        return false;
    failure->failed = true;
    failure->at = at;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(failure->message, FAILURE_MESSAGE_MAX, format, arguments) >= FAILURE_MESSAGE_MAX)
        end_with_ellipsis(failure->message);
    va_end(arguments);
    return false;
}
