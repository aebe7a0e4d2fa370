#include "support/random_colours.h"

#include "dsl/models/model.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { PLACES = 3 };

// The marks of an arc, as they must be on a place whose input arcs are front arcs.
static const char *at_front(const char *marks, bool front) {
    return !front ? marks : !*marks ? ">" : strcmp(marks, "2*") == 0 ? ">p0 + >" : marks;
}

static void write_piece_transition(uint64_t *seed, int t, bool front, Text *text) {
    int from = t % PLACES, other = (from + 1 + random_below(seed, PLACES - 1)) % PLACES;
    bool binds = random_below(seed, 4) > 0;
    text_format(text, binds ? "%sp%d(x)" : "%sp%d", at_front("", front && from == 0), from);
    static const char *const SECONDS[][2] = {{"", "(y)"}, {"&", "(x)"}, {"&", "(y)"}, {"&2*", ""},
                                             {"~", ""},   {"~2*", ""},  {"*", ""},    {"2*", ""},
                                             {"", "(x)"}, {"~", "(x)"}};
    size_t second = (size_t)random_below(seed, 2 * COUNT_OF(SECONDS) - 4);
    if (second < COUNT_OF(SECONDS) && (binds || !*SECONDS[second][1]))
        text_format(text, " + %sp%d%s", at_front(SECONDS[second][0], front && other == 0), other,
                    SECONDS[second][1]);
    bool has_y = binds && (second == 0 || second == 2);
    text_format(text, "%s -[ t%d%s ]-> p%d%s", PICK(seed, "", "", "", " + lock", " + ~lock"), t,
                has_y   ? PICK(seed, " if x != y", " if x == y", " if x < y")
                : binds ? PICK(seed, "", "", "", "", "", "", " if x != 1")
                        : "",
                (from + 1) % PLACES, binds ? PICK(seed, "(x)", "(x)", "((x + 1) % 3)") : "");
    if (has_y && second == 0)
        text_format(text, " + p%d(y)", random_below(seed, PLACES));
    text_add(text, PICK(seed, "\n", "\n", " + lock\n"));
}

Piece *random_coloured_piece(uint64_t *seed, Text *text) {
    bool front = *seed % 7 == 0;
    text_add(text, "p0 : #0, #1, #2\n");
    text_format(text, "p1 : %s\n", PICK(seed, "0", "0 ^2", "#0, #1, #2", "#1", "#0, #0 ^3"));
    text_format(text, "p2 : %s\nlock : 1 ^2\n", PICK(seed, "0", "0", "0 ^1", "#2"));
    for (int t = 0, count = PLACES + random_below(seed, 3); t < count; t++)
        write_piece_transition(seed, t, front, text);
    text_add(text, PICK(seed, "", "", "", "apart : #1\napart(x) -[ leave ]->\n"));
    return piece_from(text_string(text));
}

static void write_arc(Text *text, int t, int place, const char *kind, const char *inscription) {
    text_format(text,
                "<arc orientation=\"%s\"><transend idref=\"t%d\"/><placeend idref=\"p%d\"/>"
                "<annot><text>%s</text></annot></arc>\n",
                kind, t, place, inscription);
}

enum { WITH_PRIORITIES = 1, WITH_TIME = 2 };

static void write_model_transition(uint64_t *seed, int t, int features, Text *text) {
    int from = t % PLACES, other = (from + 1 + random_below(seed, PLACES - 1)) % PLACES;
    text_format(text, "<trans id=\"t%d\"><text>t%d</text><cond><text>%s</text></cond>", t, t,
                PICK(seed, "", "", "", "", "", "x &lt;&gt; y", "x &lt;&gt; y", "x &lt;&gt; 1"));
    if (features & WITH_PRIORITIES)
        text_format(text, "<priority><text>%s</text></priority>",
                    PICK(seed, "", "P_HIGH", "P_LOW"));
    if (features & WITH_TIME)
        text_format(text, "<time><text>%s</text></time>", PICK(seed, "", "@+1", "@+2"));
    text_add(text, "</trans>\n");
    write_arc(text, t, from, "PtoT", PICK(seed, "x", "x", "x", "x", "1`x ++ 1`y"));
    write_arc(text, t, (from + 1) % PLACES, "TtoP",
              PICK(seed, "x", "x", "x", "x", "y", "(x + 1) mod 3", "if x = y then 1`x else empty"));
    switch (random_below(seed, 10)) {
    case 0:
        write_arc(text, t, other, "BOTHDIR", PICK(seed, "x", "y", "C.all()"));
        break;
    case 1:
        write_arc(text, t, other, PICK(seed, "Inhibitor", "Reset"), "");
        break;
    case 2:
    case 3:
        write_arc(text, t, PLACES, PICK(seed, "PtoT", "BOTHDIR"), "(x, y)");
        break;
    case 4:
        write_arc(text, t, PLACES, "PtoT", "(x, y)");
        write_arc(text, t, PLACES, "TtoP", "(y, x)");
        break;
    default:
        break;
    }
}

static Piece *random_model(uint64_t *seed, int features, Text *text) {
    text_format(text, "<workspaceElements><cpnet><globbox><ml>colset C = int with 0..2%s;</ml>",
                features & WITH_TIME ? " timed" : "");
    text_add(text, "<ml>val P_HIGH = 100;</ml><ml>val P_LOW = 10000;</ml>"
                   "<ml>colset D = product C * C;</ml><ml>var x, y : C;</ml></globbox>\n"
                   "<page id=\"top\"><pageattr name=\"Top\"/>\n");
    for (int p = 0; p <= PLACES; p++)
        text_format(text,
                    "<place id=\"p%d\"><text>p%d</text><type><text>%c</text></type>"
                    "<initmark><text>%s</text></initmark></place>\n",
                    p, p, p == PLACES ? 'D' : 'C',
                    p == PLACES ? "1`(0, 1) ++ 1`(1, 2) ++ 1`(2, 0)"
                    : p == 0    ? "C.all()"
                                : PICK(seed, "", "", "C.all()", "1`1"));
    for (int t = 0, count = PLACES + random_below(seed, 3); t < count; t++)
        write_model_transition(seed, t, features, text);
    if (random_below(seed, 3) == 0) {
        text_add(text, "<place id=\"p9\"><text>apart</text><type><text>C</text></type><initmark>"
                       "<text>1</text></initmark></place><trans id=\"t9\"><text>t9</text></trans>");
        write_arc(text, 9, 9, "PtoT", "x");
    }
    text_add(text, "</page></cpnet></workspaceElements>\n");
    Diagnostics diagnostics = {0};
    Piece *piece = load_model(text->items, text->count, &diagnostics);
    if (!piece)
        fail_msg("%s\nin\n%s", diagnostics.list.items->message, text->items);
    diagnostics_free(&diagnostics);
    return piece;
}

Piece *random_coloured_model(uint64_t *seed, Text *text) {
    return random_model(seed, 0, text);
}

Piece *random_model_with_precedence(uint64_t *seed, Text *text) {
    return random_model(seed, 1 + random_below(seed, WITH_PRIORITIES | WITH_TIME), text);
}
