// Odds against exact fractions from a chain that is made and solved the slow way, and against what
// 10,000 seeds really play.
#include "analysis/choice/odds_method.h"
#include "analysis/choice/odds_sampled.h"
#include "analysis/choice/odds_solved.h"
#include "engine/net/cursor.h"
#include "engine/piece/performance.h"
#include "support/naive_chain.h"
#include "support/random_piece.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>

enum { NETS = 250, STATES = 24, SEEDS = 10000 };

static Text text;
static const Effort NO_LIMIT = {0};

static void insist_near(double actual, double expected, double within, const char *what) {
    if (!(fabs(actual - expected) <= within))
        fail_msg("%s is %.12g, not %.12g, for\n%s", what, actual, expected, text.items);
}

// Solves x = Px + b exactly, over the steps that fire none of `without`. States that cannot reach a
// term of b get 0. It leaves x in b.
static void solve(const NaiveChain *chain, uint32_t without, mpq_t *b) {
    size_t count = chain->states.keys.count;
    bool live[STATES];
    mpq_t a[STATES][STATES], factor, product;
    mpq_inits(factor, product, NULL);
    for (size_t i = 0; i < count; i++) {
        live[i] = mpq_sgn(b[i]) != 0;
        for (size_t j = 0; j < count; j++) {
            mpq_init(a[i][j]);
            mpq_set_ui(a[i][j], i == j, 1);
        }
    }
    for (size_t pass = 0; pass < count; pass++)
        VEC_EACH (step, chain->steps)
            live[step->source] |= live[step->target] && !(step->fired & without);
    VEC_EACH (step, chain->steps)
        if (live[step->source] && !(step->fired & without))
            mpq_sub(a[step->source][step->target], a[step->source][step->target], step->chance);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < count; i++) {
            if (i == k || mpq_sgn(a[i][k]) == 0)
                continue;
            mpq_div(factor, a[i][k], a[k][k]);
            for (size_t j = 0; j <= count; j++) {
                mpq_ptr cell = j < count ? a[i][j] : b[i];
                mpq_mul(product, factor, j < count ? a[k][j] : b[k]);
                mpq_sub(cell, cell, product);
            }
        }
    for (size_t i = 0; i < count; i++) {
        mpq_div(b[i], b[i], a[i][i]);
        for (size_t j = 0; j < count; j++)
            mpq_clear(a[i][j]);
    }
    mpq_clears(factor, product, NULL);
}

static bool is_dead(const NaiveChain *chain, uint32_t state) {
    VEC_EACH (step, chain->steps)
        if (step->source == state)
            return false;
    return true;
}

static void compare_stopping(NaiveChain *chain, const Odds *odds, mpq_t *x, mpq_t *y) {
    size_t count = chain->states.keys.count;
    for (uint32_t i = 0; i < count; i++) {
        mpq_set_ui(x[i], is_dead(chain, i), 1);
        mpq_set_ui(y[i],
                   is_dead(chain, i) && marking_is_final(&naive_chain_state(chain, i)->present), 1);
    }
    solve(chain, 0, x);
    solve(chain, 0, y);
    double stops = mpq_get_d(x[0]);
    insist_near(odds->ends, mpq_get_d(y[0]), 1e-10, "ends");
    insist_near(odds->stuck, stops - mpq_get_d(y[0]), 1e-10, "stuck");
    insist_near(odds->endless, 1 - stops, 1e-10, "endless");
    mpq_t term;
    mpq_init(term);
    for (uint32_t i = 0; i < count; i++)
        mpq_set_ui(y[i], 0, 1);
    VEC_EACH (step, chain->steps) {
        mpq_set_si(term, step->duration.num, (unsigned long)step->duration.den);
        mpq_mul(term, term, step->chance);
        mpq_mul(term, term, x[step->target]);
        mpq_add(y[step->source], y[step->source], term);
    }
    mpq_clear(term);
    solve(chain, 0, y);
    if (stops > 0)
        insist_near(odds->mean, mpq_get_d(y[0]) / stops, 1e-7, "the mean length");
    else
        assert_true(isnan(odds->mean));
}

// Bellman and Ford's method. A longest route that still grows after as many passes as there are
// states goes round a cycle.
static double extreme_length(const NaiveChain *chain, double sign) {
    double best[STATES], length = -INFINITY;
    size_t count = chain->states.keys.count;
    for (size_t i = 0; i < count; i++)
        best[i] = i == 0 ? 0 : -INFINITY;
    for (size_t pass = 0; pass <= count; pass++)
        VEC_EACH (step, chain->steps) {
            double then = best[step->source] + sign * rat_to_double(step->duration);
            if (then > best[step->target] && pass == count)
                return -1;
            best[step->target] = fmax(best[step->target], then);
        }
    for (uint32_t i = 0; i < count; i++)
        length = is_dead(chain, i) ? fmax(length, best[i]) : length;
    return isinf(length) ? -1 : sign * length;
}

// Follows the chain's spread for long enough to settle, and passes over one that has not.
static void compare_rates(const NaiveChain *chain, const Odds *odds) {
    double now[STATES] = {1}, next[STATES];
    size_t count = chain->states.keys.count;
    double stay[STATES] = {0}, rates[CONFLICT_TRANSITIONS] = {0}, time = 0;
    VEC_EACH (step, chain->steps)
        stay[step->source] = rat_to_double(step->duration);
    for (int tick = 0; tick < 3000; tick++) {
        for (size_t i = 0; i < count; i++)
            next[i] = now[i] / 2;
        VEC_EACH (step, chain->steps)
            next[step->target] += now[step->source] / 2 * mpq_get_d(step->chance);
        memcpy(now, next, sizeof now);
    }
    // Each closed class has a pace of its own.
    bool reaches[STATES][STATES] = {0};
    for (size_t pass = 0; pass < count; pass++)
        VEC_EACH (step, chain->steps)
            for (size_t j = 0; j < count; j++)
                reaches[step->source][j] |= step->target == j || reaches[step->target][j];
    VEC_EACH (step, chain->steps) {
        double class_mass = 0, class_time = 0;
        for (size_t j = 0; j < count; j++) {
            class_mass += reaches[step->source][j] ? now[j] : 0;
            class_time += reaches[step->source][j] ? now[j] * stay[j] : 0;
        }
        for (int t = 0; t < CONFLICT_TRANSITIONS && now[step->source] > 1e-13; t++)
            rates[t] += (step->fired >> t & 1) * now[step->source] * mpq_get_d(step->chance) *
                        class_mass / class_time;
    }
    for (size_t i = 0; i < count; i++)
        time += now[i];
    if (fabs(time - odds->endless) > 1e-12)
        return;
    for (int t = 0; t < CONFLICT_TRANSITIONS; t++)
        insist_near(odds->rates[t], rates[t] / time, 1e-6, "a rate");
}

static void compare(NaiveChain *chain, const Odds *odds) {
    mpq_t x[STATES], y[STATES];
    for (size_t i = 0; i < STATES; i++)
        mpq_inits(x[i], y[i], NULL);
    assert_true(odds->known && odds->takes == 0);
    compare_stopping(chain, odds, x, y);
    insist_near(rat_valid(odds->shortest) ? rat_to_double(odds->shortest) : -1,
                extreme_length(chain, -1), 0, "the shortest length");
    insist_near(rat_valid(odds->longest) ? rat_to_double(odds->longest) : -1,
                extreme_length(chain, 1), 0, "the longest length");
    for (uint32_t t = 0; t < CONFLICT_TRANSITIONS; t++) {
        for (size_t i = 0; i < STATES; i++)
            mpq_set_ui(x[i], 0, 1);
        VEC_EACH (step, chain->steps)
            if (step->fired >> t & 1)
                mpq_add(x[step->source], x[step->source], step->chance);
        solve(chain, 1U << t, x);
        insist_near(odds->fires[t], mpq_get_d(x[0]), 1e-10, "a chance of firing");
    }
    if (odds->endless > 0)
        compare_rates(chain, odds);
    for (size_t i = 0; i < STATES; i++)
        mpq_clears(x[i], y[i], NULL);
}

static Piece *random_net(uint64_t seed) {
    text.count = 0;
    write_random_conflicts(&text, &seed);
    return piece_from(text_string(&text));
}

TEST(solving_agrees_with_exact_fractions) {
    int compared = 0, uncertain = 0;
    for (uint64_t seed = 0; seed < NETS; seed++) {
        Piece *piece = random_net(seed);
        const Net *net = piece->nets.items[0];
        NaiveChain chain;
        if (naive_chain_make(&chain, net, piece->store, STATES)) {
            SolverBudget budget = {INT64_MAX, &NO_LIMIT, .never_eliminate = true};
            Odds ways[] = {odds_of(piece, 0, &NO_LIMIT),
                           odds_solve(net, piece->store, (Feeder){0}, &budget)};
            compared++;
            uncertain += ways[0].stuck > 0 && ways[0].stuck < 1;
            for (size_t i = 0; i < COUNT_OF(ways); i++) {
                compare(&chain, &ways[i]);
                odds_free(&ways[i]);
            }
        }
        naive_chain_free(&chain);
        piece_free(piece);
    }
    assert_true(compared > NETS / 2 && uncertain > NETS / 25);
}

// Five standard deviations, so that thousands of comparisons do not fail by luck.
static void insist_frequency(int count, int trials, double chance, const char *what) {
    insist_near((double)count / trials, chance, 5 * sqrt(chance * (1 - chance) / trials) + 1e-3,
                what);
}

static void compare_with_runs(Piece *piece, const Odds *odds) {
    Net *net = piece->nets.items[0];
    int fired[CONFLICT_TRANSITIONS] = {0}, ended = 0;
    double lengths = 0;
    for (net->rules.seed = 0; net->rules.seed < SEEDS; net->rules.seed++) {
        Performance *performance = performance_new(piece);
        Driver driver;
        driver_open(&driver, net, piece->store, performance_feeder(performance, 0));
        Cursor cursor = cursor_start(state_initial(net));
        uint32_t seen = 0;
        while (!(cursor.idle &&
                 (driver.feed.places.count == 0 || marking_is_final(&cursor.state.present))) &&
               cursor_step(&cursor, &driver, &UNMETERED))
            VEC_EACH (firing, driver.stepper.fired)
                seen |= 1U << firing->transition;
        for (int t = 0; t < CONFLICT_TRANSITIONS; t++)
            fired[t] += (int)(seen >> t & 1);
        ended += marking_is_final(&cursor.state.present);
        lengths += rat_to_double(cursor.state.now);
        cursor_free(&cursor);
        driver_close(&driver);
        performance_free(performance);
    }
    insist_frequency(ended, SEEDS, odds->ends, "the share of seeds that end");
    for (uint32_t t = 0; t < net->transition_count; t++)
        insist_frequency(fired[t], SEEDS, odds->fires[t], "the share of seeds that fire");
    insist_near(lengths / SEEDS, odds->mean, odds->mean / 20, "the mean over seeds");
}

TEST(seeds_play_what_the_odds_say) {
    for (uint64_t seed = 0, compared = 0; compared < 6; seed++) {
        Piece *piece = random_net(seed);
        Odds odds = odds_of(piece, 0, &NO_LIMIT);
        if (odds.endless == 0 && odds.mean < 4 && odds.states > 8 && odds.fires[1] > 0.1 &&
            odds.fires[1] < 0.9) {
            compare_with_runs(piece, &odds);
            compared++;
        }
        odds_free(&odds);
        piece_free(piece);
    }
}

static Piece *piece_of(const char *source) {
    text.count = 0;
    text_add(&text, source);
    return piece_from(source);
}

TEST(a_periodic_feed_is_solved_with_the_net) {
    static const char *const TIMINGS[] = {"step", "timed"};
    for (size_t i = 0; i < COUNT_OF(TIMINGS); i++) {
        char source[400];
        snprintf(source, sizeof source,
                 "!conflict random\n!timing %s\n!grid 1/4\n!final done\nfeed q = \"1 ~ [2 ~ 3]\"\n"
                 "q : 0 ^1\na : 1\na + q(x) -[ again @1/2 w=(x) ]-> a\n"
                 "a + q(x) -[ stop if x > 1 ]-> done\n",
                 TIMINGS[i]);
        Piece *piece = piece_of(source);
        Odds odds = odds_of(piece, 0, &NO_LIMIT);
        assert_true(odds.known && odds.takes == 0 && odds.ends == 1);
        compare_with_runs(piece, &odds);
        odds_free(&odds);
        piece_free(piece);
    }
}

TEST(a_rare_exit_and_a_long_walk_are_weighed_rightly) {
    Piece *piece =
        piece_of("!conflict random\n!grid 1\n!final 2000*right\nleft : 1500\nright : 500\n"
                 "!timing event\nleft + &right -[ up ]-> right\n"
                 "right + &left -[ down ]-> left\n");
    Odds odds = odds_of(piece, 0, &NO_LIMIT);
    insist_near(odds.ends, 0.25, 1e-12, "the gambler's chance");
    insist_near(odds.mean, 1500.0 * 500, 1e-4, "the gambler's time");
    assert_rat(odds.shortest, "500");
    odds_free(&odds);
    piece_free(piece);
    piece = piece_of("!conflict random\n!grid 1\n!final b\na : 1\na -[ stay w=1000000000000 ]-> a\n"
                     "a -[ win w=3 ]-> b\na -[ lose ]-> c\n");
    odds = odds_of(piece, 0, &NO_LIMIT);
    insist_near(odds.ends, 0.75, 1e-12, "a rare ending");
    odds_free(&odds);
    piece_free(piece);
}

TEST(sampling_is_within_its_stated_error) {
    Piece *piece = piece_of("!conflict random\n!timing timed\n!final b\na : 1\n"
                            "a -[ stay @1 w=2 ]-> a\na -[ win @1 ]-> b\na -[ spin ]-> c\n"
                            "c -[ tick @1/2 w=3 ]-> c\nc -[ tock @1 ]-> c\n");
    Odds exact = odds_of(piece, 0, &NO_LIMIT), sampled = odds_sample(piece, 0, 2000000, &NO_LIMIT);
    assert_true(sampled.known && sampled.takes >= 100 && sampled.chance_error < 0.1);
    insist_near(sampled.ends, exact.ends, sampled.chance_error, "ends");
    insist_near(sampled.mean, exact.mean, sampled.mean_error, "the mean");
    for (uint32_t t = 0; t < 5; t++) {
        insist_near(sampled.fires[t], exact.fires[t], sampled.chance_error, "fires");
        insist_near(sampled.rates[t], exact.rates[t], sampled.rate_error, "a rate");
    }
    odds_free(&exact);
    odds_free(&sampled);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solving_agrees_with_exact_fractions),
        cmocka_unit_test(seeds_play_what_the_odds_say),
        cmocka_unit_test(a_periodic_feed_is_solved_with_the_net),
        cmocka_unit_test(a_rare_exit_and_a_long_walk_are_weighed_rightly),
        cmocka_unit_test(sampling_is_within_its_stated_error),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    VEC_FREE(text);
    return failed;
}
