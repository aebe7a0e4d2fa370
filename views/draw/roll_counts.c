#include "views/draw/roll.h"
#include "views/draw/signal_places.h"

#include <inttypes.h>
#include <stdio.h>

// Unless places are named, a few are plotted, from among the first so many of each net.
enum { PLOTS_DEFAULT = 12, PLOTS_MAX = 200, PLACES_TRIED_MAX = 2000, PLOT_HEIGHT = 30 };
// Fewer are tried in a net so busy that one cycle of them all would take more steps than this.
enum { TRIAL_STEPS_MAX = 1000000 };

typedef struct {
    const Net *net;
    uint32_t place;
    size_t order;
    int64_t most, latest; // `latest` is -1 until the first count
    bool changes, is_signal;
    Text outline; // the steps of an SVG path
} Plot;

typedef VEC(Plot) Plots;

static bool is_named(const char *globs, const char *name) {
    bool named = false;
    for (Text glob = {0}; !named && *(globs += strspn(globs, ", "));) {
        text_append(&glob, globs, strcspn(globs, ", "));
        globs += glob.count;
        named = glob_matches(text_string(&glob), name);
        VEC_FREE(glob);
    }
    return named;
}

typedef void (*CountVisitor)(const Roll *, Plot *, const CountStep *);

// Visits the first count and each change. Returns the steps that it took.
static int64_t follow_cycle(const Roll *roll, Run *run, Plot *plot, Span cycle,
                            CountVisitor visit) {
    Arena arena = {0};
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    performance_query(roll->performance, &budget);
    CountSteps steps = run_counts(run, plot->place, cycle, &arena, &budget);
    roll->figure->failure = budget.failure;
    VEC_EACH (step, steps) {
        if (step->count != plot->latest)
            visit(roll, plot, step);
        plot->latest = step->count;
    }
    arena_free(&arena);
    return QUERY_STEPS_MAX - budget.steps_left;
}

// Cycle by cycle, since a run remembers only its last few and would be replayed for each place.
static void follow(const Roll *roll, Run *run, Plot *plots, size_t count, CountVisitor visit) {
    const Failure *failure = &roll->figure->failure;
    for (size_t i = 0; i < count; i++)
        plots[i].latest = -1;
    for (Span rest = roll->span; !failure->failed && rat_less(rest.begin, rest.end);) {
        Span cycle = first_cycle_of(rest);
        for (size_t i = 0; i < count && !failure->failed; i++)
            follow_cycle(roll, run, &plots[i], cycle, visit);
        rest.begin = cycle.end;
    }
}

static void measure(const Roll *roll, Plot *plot, const CountStep *step) {
    (void)roll;
    plot->most = MAX_OF(plot->most, step->count);
    plot->changes |= plot->latest >= 0;
}

static void trace(const Roll *roll, Plot *plot, const CountStep *step) {
    text_format(&plot->outline, "H%.1fV%.1f", roll_x(roll, step->from),
                (double)-step->count * PLOT_HEIGHT / (double)MAX_OF(plot->most, 1));
}

// Signals come first, then counters, then sections; last, the steps that a ring's one token passes
// through.
static int worth_of(const Plot *plot) {
    return plot->is_signal  ? 3
           : plot->most > 1 ? 2
                            : !strchr(plot->net->places[plot->place].name, '.');
}

static int by_worth(const void *left, const void *right) {
    const Plot *a = left, *b = right;
    int order = COMPARE(worth_of(b), worth_of(a));
    return order != 0 ? order : COMPARE(a->order, b->order);
}

static int by_order(const void *left, const void *right) {
    return COMPARE(((const Plot *)left)->order, ((const Plot *)right)->order);
}

static void find_plots(Plots *plots, const Roll *roll, Run *run, const char *globs) {
    const Net *net = run_net(run);
    Plots tried = {0};
    int64_t steps = 0;
    for (uint32_t p = 0; p < net->place_count && tried.count < PLACES_TRIED_MAX; p++) {
        if (roll->figure->failure.failed ||
            (steps > TRIAL_STEPS_MAX && tried.count >= (globs ? PLOTS_MAX : PLOTS_DEFAULT)))
            break;
        if (globs && !is_named(globs, net->places[p].name))
            continue;
        VEC_PUSH(tried, (Plot){.net = net, .place = p, .latest = -1});
        steps += follow_cycle(roll, run, &VEC_LAST(tried), first_cycle_of(roll->span), measure);
    }
    follow(roll, run, tried.items, tried.count, measure);
    VEC_EACH (plot, tried) {
        plot->order = plots->count;
        if (globs || plot->changes)
            VEC_PUSH(*plots, *plot);
    }
    VEC_FREE(tried);
}

static void add_plot(const Roll *roll, Run *run, Plot *plot) {
    Panel *panel = &roll->figure->panel;
    follow(roll, run, plot, 1, trace);
    Box strip = roll_add_strip(roll, 6, PLOT_HEIGHT);
    text_format(&panel->body,
                "<path class=\"area\" transform=\"translate(0 %.1f)\" d=\"M0 0%sH%.1fV0Z\"/>\n",
                strip.bottom, text_string(&plot->outline), roll->width);
    roll_write_name(roll, box_centre(strip).y, NOTE_SIZE, "end",
                    plot->net->places[plot->place].name);
    char most[24];
    snprintf(most, sizeof most, "%" PRId64, plot->most);
    svg_text(&panel->body, (Point){roll->width + 8, strip.top + 5}, NOTE_SIZE, "note", most);
    panel->bounds.right = fmax(panel->bounds.right, roll->width + 8 + text_width(most, NOTE_SIZE));
    VEC_FREE(plot->outline);
}

static void add_heading(const Roll *roll, const Net *net) {
    Panel *panel = &roll->figure->panel;
    Arena arena = {0};
    svg_text(
        &panel->body, (Point){0, panel->bounds.bottom + 22}, NAME_SIZE, "title soft",
        arena_format(&arena, "tokens in %s", text_fitted(&arena, net->name, LABEL_COLUMNS_MAX)));
    panel->bounds.bottom += 28;
    arena_free(&arena);
}

static void mark_signals(Plots *plots, const Piece *piece) {
    SignalPlaces signals = signal_places(piece);
    VEC_EACH (plot, *plots)
        VEC_EACH (signal, signals)
            plot->is_signal |=
                piece->nets.items[signal->net] == plot->net && signal->place == plot->place;
    VEC_FREE(signals);
}

static size_t keep_best(Plots *plots, bool named) {
    size_t kept = MIN_OF(plots->count, named ? PLOTS_MAX : PLOTS_DEFAULT), found = plots->count;
    if (!named)
        VEC_SORT(*plots, by_worth);
    while (!named && kept > 0 && worth_of(&plots->items[0]) > 0 &&
           worth_of(&plots->items[kept - 1]) == 0)
        kept--;
    plots->count = kept;
    VEC_SORT(*plots, by_order);
    return found - kept;
}

void roll_add_counts(const Roll *roll, const CheckRequest *request, const char *places) {
    const Piece *piece = request->piece;
    Panel *panel = &roll->figure->panel;
    Plots plots = {0};
    for (size_t net = 0; net < piece->nets.count; net++)
        if (request_covers(request, net))
            find_plots(&plots, roll, performance_run(roll->performance, net), places);
    if (places && plots.count == 0)
        failure_set(&roll->figure->failure, NOWHERE, "no place matches --places `%s`", places);
    mark_signals(&plots, piece);
    size_t left_out = keep_best(&plots, places);
    for (size_t i = 0, net = 0; i < plots.count; i++) {
        while (piece->nets.items[net] != plots.items[i].net)
            net++;
        if (i == 0 || plots.items[i].net != plots.items[i - 1].net)
            add_heading(roll, plots.items[i].net);
        add_plot(roll, performance_run(roll->performance, net), &plots.items[i]);
    }
    if (left_out > 0) {
        char note[80];
        snprintf(note, sizeof note, "%zu more places are left out; --places chooses", left_out);
        svg_text(&panel->body, (Point){roll->width, 18}, NOTE_SIZE, "end note", note);
    }
    VEC_FREE(plots);
}
