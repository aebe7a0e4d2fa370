// The pieces of `check`'s report for people. Each function appends to `out`; a section is whole
// lines.
#pragma once
#include "app/check/findings.h"

// The verdicts: a line or a few for each net, those with a fault first.
void write_verdicts(Text *out, const Findings *nets, size_t count);
// All the rest, or nothing if the verdict says it all.
void write_details(Text *out, const Findings *findings);

// The sections of the details.
void write_run_section(Text *out, const Findings *findings);
void write_view_section(Text *out, const Findings *findings, View view);
void write_invariants_section(Text *out, const Findings *findings);
void write_soundness_section(Text *out, const Findings *findings);

// A trace's steps, and the marking that they reach.
void write_trace(Text *out, const Net *net, const Trace *trace);
// What each transition is waiting for in a dead marking.
void write_waiting(Text *out, const Marking *marking);
// As in "unknown: the search was interrupted".
void write_unknown(Text *out, const char *reason, const Failure *failure);
// As in "82 markings, 265 edges".
void write_counts(Text *out, const SpaceReport *survey, View view);

// A list that is cut short when it is long. All zeros is an empty one.
typedef struct {
    Text text;
    size_t count;
} NameList;

void name_list_add(NameList *list, const char *name);
// Appends it after the label, as a line of a section, unless it is empty; and frees it.
void name_list_write(Text *out, const char *label, NameList *list);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static inline const char *node_name(const Net *net, bool place, uint32_t node) {
    return place ? net->places[node].name : net->transitions[node].name;
}

const char *fairness_name(Fairness fairness);

// Whether the run's loop is a T-invariant; unknown where there is none, or it grows or resets.
Answer loop_is_invariant(const RunReport *run);
