#include "dsl/assemble/tempo.h"

#include "engine/piece/piece_tempo.h"

static void lower_tempo(Loader *loader, const Statement *statement) {
    Piece *piece = loader->piece;
    Value value;
    if (!lower_value(loader, &statement->value, &value))
        return;
    piece->tempo_is_bpm = statement->directive.kind == DIRECTIVE_BPM;
    piece->tempo = value_is(value, VALUE_PATTERN) ? value : BLACK;
    if (piece_has_tempo_pattern(piece))
        return;
    if (!value_is(value, VALUE_NUMBER) || value.num <= 0) {
        wrong_value(loader, statement->value.at, "the tempo", "a number above 0", value);
        return;
    }
    Rat cps = rat_div(value_rat(value), rat_int(piece->tempo_is_bpm ? BPM_PER_CPS : 1));
    if (rat_valid(cps))
        piece->cps = cps;
    else
        load_error(loader, statement->value.at, "this tempo cannot be kept exactly; round it");
}

void tempo_set(Loader *loader, const Statement *statement) {
    loader->tempo_line = loader->context.scope ? NULL : statement;
    if (!loader->tempo_line)
        lower_tempo(loader, statement);
}

void tempo_finish(Loader *loader) {
    loader->unwinding = false;
    if (loader->tempo_line && !loader->exhausted)
        lower_tempo(loader, loader->tempo_line);
}

void tempo_find_first(Loader *loader) {
    Piece *piece = loader->piece;
    if (!piece_has_tempo_pattern(piece))
        return;
    SourceSpan at = loader->directed[DIRECTIVE_CPS];
    Failure failure = {0};
    Performance *performance = performance_new(piece);
    Rat first = performance_tempo_at(performance, RAT_ZERO, &failure);
    performance_free(performance);
    if (failure.failed)
        load_failure(loader, &failure, at);
    else if (rat_valid(first))
        piece->cps = first;
    else
        load_error(loader, at, "the tempo's pattern must start with a number above 0");
}
