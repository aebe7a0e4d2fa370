#include "app/check/examination.h"
#include "app/check/limits.h"
#include "app/check/words.h"
#include "app/terminal.h"

static void print_json(const Examination *examination) {
    char *document = examination_json(examination);
    puts(document);
    free(document);
}

static void print_text(const Examination *all) {
    Text report = {0}, details = {0};
    if (all->nets.count == 0)
        text_add(&report, "The piece has no net, so there is nothing that could get stuck.\n");
    write_verdicts(&report, all->nets.items, all->nets.count);
    VEC_EACH (findings, all->nets) {
        details.count = 0;
        write_details(&details, findings);
        if (details.count > 0 && all->nets.count > 1)
            text_format(&report, "\nNet %s", findings->net->name);
        if (details.count > 0)
            text_format(&report, "\n%s", text_string(&details));
    }
    say(stdout, "%s", text_string(&report));
    VEC_FREE(report);
    VEC_FREE(details);
}

static ExitStatus check_piece(const Source *source, Request *request, bool json) {
    limits_watch(&request->effort);
    Examination examination = examine(request);
    limits_unwatch();
    (json ? print_json : print_text)(&examination);
    return examination_finish(&examination, source);
}

static ExitStatus run_check(const Arguments *arguments) {
    Source source;
    if (!source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    Request request;
    ExitStatus status = EXIT_BAD_INPUT;
    if (request_read(&request, &source, arguments)) {
        status = check_piece(&source, &request, argument(arguments, "--json") != NULL);
        request_free(&request);
    }
    source_close(&source);
    return status;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE [OPTIONS]",
    .summary = "Find out whether a net can get stuck, and what else holds of it",
    .example = "petrichor check examples/first.petri --ctl 'AG !dead' --under orders",
    .options =
        (const Option[]){
            {"--json", NULL, "one JSON document"},
            {"--deadlock", NULL, "ask only whether it can deadlock"},
            {"--count", NULL, "only count the markings and edges"},
            {"--sound", NULL, "ask only whether it is sound"},
            {"--ctl", "FORMULA", "judge only this formula; may be repeated"},
            {"--props", "FILE", "judge only this file's formulas: one a line, or contest XML"},
            {"--under", "VIEW", "played (for a piece) or orders (for a model)"},
            {"--net", "NAME", "check only this net"},
            {"--budget", "MARKINGS", "stop each search at this many markings"},
            {"--memory", "MB", "or at this much memory (a quarter of the machine's, up to 4096)"},
            {"--threads", "N", "threads to search with (as many as pay)"},
            {"--reduce", "LIST", "the only reductions to use, or none (all that are sound)"},
            {"--progress", "MEASURE", "save memory by forgetting what this sum has passed"},
            {0}},
    .reads_piece = true,
    .run = run_check,
};
