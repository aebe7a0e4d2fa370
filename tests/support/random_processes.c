#include "support/random_processes.h"

#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { SHARED_PLACES = 3 };

typedef struct {
    Text *text;
    uint64_t seed;
    int processes;
    int rarity; // of anything but a plain step
    Text inputs, outputs;
} Maker;

static bool rarely(Maker *maker) {
    return random_below(&maker->seed, maker->rarity) == 0;
}

static void add_odd_arc(Maker *maker) {
    uint64_t *seed = &maker->seed;
    bool gives = random_below(seed, 4) == 0;
    const char *kind = gives ? ONE_OF(seed, "", "", "2*")
                             : ONE_OF(seed, "", "2*", "&", "&", "&2*", "~", "~", "~2*", "*");
    Text *side = gives ? &maker->outputs : &maker->inputs;
    if (random_below(seed, 2)) {
        text_format(side, " + %ss%d", kind, random_below(seed, SHARED_PLACES));
        return;
    }
    int process = random_below(seed, maker->processes);
    text_format(side, " + %s%c%d", kind, 'a' + process, random_below(seed, 2));
}

static void write_step(Maker *maker, char name, int index, int from, int to) {
    while (rarely(maker))
        add_odd_arc(maker);
    text_format(maker->text, "%c%d%s -[ t%c%d ]-> %c%d%s\n", name, from,
                text_string(&maker->inputs), name, index, name, to, text_string(&maker->outputs));
    maker->inputs.count = maker->outputs.count = 0;
}

// A ring or a line of steps, over some of which it holds a shared token or forks a second thread.
static void write_process(Maker *maker, char name) {
    uint64_t *seed = &maker->seed;
    int length = 2 + random_below(seed, 4), last = random_below(seed, 3) > 0 ? 0 : length;
    int held[2][3];
    for (int i = 0; i < 2; i++) {
        held[i][0] = random_below(seed, 2 * SHARED_PLACES);
        held[i][1] = random_below(seed, length);
        held[i][2] = held[i][1] + random_below(seed, length - held[i][1]);
    }
    int fork = random_below(seed, 2 * length), join = fork + 1 + random_below(seed, 2);
    const char *threads = ONE_OF(seed, "", "", "2*");
    text_format(maker->text, "%c0 : %s\n", name, ONE_OF(seed, "1", "1", "1", "2"));
    text_format(maker->text, "%c1 : %s\n", name,
                ONE_OF(seed, "0", "0", "0", "0", "1", "0 ^1", "0 ^2"));
    for (int i = 0; i < length; i++) {
        for (int j = 0; j < 2; j++) {
            if (held[j][0] < SHARED_PLACES && held[j][1] == i)
                text_format(&maker->inputs, " + s%d", held[j][0]);
            if (held[j][0] < SHARED_PLACES && held[j][2] == i)
                text_format(&maker->outputs, " + s%d", held[j][0]);
        }
        if (i == fork)
            text_format(&maker->outputs, " + %s%c8", threads, name);
        if (i == join)
            text_format(&maker->inputs, " + %s%c%d", threads, name, 8 + random_below(seed, 2));
        write_step(maker, name, i, i, i + 1 < length ? i + 1 : last);
    }
    if (fork < length && random_below(seed, 4) > 0)
        write_step(maker, name, 8, 8, 9);
    if (random_below(seed, 2)) {
        int from = random_below(seed, length);
        write_step(maker, name, 9, from, random_below(seed, length + 1));
    }
}

Piece *random_processes(uint64_t seed, int count, Text *text) {
    size_t start = text->count;
    Maker maker = {text, seed, count, .rarity = 3 + random_below(&seed, 12)};
    for (int i = 0; i < SHARED_PLACES; i++)
        text_format(text, "s%d : %s\n", i,
                    ONE_OF(&maker.seed, "1", "1", "1", "2", "0", "1 ^2", "2 ^2"));
    for (int i = 0; i < count; i++)
        write_process(&maker, (char)('a' + i));
    if (random_below(&maker.seed, 4) == 0)
        text_add(text, ONE_OF(&maker.seed, "!final a1 + s0\n", "!final a0 + s0 + s1 + s2\n"));
    VEC_FREE(maker.inputs);
    VEC_FREE(maker.outputs);
    return piece_from(text->items + start);
}

Piece *random_tangle(uint64_t seed, Text *text) {
    size_t start = text->count;
    for (int i = 0; i < 2; i++)
        text_format(text, "s%d : %s\n", i, ONE_OF(&seed, "0", "0", "1", "1", "2", "0 ^1", "1 ^2"));
    int count = 3 + random_below(&seed, 4), density = 2 + random_below(&seed, 4);
    for (int t = 0; t < count; t++) {
        // It starts a thread, or follows an earlier transition, perhaps as another's rival.
        if (t == 0 || random_below(&seed, 2))
            text_format(text, "start%d : 1\nstart%d", t, t);
        else
            text_format(text, "done%d", random_below(&seed, t));
        for (int i = 0; i < 2; i++)
            if (random_below(&seed, density) == 0)
                text_format(text, " + %ss%d", ONE_OF(&seed, "", "", "&", "~", "~", "~2*", "*"), i);
        text_format(text, " -[ t%d ]-> done%d", t, t);
        for (int i = 0; i < 2; i++)
            if (random_below(&seed, density + 1) == 0)
                text_format(text, " + s%d", i);
        text_add(text, "\n");
    }
    return piece_from(text->items + start);
}

// Each `@` in the shape becomes an atom, and each `#` a test of one state.
static void write_shape(Text *text, uint64_t *seed, const Net *net, const char *shape) {
    for (; *shape; shape++)
        if (*shape == '@')
            write_random_atom(text, seed, net);
        else if (*shape == '#')
            write_shape(text, seed, net,
                        ONE_OF(seed, "@", "@", "!@", "(@ & @)", "(@ | @)", "(@ & !@ & @)",
                               "(@ & @ | @ & !@)", "((@ | @) & (!@ | @))"));
        else
            text_format(text, "%c", *shape);
}

static const Formula *random_shape(uint64_t *seed, Piece *piece, Text *text) {
    size_t start = text->count;
    write_shape(text, seed, piece->nets.items[0],
                ONE_OF(seed, "EF dead", "EF (dead & !final)", "EF (dead & #)", "AF dead", "EF #",
                       "EF #", "AG #", "AG #", "EF (# & #)", "AG (# & #)", "AF #", "EG #",
                       "AG EF #", "EF AG #", "AG AF #", "EF EG #", "AG (# -> AF #)", "E[# U #]",
                       "A[# U #]", "EF (# & E[# U AG #])", "EF # & AF #", "AG # | EG #",
                       "AG (EF # & EF #)", "EF (# & AX #)", "EF (# & EF @ & EF !@)",
                       "AG (@ -> EF @)", "AG (EX # | #)", "EF (dead & (# | #) & (# | #))"));
    return formula_from(piece, text->items + start);
}

const Formula *random_reducible_formula(uint64_t *seed, Piece *piece, Text *text) {
    for (size_t start = text->count;; text->count = start) {
        const Formula *formula =
            (random_below(seed, 4) ? random_shape : random_formula)(seed, piece, text);
        if (!naive_watched(formula))
            return formula;
    }
}
