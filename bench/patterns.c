// Times queries of one cycle each of a piece's first voice, for patterns_bench.py.
// Usage: bench_patterns PIECE_TEXT FIRST_CYCLE CYCLES ROUNDS. Prints one round's onsets, and the
// CPU seconds of all the rounds.
#include "dsl/load.h"
#include "engine/piece/performance.h"

#include <stdio.h>
#include <time.h>

static size_t count_onsets(Performance *performance, int64_t first, int64_t cycles,
                           Failure *failure) {
    size_t onsets = 0;
    Budget budget = {0};
    for (int64_t cycle = first; cycle < first + cycles && !budget.failure.failed; cycle++) {
        budget.steps_left = QUERY_STEPS_MAX;
        Span span = {rat_int(cycle), rat_int(cycle + 1)};
        onsets += performance_onsets(performance, 0, span, &budget).count;
    }
    *failure = budget.failure;
    return onsets;
}

int main(int count, char **arguments) {
    if (count != 5)
        return 2;
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(arguments[1], strlen(arguments[1]),
                              (LoadOptions){.allow_bare_expression = true}, &diagnostics);
    if (!piece) {
        fprintf(stderr, "%s\n", diagnostics.list.items[0].message);
        return 2;
    }
    int64_t first = strtoll(arguments[2], NULL, 10), cycles = strtoll(arguments[3], NULL, 10);
    Failure failure = {0};
    size_t onsets = 0;
    clock_t start = clock();
    Performance *performance = performance_new(piece);
    for (long round = strtol(arguments[4], NULL, 10); round > 0 && !failure.failed; round--)
        onsets = count_onsets(performance, first, cycles, &failure);
    printf("%zu %.6f\n", onsets, (double)(clock() - start) / CLOCKS_PER_SEC);
    fputs(failure.message, stderr);
    performance_free(performance);
    piece_free(piece);
    diagnostics_free(&diagnostics);
    return failure.failed ? 2 : 0;
}
