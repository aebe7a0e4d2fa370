#include "analysis/choice/take_search.h"
#include "analysis/words/form_text.h"
#include "analysis/words/run_text.h"
#include "app/search_watch.h"
#include "app/source.h"
#include "dsl/formula.h"
#include "live/json_text.h"

#include <inttypes.h>

// The graph is asked once this many seeds have given nothing. The steps are some seconds of work.
enum { SEEDS_BEFORE_PROOF = 256, SEARCH_STEPS_MAX = 200000000, COUNT_MAX = 1000000 };

typedef struct {
    const char *where;
    int64_t first_seed, count;
    Rat cycles;
    bool json;
} TakesRequest;

// The `!end` net comes first, then those that leave something to chance.
static int fitness(const Piece *piece, uint32_t net) {
    bool random = piece->nets.items[net]->rules.conflict == CONFLICT_RANDOM;
    return 2 * random + (net == piece->end_net);
}

// The condition is about the fittest net that has its names.
static const Formula *read_condition(Piece *piece, const char *where, const char *only,
                                     uint32_t *net) {
    Failure first = {0};
    for (int wanted = 3; wanted >= 0; wanted--)
        for (*net = 0; *net < piece->nets.count; ++*net) {
            FormulaScope scope = {piece->nets.items[*net], &piece->arena, piece->store,
                                  .about_takes = true};
            if (fitness(piece, *net) != wanted || (only && strcmp(only, scope.net->name) != 0))
                continue;
            Failure failure = {0};
            const Formula *formula = formula_parse(&scope, where, strlen(where), 0, &failure);
            if (formula)
                return formula;
            first = first.failed ? first : failure;
        }
    if (first.failed)
        complain("in --where: %s", first.message);
    else if (only)
        complain("there is no net `%s`", only);
    else
        complain("the piece has no net, so every seed plays the same");
    return NULL;
}

static void print_take(const TakeSearch *search, int64_t seed, bool json) {
    Strings form = form_of(search->piece->nets.items[search->take.net], &search->firings);
    const Take *timer = search->ending ? search->ending : &search->take;
    static const char *const FATES[] = {[TAKE_GOES_ON] = "goes on",
                                        [TAKE_ENDED] = "ends",
                                        [TAKE_STUCK] = "sticks",
                                        [TAKE_WAITS] = "waits"};
    Text line = {0};
    if (json) {
        text_format(&line, "{\"seed\":%" PRId64 ",\"length\":\"%s\",\"fate\":\"%s\",\"form\":[",
                    seed, rat_text(search->length).text, FATES[timer->fate]);
        VEC_EACH (name, form) {
            text_add(&line, name == form.items ? "" : ",");
            write_json_string(&line, *name);
        }
        printf("%s]}\n", text_string(&line));
    } else {
        text_format(&line, "%-6" PRId64 " ", seed);
        write_cycles(&line, search->length);
        text_add(&line, " (");
        write_clock_time(&line, rat_to_double(search->length) / rat_to_double(search->piece->cps));
        text_add(&line, ")  ");
        write_form(&line, &form);
        if (timer->fate != TAKE_ENDED)
            text_format(&line, ", and %s", FATES[timer->fate]);
        say(stdout, "%s\n", text_string(&line));
    }
    VEC_FREE(line);
    strings_free(&form);
}

static ExitStatus list_takes(TakeSearch *search, const TakesRequest *request,
                             const Effort *effort) {
    Answer possible = ANSWER_UNKNOWN;
    int64_t found = 0, tried = 0;
    search->steps_left = SEARCH_STEPS_MAX;
    for (; found < request->count && possible != ANSWER_NO && search->steps_left > 0 &&
           !effort_cancelled(effort) && !ferror(stdout);
         tried++) {
        int64_t seed = request->first_seed + tried;
        if (take_search_try(search, seed, false)) {
            take_search_try(search, seed, true);
            print_take(search, seed, request->json);
            search->steps_left = SEARCH_STEPS_MAX;
            found++;
        } else if (found == 0 && (tried == SEEDS_BEFORE_PROOF ||
                                  (tried < SEEDS_BEFORE_PROOF && search->steps_left <= 0))) {
            possible = take_search_is_possible(search, effort);
        }
    }
    if (found == request->count || ferror(stdout))
        return EXIT_FINE;
    if (possible == ANSWER_NO) {
        Text within = {0};
        if (rat_valid(search->cycles)) {
            text_add(&within, " in its first ");
            write_cycles(&within, search->cycles);
        }
        say(stderr,
            "No seed can give such a take: no way of playing the net meets the condition%s.\n",
            text_string(&within));
        VEC_FREE(within);
        return EXIT_FAULT;
    }
    say(stderr, "Found %" PRId64 " in %" PRId64 " seeds%s; --seed %" PRId64 " looks further.\n",
        found, tried,
        found == 0 && possible == ANSWER_YES ? ", though there is a way to play one" : "",
        request->first_seed + tried);
    return EXIT_UNKNOWN;
}

static ExitStatus search_piece(const Source *source, const TakesRequest *request,
                               const char *only) {
    Failure failure = {0};
    if (!piece_can_run(source->piece, &failure))
        return source_report_failure(source, &failure);
    uint32_t net;
    const Formula *where = read_condition(source->piece, request->where, only, &net);
    if (!where)
        return EXIT_BAD_INPUT;
    TakeSearch search;
    Effort effort = {0};
    search_watch(&effort);
    take_search_open(&search, source->piece, net, where, request->cycles);
    ExitStatus status = list_takes(&search, request, &effort);
    take_search_close(&search);
    search_unwatch();
    return status;
}

static ExitStatus run_takes(const Arguments *arguments) {
    TakesRequest request = {argument(arguments, "--where"), .count = 10,
                            .json = argument(arguments, "--json") != NULL};
    request.where = request.where ? request.where : "true";
    Source source;
    if (!argument_integer(arguments, "--count", 1, COUNT_MAX, &request.count) ||
        !argument_integer(arguments, "--seed", -INT64_MAX, INT64_MAX / 2, &request.first_seed) ||
        !argument_positive(arguments, "--cycles", &request.cycles) ||
        !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    ExitStatus status = search_piece(&source, &request, argument(arguments, "--net"));
    source_close(&source);
    return status;
}

const Command takes_command = {
    .name = "takes",
    .operands = "FILE [OPTIONS]",
    .summary = "List the seeds whose takes have the length and form that you want",
    .example = "petrichor takes examples/journey.petri --where 'fired(wander) == 1 & length >= 25'",
    .options = (const Option[]){{"--where", "CONDITION", "on `length` and `fired(TRANSITION)`"},
                                {"--count", "N", "how many to list (10)"},
                                {"--cycles", "N", "cut each take off here (16 if it never stops)"},
                                {"--net", "NAME", "the net that the condition is about"},
                                {"--json", NULL, "one JSON object a line"},
                                {0}},
    .reads_piece = true,
    .run = run_takes,
};
