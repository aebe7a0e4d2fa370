#include "app/check/examination.h"

#include "app/check/json.h"

Examination examine(const Request *request) {
    const Piece *piece = request->piece;
    Performance *performance = piece->is_model ? NULL : performance_new(piece);
    Examination examination = {.performance = performance};
    for (uint32_t net = 0; net < piece->nets.count; net++)
        if (request_covers(request, net))
            VEC_PUSH(examination.nets,
                     findings_gather(request, net,
                                     performance ? performance_run(performance, net) : NULL));
    return examination;
}

char *examination_json(const Examination *examination) {
    json_t *nets = json_array();
    VEC_EACH (findings, examination->nets)
        json_array_append_new(nets, findings_json(findings));
    json_t *document = json_pack("{s:o}", "nets", nets);
    char *text = json_dumps(document, 0);
    json_decref(document);
    return text;
}

ExitStatus examination_finish(Examination *examination, const Source *source) {
    ExitStatus status = EXIT_FINE;
    VEC_EACH (findings, examination->nets) {
        if (findings->has_run && findings->run.fate == RUN_FAILED)
            source_report_failure(source, &findings->run.fault);
        status = status_together(status, findings_status(findings));
        findings_free(findings);
    }
    VEC_FREE(examination->nets);
    performance_free(examination->performance);
    return status;
}
