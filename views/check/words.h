// The pieces of `check`'s report for people. Each function appends to `out`; a section is whole
// lines.
#pragma once
#include "analysis/check/examination.h"
#include "analysis/words/trace_text.h"

// The whole report.
void write_examination(Text *out, const Examination *all);

// The verdicts: a line or a few for each net, those with a fault first.
void write_verdicts(Text *out, const Findings *nets, size_t count);
// Single verdicts, without the net's name or the line's end.
void write_played_verdict(Text *out, const Findings *findings);
void write_failure_verdict(Text *out, const Findings *findings);
// All the rest, or nothing if the verdict says it all.
void write_details(Text *out, const Findings *findings);

// The sections of the details.
void write_run_section(Text *out, const Findings *findings);
void write_view_section(Text *out, const Findings *findings, View view);
void write_invariants_section(Text *out, const Findings *findings);
void write_soundness_section(Text *out, const Findings *findings);
void write_odds_section(Text *out, const Findings *findings);
// One line, without its end: how its takes turn out.
void write_odds_verdict(Text *out, const Findings *findings);

// As in "unknown: the search was interrupted".
void write_unknown(Text *out, const char *reason, const Failure *failure);
// As in "1 cycle", "2 to 8 cycles", or with no valid `longest`, "2 cycles or more".
void write_lengths(Text *out, Rat shortest, Rat longest);
// As in "82 markings, 265 edges".
void write_counts(Text *out, const SpaceReport *space, View view);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static inline const char *node_name(const Net *net, bool place, uint32_t node) {
    return place ? net->places[node].name : net->transitions[node].name;
}

const char *fairness_name(Fairness fairness);

// Whether the run's loop is a T-invariant; unknown where there is none, or it grows or resets.
Answer loop_is_invariant(const RunReport *run);
