// Stands in for the readers of other tools' files in a build with PETRICHOR_MODELS off.
#include "dsl/contest_formulas.h"
#include "dsl/models/model.h"

#define ABSENT "this petrichor was built without its readers of PNML, CPN Tools and contest files"

Piece *load_model(const char *text, size_t length, Diagnostics *diagnostics) {
    (void)text, (void)length;
    diagnose(diagnostics, SEVERITY_ERROR, NOWHERE, ABSENT);
    return NULL;
}

ContestFormulas contest_formulas_read(const Net *net, const char *text, size_t length, Arena *arena,
                                      Failure *failure) {
    (void)net, (void)text, (void)length, (void)arena;
    failure_set(failure, NOWHERE, ABSENT);
    return (ContestFormulas){0};
}
