// Seeded random patterns over seeded random nets: how a span is asked for must not matter, and what
// pattern_repeat says must be true.
#include "dsl/load.h"
#include "engine/piece/performance.h"
#include "support/unit.h"

#include <stdio.h>

// In a form, a dollar and a capital stand for a random form of that kind.
typedef struct {
    char kind;
    int leaves; // the first so many forms end the recursion soon
    const char *forms[128];
} Grammar;

// clang-format off
static const Grammar grammars[] = {
    {'P', 6, {"$V", "n($V)", "\"[0,4,7] <2 [5,9]>/2\"", "$E", "$E", "note($V).gain($S)",
              "$P.$F", "$P.$F", "$P.$F", "$P.$F", "$P.$F.$F", "$P.$F.$F", "stack($P, $P)",
              "cat($P, $P)", "fastcat($P, $P, $P)", "timecat([2, $P], [1/2, $P])",
              "arrange([2, $P], [1, $P])", "$I.pick($P, $P)", "$S.pickmod($P, $P)",
              "$I.pickRestart($P, $P)", "$I.squeeze($P, $P)", "sew($B, $P, $P)", "randcat($P, $P)",
              "$S.segment($N)", "$S.struct($V)", "choose(1, $V).segment(3)", "scan($N)",
              "$I.pickOut($P, $P)", "$I.pickReset($P, $P)", "chooseWith($S, $V, 2).segment(3)",
              "timecat([$N, $P], [$S, $P])", "arrange([\"<1 2>\", $P], [\"<3 1.5>\", $P])",
              "seqP([1/2, 2, $P], [1, 3, $P])", "seqPLoop([1, 5/2, $P])", "s(samples($V, $V))",
              "ur(3, \"a <b a:f>\", [['a', $P], ['b', $P]], [['f', $F]])", "wedge($T, $P, $P)",
              "n($V).chord(\"<C Am7/G> F\").anchor($V).voicing()", "$V.shrink(\"<1 -1>\").pace(5)",
              "chord(\"C/2\").gain($V).voicing().arp($V)", "n($V).scale('minor').strans($V)",
              "xfade($P, $S, $P)", "weave(2, pan($S), $P, $P)",
              "wchoose([1, $S], [$V, $N]).segment(3)", "wrandcat([$P, $S], [$P, 1])"}},
    {'V', 11, {"\"0 1 2\"", "\"<0 3> [1 ~ 2]\"", "\"1@3 2\"", "\"[1 2 3]/2\"", "\"{0 1 2}%4\"",
               "\"3(<3 5>,8,1)\"", "\"5/3\"", "\"0 .. <2 4>\"", "\"1!3? 0'<m 5>'[i o]\"", "\"1*4?\"", "\"[1 2, 3*3]\""}},
    {'E', 9, {"m.emits()", "m.emits('free')", "m.unfold()", "m.unfold('restart')",
              "m.unfold('squeeze')", "m.only('t0').emits()", "m.except('t1').emits()",
              "n(1).struct(m.firings())", "stack(m)"}},
    {'S', 12, {"sine", "saw.slow(3)", "square.fast(3)", "tri.rev()", "perlin", "m.signal('p0')",
               "m.signal('p1', 'linear')", "m.level('p0', 3, 'smooth')", "m.gate('p2')",
               "m.active('t0')", "m.progress('t1')", "m.gate('p1', \"<1 2>\").rev()",
               "$S.late($T)", "$S.rev()", "$S.mul($S)", "$S.fast($N)", "$S.add($V)"}},
    {'B', 6, {"\"1 0 1\"", "\"<1 0>/2\"", "\"t(3,8)\"", "m.gate('p0')", "m.active('t1').not()",
              "m.gate('p1', 2)", "$S.gt(0.5)", "$B.rev()"}},
    {'N', 6, {"2", "3", "1", "\"<2 3>\"", "\"1 4\"", "m.signal('p0').min(2).add(1)"}},
    {'R', 6, {"2", "1/2", "3/2", "-1", "\"<1 0.75 -2>\"", "sine.slow(3).range(1, 2).round()"}},
    {'T', 5, {"1/4", "1/3", "-3/8", "5/2", "\"<0 0.25> 0.5\""}},
    {'I', 2, {"\"<0 1>\"", "\"0@2 1 ~\""}},
    {'F', 61, {"fast($R)", "slow($R)", "early($T)", "late($T)", "rev()", "rev()", "palindrome()",
               "iter($N)", "iterBack($N)", "repeatCycles($N)", "ply($N)", "ply(3/2)",
               "zoom($T, 1)", "compress(1/4, 2/3)", "fastGap($N)", "trunc(3/4)", "linger($T)",
               "ribbon($T, 3/2)", "restart(\"<1@3 [1 1]>\")", "reset(\"1 1@2\")", "bite(4, $V)",
               "swingBy(1/3, $N)", "pressBy(1/3)", "brak()", "euclidRot($N, 5, $N)", "mask($B)",
               "mask($B)", "struct($B)", "segment($N)", "echo($N, $T, 0.5)", "degradeBy($S)",
               "shuffle($N)", "scramble(3)", "seed($N)", "chop($N)", "striate($N)", "slice(4, $V)",
               "splice(4, $V)", "fit()", "loopAt($N)", "hurry($N)", "scale(\"<minor d:dorian>\")",
               "transpose($V)", "arp(\"<up downup>\")", "arp('converge')", "gain($S)", "pan($S)",
               "cutoff($V)", "speed($V)", "add(note($V))", "mul(gain($S))", "room($S.segment(3))",
               "euclidInv(2, $N)", "swing(2)", "rot($N)", "rot(-1)", "euclidLegato($N, 5)",
               "rolledBy($T)", "striateBy($N, 0.3)", "randslice($N)", "ghost()",
               "arp($V)", "beat($V, 5)", "euclidish(3, 8, $S)", "focus($T, 3)", "spin(3)",
               "chunkInto($N, $F)", "ifp(c => c % 3 == 0, $F, $F)", "spread(ply, [2, 4/3])",
               "fix($F, $V)", "unfix($F, n($V))", "plyWith(\"<3 2>\", $F)", "fastChunk($N, $F)",
               "pickF($I, $F, $F)", "foldEvery([2, 3], $F)",
               "every($N, $F)", "lastOf(3, $F)", "whenmod(4, 1, $F)", "when($B, $F)", "when($B, $F)",
               "within(1/4, 3/4, $F)", "chunk($N, $F)", "chunkBack(2, $F)", "inside($N, $F)",
               "outside($N, $F)", "off($T, $F)", "jux($F)", "superimpose($F)", "sometimes($F)",
               "someCycles($F)", "echoWith(\"2 3\", $T, $F)"}},
    {'M', 1, {"!timing $G\n!conflict $C\n!grid $D\np0 : $K\np1 : $K\np2 : 0 ^3\n"
              "$A -[ t0 $W ]-> p1\n$A -[ t1 $W ]-> $O\np1 -[ t2 $W ]-> $O\np2 -[ t3 $W ]-> p0\n"}},
    {'G', 3, {"step", "event", "timed"}},
    {'C', 4, {"order", "priority", "round-robin", "random"}},
    {'D', 3, {"1/4", "1/3", "1/2"}},
    {'K', 4, {"1", "2", "\"0 1 2\"", "\"<3 4> 5\", \"6/2\""}},
    {'A', 4, {"p0", "p0", "p0 + ~p2", "p1 + &p0"}},
    {'O', 4, {"p0", "p2", "p0", "spent"}},
    {'W', 7, {": #1", "@1/2 : #2", "@3/2 : \"1 <2 3>\"", "@2/3 delay=1/8 : \"4 5\"", "=> rev",
              "delay=-1/8 : #6", "@2 overlap : #7"}},
};
// clang-format on

static void generate(Text *out, const char *form, int depth, uint64_t *seed) {
    for (; *form; form++) {
        if (*form != '$') {
            text_append(out, form, 1);
            continue;
        }
        const Grammar *grammar = grammars;
        for (form++; grammar->kind != *form;)
            grammar++;
        int count = grammar->leaves;
        while (depth > 0 && grammar->forms[count])
            count++;
        generate(out, grammar->forms[random_below(seed, count)], depth - 1, seed);
    }
}

typedef struct {
    Text text;
    Piece *piece;
    VEC(char *) heard;
} Trial;

static Trial trial_new(uint64_t *seed) {
    Trial trial = {0};
    generate(&trial.text, "#petri m\n$Mplay v = $P.$F\n", 3, seed);
    Diagnostics diagnostics = {0};
    trial.piece = load_piece(trial.text.items, trial.text.count, (LoadOptions){0}, &diagnostics);
    VEC_EACH (diagnostic, diagnostics.list)
        if (diagnostic->severity == SEVERITY_ERROR)
            fail_msg("%s\n%s", diagnostic->message, trial.text.items);
    diagnostics_free(&diagnostics);
    return trial;
}

static void trial_free(Trial *trial) {
    VEC_FREE(trial->text);
    VEC_FREE(trial->heard);
    piece_free(trial->piece);
}

// Notes the onsets of `span`, as they would be `earlier` cycles before.
static void listen(Trial *trial, Performance *performance, Span span, Rat earlier) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    EventList events = performance_onsets(performance, 0, span, &budget);
    if (budget.failure.failed)
        fail_msg("%s\n%s", budget.failure.message, trial->text.items);
    VEC_EACH (event, events) {
        assert_true(!rat_less(event->whole.begin, span.begin) &&
                    rat_less(event->whole.begin, span.end));
        assert_true(rat_less(event->whole.begin, event->whole.end));
        Text line = {0};
        text_format(&line, "%s %s", rat_text(rat_sub(event->whole.begin, earlier)).text,
                    rat_text(rat_sub(event->whole.end, earlier)).text);
        ControlSet controls;
        controls_read(event->value, &controls);
        for (ControlId id = 0; id < CONTROL_COUNT; id++)
            if (controls_have(&controls, id) && control_type(id) != CONTROL_TAKES_TEXT)
                text_format(&line, " %s=%a", control_name(id), controls_number(&controls, id, 0));
        VEC_PUSH(trial->heard, line.items);
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// All that was heard since the last call, in a fixed order.
static Text transcript(Trial *trial) {
    Text all = {0};
    VEC_SORT(trial->heard, compare_lines);
    VEC_EACH (line, trial->heard) {
        text_format(&all, "%s\n", *line);
        free(*line);
    }
    trial->heard.count = 0;
    return all;
}

// Frees both, and returns whether there was anything to compare.
static bool assert_same(const Trial *trial, const char *claim, Text a, Text b) {
    if (strcmp(text_string(&a), text_string(&b)) != 0)
        fail_msg("%s\n%s\n%.300s\nagainst\n%.300s", claim, trial->text.items, text_string(&a),
                 text_string(&b));
    bool any = a.count > 0;
    VEC_FREE(a);
    VEC_FREE(b);
    return any;
}

static int trial_count(void) {
    const char *asked = getenv("PETRICHOR_TRIALS");
    return asked ? (int)strtol(asked, NULL, 10) : 2000;
}

static void listen_in_pieces(Trial *trial, Span span, int cuts, uint64_t *seed,
                             Performance *performance) {
    if (cuts == 0) {
        listen(trial, performance, span, RAT_ZERO);
        return;
    }
    // Mostly where events are likely to start or end.
    int64_t parts = random_below(seed, 4) == 0 ? 97 : 24;
    Rat from = rat_make(rat_ceil(rat_mul(span.begin, rat_int(parts))), parts);
    int room = (int)rat_floor(rat_mul(rat_sub(span.end, from), rat_int(parts)));
    Rat cut = room < 0 ? span.end : rat_add(from, rat_make(random_below(seed, room + 1), parts));
    Span halves[] = {{span.begin, cut}, {cut, span.end}};
    int first = random_below(seed, 2);
    listen_in_pieces(trial, halves[first], cuts - 1, seed, performance);
    listen_in_pieces(trial, halves[!first], cuts - 1, seed, performance);
}

TEST(a_span_gives_the_same_events_whole_and_in_shuffled_pieces) {
    uint64_t seed = 1;
    int sounded = 0;
    for (int i = 0; i < trial_count(); i++) {
        Trial trial = trial_new(&seed);
        Rat begin = rat_make(random_below(&seed, 96) - 36 + (i % 8 == 0 ? 1200 : 0), 12);
        Span span = {begin, rat_add(begin, rat_int(3))};
        Text heard[2];
        for (int pieces = 0; pieces < 2; pieces++) {
            Performance *performance = performance_new(trial.piece);
            listen_in_pieces(&trial, span, 4 * pieces, &seed, performance);
            heard[pieces] = transcript(&trial);
            performance_free(performance);
        }
        sounded += assert_same(&trial, "whole, and in pieces", heard[0], heard[1]);
        trial_free(&trial);
    }
    assert_true(sounded > trial_count() / 2);
}

TEST(a_pattern_repeats_or_ends_as_it_says) {
    uint64_t seed = 2;
    int looped = 0, ended = 0;
    for (int i = 0; i < trial_count(); i++) {
        Trial trial = trial_new(&seed);
        Performance *performance = performance_new(trial.piece);
        Repeat repeat = performance_repeat(performance, &(Budget){.steps_left = 20000});
        Span span = {repeat.lead_in, rat_add(repeat.lead_in, rat_int(6))};
        if (repeat.kind == REPEAT_LOOPS) {
            listen(&trial, performance, span, RAT_ZERO);
            Text first = transcript(&trial);
            Rat later = rat_mul(repeat.period, rat_int(1 + i % 2));
            listen(&trial, performance,
                   (Span){rat_add(span.begin, later), rat_add(span.end, later)}, later);
            looped += assert_same(&trial, "two laps", first, transcript(&trial));
        } else if (repeat.kind == REPEAT_ENDS) {
            listen(&trial, performance, span, RAT_ZERO);
            assert_same(&trial, "after the end", transcript(&trial), (Text){0});
            ended += repeat.lead_in.num > 0;
        }
        performance_free(performance);
        trial_free(&trial);
    }
    assert_true(looped > trial_count() / 4);
    assert_true(ended > trial_count() / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_span_gives_the_same_events_whole_and_in_shuffled_pieces),
        cmocka_unit_test(a_pattern_repeats_or_ends_as_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
