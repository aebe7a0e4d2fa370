#include "app/search_watch.h"
#include "app/source.h"
#include "app/terminal.h"
#include "library/options/check_options.h"
#include "views/check/json.h"
#include "views/check/summary.h"
#include "views/check/words.h"

static ExitStatus check_piece(const Source *source, CheckRequest *request, bool json) {
    search_watch(&request->effort);
    Examination examination = examine(request);
    search_unwatch();
    Text report = {0};
    if (json) {
        puts(report.items = examination_json(&examination));
    } else {
        if (request->summary)
            write_summary(&report, &examination, source);
        else
            write_examination(&report, &examination);
        say(stdout, "%s", text_string(&report));
    }
    VEC_FREE(report);
    Diagnostics failures = {0};
    CheckStatus status = examination_finish(&examination, &failures);
    message_diagnostics(&report, source, &failures);
    print_messages(&report);
    return (ExitStatus)status;
}

static ExitStatus run_check(const Arguments *arguments) {
    Source source;
    if (!source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    CheckRequest request;
    ExitStatus status = EXIT_BAD_INPUT;
    if (request_read(&request, source.piece, arguments)) {
        status = check_piece(&source, &request, argument(arguments, "--json") != NULL);
        request_free(&request);
    }
    source_close(&source);
    return status;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE [OPTIONS]",
    .summary = "Say how long a piece is, what can go wrong in it, and what else holds of its nets",
    .example = "petrichor check examples/first.petri --ctl 'AG !dead' --under orders",
    .options = check_options,
    .reads_piece = true,
    .run = run_check,
};
