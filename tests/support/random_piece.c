#include "support/random_piece.h"

#include "dsl/load.h"
#include "support/unit.h"

Piece *piece_from(const char *text) {
    Diagnostics diagnostics = {0};
    Piece *piece =
        load_piece(text, strlen(text), (LoadOptions){.allow_bare_expression = true}, &diagnostics);
    VEC_EACH (diagnostic, diagnostics.list)
        if (diagnostic->severity == SEVERITY_ERROR)
            fail_msg("%s\nin\n%s", diagnostic->message, text);
    diagnostics_free(&diagnostics);
    return piece;
}

static void write_transition(Text *text, uint64_t *seed, int index, int places, bool coloured,
                             bool front) {
    int first = random_below(seed, places);
    bool binds = coloured && random_below(seed, 4) == 0;
    if (binds)
        text_add(text, front ? ">tones(x) + " : "tones(x) + ");
    text_format(text, "%sp%d", PICK(seed, "", "", "", "2*"), first);
    if (random_below(seed, 2) == 0)
        text_format(text, " + %sp%d", PICK(seed, "", "&", "&2*", "~", "~3*", "*"),
                    (first + 1 + random_below(seed, places - 1)) % places);
    text_format(text, " -[ t%d", index);
    text_add(text, PICK(seed, "", "", " @1/4", " @1/8", " @1/3", " @3/4 overlap", " @5"));
    text_add(text,
             PICK(seed, "", "", "", "", " delay=1/32", " delay=-1/8", " pri=2", " w=3", " w=0"));
    text_add(text,
             binds ? PICK(seed, " if x > 0 : (x)", " : (x)") : PICK(seed, "", " : bd", " : sd"));
    text_format(text, " ]-> p%d", random_below(seed, 3) == 0 ? first : random_below(seed, places));
    if (binds)
        text_add(text, PICK(seed, " + tones((x + 1) % 3)", " + tones(x)"));
    if (random_below(seed, 2) == 0)
        text_format(text, " + p%d", random_below(seed, places));
    text_add(text, "\n");
}

Piece *random_piece(uint64_t seed, RandomPieceOptions options, Text *text) {
    bool front = seed % 3 == 0;
    int places = 2 + random_below(&seed, 4), transitions = 1 + random_below(&seed, 5);
    text_format(text, "#petri a\n!timing %s\n", PICK(&seed, "step", "event", "timed", "timed"));
    text_format(text, "!conflict %s\n", PICK(&seed, "order", "priority", "round-robin", "random"));
    text_format(text, "!grid %s\n", PICK(&seed, "1/4", "1/6", "1/8"));
    for (int p = 0; p < places; p++) {
        text_format(text, "p%d : %s", p,
                    options.coloured && random_below(&seed, 3) == 0
                        ? PICK(&seed, "#1", "#1, #2", "\"bd sd\"")
                        : PICK(&seed, "0", "1", "1", "2"));
        text_add(text, PICK(&seed, "\n", "\n", " ^2\n", " ^4\n"));
    }
    if (options.coloured)
        text_add(text, "tones : #0, #1\n");
    for (int t = 0; t < transitions; t++)
        write_transition(text, &seed, t, places, options.coloured, front);
    if (options.fed)
        text_format(text, "feed p0 = %s\n",
                    PICK(&seed, "\"1*3\"", "\"<1 ~ [1 1]>\"", "\"1(2,5)/2\""));
    return piece_from(text_string(text));
}
