// Works out when a pattern starts to repeat and how often, by asking each node's period rule. For
// example, "a b" repeats every cycle, so the rule of `slow` makes "a b".slow(3) repeat every three.
#pragma once
#include "engine/base/key_set.h"
#include "engine/pattern/scan.h"

struct Inference {
    Scan scan;
    KeySet seen; // large nodes, which are often shared, and whose periodicities are in `known`
    VEC(Periodicity) known;
};

Periodicity periodicity_of(Inference *inference, Value pattern);
// For something that each event of `source` reads as it begins, and keeps until it ends.
Periodicity periodicity_as_held(Inference *inference, Value source, Periodicity of_source,
                                Periodicity read);

// The node's first argument as a count, which is at least 1.
static inline Rat period_count(NodeVisit visit) {
    return rat_int(MAX_OF(rat_floor(value_rat(visit.items[1])), 1));
}

// Rules that several nodes share.
PeriodRule period_of_sources;  // it repeats whenever all its sources do
PeriodRule period_by_cycle;    // the same, but only after whole cycles, since it works on each
PeriodRule period_of_repeats;  // it plays each cycle as many times as its first argument says
PeriodRule period_of_change;   // it changes each event of its first item, reading the others
PeriodRule period_of_triggers; // each event of its first item plays its sources' current cycle
PeriodRule period_of_net;      // it reads a net
PeriodRule period_one_cycle;
PeriodRule period_unknown;
