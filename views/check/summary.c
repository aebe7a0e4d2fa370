#include "views/check/summary.h"

#include "analysis/failing.h"
#include "analysis/words/run_text.h"
#include "analysis/words/voice_text.h"
#include "views/check/words.h"
#include "views/editor/sounds.h"

#include <ctype.h>

enum { WIDTH = 100, STEPS_SHOWN = 8, WAITERS_SHOWN = 3, LINES_SHOWN = 8 };

static size_t columns_of(const char *text) {
    size_t columns = 0;
    for (; *text; text++)
        columns += (*text & 0xC0) != 0x80;
    return columns;
}

// On one line, cut to what is left of it.
static void write_formula(Text *out, const char *text, size_t columns) {
    for (bool after_space = false; *text; text++) {
        if (text[0] == '/' && text[1] == '/')
            text += strcspn(text, "\n") - 1;
        else if ((*text & 0xC0) != 0x80 && !(after_space && isspace((unsigned char)*text)) &&
                 columns-- == 0) {
            text_add(out, "…");
            return;
        } else if (!isspace((unsigned char)*text) || !after_space) {
            after_space = isspace((unsigned char)*text);
            text_append(out, after_space ? " " : text, 1);
        }
    }
}

static void write_check(Text *out, const Findings *findings, const PropertyFindings *found) {
    static const char *const WORDS[] = {"unknown", "FAULT: this check fails", "holds"};
    const Verdict *verdict = &found->verdict;
    const Property *property = found->property;
    size_t start = out->count;
    if (verdict->answer == ANSWER_NO)
        text_format(out, "%s: ", findings->net->name);
    text_format(out, "%s%s: ", property->kept ? "kept" : WORDS[verdict->answer],
                property->view == VIEW_ORDERS ? ", under orders" : "");
    write_formula(out, property->text,
                  verdict->answer == ANSWER_YES ? WIDTH - 1 - (out->count - start) : SIZE_MAX);
    text_add(out, "\n");
    if (verdict->answer == ANSWER_UNKNOWN)
        text_format(out, "    %s\n",
                    verdict->failure.failed ? verdict->failure.message : verdict->reason);
    write_performer(out, verdict);
    if (verdict->answer == ANSWER_NO && verdict->trace.exists)
        write_short_trace(out, findings->net, &verdict->trace, STEPS_SHOWN);
}

static void write_checks(Text *out, const Examination *all, Answer answer) {
    size_t count = 0;
    VEC_EACH (findings, all->nets)
        VEC_EACH (found, findings->properties)
            if (found->verdict.answer == answer && (++count <= LINES_SHOWN || answer != ANSWER_YES))
                write_check(out, findings, found);
    if (answer == ANSWER_YES && count > LINES_SHOWN)
        text_format(out, "and %zu more hold%s\n", count - LINES_SHOWN,
                    count - LINES_SHOWN == 1 ? "s" : "");
}

static void write_faults(Text *out, const Findings *findings) {
    const Verdict *stuck = &findings->views[VIEW_PLAYED].deadlock;
    const RunReport *run = &findings->run;
    if (findings->failing.answer == ANSWER_YES) {
        text_format(out, "%s: ", findings->net->name);
        write_failure_verdict(out, findings);
        text_add(out, "\n");
        write_short_trace(out, findings->net, &findings->failing.trace, STEPS_SHOWN);
    }
    if (stuck->answer != ANSWER_YES && run->fate != RUN_FAILED)
        return;
    text_format(out, "%s: ", findings->net->name);
    write_played_verdict(out, findings);
    text_add(out, "\n");
    if (run->fate == RUN_STUCK) {
        write_few_waiting(out, &run->marking, WAITERS_SHOWN);
    } else if (run->fate != RUN_FAILED && stuck->trace.exists) {
        write_short_trace(out, findings->net, &stuck->trace, STEPS_SHOWN);
        write_few_waiting(out, &stuck->trace.reached, WAITERS_SHOWN);
    }
}

static void write_other_seeds(Text *out, const Summary *summary) {
    if (!rat_valid(summary->shortest))
        return;
    if (rat_equal(summary->shortest, summary->longest) && !summary->may_not_end) {
        text_add(out, " So it does under every other.");
        return;
    }
    text_add(out, " Others last ");
    write_lengths(out, summary->shortest, summary->longest);
    text_add(out, summary->may_not_end ? ", or never end." : ".");
}

// As in "16 cycles (32 s)".
static void write_length(Text *out, Rat cycles, Rat cps) {
    write_cycles(out, cycles);
    text_add(out, " (");
    write_clock_time(out, rat_to_double(cycles) / rat_to_double(cps));
    text_add(out, ")");
}

static void write_extent(Text *out, const Summary *summary, const Piece *piece) {
    const Repeat *repeat = &summary->repeat;
    bool random = false, poked = false;
    VEC_EACH (net, piece->nets) {
        random |= (*net)->rules.conflict == CONFLICT_RANDOM;
        poked |= net_has_input(*net);
    }
    if (repeat->kind == REPEAT_ENDS && piece->end_net != NO_INDEX &&
        !net_has_other_performances(piece->nets.items[piece->end_net]))
        random = poked = false;
    if (repeat->kind == REPEAT_UNKNOWN) {
        text_add(out, "No end and no repeat was found");
    } else {
        text_add(out, repeat->kind == REPEAT_ENDS ? "It lasts " : "It all repeats every ");
        write_length(out, repeat->kind == REPEAT_ENDS ? repeat->lead_in : repeat->period,
                     piece->cps);
    }
    if (repeat->kind == REPEAT_LOOPS && repeat->lead_in.num > 0) {
        text_add(out, ", from ");
        write_moment(out, repeat->lead_in, piece->cps);
    }
    text_format(out, "%s%s.", random ? " with this seed" : "", poked ? ", if nobody pokes it" : "");
    write_other_seeds(out, summary);
    text_add(out, "\n");
    if (summary->last_to_stop && !rat_equal(summary->stops_at, repeat->lead_in)) {
        text_format(out, "No note comes after that; the net `%s` stops at ",
                    summary->last_to_stop->name);
        write_moment(out, summary->stops_at, piece->cps);
        text_add(out, ".\n");
    }
}

// Adds a column to both rows, unless the line is full.
static bool add_column(Text rows[2], const char *above, const char *below, size_t room) {
    const char *cells[] = {above, below};
    size_t width = MAX_OF(columns_of(above), columns_of(below)) + 2;
    if (columns_of(text_string(&rows[0])) + width > room)
        return false;
    for (int row = 0; row < 2; row++)
        text_format(&rows[row], "%s%*s", cells[row], (int)(width - columns_of(cells[row])), "");
    return true;
}

static void write_time_line(Text *out, const TimeLine *line) {
    if (!line->net)
        return;
    Text rows[2] = {0}, name = {0};
    text_format(&name, "%s:", line->net->name);
    add_column(rows, "", "", SIZE_MAX);
    add_column(rows, name.items, "cycle", SIZE_MAX);
    bool fits = true;
    for (size_t i = 0; fits && i < line->sections.count; i++) {
        const SongSection *section = &line->sections.items[i];
        name.count = 0;
        text_add(&name, line->net->places[section->place].name);
        if (section->repeats > 1)
            text_format(&name, "×%zu", section->repeats);
        fits = add_column(rows, name.items, rat_text(section->from).text, WIDTH - 4);
    }
    bool is_whole = fits && !line->goes_on;
    add_column(rows, is_whole ? "" : "…", is_whole ? rat_text(line->until).text : "", SIZE_MAX);
    for (int row = 0; row < 2; row++) {
        while (VEC_LAST(rows[row]) == ' ')
            rows[row].count--;
        text_format(out, "%.*s\n", (int)rows[row].count, rows[row].items);
        VEC_FREE(rows[row]);
    }
    VEC_FREE(name);
}

// What is wrong, short of a fault: a line each, up to a point.
typedef struct {
    Text *out;
    size_t count;
} Warnings;

// Frees the message.
static void warn(Warnings *warnings, Text *message) {
    if (++warnings->count <= LINES_SHOWN)
        text_format(warnings->out, "warning: %s\n", text_string(message));
    VEC_FREE(*message);
}

// Listens to the piece once through, or to as much of it as takes a moment.
static void listen_to_voices(Warnings *warnings, const Examination *all, const Source *source) {
    enum { LISTENING_STEPS = 400000, CYCLES_MAX = 256, UNREPEATED_CYCLES = 32 };
    const Piece *piece = source->piece;
    const Repeat *repeat = &all->summary.repeat;
    int64_t cycles = repeat->kind == REPEAT_UNKNOWN
                         ? UNREPEATED_CYCLES
                         : MIN_OF(rat_ceil(rat_add(repeat->lead_in, repeat->period)), CYCLES_MAX);
    bool net_fails = false;
    VEC_EACH (findings, all->nets)
        net_fails |= findings->run.fate == RUN_FAILED;
    Sounds sounds = sounds_open(source);
    Text message = {0};
    if (sounds.failure.failed) {
        text_add(&message, sounds.failure.message);
        warn(warnings, &message);
    }
    bool *has_failed = NEW(bool, piece->voices.count);
    for (int64_t cycle = 0, steps = LISTENING_STEPS; cycle < cycles && steps > 0; cycle++)
        for (size_t voice = 0; voice < piece->voices.count && steps > -QUERY_STEPS_MAX; voice++) {
            Budget budget = {.steps_left = QUERY_STEPS_MAX};
            EventList events = performance_onsets(
                all->performance, voice, (Span){rat_int(cycle), rat_int(cycle + 1)}, &budget);
            steps -= QUERY_STEPS_MAX - budget.steps_left;
            VEC_EACH (event, events)
                if (sounds_explain_once(&sounds, event, &message))
                    warn(warnings, &message);
            if (!budget.failure.failed || has_failed[voice] || net_fails)
                continue;
            has_failed[voice] = true;
            text_format(&message, "the voice `%s` fails in cycle %lld: %s",
                        piece->voices.items[voice].name, (long long)cycle, budget.failure.message);
            warn(warnings, &message);
        }
    free(has_failed);
    sounds_close(&sounds);
}

// Returns whether there are any.
static bool write_warnings(Text *out, const Examination *all, const Source *source) {
    Warnings warnings = {out, 0};
    for (size_t voice = 0; voice < source->piece->voices.count; voice++) {
        Text message = {0};
        if (write_voice_trouble(&message, source->piece, voice, &all->summary.voices[voice]))
            warn(&warnings, &message);
    }
    listen_to_voices(&warnings, all, source);
    if (warnings.count > LINES_SHOWN)
        text_format(out, "and %zu more warnings\n", warnings.count - LINES_SHOWN);
    return warnings.count > 0;
}

// Returns whether no net can get stuck.
static bool write_doubts(Text *out, const Examination *all, const Piece *piece) {
    bool never_stuck = true;
    VEC_EACH (findings, all->nets) {
        Answer stuck = findings->views[VIEW_PLAYED].deadlock.answer;
        never_stuck &= stuck == ANSWER_NO && findings->run.fate != RUN_FAILED;
        if (stuck != ANSWER_UNKNOWN || findings->run.fate == RUN_FAILED ||
            findings->failing.answer == ANSWER_YES)
            continue;
        text_format(out, "%s: ", findings->net->name);
        write_played_verdict(out, findings);
        text_add(out, "\n");
    }
    NameList unheard = {0};
    for (size_t voice = 0; voice < piece->voices.count; voice++)
        if (all->summary.voices[voice].sounds == ANSWER_UNKNOWN)
            name_list_add(&unheard, piece->voices.items[voice].name);
    Text line = {0};
    name_list_write(&line, "unknown whether these voices ever sound: ", &unheard);
    text_add(out, text_string(&line) + strspn(text_string(&line), " "));
    VEC_FREE(line);
    return never_stuck;
}

void write_summary(Text *out, const Examination *all, const Source *source) {
    const Piece *piece = source->piece;
    VEC_EACH (findings, all->nets)
        write_faults(out, findings);
    write_checks(out, all, ANSWER_NO);
    write_extent(out, &all->summary, piece);
    write_time_line(out, &all->summary.time_line);
    write_checks(out, all, ANSWER_YES);
    write_checks(out, all, ANSWER_UNKNOWN);
    bool all_sound = !write_warnings(out, all, source);
    for (size_t voice = 0; voice < piece->voices.count; voice++)
        all_sound &= all->summary.voices[voice].sounds != ANSWER_UNKNOWN;
    bool never_stuck = write_doubts(out, all, piece) && all->nets.count > 0;
    if (never_stuck)
        text_add(out, all_sound ? "No net can get stuck, and every voice sounds. "
                                : "No net can get stuck. ");
    else if (all_sound)
        text_add(out, "Every voice sounds. ");
    text_add(out, "--full says more.\n");
}
