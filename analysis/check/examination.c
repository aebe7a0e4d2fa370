#include "analysis/check/examination.h"

#include <assert.h>

Examination examine(const CheckRequest *request) {
    assert(request->only_net == NO_INDEX || request->only_net < request->piece->nets.count);
    const Piece *piece = request->piece;
    Performance *performance = piece->is_model ? NULL : performance_new(piece);
    Examination examination = {.performance = performance};
    for (uint32_t net = 0; net < piece->nets.count; net++)
        if (request_covers(request, net))
            VEC_PUSH(examination.nets, findings_gather(request, net, performance));
    bool runs_known = true;
    VEC_EACH (findings, examination.nets)
        runs_known &= findings->run.fate != RUN_UNKNOWN;
    if (request->summary)
        examination.summary = summary_of(performance, request->effort, runs_known);
    return examination;
}

CheckStatus examination_finish(Examination *examination, Diagnostics *failures) {
    CheckStatus status = CHECK_FINE;
    VEC_EACH (findings, examination->nets) {
        if (findings->has_run && findings->run.fate == RUN_FAILED)
            diagnose(failures, SEVERITY_ERROR, findings->run.fault.at, "%s",
                     findings->run.fault.message);
        if (findings->failing.answer == ANSWER_YES)
            diagnose(failures, SEVERITY_ERROR, findings->failing.failure.at, "%s",
                     findings->failing.failure.message);
        status = status_together(status, findings_status(findings));
        findings_free(findings);
    }
    VEC_FREE(examination->nets);
    summary_free(&examination->summary);
    performance_free(examination->performance);
    return status;
}
