// Searches of fed nets and of voices are held to what random pieces really play under many seeds.
#include "analysis/decide.h"
#include "analysis/joint/witness.h"
#include "analysis/report.h"
#include "analysis/run_report.h"
#include "dsl/formula.h"
#include "dsl/load.h"
#include "engine/piece/performance.h"
#include "support/naive_checker.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { VOICES = 3, SEEDS = 12, CYCLES = 10, STATES = 3000 };

static Text text;

static void insist(bool truth, const char *what, const char *formula) {
    if (!truth)
        fail_msg("%s: %s, in\n%s", what, formula, text.items);
}

// What may be made of a net called `a`, as a feed or as a voice.
static const char *random_reading(uint64_t *seed) {
    return ONE_OF(seed, "a.firings()", "a.emits()", "a.only('t0').firings()", "a.firings().ply(2)",
                  "\"1*4\".mask(a.gate('p1'))", "\"1 2 3\".mask(a.gate('p0', 2).not())",
                  "\"<1 [2 2] ~>\".mask(a.active('t0'))", "a.emits().struct(\"t ~ t\")",
                  "a.firings().late(1/8)", "\"1*2\".mask(a.gate('p0')).late(1/3)",
                  "a.emits().swing(2)", "a.unfold()", "a.unfold('restart')", "a.colours()",
                  "\"1 2\".fast(a.gate('p1').add(1))", "\"1(3,8)\"", "\"<1 ~ [2 1]>\"",
                  "a.firings().every(2, ply(2))", "\"1 ~\".when(a.gate('p0'), fast(3))",
                  "a.firings().rev()", "a.firings().chunk(2, ply(2))", "a.firings().ply(1.5)",
                  "a.firings().ply(\"<1 2>\")", "a.emits().echo(2, 1/3, 1)",
                  "fastcat(a.firings(), \"1 ~\")", "a.gate('p1').pick([\"1 2\", \"<3 ~>\"])",
                  "\"<1 [2 2]>\".restart(a.firings())", "\"1\".euclid(a.gate('p0').add(2), 5)",
                  "a.firings().whenmod(3, 2, late(1/4))", "a.firings().iter(2)",
                  "a.emits().off(1/4, ply(2))", "a.emits().slow(2)", "\"1*4\".degradeBy(0.5)",
                  "\"1 2\".struct(a.firings())", "\"1*3\".mask(a.signal('p1').gt(1))");
}

static void write_listener(uint64_t *seed) {
    text_format(&text, "#petri b\n!timing %s\n!grid %s\n!conflict %s\n",
                ONE_OF(seed, "step", "timed", "timed", "event"), ONE_OF(seed, "1/4", "1/3", "1/8"),
                ONE_OF(seed, "order", "order", "round-robin", "random"));
    text_format(&text, "q : 0%s\nhome : 1\nfeed q = %s\n", ONE_OF(seed, "", " ^1", " ^3", " ^3"),
                random_reading(seed));
    text_format(&text, "%s -[ u0%s => black ]-> %s\n",
                ONE_OF(seed, "q + home", "2*q + home", "q(2) + home", "q(x) + q(x) + home"),
                ONE_OF(seed, "", " @1/4", " @2/3"), ONE_OF(seed, "home", "away"));
    text_format(
        &text, "%s -[ u1%s => black ]-> %s\n",
        ONE_OF(seed, "away", "away + *q", "away + q", "home + ~q", "q + home", "away + ~2*q"),
        ONE_OF(seed, "", " @1/2"), ONE_OF(seed, "home", "home", "gone"));
}

// Gives the net written so far a rule, if it can keep it. The bound makes that quick to learn.
static void offer_rule(uint64_t seed) {
    size_t before = text.count;
    text_format(&text, "!keep AG tokens(p*) <= 5\n!keep %s\n",
                ONE_OF(&seed, "AG AF<=1 marked(p0)", "AG tokens(p1) <= 1", "AG<=2 !firing(spare)",
                       "AG (firing(t0) -> AF<=1 firing(back))", "AF<=3/2 firing(back)"));
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(text.items, text.count, (LoadOptions){0}, &diagnostics);
    if (!piece)
        text.items[text.count = before] = '\0';
    piece_free(piece);
    diagnostics_free(&diagnostics);
}

static Piece *random_ensemble(uint64_t *seed) {
    bool coloured = *seed % 3 == 0;
    text.count = 0;
    piece_free(random_piece(*seed, (RandomPieceOptions){.coloured = coloured}, &text));
    // So that `emits` has something to read, and more nets have choices.
    text_add(&text, "p0 -[ spare @1/4 : \"hh*2\" ]-> p1\np1 -[ back @1/2 ]-> p0\n");
    char *policy = strstr(text.items, "!conflict priority");
    for (const char *other = "!conflict random  "; policy && *other; other++)
        *policy++ = *other;
    if (!coloured && strstr(text.items, "!conflict random"))
        offer_rule(*seed);
    write_listener(seed);
    text_format(&text, "play v0 = b.only('u0').firings()%s\n",
                ONE_OF(seed, "", ".pan(rand)",
                       ".cutoff(a.level('p0', 4, 'smooth').rangex(99, 999))",
                       ".sometimes(speed(2))"));
    text_format(&text, "play v1 = %s\n", random_reading(seed));
    text_format(&text, "play v2 = %s\n%s",
                ONE_OF(seed, "b.only('u1').firings()", "s(\"bd ~ sd\").mask(b.gate('home'))",
                       "s(\"hh*2\").mask(b.gate('q', 2))", "a.firings().mask(b.gate('home'))"),
                ONE_OF(seed, "", "", "", "!end a\n", "!end b\n"));
    return piece_from(text_string(&text));
}

static const Formula *parsed(Piece *piece, const char *formula) {
    Failure failure = {0};
    FormulaScope scope = {piece->nets.items[1], &piece->arena, piece->store, .piece = piece};
    const Formula *tree = formula_parse(&scope, formula, strlen(formula), 0, &failure);
    insist(tree, failure.message, formula);
    return tree;
}

static Search search_of(const Piece *piece, Store *store) {
    return (Search){piece->nets.items[1], store, VIEW_PLAYED, .effort.markings = STATES};
}

static void set_seed(Piece *piece, int seed) {
    VEC_EACH (net, piece->nets)
        (*net)->rules.seed = seed;
}

typedef struct {
    Rat at;
    unsigned voices;
} Heard;
typedef VEC(Heard) Hearing;

static int by_time(const void *a, const void *b) {
    return rat_compare(((const Heard *)a)->at, ((const Heard *)b)->at);
}

// Each instant of the span at which some voice has an onset.
static Hearing listen(Performance *performance, Span span) {
    Hearing all = {0}, merged = {0};
    for (size_t voice = 0; voice < VOICES; voice++) {
        EventList events =
            performance_onsets(performance, voice, span, &(Budget){.steps_left = INT32_MAX});
        VEC_EACH (event, events)
            VEC_PUSH(all, (Heard){event->whole.begin, 1U << voice});
    }
    VEC_SORT(all, by_time);
    VEC_EACH (heard, all)
        if (merged.count > 0 && rat_equal(VEC_LAST(merged).at, heard->at))
            VEC_LAST(merged).voices |= heard->voices;
        else
            VEC_PUSH(merged, *heard);
    VEC_FREE(all);
    return merged;
}

static Hearing listen_to_seed(Piece *piece, int seed, Rat until) {
    set_seed(piece, seed);
    Performance *performance = performance_new(piece);
    Hearing hearing = listen(performance, (Span){RAT_ZERO, until});
    performance_free(performance);
    set_seed(piece, 0);
    return hearing;
}

typedef struct {
    Rat time;
    uint32_t state, matched;
} PathPoint;

// Whether some path through the space plays just that, as far as the space goes.
static bool space_plays(Space *space, const Formula *each_voice, const Hearing *hearing,
                        Span span) {
    KeySet seen = {0};
    bool plays = false;
    key_set_add(&seen, &(PathPoint){span.begin, 0, 0}, sizeof(PathPoint));
    for (size_t i = 0; i < seen.keys.count && !plays; i++) {
        PathPoint at = *(const PathPoint *)seen.keys.items[i].bytes;
        const Heard *due = at.matched < hearing->count ? &hearing->items[at.matched] : NULL;
        unsigned voices = 0;
        for (uint32_t v = 0; v < VOICES; v++)
            voices |=
                (unsigned)(space_holds(space, at.state, &each_voice->operands[v]) == ANSWER_YES)
                << v;
        bool in_span = rat_less(at.time, span.end);
        if ((due && rat_less(due->at, at.time)) ||
            (in_span && voices && !(due && rat_equal(due->at, at.time) && due->voices == voices)))
            continue;
        at.matched += voices != 0;
        Edges edges = space_edges(space, at.state);
        plays = !in_span || at.state >= space->expanded ||
                (edges.count == 0 && at.matched == hearing->count);
        VEC_EACH (edge, edges)
            key_set_add(&seen,
                        &(PathPoint){rat_add(at.time, space_lapse(space, edge).cycles),
                                     edge->target, at.matched},
                        sizeof(PathPoint));
    }
    key_set_free(&seen);
    return plays;
}

// A random path, installed in a copy of the piece, makes its voices play what the path says.
static void check_random_path(Space *space, uint64_t *seed) {
    Indices path = {0};
    VEC_PUSH(path, 0);
    for (Edges edges; path.count < 120 && (edges = space_edges(space, VEC_LAST(path))).count > 0;)
        VEC_PUSH(path, edges.items[random_below(seed, (int)edges.count)].target);
    Trace trace = trace_along(space, &path, NO_INDEX);
    insist(trace.exists, "a path does not replay", "");
    Piece *piece = (Piece *)space->search.net->piece;
    joint_trace_install(&trace, &space->search, piece);
    // The last instant may be unfinished.
    Rat until = trace.steps.count > 0 ? VEC_LAST(trace.steps).at : RAT_ZERO;
    Hearing hearing = listen_to_seed(piece, 0, until);
    size_t matched = 0;
    VEC_EACH (step, trace.steps) {
        unsigned voices = 0;
        VEC_EACH (voice, step->sounding)
            voices |= 1U << *voice;
        if (voices && rat_less(step->at, until))
            insist(matched < hearing.count && rat_equal(hearing.items[matched].at, step->at) &&
                       hearing.items[matched++].voices == voices,
                   "a witness sounds otherwise at", rat_text(step->at).text);
    }
    insist(matched == hearing.count, "a witness has more onsets", "");
    VEC_EACH (net, piece->nets)
        (*net)->recording = NULL;
    VEC_FREE(hearing);
    VEC_FREE(path);
    trace_free(&trace);
}

TEST(every_seed_is_a_path_and_every_path_can_be_played) {
    int exact = 0, count = 40 * test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = (uint64_t)i;
        Piece *piece = random_ensemble(&seed);
        const Formula *each_voice = parsed(piece, "sounds(v0) | sounds(v1) | sounds(v2)");
        Store *store = store_new(piece->store);
        Search search = search_of(piece, store);
        search.watched = each_voice;
        search.keep_edges = i % 4 > 0;
        Space *space = space_explore(&search);
        insist(!space->failure.failed || space->failure.undecidable, space->failure.message, "");
        exact += space_is_complete(space) && !space->sampled_since;
        Span span = {RAT_ZERO, rat_int(CYCLES)};
        for (int run = 0; run < (space->sampled_since ? 1 : SEEDS); run++) {
            Hearing hearing = listen_to_seed(piece, run, span.end);
            insist(space_plays(space, each_voice, &hearing, span), "no path plays seed",
                   rat_text(rat_int(run)).text);
            VEC_FREE(hearing);
        }
        check_random_path(space, &seed);
        space_free(space);
        // And from the middle of a performance, as an edit is checked.
        search.playing = performance_new(piece);
        search.from = span.begin = rat_make(1 + random_below(&seed, 40), 12);
        Hearing hearing = listen(search.playing, span);
        space = space_explore(&search);
        insist(space_plays(space, each_voice, &hearing, span), "no path plays on from",
               rat_text(span.begin).text);
        VEC_FREE(hearing);
        space_free(space);
        performance_free(search.playing);
        store_free(store);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(exact > count / 3);
}

// The time from `from` to the first onset of one of the voices, or after it; invalid if none.
static Rat wait_for(const Hearing *hearing, unsigned voices, Rat from, bool after) {
    VEC_EACH (heard, *hearing)
        if (heard->voices & voices && rat_compare(heard->at, from) >= after)
            return rat_sub(heard->at, from);
    return RAT_INVALID;
}

typedef enum { NEVER_BOTH, SOON, NOT_YET, NO_SILENCE, ANSWERS, RULES } VoiceRule;

static const char *const RULE_FORMATS[RULES] = {
    "AG !(sounds(v1) & sounds(v2)) | AF<=%s false", "AF<=%s sounds(v0)", "AG<=%s !sounds(v2)",
    "AG AF<=%s sounds(v*)", "AG (sounds(v1) -> AF<=%s sounds(v0, v2))"};

// Whether what was heard before `until` breaks the rule.
static bool breaks(const Hearing *hearing, VoiceRule rule, Rat bound, Rat until) {
    Rat first = wait_for(hearing, rule == SOON ? 1 : rule == NOT_YET ? 4 : 7, RAT_ZERO, false);
    bool in_time = rat_valid(first) && !rat_less(bound, first);
    if (rule == NOT_YET)
        return in_time;
    bool broken = (rule == SOON || rule == NO_SILENCE) && !in_time && rat_less(bound, until);
    VEC_EACH (heard, *hearing) {
        Rat wait = wait_for(hearing, rule == ANSWERS ? 5 : 7, heard->at, rule != ANSWERS);
        bool late = rat_less(bound, rat_valid(wait) ? wait : rat_sub(until, heard->at));
        broken |= rule == NEVER_BOTH
                      ? (heard->voices & 6) == 6
                      : late && (rule == NO_SILENCE || (rule == ANSWERS && heard->voices & 2));
    }
    return broken;
}

static Verdict ask(Piece *piece, Store *store, const Formula *formula) {
    return decide(&(Question){search_of(piece, store), .formula = formula});
}

static void check_rule(Piece *piece, VoiceRule rule, Rat bound, int *with_answer) {
    Text formula = {0};
    const char *format = RULE_FORMATS[rule], *hole = strstr(format, "%s");
    text_format(&formula, "%.*s%s%s", (int)(hole - format), format, rat_text(bound).text, hole + 2);
    const Formula *tree = parsed(piece, formula.items);
    Store *store = store_new(piece->store);
    Verdict verdict = ask(piece, store, rule == NEVER_BOTH ? tree->operands : tree);
    with_answer[verdict.answer]++;
    insist(!verdict.reason || !strstr(verdict.reason, "bug"), "no witness", formula.items);
    for (int seed = 0; verdict.answer == ANSWER_YES && seed < SEEDS; seed++) {
        Hearing hearing = listen_to_seed(piece, seed, rat_int(CYCLES));
        insist(!breaks(&hearing, rule, bound, rat_int(CYCLES)), "a seed breaks", formula.items);
        VEC_FREE(hearing);
    }
    if (verdict.answer == ANSWER_NO) {
        Search search = search_of(piece, store);
        joint_trace_install(&verdict.trace, &search, piece);
        // Nothing sounds after a trace that has no more steps, and a loop goes on by itself.
        bool goes_on = verdict.trace.loop_length > 0 || piece->end_net != NO_INDEX;
        Rat until = rat_add(verdict.trace.end, goes_on ? rat_int(CYCLES) : (Rat){1, 1000});
        Hearing hearing = listen_to_seed(piece, 0, until);
        insist(breaks(&hearing, rule, bound, until), "its witness keeps", formula.items);
        VEC_FREE(hearing);
        VEC_EACH (net, piece->nets)
            (*net)->recording = NULL;
    }
    verdict_free(&verdict);
    store_free(store);
    VEC_FREE(formula);
}

TEST(verdicts_on_voices_agree_with_their_events) {
    int with_answer[ANSWER_YES + 1] = {0}, count = 16 * test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = 1000000 + (uint64_t)i;
        Piece *piece = random_ensemble(&seed);
        for (VoiceRule rule = 0; rule < RULES; rule++)
            check_rule(piece, rule, rat_make(random_below(&seed, 13), 6), with_answer);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(with_answer[ANSWER_YES] > count && with_answer[ANSWER_NO] > count);
}

static Answer answer_to(Piece *piece, const char *formula) {
    const Formula *tree = parsed(piece, formula);
    Store *store = store_new(piece->store);
    Verdict verdict = ask(piece, store, tree);
    insist(!verdict.reason || !strstr(verdict.reason, "bug"), "no witness", formula);
    verdict_free(&verdict);
    store_free(store);
    return verdict.answer;
}

TEST(formulas_that_mean_the_same_get_the_same_verdict) {
    static const char *const PAIRS[][2] = {
        {"AF<=1/2 AF<=1/3 sounds(v0)", "AF<=5/6 sounds(v0)"},
        {"AG<=1 AG<=1/4 !sounds(v2)", "!EF<=5/4 sounds(v2)"},
        {"AG (AF<=1 sounds(v1) & AF<=3/2 sounds(*))", "AG AF<=1 sounds(v1)"},
        {"AG (marked(home) -> EF<=1/2 EF<=1/2 firing(u0))",
         "AG (marked(home) -> EF<=1 firing(u0))"},
        {"EG<=2 empty(a.p1)", "!AF<=2 marked(a.p1)"},
        {"AG<=100000 tokens(a.p0) + tokens(home) < 3", "AG tokens(a.p0) + tokens(home) < 3"},
        {"AF<=100000 firing(u1)", "AF firing(u1)"},
        {"AG EF<=100000 firing(u0)", "AG EF firing(u0)"},
    };
    int agreed = 0, count = 8 * test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = 2000000 + (uint64_t)i;
        Piece *piece = random_ensemble(&seed);
        for (size_t pair = 0; pair < COUNT_OF(PAIRS); pair++) {
            Answer a = answer_to(piece, PAIRS[pair][0]), b = answer_to(piece, PAIRS[pair][1]);
            insist(a == ANSWER_UNKNOWN || a != answer_not(b), "they differ", PAIRS[pair][0]);
            agreed += a == b && a != ANSWER_UNKNOWN;
        }
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(agreed > 4 * count);
}

// The run is one of the performances, and with no choice anywhere it is the only one.
static void hold_to_run(Answer answer, bool in_run, bool is_only_run, const char *what) {
    insist(answer == ANSWER_UNKNOWN || (answer == ANSWER_YES ? in_run || !is_only_run : !in_run),
           "the run shows otherwise", what);
}

TEST(a_fed_net_does_what_its_runs_do) {
    int decided = 0, count = 24 * test_effort();
    for (int i = 0; i < count; i++) {
        uint64_t seed = 3000000 + (uint64_t)i;
        Piece *piece = random_ensemble(&seed);
        const Net *net = piece->nets.items[1];
        bool only = !net_has_choices(net) && !net_has_choices(piece->nets.items[0]);
        Answer fires = answer_to(piece, "EF firing(u1)"), sticks = answer_to(piece, "EF dead"),
               starves = answer_not(answer_to(piece, "AG AF firing(u0)"));
        decided += fires != ANSWER_UNKNOWN && sticks != ANSWER_UNKNOWN && starves != ANSWER_UNKNOWN;
        Store *store = store_new(piece->store);
        SpaceReport facts = report_on_net(&(ReportOptions){.search = search_of(piece, store)});
        for (int run = 0; run < (only ? 1 : SEEDS / 2); run++) {
            set_seed(piece, run);
            Performance *performance = performance_new(piece);
            RunReport report = run_report(performance_run(performance, 1), RUN_GLANCE_STEPS / 10);
            bool whole = only && report.fate != RUN_UNKNOWN;
            hold_to_run(fires, report.transitions[1] > TRANSITION_NEVER_FIRES, whole, "u1 fires");
            hold_to_run(facts.transitions[1].fires, report.transitions[1] > TRANSITION_NEVER_FIRES,
                        whole, "u1 fires, in the report");
            hold_to_run(sticks, report.fate == RUN_STUCK, whole, "it sticks");
            if (report.fate != RUN_UNKNOWN)
                hold_to_run(starves, report.transitions[0] != TRANSITION_RECURS, whole, "u0 stops");
            hold_to_run(facts.places[0].unbounded, report.grows[0], false, "q grows");
            Arena arena = {0};
            CountSteps counts = run_counts(performance_run(performance, 1), 0,
                                           (Span){RAT_ZERO, rat_int(4 * CYCLES)}, &arena,
                                           &(Budget){.steps_left = INT32_MAX});
            VEC_EACH (step, counts)
                insist(!facts.places[0].most_exact || step->count <= facts.places[0].most,
                       "the run passes the bound of", "q");
            arena_free(&arena);
            run_report_free(&report);
            performance_free(performance);
        }
        report_free(&facts);
        store_free(store);
        piece_free(piece);
    }
    VEC_FREE(text);
    assert_true(decided > count / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_is_a_path_and_every_path_can_be_played),
        cmocka_unit_test(verdicts_on_voices_agree_with_their_events),
        cmocka_unit_test(formulas_that_mean_the_same_get_the_same_verdict),
        cmocka_unit_test(a_fed_net_does_what_its_runs_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
