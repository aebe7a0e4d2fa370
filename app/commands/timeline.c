#include "app/source.h"
#include "engine/net/cursor.h"
#include "engine/net/marking_text.h"
#include "engine/piece/performance.h"
#include "live/json_text.h"

// Each net is walked whole, not part by part, so that its firings come in the order of their round.
typedef struct {
    Driver driver;
    Cursor cursor;
} Walk;

static void write_json_instant(Text *out, const State *state, const Firings *fired) {
    const Net *net = state->net;
    text_format(out, "{\"at\":\"%s\",\"net\":", rat_text(state->now).text);
    write_json_string(out, net->name);
    VEC_EACH (firing, *fired) {
        text_add(out, firing == fired->items ? ",\"fired\":[" : ",");
        write_json_string(out, net->transitions[firing->transition].name);
    }
    text_add(out, "],\"marking\":");
    write_json_marking(out, &state->present, SIZE_MAX);
    text_add(out, "}\n");
}

static void print_instant(const Walk *walk, bool json, Text *line) {
    const State *state = &walk->cursor.state;
    const Firings *fired = &walk->driver.stepper.fired;
    line->count = 0;
    if (json) {
        write_json_instant(line, state, fired);
        fputs(text_string(line), stdout);
        return;
    }
    text_format(line, "%-8s %s ", rat_text(state->now).text, state->net->name);
    VEC_EACH (firing, *fired) {
        text_add(line, " ");
        text_add(line, state->net->transitions[firing->transition].name);
    }
    text_add(line, "  ->  ");
    write_marking(line, &state->present, SIZE_MAX);
    say(stdout, "%s\n", text_string(line));
}

static Walk *soonest(Walk *walks, size_t count, Rat end) {
    Walk *first = NULL;
    for (Walk *walk = walks; walk < walks + count; walk++)
        if (cursor_is_before(&walk->cursor, first ? first->cursor.next : end))
            first = walk;
    return first;
}

static void step(Walk *walk, Budget *budget) {
    budget->steps_left = QUERY_STEPS_MAX;
    if (store_is_crowded(walk->driver.store)) {
        driver_mark(&walk->driver);
        state_mark(&walk->cursor.state, walk->driver.store);
        store_sweep(walk->driver.store);
    }
    if (!cursor_step(&walk->cursor, &walk->driver, budget))
        failure_set(&budget->failure, walk->cursor.state.net->at,
                    "what feeds this net passes the limit on one query's work");
    if (walk->driver.fault.failed)
        budget->failure = walk->driver.fault;
}

static ExitStatus print_timeline(const Source *source, Span span, bool json) {
    const Piece *piece = source->piece;
    Performance *performance = performance_new(piece);
    Walk *walks = NEW(Walk, piece->nets.count);
    for (size_t i = 0; i < piece->nets.count; i++) {
        driver_open(&walks[i].driver, piece->nets.items[i], piece->store,
                    performance_feeder(performance, i));
        walks[i].cursor = cursor_start(state_initial(piece->nets.items[i]));
    }
    Budget budget = {0};
    Text line = {0};
    for (Walk *walk; !budget.failure.failed && !ferror(stdout) &&
                     (walk = soonest(walks, piece->nets.count, span.end));) {
        performance_query(performance, &budget);
        for (Rat now = walk->cursor.next;
             walk < walks + piece->nets.count && !budget.failure.failed; walk++) {
            if (!rat_equal(walk->cursor.next, now))
                continue;
            step(walk, &budget);
            if (!budget.failure.failed && walk->driver.stepper.fired.count > 0)
                print_instant(walk, json, &line);
        }
    }
    for (size_t i = 0; i < piece->nets.count; i++) {
        cursor_free(&walks[i].cursor);
        driver_close(&walks[i].driver);
    }
    free(walks);
    VEC_FREE(line);
    performance_free(performance);
    return budget.failure.failed ? source_report_failure(source, &budget.failure) : EXIT_FINE;
}

static ExitStatus run_timeline(const Arguments *arguments) {
    return source_list_span(arguments, print_timeline);
}

const Command timeline_command = {
    .name = "timeline",
    .operands = "FILE [OPTIONS]",
    .summary = "List what fires at each instant, and the marking after it",
    .example = "petrichor timeline examples/first.petri --cycles 2",
    .options = (const Option[]){{"--cycles", "N", "how many cycles (1)"},
                                {"--json", NULL, "one JSON object a line"},
                                {0}},
    .reads_piece = true,
    .run = run_timeline,
};
