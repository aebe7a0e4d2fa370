#include "analysis/check/request.h"

void request_free(CheckRequest *request) {
    VEC_FREE(request->properties);
    VEC_FREE(request->measures);
}

const Measure *request_measure(const CheckRequest *request, const Net *net) {
    VEC_EACH (measure, request->measures)
        if (measure->net == net)
            return measure;
    return NULL;
}
