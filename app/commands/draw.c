#include "app/output.h"
#include "app/source.h"
#include "library/options/check_options.h"
#include "views/draw/figure.h"
#include "views/draw/selection.h"

#include <strings.h>

// Already minutes of work for springs, and more than any screen shows.
enum { LIMIT_MAX = 5000 };

typedef enum { OF_NETS = 1, OF_STATES = 2, OF_ROLL = 4 } Subject;

static const Option options[] = {
    {"-o", "OUT", "a .svg or .dot file, or - for standard output"},
    {"--states", NULL, "draw the state space, with the route to a deadlock or failed check"},
    {"--roll", NULL, "draw a piano roll, with token counts beneath"},
    {"--net", "NAME", "only this net"},
    {"--at", "CYCLE", "the net as it stands at that time"},
    {"--layout", "KIND", "auto, ring, force, layered or orthogonal"},
    {"--limit", "N", "the most nodes (500) or markings (400) to draw one by one"},
    {"--under", "VIEW", "with --states: orders or played"},
    {"--ctl", "FORMULA", "with --states: pick out this formula's witness"},
    {"--budget", "MARKINGS", "with --states: explore at most this many"},
    {"--cycles", "N", "with --roll: how many cycles (the lead-in and one period)"},
    {"--from", "C", "with --roll: the first cycle (0)"},
    {"--places", "NAMES", "with --roll: the places to plot, joined by commas; * is a wildcard"},
    {"--theme", "THEME", "auto (as the viewer is set), light or dark"},
    {"--format", "FORMAT", "svg or dot, where OUT's ending does not say"},
    {0},
};

static const struct {
    const char *option;
    unsigned subjects;
} OPTION_USES[] = {
    {"--states", OF_STATES}, {"--at", OF_NETS},
    {"--layout", OF_NETS},   {"--under", OF_STATES},
    {"--ctl", OF_STATES},    {"--budget", OF_STATES},
    {"--cycles", OF_ROLL},   {"--from", OF_ROLL},
    {"--places", OF_ROLL},   {"--limit", OF_NETS | OF_STATES},
};

typedef struct {
    const char *path;
    Subject subject;
    int as_dot, theme;
    int64_t limit;
    NetsOrder nets;
    RollOrder roll;
} Order;

static bool options_suit(const Arguments *arguments, Subject subject) {
    for (size_t i = 0; i < COUNT_OF(OPTION_USES); i++) {
        unsigned subjects = OPTION_USES[i].subjects;
        if (!argument(arguments, OPTION_USES[i].option) || (subjects & subject))
            continue;
        if (subject == OF_NETS)
            return refuse("%s needs %s", OPTION_USES[i].option,
                          subjects == OF_ROLL ? "--roll" : "--states");
        return refuse("%s does not go with %s", OPTION_USES[i].option,
                      subject == OF_ROLL ? "--roll" : "--states");
    }
    return true;
}

static bool read_format(Order *order, const Arguments *arguments) {
    static const char *const FORMATS[] = {"svg", "dot", NULL};
    const char *ending = *path_ending(order->path) ? path_ending(order->path) : ".svg";
    order->as_dot = is_one_of(ending, ".dot .gv");
    if (!argument_choice(arguments, "--format", FORMATS, &order->as_dot))
        return false;
    if (!order->as_dot && strcasecmp(ending, ".svg") != 0 && !argument(arguments, "--format"))
        return refuse("`draw` writes .svg or .dot, not %s", ending);
    return !order->as_dot || order->subject != OF_ROLL ||
           refuse("a roll is not a graph, so it cannot be written as DOT");
}

static bool read_order(Order *order, const Arguments *arguments) {
    *order = (Order){.path = argument(arguments, "-o"),
                     .subject = argument(arguments, "--roll")     ? OF_ROLL
                                : argument(arguments, "--states") ? OF_STATES
                                                                  : OF_NETS,
                     .roll.places = argument(arguments, "--places")};
    order->limit = order->subject == OF_STATES ? MARKINGS_DRAWN_DEFAULT : NODES_DRAWN_DEFAULT;
    int layout = LAYOUT_AUTO;
    if (!order->path)
        return refuse("say where to write, as in `-o net.svg`");
    if (!options_suit(arguments, order->subject) || !read_format(order, arguments) ||
        !argument_choice(arguments, "--theme", THEME_NAMES, &order->theme) ||
        !argument_choice(arguments, "--layout", LAYOUT_NAMES, &layout) ||
        !argument_integer(arguments, "--limit", 1, LIMIT_MAX, &order->limit) ||
        !argument_number(arguments, "--at", &order->nets.at) ||
        !argument_span(arguments, &order->roll.span))
        return false;
    order->nets.layout = (Layout)layout;
    order->nets.nodes_max = (size_t)order->limit;
    if (!argument(arguments, "--cycles"))
        order->roll.span.end = RAT_INVALID;
    return order->nets.at.num >= 0 || refuse("--at cannot be negative: a net starts at cycle 0");
}

static void make_figure(Figure *figure, const CheckRequest *request, const Order *order) {
    if (request->piece->is_model && (order->subject == OF_ROLL || rat_valid(order->nets.at)))
        failure_set(
            &figure->failure, NOWHERE,
            "a model has no run, so it has no --roll or --at; `convert` makes a piece of it");
    else if (order->subject == OF_ROLL)
        figure_of_roll(figure, request, order->roll);
    else if (request->piece->nets.count == 0)
        failure_set(&figure->failure, NOWHERE, "there is no net to draw; --roll draws patterns");
    else if (order->subject == OF_STATES)
        figure_of_states(figure, request, (size_t)order->limit);
    else
        figure_of_nets(figure, request, &order->nets);
}

static ExitStatus draw(const Source *source, const CheckRequest *request, const Order *order) {
    Figure figure = {.as_dot = order->as_dot};
    make_figure(&figure, request, order);
    Text out = {0};
    ExitStatus status = EXIT_FINE;
    if (figure.failure.failed)
        status = source_report_failure(source, &figure.failure);
    else if (figure.as_dot)
        text_format(&out, "digraph {\n  rankdir=LR\n%s}\n", text_string(&figure.panel.body));
    else
        svg_document(&out, &figure.panel, path_name(source->name), (Theme)order->theme);
    if (status == EXIT_FINE && !write_output(order->path, source, false, out.items, out.count))
        status = EXIT_BAD_INPUT;
    if (status == EXIT_FINE)
        say(stderr, "%s", text_string(&figure.warnings));
    VEC_FREE(out);
    VEC_FREE(figure.panel.body);
    VEC_FREE(figure.warnings);
    return status;
}

static ExitStatus run_draw(const Arguments *arguments) {
    Order order;
    Source source;
    if (!read_order(&order, arguments) || !source_open(&source, arguments))
        return EXIT_BAD_INPUT;
    CheckRequest request;
    ExitStatus status = EXIT_BAD_INPUT;
    if (request_read(&request, source.piece, arguments)) {
        status = draw(&source, &request, &order);
        request_free(&request);
    }
    source_close(&source);
    return status;
}

const Command draw_command = {
    .name = "draw",
    .operands = "FILE -o OUT.svg [--states | --roll] [OPTIONS]",
    .summary = "Draw a net, its state space, or a piano roll",
    .example = "petrichor draw examples/first.petri -o first.svg",
    .options = options,
    .reads_piece = true,
    .run = run_draw,
};
