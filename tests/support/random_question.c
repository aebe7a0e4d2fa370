#include "dsl/formula.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

const char *one_of(uint64_t *seed, const char *const *choices) {
    int count = 0;
    while (choices[count])
        count++;
    return choices[random_below(seed, count)];
}

// Most transitions move a token along, so that most nets are bounded and go on for a while.
static void write_part(Text *text, uint64_t *seed, char part, int transitions) {
    int places = 2 + random_below(seed, 3);
    for (int p = 0; p < places; p++) {
        text_format(text, "%c%d : %s", part, p,
                    p == 0 ? ONE_OF(seed, "1", "2") : ONE_OF(seed, "0", "0", "1"));
        text_add(text, ONE_OF(seed, "\n", "\n", "\n", " ^2\n", " ^5\n"));
    }
    for (int t = 0; t < transitions; t++) {
        int from = random_below(seed, 3) > 0 ? t % places : random_below(seed, places);
        int to = random_below(seed, 3) > 0 ? (from + 1) % places : random_below(seed, places);
        text_format(text, "%s%c%d", random_below(seed, 8) == 0 ? "2*" : "", part, from);
        if (random_below(seed, 3) == 0) {
            const char *kind = ONE_OF(seed, "", "&", "&2*", "~", "~3*", "*");
            text_format(text, " + %s%c%d", kind, part, random_below(seed, places));
        }
        text_format(text, " -[ t%c%d%s", part, t,
                    ONE_OF(seed, "", "", " @1/8", " @3/16", " pri=1"));
        text_format(text, " ]-> %c%d", part, to);
        if (random_below(seed, 5) == 0)
            text_format(text, " + %c%d", part, random_below(seed, places));
        text_add(text, "\n");
    }
}

Piece *random_black_piece(uint64_t seed, Text *text) {
    size_t start = text->count;
    text_format(text, "!timing %s\n", ONE_OF(&seed, "step", "step", "event", "timed"));
    text_format(text, "!conflict %s\n",
                ONE_OF(&seed, "priority", "round-robin", "random", "random"));
    int parts = 1 + random_below(&seed, 2);
    for (int part = 0; part < parts; part++)
        write_part(text, &seed, (char)('a' + part), 1 + random_below(&seed, parts == 1 ? 5 : 3));
    if (random_below(&seed, 3) == 0)
        text_add(text, ONE_OF(&seed, "!final a1\n", "!final 2*a1\n", "!final a0 + a1\n"));
    return piece_from(text->items + start);
}

void write_random_atom(Text *text, uint64_t *seed, const Net *net) {
    const char *place = net->places[random_below(seed, (int)net->place_count)].name;
    const char *other = net->places[random_below(seed, (int)net->place_count)].name;
    const char *transition = net->transitions[random_below(seed, (int)net->transition_count)].name;
    const char *relation = ONE_OF(seed, "<", "<=", "==", "!=", ">=", ">");
    int kind = random_below(seed, net->coloured ? 9 : 8);
    if (kind == 0)
        text_add(text, ONE_OF(seed, "dead", "dead", "dead", "final", "true", "false"));
    else if (kind <= 2)
        text_format(text, "%s(%s)", ONE_OF(seed, "marked", "empty"), place);
    else if (kind <= 5)
        text_format(text, "%s(%s)", ONE_OF(seed, "enabled", "firing"), transition);
    else if (kind == 6)
        text_format(text, "tokens(%s) %s %d", place, relation, random_below(seed, 4));
    else if (kind == 7)
        text_format(text, "tokens(%s) + 1 %s 2*tokens(%s)", place, relation, other);
    else if (net->rules.model) // each place has its own colours
        text_format(text, "has(%s, %d)", net->places[0].name, random_below(seed, 3));
    else
        text_format(text, "has(%s, #%d)", place, random_below(seed, 3));
}

static void write_formula(Text *text, uint64_t *seed, const Net *net, int depth) {
    int kind = random_below(seed, 10);
    if (depth == 0) {
        write_random_atom(text, seed, net);
    } else if (kind < 7) {
        text_add(text, ONE_OF(seed, "!", "AG ", "AG ", "EF ", "EF ", "AF ", "EG ", "AX ", "EX "));
        write_formula(text, seed, net, depth - 1);
    } else {
        text_add(text, kind == 7 ? ONE_OF(seed, "A[", "E[") : "(");
        write_formula(text, seed, net, random_below(seed, depth));
        text_add(text, kind == 7 ? " U " : ONE_OF(seed, " & ", " | ", " -> "));
        write_formula(text, seed, net, depth - 1);
        text_add(text, kind == 7 ? "]" : ")");
    }
}

const Formula *formula_from(Piece *piece, const char *text) {
    FormulaScope scope = {piece->nets.items[0], &piece->arena, .store = piece->store};
    Failure failure = {0};
    const Formula *formula = formula_parse(&scope, text, strlen(text), 0, &failure);
    if (!formula)
        fail_msg("%s in %s", failure.message, text);
    return formula;
}

const Formula *random_formula(uint64_t *seed, Piece *piece, Text *text) {
    size_t start = text->count;
    write_formula(text, seed, piece->nets.items[0], 1 + random_below(seed, 3));
    return formula_from(piece, text->items + start);
}

int test_effort(void) {
    const char *effort = getenv("PETRICHOR_CHECKER_EFFORT");
    return effort ? (int)strtol(effort, NULL, 10) : 1;
}
