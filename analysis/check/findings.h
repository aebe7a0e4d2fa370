// All that `check` finds out about one net, as data for the text and the JSON reports.
#pragma once
#include "analysis/check/request.h"
#include "analysis/choice/odds_method.h"
#include "analysis/invariants.h"
#include "analysis/report.h"
#include "analysis/run_report.h"
#include "analysis/soundness.h"
#include "engine/piece/performance.h"

typedef struct {
    bool explored, judged;
    SpaceReport space;
    // Under `orders` any dead marking counts, as is classical; under `played`, not the final one.
    Verdict deadlock;
} ViewFindings;

typedef struct {
    const Property *property;
    Verdict verdict;
} PropertyFindings;

typedef struct {
    const CheckRequest *request;
    const Net *net;
    Performance *performance; // NULL for a model
    Store *store;
    bool has_run, has_invariants, has_soundness;
    RunReport run;
    ViewFindings views[2];       // by View
    Verdict stuck_in_some_order; // in the whole report, for a net with a final marking
    Invariants invariants[2];    // by InvariantKind
    Soundness soundness;
    Odds odds;
    Verdict failing; // whether an expression fails in some performance other than the run
    VEC(PropertyFindings) properties;
} Findings;

// The request and the performance must outlive the findings.
Findings findings_gather(const CheckRequest *request, uint32_t net, Performance *performance);
void findings_free(Findings *findings);

// Whether, and how, some order of firings gets stuck short of the final marking.
const Verdict *findings_stuck_in_some_order(const Findings *findings);
// What became of a transition in the run, helped by what holds of every performance.
TransitionFate findings_fate(const Findings *findings, uint32_t transition);
Answer findings_runs_forever(const Findings *findings);

// The numbers are the exit statuses of `petrichor check`.
typedef enum { CHECK_FINE, CHECK_FAULT, CHECK_BAD_INPUT, CHECK_UNKNOWN } CheckStatus;

CheckStatus findings_status(const Findings *findings);
// The graver of two.
CheckStatus status_together(CheckStatus a, CheckStatus b);

// A search of the findings' net. One for a fact, which fails nothing, is kept short for music.
Search findings_search(const Findings *findings, View view, bool for_fact);
