// Writing for people. Users' text stays text: control characters in it are shown, not obeyed.
#pragma once
#include "app/command.h"
#include "engine/base/text.h"

#include <stdio.h>

// As fprintf, but of the control characters only newline and tab get through.
void say(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

// One line on standard error, as "petrichor: error: …". Returns EXIT_BAD_INPUT.
ExitStatus complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, returning false.
bool refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Appends a length of time in minutes and seconds, or in larger units when it is long.
void write_clock_time(Text *out, double seconds);

// Appends bytes with each control character, or byte that is not UTF-8, as one visible character.
void write_printable(Text *out, const char *bytes, size_t length);

// Sends what is said on standard error, by this thread, to `capture` instead; NULL ends that.
void terminal_capture(Text *capture);
