#include "app/source.h"

#include "analysis/words/preflight.h"
#include "engine/piece/performance.h"
#include "system/file.h"

bool read_whole_file(const char *path, Text *contents) {
    Failure failure = {0};
    return file_read(path, contents, &failure) || refuse("%s", failure.message);
}

static bool find_text(Source *source, const Arguments *arguments) {
    const char *inline_text = argument(arguments, "-e"), *command = arguments->name;
    if (arguments->operands.count + (inline_text != NULL) != 1)
        return refuse(arguments->operands.count == 0
                          ? "`%s` needs a FILE, `-` for standard input, or -e TEXT"
                          : "`%s` takes one piece: a FILE, `-` or -e TEXT",
                      command);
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

bool source_open(Source *source, const Arguments *arguments) {
    *source = (Source){.read = file_read_regular};
    SourceOptions options = {0};
    bool opened = find_text(source, arguments) && source_options_read(&options, arguments) &&
                  source_compile(source, &options, arguments->messages);
    print_messages(arguments->messages);
    source_options_free(&options);
    if (!opened)
        source_close(source);
    return opened;
}

ExitStatus source_report_failure(const Source *source, const Failure *failure) {
    Text messages = {0};
    message_failure(&messages, source, failure);
    print_messages(&messages);
    return EXIT_BAD_INPUT;
}

void preflight_print(const Piece *piece) {
    Text lines = {0};
    preflight_write_piece(&lines, piece);
    print_messages(&lines);
}

ExitStatus source_list_span(const Arguments *arguments, SpanLister *list) {
    Span span;
    Source source;
    if (!argument_span(arguments, &span) || !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    Failure failure = {0};
    ExitStatus status = piece_can_run(source.piece, &failure)
                            ? list(&source, span, argument(arguments, "--json") != NULL)
                            : source_report_failure(&source, &failure);
    source_close(&source);
    return status;
}
