// The verdict, and the witnesses that go with it.
#include "analysis/words/run_text.h"
#include "views/check/words.h"

static Rat cps_of(const Findings *findings) {
    return findings->request->piece->cps;
}

static void write_other_orders(Text *out, const Findings *findings) {
    switch (findings_stuck_in_some_order(findings)->answer) {
    case ANSWER_YES:
        text_add(out, "never gets stuck as played; only some other order of firings does");
        break;
    case ANSWER_NO:
        text_add(out, "never gets stuck, as played or in any order");
        break;
    default:
        text_add(out, "never gets stuck as played; other orders are unknown");
    }
}

void write_failure_verdict(Text *out, const Findings *findings) {
    text_format(out, "FAULT: %s makes an expression fail: %s",
                findings->net->rules.conflict == CONFLICT_RANDOM ? "some seed" : "some performance",
                findings->failing.failure.message);
}

void write_played_verdict(Text *out, const Findings *findings) {
    const Verdict *stuck = &findings->views[VIEW_PLAYED].deadlock;
    const RunReport *run = &findings->run;
    bool random = findings->net->rules.conflict == CONFLICT_RANDOM;
    if (findings->has_run && (run->fate == RUN_STUCK || run->fate == RUN_FAILED)) {
        text_add(out, "FAULT: this run ");
        write_run_fate(out, run, cps_of(findings));
    } else if (stuck->answer == ANSWER_YES) {
        text_format(out, "FAULT: %s gets stuck", random ? "some seed" : "some performance");
        if (stuck->trace.exists) {
            text_add(out, ", as early as ");
            write_moment(out, stuck->trace.end, cps_of(findings));
        }
        if (stuck->performer)
            text_add(out, ", depending on the performer");
    } else if (stuck->answer == ANSWER_UNKNOWN) {
        text_add(out, "whether it can get stuck as played is ");
        write_unknown(out, stuck->reason, &stuck->failure);
    } else if (request_is_whole(findings->request)) {
        write_other_orders(out, findings);
    } else {
        text_add(out, "never gets stuck as played");
    }
}

static void write_orders_verdict(Text *out, const Findings *findings) {
    const Verdict *dead = &findings->views[VIEW_ORDERS].deadlock;
    bool asked = findings->request->deadlock;
    if (dead->answer == ANSWER_UNKNOWN) {
        text_add(out, "whether some order deadlocks is ");
        write_unknown(out, dead->reason, &dead->failure);
    } else if (dead->answer == ANSWER_NO) {
        text_add(out, "no order of firings deadlocks");
    } else if (!asked && findings_stuck_in_some_order(findings)->answer == ANSWER_NO) {
        text_add(out, "no order of firings stops short of the final marking");
    } else {
        text_format(out, "%ssome order of firings deadlocks", asked ? "FAULT: " : "");
        if (asked && dead->trace.exists && marking_is_final(&dead->trace.reached))
            text_add(out, ", in the final marking");
    }
}

static void write_soundness_verdict(Text *out, const Findings *findings) {
    const Soundness *soundness = &findings->soundness;
    if (soundness->sound != ANSWER_UNKNOWN) {
        text_add(out, soundness->sound == ANSWER_YES ? "sound" : "FAULT: not sound");
        return;
    }
    text_add(out, "soundness is ");
    write_unknown(out, soundness->reason, &soundness->failure);
}

static void write_properties_verdict(Text *out, const Findings *findings) {
    size_t with_answer[ANSWER_YES + 1] = {0}, total = findings->properties.count;
    VEC_EACH (found, findings->properties)
        with_answer[found->verdict.answer]++;
    size_t failed = with_answer[ANSWER_NO], unknown = with_answer[ANSWER_UNKNOWN];
    if (failed > 0)
        text_format(out, "FAULT: %zu of %zu check%s fail%s%s", failed, total, plural(total),
                    failed == 1 ? "s" : "", unknown > 0 ? "; " : "");
    if (unknown > 0)
        text_format(out, "%zu of %zu check%s %s unknown", unknown, total, plural(total),
                    unknown == 1 ? "is" : "are");
    if (failed + unknown == 0 && total == 1)
        text_add(out, "the check holds");
    else if (failed + unknown == 0)
        text_format(out, total == 2 ? "both checks hold" : "all %zu checks hold", total);
}

static void write_count_verdict(Text *out, const Findings *findings) {
    View view = findings->request->view;
    text_format(out, "under %s, ", view_name(view));
    write_counts(out, &findings->views[view].space, view);
}

typedef struct {
    Text *faults;
    Text others, words;
} Headlines;

static void add_line(Headlines *lines, const Findings *findings,
                     void (*write)(Text *, const Findings *)) {
    lines->words.count = 0;
    write(&lines->words, findings);
    const char *words = text_string(&lines->words);
    text_format(strncmp(words, "FAULT", strlen("FAULT")) == 0 ? lines->faults : &lines->others,
                "%s: %s\n", findings->net->name, words);
}

void write_verdicts(Text *out, const Findings *nets, size_t count) {
    Headlines lines = {.faults = out};
    for (size_t i = 0; i < count; i++) {
        const Findings *findings = &nets[i];
        if (findings->properties.count > 0)
            add_line(&lines, findings, write_properties_verdict);
        const ViewFindings *played = &findings->views[VIEW_PLAYED];
        bool fails = findings->failing.answer == ANSWER_YES;
        if (fails)
            add_line(&lines, findings, write_failure_verdict);
        if (played->judged && !(fails && played->deadlock.answer == ANSWER_UNKNOWN))
            add_line(&lines, findings, write_played_verdict);
        else if (!played->judged && findings->views[VIEW_ORDERS].judged)
            add_line(&lines, findings, write_orders_verdict);
        if (findings->request->sound)
            add_line(&lines, findings, write_soundness_verdict);
        if (findings->request->odds)
            add_line(&lines, findings, write_odds_verdict);
        if (findings->request->count)
            add_line(&lines, findings, write_count_verdict);
    }
    text_add(out, text_string(&lines.others));
    VEC_FREE(lines.others);
    VEC_FREE(lines.words);
}

static void write_missing_trace(Text *out, const Verdict *verdict) {
    if (verdict->trace_too_long)
        text_add(out, "    the firings that show it are too many to list\n");
}

static void write_method(Text *out, const Verdict *verdict) {
    NameList names = {0};
    for (size_t i = 0; REDUCTION_NAMES[i]; i++)
        if (verdict->used >> i & 1)
            name_list_add(&names, REDUCTION_NAMES[i]);
    name_list_write(out, "reduced by: ", &names);
    if (verdict->most_held > 0)
        text_format(out, "    markings visited: %zu; held at one time: %zu\n", verdict->markings,
                    verdict->most_held);
}

static void write_property(Text *out, const Findings *findings, const PropertyFindings *found) {
    static const char *const WORDS[] = {"unknown", "FAILS", "holds"};
    const Verdict *verdict = &found->verdict;
    text_format(out, "  Check %s, under %s, %s: %s\n", found->property->id,
                view_name(found->property->view), WORDS[verdict->answer], found->property->text);
    if (verdict->answer == ANSWER_UNKNOWN) {
        text_add(out, "    ");
        write_unknown(out, verdict->reason, &verdict->failure);
        text_add(out, "\n");
    }
    write_performer(out, verdict);
    // An example of what holds is shown only to someone who asked about that formula.
    if (verdict->trace.exists && (verdict->answer == ANSWER_NO || findings->request->formulas))
        write_trace(out, findings->net, &verdict->trace);
    write_missing_trace(out, verdict);
    if (findings->request->formulas)
        write_method(out, verdict);
}

static void write_deadlock(Text *out, const Findings *findings, const char *heading,
                           const Verdict *verdict) {
    if (verdict->answer == ANSWER_YES && verdict->trace.exists) {
        text_format(out, "  %s\n", heading);
        write_trace(out, findings->net, &verdict->trace);
        write_waiting(out, &verdict->trace.reached);
    } else if (findings->has_run && findings->run.fate == RUN_STUCK) {
        text_add(out, "  Where the run is stuck\n");
        write_waiting(out, &findings->run.marking);
    }
    write_missing_trace(out, verdict);
    if (findings->request->deadlock)
        write_method(out, verdict);
}

void write_details(Text *out, const Findings *findings) {
    const ViewFindings *played = &findings->views[VIEW_PLAYED];
    bool whole = request_is_whole(findings->request);
    VEC_EACH (found, findings->properties)
        write_property(out, findings, found);
    if (findings->failing.answer == ANSWER_YES) {
        text_add(out, "  The shortest way to the round in which an expression fails\n");
        write_trace(out, findings->net, &findings->failing.trace);
    }
    if (played->judged && (!whole || played->deadlock.answer == ANSWER_YES))
        write_deadlock(out, findings, "The shortest way to get stuck, as played",
                       &played->deadlock);
    else if (findings->views[VIEW_ORDERS].judged)
        write_deadlock(out, findings, "An order of firings that deadlocks",
                       whole ? findings_stuck_in_some_order(findings)
                             : &findings->views[VIEW_ORDERS].deadlock);
    if (whole && findings->has_run)
        write_run_section(out, findings);
    for (View view = VIEW_PLAYED; whole && view <= VIEW_ORDERS; view++)
        if (findings->views[view].explored)
            write_view_section(out, findings, view);
    if (findings->request->odds)
        write_odds_section(out, findings);
    if (findings->has_soundness)
        write_soundness_section(out, findings);
    if (findings->has_invariants)
        write_invariants_section(out, findings);
}
