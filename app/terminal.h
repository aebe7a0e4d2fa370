// Writing for people. Users' text stays text: control characters in it are shown, not obeyed.
#pragma once
#include "dsl/messages.h"
#include "dsl/printable.h"

#include <stdio.h>

typedef enum { EXIT_FINE = 0, EXIT_FAULT = 1, EXIT_BAD_INPUT = 2, EXIT_UNKNOWN = 3 } ExitStatus;

// As fprintf, but of the control characters only newline and tab get through.
void say(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

// One line on standard error, as "petrichor: error: …". Returns EXIT_BAD_INPUT.
ExitStatus complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, returning false.
bool refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints the messages of a lower layer (dsl/messages.h) on standard error, and frees them.
void print_messages(Text *messages);
