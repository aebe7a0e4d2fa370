#include "views/draw/roll.h"

// Left to itself a roll shows the piece's lead-in and one period, within these bounds.
enum { CYCLES_LEAST = 2, CYCLES_MOST = 64, CYCLES_OTHERWISE = 8 };
// Past this a cycle is thinner than a line.
enum { CYCLES_MAX = 4096 };
enum { CYCLE_WIDTH = 64, WIDTH_MIN = 960, WIDTH_MAX = 2400, NUMBER_SPACING = 56 };

static double cycles_of(const Roll *roll) {
    return rat_to_double(rat_sub(roll->span.end, roll->span.begin));
}

static int64_t cycles_between_lines(const Roll *roll) {
    double room = fmax(NUMBER_SPACING, text_width(rat_text(roll->span.end).text, NOTE_SIZE) + 20);
    int64_t step = 1;
    while ((double)step * roll->width / cycles_of(roll) < room)
        step *= 2;
    return step;
}

// The first multiple of `step` in the span.
static Rat first_line(const Roll *roll, Rat step) {
    return rat_mul(rat_int(rat_ceil(rat_div(roll->span.begin, step))), step);
}

static bool is_within(const Roll *roll, Rat time) {
    return rat_valid(time) && !rat_less(roll->span.end, time);
}

Box roll_add_strip(const Roll *roll, double gap, double height) {
    Panel *panel = &roll->figure->panel;
    Box strip = {0, panel->bounds.bottom + gap, roll->width, panel->bounds.bottom + gap + height};
    panel->bounds = box_union(panel->bounds, strip);
    svg_box(&panel->body, strip, 0, "lane", NULL);
    int64_t whole = cycles_between_lines(roll);
    Rat step = rat_make(whole, 4);
    for (Rat at = first_line(roll, step); is_within(roll, at); at = rat_add(at, step))
        svg_line(&panel->body, (Point){roll_x(roll, at), strip.top},
                 (Point){roll_x(roll, at), strip.bottom},
                 at.den == 1 && at.num % whole == 0 ? "bar-line" : "rule");
    text_add(&panel->body, "\n");
    return strip;
}

void roll_write_name(const Roll *roll, double y, int size, const char *style, const char *name) {
    Panel *panel = &roll->figure->panel;
    Arena arena = {0};
    name = text_fitted(&arena, name, ROLL_NAME_COLUMNS);
    svg_text(&panel->body, (Point){-10, y}, size, style, name);
    panel->bounds.left = fmin(panel->bounds.left, -10 - text_width(name, size));
    arena_free(&arena);
}

static void add_cycle_numbers(const Roll *roll) {
    Panel *panel = &roll->figure->panel;
    double y = panel->bounds.bottom + 14;
    Rat step = rat_int(cycles_between_lines(roll));
    for (Rat at = first_line(roll, step); is_within(roll, at); at = rat_add(at, step))
        svg_text(&panel->body, (Point){roll_x(roll, at), y}, NOTE_SIZE, "middle note",
                 rat_text(at).text);
    svg_text(&panel->body, (Point){roll->width / 2, y + 16}, NOTE_SIZE, "middle note", "cycles");
    panel->bounds.bottom = y + 22;
}

static Rat natural_length(Performance *performance) {
    Budget budget = {.steps_left = QUERY_STEPS_MAX};
    Repeat repeat = performance_repeat(performance, &budget);
    Rat length = rat_add(repeat.lead_in, repeat.period);
    if (repeat.kind == REPEAT_UNKNOWN || !rat_valid(length) || rat_ceil(length) > CYCLES_MOST)
        return rat_int(CYCLES_OTHERWISE);
    return rat_int(MAX_OF(rat_ceil(length), CYCLES_LEAST));
}

void figure_of_roll(Figure *figure, const CheckRequest *request, RollOrder order) {
    Roll roll = {performance_new(request->piece), order.span, 0, figure};
    if (!rat_valid(roll.span.end))
        roll.span.end = rat_add(roll.span.begin, natural_length(roll.performance));
    if (!rat_valid(rat_sub(roll.span.end, roll.span.begin)) || cycles_of(&roll) > CYCLES_MAX ||
        rat_to_double(roll.span.end) <= rat_to_double(roll.span.begin)) {
        failure_set(&figure->failure, NOWHERE,
                    "a roll shows more than 0 and at most %d cycles, not too far from the start",
                    CYCLES_MAX);
    } else if (performance_seek(roll.performance, roll.span.begin, &figure->failure)) {
        roll.width = fmin(fmax(cycles_of(&roll) * CYCLE_WIDTH, WIDTH_MIN), WIDTH_MAX);
        roll_add_voices(&roll);
        roll_add_counts(&roll, request, order.places);
        add_cycle_numbers(&roll);
    }
    performance_free(roll.performance);
}
