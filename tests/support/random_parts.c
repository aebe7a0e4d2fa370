#include "support/random_parts.h"

#include "analysis/methods.h"
#include "support/random_piece.h"
#include "support/unit.h"

static void write_ports(uint64_t *seed, int width, Text *text) {
    const char *separator = " on ";
    for (int side = 0; side < 2; side++)
        if (random_below(seed, 2) == 0) {
            text_format(text, "%s%c%d", separator, "lr"[side], random_below(seed, width));
            separator = ", ";
        }
}

// A state machine over p0, p1…, and a place `x` for the other kinds of arc.
static void write_part(uint64_t *seed, char name, int width, Text *text) {
    int states = 2 + random_below(seed, 2), transitions = states + random_below(seed, 3);
    text_format(text, "part %c {\n", name);
    for (int port = 0; port < width; port++)
        text_format(text, "  left l%d\n  right r%d\n", port, port);
    text_format(text, "  p0 : 1\n  x : %s\n", PICK(seed, "0 ^1", "1 ^1", "0 ^2", "0 ^1", "0", "2"));
    for (int t = 0; t < transitions; t++) {
        text_format(text, "  p%d%s -[ t%d", t % states,
                    PICK(seed, "", "", "", "", "", "", " + x", " + &x", " + ~x", " + *x", " + 2*x"),
                    t);
        write_ports(seed, width, text);
        text_format(text, " ]-> p%d%s\n",
                    t < states ? (t + 1) % states : random_below(seed, states),
                    PICK(seed, "", "", "", " + x"));
    }
    if (random_below(seed, 5) == 0)
        text_format(text, "  -[ pass on l0, r%d ]->\n", random_below(seed, width));
    text_add(text, "}\n");
}

static void write_shared_place(uint64_t *seed, int copies, Text *text) {
    text_format(text, "hub : %s\n", PICK(seed, "1", "1 ^1", "2 ^2", "0 ^1"));
    text_format(text, "for i in 0..%d {\n", copies - 1);
    text_format(text, "  a.{i}.p0 + %s -[ in.{i} ]-> a.{i}.p1\n", PICK(seed, "hub", "hub", "~hub"));
    text_add(text, "  a.{i}.p1 -[ out.{i} ]-> a.{i}.p0 + hub\n}\n");
    if (random_below(seed, 4) == 0)
        text_add(text, "a.0.p1 + *hub -[ odd ]-> a.0.p0\n");
}

Piece *random_parts_piece(uint64_t *seed, bool alike, Text *text) {
    int width = 1 + random_below(seed, 2), copies = 2 + random_below(seed, 3);
    write_part(seed, 'a', width, text);
    write_part(seed, 'b', width, text);
    switch (random_below(seed, alike ? 3 : 7)) {
    case 0:
        text_format(text, "join loop(a * %d)\n", copies);
        break;
    case 1:
    case 2:
        text_format(text, "join beside for i in 0..%d { a }\n", copies - 1);
        write_shared_place(seed, copies, text);
        break;
    case 3:
        text_format(text, "join b >> a * %d\n", copies);
        break;
    case 4:
        text_format(text, "join loop(a * %d >> b)\n", copies);
        break;
    case 5:
        text_add(text, "join (a as c | b as d) >> (b | a)\n");
        break;
    default:
        text_add(text, "join a * 2 >> b * 2\n");
    }
    return piece_from(text_string(text));
}

// The name, or a glob for the same node of every copy.
static void write_name(uint64_t *seed, const char *name, Text *text) {
    const char *number = strpbrk(name, "0123456789");
    if (number && number > name && number[-1] == '.' && random_below(seed, 4) > 0)
        text_format(text, "%.*s*%s", (int)(number - name), name, number + 1);
    else
        text_add(text, name);
}

static void write_places(uint64_t *seed, const Net *net, const char *function, Text *text) {
    text_format(text, "%s(", function);
    write_name(seed, net->places[random_below(seed, (int)net->place_count)].name, text);
    text_add(text, ")");
}

void write_random_test(uint64_t *seed, const Net *net, Text *text) {
    int kind = random_below(seed, 12);
    text_add(text, PICK(seed, "(", "(", "(", "!("));
    if (kind < 4) {
        write_random_test(seed, net, text);
        text_add(text, kind < 3 ? " & " : " | ");
        write_random_test(seed, net, text);
    } else if (kind < 6) {
        text_add(text, "dead");
    } else if (kind == 6 && net->transition_count > 0) {
        text_add(text, "enabled(");
        write_name(seed, net->transitions[random_below(seed, (int)net->transition_count)].name,
                   text);
        text_add(text, ")");
    } else {
        write_places(seed, net, "tokens", text);
        if (kind == 7)
            write_places(seed, net, PICK(seed, " - tokens", " + 2 * tokens"), text);
        text_format(text, " %s %d", PICK(seed, ">=", ">=", "<=", "=="), random_below(seed, 4));
    }
    text_add(text, ")");
}

Question question_with(const Piece *piece, Store *store, const Formula *formula,
                       unsigned reductions) {
    return (Question){{piece->nets.items[0], store, VIEW_ORDERS, .effort.markings = 5000},
                      formula,
                      .forbidden = ~reductions};
}

static bool ends_well(const Question *question, const Trace *trace) {
    Reach reach = reach_of(question->formula);
    if (!reach.test)
        return true;
    Search search = question->search;
    State end = state_initial(search.net);
    marking_assign(&end.present, &trace->reached);
    search.start = &end;
    Space *space = space_new(&search);
    space_grow_to(space, 1);
    bool well = space_holds(space, 0, reach.test) == answer_of(reach.truth);
    space_free(space);
    state_free(&end);
    return well;
}

void assert_same_verdict(const Question *question, const Verdict *verdict, const Verdict *plain,
                         const char *about) {
    Reach reach = reach_of(question->formula);
    if (plain->answer != ANSWER_UNKNOWN && verdict->answer != plain->answer)
        fail_msg("answered %d (%s), not %d, in\n%s", verdict->answer,
                 verdict->reason ? verdict->reason : "", plain->answer, about);
    if (reach.test && !verdict->trace_too_long &&
        verdict->trace.exists != (verdict->answer == reach.if_found))
        fail_msg("a trace is missing or out of place in\n%s", about);
    if (verdict->trace.exists && !ends_well(question, &verdict->trace))
        fail_msg("the trace ends in the wrong marking in\n%s", about);
}
