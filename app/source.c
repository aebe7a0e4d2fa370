#include "app/source.h"

#include "analysis/words/preflight.h"
#include "app/terminal.h"
#include "system/file.h"

bool read_whole_file(const char *path, Text *contents) {
    Failure failure = {0};
    return file_read(path, contents, &failure) || refuse("%s", failure.message);
}

static bool find_text(Source *source, const Arguments *arguments) {
    const char *inline_text = argument(arguments, "-e"), *command = arguments->name;
    if (arguments->operands.count + (inline_text != NULL) != 1) {
        complain(arguments->operands.count == 0
                     ? "`%s` needs a FILE, `-` for standard input, or -e TEXT"
                     : "`%s` takes one piece: a FILE, `-` or -e TEXT",
                 command);
        return false;
    }
    if (inline_text) {
        source->name = "<-e>";
        text_add(&source->text, inline_text);
        return true;
    }
    const char *path = arguments->operands.items[0];
    source->path = strcmp(path, "-") == 0 ? NULL : path;
    source->name = source->path ? path : "<stdin>";
    return read_whole_file(path, &source->text);
}

bool source_load(Source *source, const Arguments *arguments, const char *const *definitions,
                 size_t definition_count) {
    SourceOptions options;
    Text messages = {0};
    Arguments given = *arguments;
    given.messages = &messages;
    bool loaded = source_options_read(&options, &given);
    for (size_t i = 0; i < definition_count; i++)
        strings_add(&options.definitions, definitions[i]);
    loaded = loaded && source_compile(source, &options, &messages);
    print_messages(&messages);
    source_options_free(&options);
    return loaded;
}

bool source_open(Source *source, const Arguments *arguments) {
    *source = (Source){0};
    if (find_text(source, arguments) && source_load(source, arguments, NULL, 0))
        return true;
    source_close(source);
    return false;
}

void source_report(const Source *source, Severity severity, SourceSpan at, const char *message) {
    Text messages = {0};
    message_at(&messages, source, severity, at, message);
    print_messages(&messages);
}

ExitStatus source_report_failure(const Source *source, const Failure *failure) {
    source_report(source, SEVERITY_ERROR, failure->at, failure->message);
    return EXIT_BAD_INPUT;
}

void source_drain(const Source *source, Diagnostics *diagnostics) {
    Text messages = {0};
    message_diagnostics(&messages, source, diagnostics);
    print_messages(&messages);
}

void preflight_print(const Piece *piece) {
    Text lines = {0};
    preflight_write_piece(&lines, piece);
    print_messages(&lines);
}
