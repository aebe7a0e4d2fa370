#include "app/check/json.h"
#include "app/check/limits.h"
#include "app/check/words.h"
#include "app/terminal.h"
#include "engine/piece/performance.h"

typedef VEC(Findings) AllFindings;

static void print_json(const AllFindings *all) {
    json_t *nets = json_array();
    VEC_EACH (findings, *all)
        json_array_append_new(nets, findings_json(findings));
    json_t *document = json_pack("{s:o}", "nets", nets);
    json_dumpf(document, stdout, 0);
    putchar('\n');
    json_decref(document);
}

static void print_text(const AllFindings *all) {
    Text report = {0}, details = {0};
    if (all->count == 0)
        text_add(&report, "The piece has no net, so there is nothing that could get stuck.\n");
    VEC_EACH (findings, *all)
        write_verdict(&report, findings);
    VEC_EACH (findings, *all) {
        details.count = 0;
        write_details(&details, findings);
        if (details.count > 0 && all->count > 1)
            text_format(&report, "\nNet %s", findings->net->name);
        if (details.count > 0)
            text_format(&report, "\n%s", text_string(&details));
    }
    say(stdout, "%s", text_string(&report));
    VEC_FREE(report);
    VEC_FREE(details);
}

static ExitStatus check_piece(const Source *source, Request *request, bool json) {
    const Piece *piece = source->piece;
    Performance *performance = piece->is_model ? NULL : performance_new(piece);
    AllFindings all = {0};
    limits_watch(&request->effort);
    for (uint32_t net = 0; net < piece->nets.count; net++)
        if (request_covers(request, net))
            VEC_PUSH(all, findings_gather(request, net,
                                          performance ? performance_run(performance, net) : NULL));
    limits_unwatch();
    (json ? print_json : print_text)(&all);
    ExitStatus status = EXIT_FINE;
    VEC_EACH (findings, all) {
        if (findings->has_run && findings->run.fate == RUN_FAILED)
            source_report_failure(source, &findings->run.fault);
        status = status_together(status, findings_status(findings));
        findings_free(findings);
    }
    VEC_FREE(all);
    if (performance)
        performance_free(performance);
    return status;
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
            {"--props", "FILE", "judge only this file's formulas, one a line"},
            {"--under", "VIEW", "played (for a piece) or orders (for a model)"},
            {"--net", "NAME", "check only this net"},
            {"--budget", "MARKINGS", "stop each search at this many markings"},
            {"--memory", "MB", "or at this much memory (a quarter of the machine's, up to 4096)"},
            {"--threads", "N", "threads to search with (as many as pay)"},
            {"--reduce", "LIST", "the only reductions to use, or none (all that are sound)"},
            {0}},
    .reads_piece = true,
    .run = run_check,
};
