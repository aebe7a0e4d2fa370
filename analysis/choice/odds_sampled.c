#include "analysis/choice/odds_sampled.h"

#include "analysis/choice/take.h"

#include <math.h>

enum { TAKES_LEAST = 100, TAKES_MAX = 40000, HORIZON_CYCLES_MAX = 4096, START_COST = 200 };
// The normal distribution's bound for 95%.
#define Z 1.96

typedef struct {
    double count, sum, squares;
} Moments;

static void moments_add(Moments *moments, double value) {
    *moments =
        (Moments){moments->count + 1, moments->sum + value, moments->squares + value * value};
}

static double error_of_mean(const Moments *moments) {
    double spread = moments->squares - moments->sum * moments->sum / moments->count;
    return moments->count < 2 ? INFINITY
                              : Z * sqrt(fmax(spread, 0) / (moments->count - 1) / moments->count);
}

typedef struct {
    Take take;
    Odds odds;
    Moments length, *rates;
    int64_t *firings, *late_firings; // in this take, and in the second half of its horizon
} Sampling;

// False if the budget ran out first.
static bool play_take(Sampling *sampling, int64_t seed, Budget *budget) {
    Take *take = &sampling->take;
    size_t size = take->nets[take->net].transition_count * sizeof(int64_t);
    memset(sampling->firings, 0, size);
    memset(sampling->late_firings, 0, size);
    Rat half = rat_div(sampling->odds.horizon, rat_int(2));
    take_start(take, seed);
    budget_spend(budget, START_COST + (int64_t)size / 8);
    while (take_step(take, sampling->odds.horizon, budget))
        VEC_EACH (firing, take->driver.stepper.fired) {
            sampling->firings[firing->transition]++;
            sampling->late_firings[firing->transition] += rat_less(half, firing->at);
        }
    return budget->steps_left >= 0;
}

static void count_take(Sampling *sampling) {
    const Take *take = &sampling->take;
    Odds *odds = &sampling->odds;
    if (take->fate == TAKE_FAILED) {
        failure_set(&odds->failure, take->driver.fault.at, "%s (with seed %lld)",
                    take->driver.fault.message, (long long)take->nets[take->net].rules.seed);
        return;
    }
    double *fates[] = {[TAKE_GOES_ON] = &odds->endless,
                       [TAKE_ENDED] = &odds->ends,
                       [TAKE_STUCK] = &odds->stuck,
                       [TAKE_WAITS] = &odds->waits};
    ++*fates[take->fate];
    odds->takes++;
    for (uint32_t t = 0; t < take->nets[take->net].transition_count; t++) {
        odds->fires[t] += sampling->firings[t] > 0;
        if (take->fate == TAKE_GOES_ON)
            moments_add(&sampling->rates[t],
                        2 * (double)sampling->late_firings[t] / rat_to_double(odds->horizon));
    }
    if (take->fate == TAKE_GOES_ON)
        return;
    Rat length = take->cursor.state.now;
    odds->shortest = sampling->length.count > 0 ? rat_min(odds->shortest, length) : length;
    odds->longest = sampling->length.count > 0 ? rat_max(odds->longest, length) : length;
    moments_add(&sampling->length, rat_to_double(length));
}

// The longest for which a few takes suggest that the budget will pay for enough of them.
static void choose_horizon(Sampling *sampling, int64_t steps) {
    enum { TRIALS = 4 };
    Rat *horizon = &sampling->odds.horizon;
    *horizon = rat_int(HORIZON_CYCLES_MAX);
    for (int64_t seed = 0; seed < TRIALS; seed++)
        if (!play_take(sampling, seed, &(Budget){.steps_left = steps / (4 * TAKES_LEAST)}))
            *horizon = rat_int(MAX_OF(rat_floor(sampling->take.cursor.state.now), 1));
}

static void finish(Sampling *sampling, uint32_t transition_count) {
    Odds *odds = &sampling->odds;
    double takes = (double)odds->takes;
    if (odds->endless > 0) {
        odds->rates = NEW(double, transition_count);
        odds->longest = RAT_INVALID;
    }
    for (uint32_t t = 0; t < transition_count; t++) {
        odds->fires[t] /= takes;
        if (odds->rates) {
            odds->rates[t] = sampling->rates[t].sum / odds->endless;
            odds->rate_error = fmax(odds->rate_error, error_of_mean(&sampling->rates[t]));
        }
    }
    odds->ends /= takes;
    odds->stuck /= takes;
    odds->waits /= takes;
    odds->endless /= takes;
    odds->chance_error = Z / 2 / sqrt(takes);
    if (sampling->length.count > 0) {
        odds->mean = sampling->length.sum / sampling->length.count;
        odds->mean_error = error_of_mean(&sampling->length);
    }
}

static void sampling_open(Sampling *sampling, const Piece *piece, uint32_t net) {
    uint32_t count = piece->nets.items[net]->transition_count;
    *sampling = (Sampling){.odds = {.mean = NAN, .fires = NEW(double, count)},
                           .rates = NEW(Moments, count),
                           .firings = NEW(int64_t, count),
                           .late_firings = NEW(int64_t, count)};
    take_open(&sampling->take, piece, net);
}

static Odds sampling_close(Sampling *sampling) {
    Odds *odds = &sampling->odds;
    odds->known = odds->takes > 0 && !odds->failure.failed;
    if (odds->known)
        finish(sampling, sampling->take.nets[sampling->take.net].transition_count);
    take_close(&sampling->take);
    free(sampling->rates);
    free(sampling->firings);
    free(sampling->late_firings);
    return *odds;
}

Odds odds_sample(const Piece *piece, uint32_t net, int64_t steps, const Effort *effort) {
    Sampling sampling;
    sampling_open(&sampling, piece, net);
    choose_horizon(&sampling, steps);
    Budget budget = {.steps_left = steps};
    for (int64_t seed = 0; seed < TAKES_MAX && !sampling.odds.failure.failed &&
                           !effort_cancelled(effort) && play_take(&sampling, seed, &budget);
         seed++)
        count_take(&sampling);
    return sampling_close(&sampling);
}

Odds odds_of_only_take(const Piece *piece, uint32_t net, int64_t steps) {
    Sampling sampling;
    sampling_open(&sampling, piece, net);
    sampling.odds.horizon = rat_int(HORIZON_CYCLES_MAX);
    bool played = play_take(&sampling, 0, &(Budget){.steps_left = steps});
    if (!played) {
        sampling.odds.horizon = rat_int(rat_floor(sampling.take.cursor.state.now) - 1);
        played = sampling.odds.horizon.num > 0 && play_take(&sampling, 0, &UNMETERED);
    }
    if (played)
        count_take(&sampling);
    Odds odds = sampling_close(&sampling);
    odds.takes = odds.endless > 0;
    odds.chance_error = odds.mean_error = odds.rate_error = 0;
    return odds;
}
