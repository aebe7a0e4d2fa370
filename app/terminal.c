#include "app/terminal.h"

#include <math.h>
#include <utf8proc.h>

static _Thread_local Text *captured;

void terminal_capture(Text *capture) {
    captured = capture;
}

void write_printable(Text *out, const char *bytes, size_t length) {
    size_t plain_from = 0;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code = (unsigned char)bytes[at];
        utf8proc_ssize_t size = code < 0x80
                                    ? 1
                                    : utf8proc_iterate((const uint8_t *)bytes + at,
                                                       (utf8proc_ssize_t)(length - at), &code);
        bool is_control =
            (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
        size_t next = at + (size_t)MAX_OF(size, 1);
        if (size < 1 || is_control) {
            text_append(out, bytes + plain_from, at - plain_from);
            text_add(out, "\uFFFD");
            plain_from = next;
        }
        at = next;
    }
    text_append(out, bytes + plain_from, length - plain_from);
}

static void __attribute__((format(printf, 3, 0)))
emit(FILE *stream, const char *label, const char *format, va_list arguments) {
    Text raw = {0}, shown = {0};
    if (label)
        text_format(&raw, "petrichor: %s: ", label);
    text_vformat(&raw, format, arguments);
    if (label)
        text_add(&raw, "\n");
    bool capturing = captured && stream == stderr;
    write_printable(capturing ? captured : &shown, text_string(&raw), raw.count);
    if (!capturing)
        fputs(text_string(&shown), stream);
    VEC_FREE(raw);
    VEC_FREE(shown);
}

void say(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(stream, NULL, format, arguments);
    va_end(arguments);
}

ExitStatus complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(stderr, "error", format, arguments);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(stderr, "error", format, arguments);
    va_end(arguments);
    return false;
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emit(stderr, "warning", format, arguments);
    va_end(arguments);
}

void write_clock_time(Text *out, double seconds) {
    const double minute = 60, hour = 3600, day = 86400, year = 365.25 * day;
    double whole = round(seconds);
    if (whole < minute)
        text_format(out, "%.3g s", seconds);
    else if (whole < hour)
        text_format(out, "%.0f min %.0f s", floor(whole / minute), fmod(whole, minute));
    else if (whole < 2 * day)
        text_format(out, "%.0f h %.0f min", floor(whole / hour), floor(fmod(whole, hour) / minute));
    else if (whole < 2 * year)
        text_format(out, "%.0f days", seconds / day);
    else
        text_format(out, "%.6g years", round(seconds / year));
}
