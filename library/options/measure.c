// Reads --progress: a sum of terms such as `2 * tokens(done)` and `sum(next)`.
#include "dsl/formula/reader.h"
#include "dsl/messages.h"
#include "library/options/check_options.h"

#include <ctype.h>

typedef VEC(MeasureTerm) MeasureTerms;

static bool read_term(FormulaReader *reader, int64_t sign, MeasureTerms *terms) {
    int64_t factor = 1;
    if (isdigit((unsigned char)formula_peek(reader)) &&
        !(formula_read_integer(reader, &factor) && formula_expect(reader, "*")))
        return false;
    bool sums = formula_accept(reader, "sum");
    if (!sums && !formula_accept(reader, "tokens"))
        return formula_refuse(reader, "`tokens(PLACE)` or `sum(PLACE)`");
    FormulaTerms places = {0};
    bool read = formula_expect(reader, "(") &&
                formula_read_nodes(reader, true, sign * factor, &places) &&
                formula_expect(reader, ")");
    VEC_EACH (place, places)
        VEC_PUSH(*terms, (MeasureTerm){place->index, sums, place->factor});
    VEC_FREE(places);
    return read;
}

static bool read_sum(FormulaReader *reader, MeasureTerms *terms) {
    for (bool first = true; first || formula_peek(reader) != '\0'; first = false) {
        bool minus = formula_accept(reader, "-");
        if (!minus && !first && !formula_accept(reader, "+"))
            return formula_refuse(reader, "`+`, `-` or the end of the measure");
        if (!read_term(reader, minus ? -1 : 1, terms))
            return false;
    }
    return true;
}

bool request_read_progress(CheckRequest *request, const char *text, Text *messages) {
    Piece *piece = request->piece;
    Failure furthest = {0};
    for (uint32_t i = 0; i < piece->nets.count; i++) {
        if (!request_covers(request, i))
            continue;
        Failure failure = {0};
        FormulaScope scope = {piece->nets.items[i], &piece->arena, .store = piece->store};
        MeasureTerms terms = {0};
        if (read_sum(&(FormulaReader){&scope, text, strlen(text), .failure = &failure}, &terms))
            VEC_PUSH(request->measures,
                     (Measure){scope.net, ARENA_COPY_VEC(&piece->arena, terms), terms.count});
        else if (!furthest.failed || failure.at.offset > furthest.at.offset)
            furthest = failure;
        VEC_FREE(terms);
    }
    if (request->measures.count > 0)
        return true;
    failure_set(&furthest, NOWHERE, "the piece has no net for a measure to be about");
    Source source = {.name = "<--progress>"};
    text_add(&source.text, text);
    message_failure(messages, &source, &furthest);
    VEC_FREE(source.text);
    return false;
}
