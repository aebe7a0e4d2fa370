#include "analysis/words/run_text.h"

#include "engine/net/enabling.h"

#include <inttypes.h>
#include <math.h>

void write_clock_time(Text *out, double seconds) {
    const double minute = 60, hour = 3600, day = 86400, year = 365.25 * day;
    double whole = round(seconds);
    if (whole < minute)
        text_format(out, "%.3g s", seconds);
    else if (whole < hour)
        text_format(out, "%.0f min %.0f s", floor(whole / minute), fmod(whole, minute));
    else if (whole < 2 * day)
        text_format(out, "%.0f h %.0f min", floor(whole / hour), floor(fmod(whole, hour) / minute));
    else if (whole < 2 * year)
        text_format(out, "%.0f days", seconds / day);
    else
        text_format(out, "%.6g years", round(seconds / year));
}

static void write_clock(Text *out, double cycles, Rat cps) {
    if (cycles == 0)
        return;
    text_add(out, " (");
    write_clock_time(out, cycles / rat_to_double(cps));
    text_add(out, ")");
}

void write_cycles(Text *out, Rat cycles) {
    text_format(out, "%s cycle%s", rat_text(cycles).text,
                cycles.num == 0 || rat_less(RAT_ONE, cycles) ? "s" : "");
}

void write_moment(Text *out, Rat cycle, Rat cps) {
    text_format(out, "cycle %s", rat_text(cycle).text);
    write_clock(out, rat_to_double(cycle), cps);
}

void write_period(Text *out, const RunReport *report) {
    char *digits = mpq_get_str(NULL, 10, report->period);
    text_add(out, digits);
    free(digits);
}

static void write_loop(Text *out, const RunReport *report, Rat cps) {
    int beside_one = mpq_cmp_si(report->period, 1, 1);
    text_add(out, "loops every ");
    if (beside_one != 0)
        write_period(out, report);
    text_add(out, beside_one > 0 ? " cycles" : beside_one < 0 ? " cycle" : "cycle");
    write_clock(out, mpq_get_d(report->period), cps);
    if (report->lead_in.num > 0) {
        text_add(out, " from ");
        write_moment(out, report->lead_in, cps);
    }
}

void write_run_fate(Text *out, const RunReport *report, Rat cps) {
    static const char *const openings[] = {
        [RUN_UNKNOWN] = "is still going, with no loop, at ",
        [RUN_STUCK] = "gets stuck at ",
        [RUN_ENDED] = "ends at ",
        [RUN_WAITING] = "waits for tokens from outside at ",
        [RUN_FAILED] = "fails at ",
    };
    if (report->fate == RUN_LOOPS) {
        write_loop(out, report, cps);
        return;
    }
    text_add(out, openings[report->fate]);
    write_moment(out, report->fate == RUN_UNKNOWN ? rat_int(rat_floor(report->at)) : report->at,
                 cps);
    if (report->fate == RUN_FAILED)
        text_format(out, ": %s", report->fault.message);
}

static void list_name(Text *out, const char *name, size_t *count, size_t most) {
    if (++*count <= most)
        text_format(out, "%s%s", *count > 1 ? ", " : "", name);
}

static size_t end_list(Text *out, size_t count, size_t most) {
    if (count > most && most > 0)
        text_format(out, " and %zu more", count - most);
    return count;
}

size_t write_transitions_with_fate(Text *out, const RunReport *report, TransitionFate fate,
                                   size_t most) {
    size_t count = 0;
    for (uint32_t t = 0; t < report->net->transition_count; t++)
        if (report->transitions[t] == fate)
            list_name(out, report->net->transitions[t].name, &count, most);
    return end_list(out, count, most);
}

size_t write_growing_places(Text *out, const RunReport *report, size_t most) {
    size_t count = 0;
    for (uint32_t p = 0; p < report->net->place_count; p++)
        if (report->grows[p])
            list_name(out, report->net->places[p].name, &count, most);
    return end_list(out, count, most);
}

static void write_obstacle(Text *out, const Place *place, const Arc *arc, int64_t count) {
    if (arc->kind == ARC_OUTPUT) {
        text_format(out, "room in `%s`, whose capacity is %" PRId64, place->name, place->capacity);
        return;
    }
    if (arc->kind == ARC_INHIBITOR && arc->weight == 1)
        text_format(out, "no token in `%s`", place->name);
    else if (arc->weight == 1)
        text_format(out, "a token in `%s`", place->name);
    else
        text_format(out, "%s%" PRId64 " tokens in `%s`",
                    arc->kind == ARC_INHIBITOR ? "fewer than " : "", arc->weight, place->name);
    if (count == 0)
        text_add(out, ", which is empty");
    else
        text_format(out, ", which has %" PRId64, count);
}

bool write_obstacles(Text *out, const Transition *transition, Supply supply) {
    enum { OBSTACLES_SHOWN = 4 };
    const Net *net = supply.free->net;
    size_t count = 0;
    for (const Arc *arc = transition->arcs;
         arc < transition->arcs + transition->first_arc[ARC_KINDS]; arc++) {
        if (!arc_blocks(net, transition, arc, supply) || ++count > OBSTACLES_SHOWN)
            continue;
        text_add(out, count == 1 ? "needs " : ", and ");
        int64_t present = supply.present->counts[arc->place];
        write_obstacle(out, &net->places[arc->place], arc, present);
        if (arc->kind == ARC_INPUT && supply.free->counts[arc->place] < present)
            text_format(out, " (%" PRId64 " held by a running firing)",
                        present - supply.free->counts[arc->place]);
    }
    end_list(out, count, OBSTACLES_SHOWN);
    const Arc *front = NULL;
    for (uint32_t i = 0; !front && i < transition->first_arc[ARC_INHIBITOR]; i++)
        front = transition->arcs[i].front ? &transition->arcs[i] : NULL;
    if (count == 0 && front)
        text_format(out, "needs tokens that suit it, and only the front of %s will do",
                    net->places[front->place].name);
    else if (count == 0 && !transition->plain)
        text_add(out, transition->settings.guard
                          ? "needs tokens for which its guard holds"
                          : "needs tokens of the colours that its arcs ask for");
    return count > 0 || !transition->plain;
}
