// Reads the piece or model that a command was given, and prints faults in it with their place.
#pragma once
#include "app/command.h"

// Reads FILE, `-` or `-e TEXT`, compiles it with those options, and prints errors and warnings.
// On false there is nothing to close.
bool source_open(Source *source, const Arguments *arguments);

// Prints the short form of `check` that comes before sound.
void preflight_print(const Piece *piece);

// Prints "file:line:column: error: …" with the line and a caret. Returns EXIT_BAD_INPUT.
ExitStatus source_report_failure(const Source *source, const Failure *failure);

// Reads a whole file, or standard input for "-". Complains if it cannot.
bool read_whole_file(const char *path, Text *contents);

// Runs a command that lists what a piece does in the span that --from and --cycles give.
typedef ExitStatus SpanLister(const Source *source, Span span, bool json);
ExitStatus source_list_span(const Arguments *arguments, SpanLister *list);
