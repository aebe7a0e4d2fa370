#include "analysis/check/summary.h"

#include "analysis/choice/odds_method.h"
#include "analysis/handover/fingerprint.h"
#include "analysis/run_report.h"
#include "analysis/words/form_text.h"

enum {
    VOICE_STATES = 2000,
    ONE_RUN_VOICE_STATES = 20000, // a single path is cheap, and a song is long
    ALL_VOICES_STATES = 200000,
    LENGTH_STATES = 10000,
    SECTION_CYCLES = 256,
    SECTIONS_MAX = 64,
    SECTION_STEPS = RUN_GLANCE_STEPS / 4,
};

static int by_instant(const void *left, const void *right) {
    const Firing *a = left, *b = right;
    int order = rat_compare(a->at, b->at);
    return order != 0 ? order : COMPARE(a->round, b->round);
}

static void add_section(TimeLine *line, uint32_t place, Rat from, Rat until) {
    if (line->sections.count > 0 && VEC_LAST(line->sections).place == place)
        VEC_LAST(line->sections).repeats++;
    else
        VEC_PUSH(line->sections, (SongSection){place, from, 1});
    line->until = until;
}

static uint32_t first_own_input(const Net *net, const Firing *firing) {
    ARCS_EACH (arc, &net->transitions[firing->transition], ARC_INPUT)
        if (!place_is_open(&net->places[arc->place]))
            return arc->place;
    return NO_INDEX;
}

// A section is a place that a firing holds for a cycle or more, or in which a token rests that
// long. False if two overlap, as the phrases of two players do.
static bool list_sections(TimeLine *line, FiringList firings, Rat until) {
    const Net *net = line->net;
    uint32_t last_taken = NO_INDEX;
    Rat quiet_since = RAT_ZERO, taken_since = RAT_ZERO;
    VEC_SORT(firings, by_instant);
    VEC_EACH (firing, firings) {
        uint32_t taken = first_own_input(net, firing), held = firing_section(net, firing);
        bool has_rested = !rat_less(rat_sub(firing->at, quiet_since), RAT_ONE);
        bool lasts = net->rules.timing == TIMING_TIMED &&
                     net->transitions[firing->transition].settings.duration;
        Rat end =
            lasts ? rat_add(firing->at, rat_sub(firing->span.end, firing->span.begin)) : firing->at;
        if (rat_less(until, firing->at) || (held != NO_INDEX && !rat_less(firing->at, until)))
            break;
        if (held != NO_INDEX && rat_less(firing->at, line->until))
            return false;
        // Short firings that lead up to it from the same place belong to it.
        if (taken != last_taken)
            taken_since = quiet_since;
        if (taken != NO_INDEX && (held != NO_INDEX || has_rested))
            add_section(line, taken, rat_max(rat_min(taken_since, firing->at), line->until), end);
        last_taken = taken;
        quiet_since = rat_max(quiet_since, end);
    }
    return true;
}

// A net with no long firing and no way to wait has no section, and need not be run.
static bool may_have_sections(const Net *net) {
    bool may = !rat_less(net->rules.grid, RAT_ONE) || net_is_fed(net);
    for (uint32_t t = 0; t < net->transition_count; t++)
        may |= net->rules.timing == TIMING_TIMED && net->transitions[t].settings.duration;
    return may;
}

// When a net stops in a piece that no `!end` cuts short; invalid if that is not found.
static Rat own_stop(Performance *performance, size_t net) {
    if (performance_piece(performance)->end_net != NO_INDEX)
        return RAT_INVALID;
    Budget budget = {.steps_left = SECTION_STEPS};
    performance_query(performance, &budget);
    return run_ended_by(performance_run(performance, net), RAT_INVALID, &budget);
}

static void find_last_stop(Summary *summary, Performance *performance) {
    const Piece *piece = performance_piece(performance);
    for (size_t net = 0; net < piece->nets.count; net++) {
        Rat stop = own_stop(performance, net);
        if (rat_valid(stop) && (!summary->last_to_stop || rat_less(summary->stops_at, stop))) {
            summary->last_to_stop = piece->nets.items[net];
            summary->stops_at = stop;
        }
    }
}

// Up to the end of the piece or the net's stop, whichever is later, or once round the net's loop.
static TimeLine time_line_of(Performance *performance, size_t net, Rat end) {
    Run *run = performance_run(performance, net);
    TimeLine line = {run_net(run), .until = RAT_ZERO};
    if (!may_have_sections(line.net))
        return line;
    Rat stop = rat_valid(end) ? own_stop(performance, net) : RAT_INVALID;
    if (rat_valid(stop))
        end = rat_max(end, stop);
    Repeat own = run_repeat(run, &(Budget){.steps_left = SECTION_STEPS / 4});
    Rat whole = rat_valid(end)               ? end
                : own.kind == REPEAT_UNKNOWN ? RAT_INVALID
                                             : rat_add(own.lead_in, own.period);
    Rat until = rat_valid(whole) ? rat_min(whole, rat_int(SECTION_CYCLES)) : rat_int(SECTIONS_MAX);
    Budget budget = {.steps_left = rat_valid(end) ? 8 * SECTION_STEPS : SECTION_STEPS};
    Query query = performance_query(performance, &budget);
    FiringList firings = run_firings(run, (Span){RAT_ZERO, rat_add(until, line.net->rules.grid)},
                                     query.arena, &budget);
    if (budget.steps_left < 0 || !list_sections(&line, firings, until))
        line.sections.count = 0;
    line.goes_on = !rat_equal(until, whole);
    return line;
}

// The `!end` net's, or else that of the net whose sections are longest.
static TimeLine best_time_line(Performance *performance, Rat end) {
    enum { NETS_TRIED = 32 };
    const Piece *piece = performance_piece(performance);
    TimeLine best = {0};
    double longest = 0;
    for (size_t net = 0; net < piece->nets.count; net++) {
        if (net >= NETS_TRIED && net != piece->end_net)
            continue;
        TimeLine line = time_line_of(performance, net, end);
        double length = line.sections.count < 2 ? 0
                        : net == piece->end_net
                            ? SECTION_CYCLES + 1
                            : rat_to_double(line.until) / (double)line.sections.count;
        if (length > longest) {
            VEC_FREE(best.sections);
            best = line;
            longest = length;
        } else {
            VEC_FREE(line.sections);
        }
    }
    return best;
}

// Returns whether every seed ends.
static bool find_lengths(Summary *summary, const Piece *piece, Effort effort) {
    const Net *net = piece->end_net == NO_INDEX ? NULL : piece->nets.items[piece->end_net];
    if (!net || net->rules.conflict != CONFLICT_RANDOM || net_has_input(net))
        return false;
    effort = effort_at_most(effort, LENGTH_STATES);
    Odds odds = odds_if_solvable(piece, piece->end_net, &effort);
    bool is_plain = odds.known && odds.stuck == 0 && odds.waits == 0;
    if (is_plain) {
        summary->shortest = odds.shortest;
        summary->longest = odds.longest;
        summary->may_not_end = odds.endless > 0;
    }
    bool surely_ends = is_plain && odds.endless == 0 && rat_valid(odds.longest);
    odds_free(&odds);
    return surely_ends;
}

VoiceFate *summary_voices(Performance *performance, Effort effort, bool surely_ends) {
    const Piece *piece = performance_piece(performance);
    size_t states = ONE_RUN_VOICE_STATES;
    VEC_EACH (net, piece->nets)
        states = net_has_choices(*net) ? VOICE_STATES : states;
    if (effort.markings == 0)
        effort = effort_at_most(
            effort, MIN_OF(states, ALL_VOICES_STATES / MAX_OF(piece->voices.count, 1) + 1));
    return voice_fates(performance, effort, surely_ends);
}

Summary summary_of(Performance *performance, Effort effort, bool runs_known) {
    Budget budget = {.steps_left = runs_known ? QUERY_STEPS_MAX / 4 : RUN_GLANCE_STEPS / 20};
    Summary summary = {.repeat = performance_repeat(performance, &budget)};
    bool surely_ends = find_lengths(&summary, performance_piece(performance), effort);
    if (summary.repeat.kind == REPEAT_ENDS)
        find_last_stop(&summary, performance);
    summary.time_line = best_time_line(
        performance, summary.repeat.kind == REPEAT_ENDS ? summary.repeat.lead_in : RAT_INVALID);
    summary.voices = summary_voices(performance, effort, surely_ends);
    return summary;
}

void summary_free(Summary *summary) {
    VEC_FREE(summary->time_line.sections);
    free(summary->voices);
}
