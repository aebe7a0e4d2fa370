// Errors and warnings for the user. Nothing below app/ prints: a function that has something to say
// appends whole lines to a `Text *messages`, which its caller owns and shows as it likes. All that
// these functions append is printable (dsl/printable.h).
#pragma once
#include "dsl/source.h"

// Appends "petrichor: error: …" as one line. Returns false, for `return message_error(…)`.
bool message_error(Text *messages, const char *format, ...) __attribute__((format(printf, 2, 3)));
void message_warning(Text *messages, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Appends "file:line:column: error: …", then that line of the source with a caret under the place.
// `source` may be NULL.
void message_at(Text *messages, const Source *source, Severity severity, SourceSpan at,
                const char *message);
// The same for a failure. Returns false.
bool message_failure(Text *messages, const Source *source, const Failure *failure);
// The same for each diagnostic, which it then frees. A warning with no place names no file, and a
// note is a bare line.
void message_diagnostics(Text *messages, const Source *source, Diagnostics *diagnostics);

// These add neither a label nor a newline.
void message_format(Text *messages, const char *format, ...) __attribute__((format(printf, 2, 3)));
void message_vformat(Text *messages, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
