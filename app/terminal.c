#include "app/terminal.h"

static void __attribute__((format(printf, 3, 0)))
emit(FILE *stream, const char *label, const char *format, va_list arguments) {
    Text shown = {0};
    if (label)
        text_format(&shown, "petrichor: %s: ", label);
    message_vformat(&shown, format, arguments);
    text_add(&shown, label ? "\n" : "");
    fputs(text_string(&shown), stream);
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

void print_messages(Text *messages) {
    if (messages->count > 0)
        say(stderr, "%s", messages->items);
    VEC_FREE(*messages);
}
