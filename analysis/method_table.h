// The checking methods, in the order that `decide` tries them: cheapest first. Each keeps the
// answer, and only saves work. To add one, write its function in a new file and give it a row.
//
// A row has: the name of its flag, REDUCE_NAME; that flag's bit, counted on from 0, which is also
// its position in the lists that users see; what users call it in `--reduce`; its function; and
// who reports that it was used.
#pragma once

// clang-format off
#define METHOD_TABLE(ROW) \
    /* Forgets the markings that a progress measure has left behind. */ \
    ROW(SWEEP, 13, "sweep", decide_by_sweep, USED_IF_IT_DECIDES) \
    /* Sees from the arcs alone that something can always fire. */ \
    ROW(TRAPS, 1, "traps", decide_by_traps, USED_IF_IT_DECIDES) \
    /* Takes independent subnets apart, and leaves out those not asked about. */ \
    ROW(SUBNETS, 0, "parts", decide_by_subnets, USED_IF_IT_DECIDES) \
    /* Passes over a reduction where it would not pay. It has no name, so any list forbids it. */ \
    ROW(AT_WILL, 30, NULL, decide_by_probe, REPORTS_OWN_USE) \
    /* Erases colours that have no say in what fires. */ \
    ROW(COLOURS, 7, "colours", decide_by_skeleton, USED_IF_IT_DECIDES) \
    /* What no order of firings reaches, no performance does. */ \
    ROW(ORDERS, 9, "orders", decide_by_orders, USED_IF_IT_DECIDES) \
    /* Gives each colour a place of its own, so that the methods below apply. */ \
    ROW(UNFOLDING, 11, "unfolding", decide_by_unfolding, USED_IF_IT_DECIDES) \
    /* Sums up the net segment by segment, as automata over their boundaries. */ \
    ROW(BOUNDARIES, 10, "boundaries", decide_by_boundaries, USED_IF_IT_DECIDES) \
    /* Makes the net smaller before searching it. */ \
    ROW(STRUCTURE, 3, "structure", decide_by_structure, USED_IF_IT_DECIDES) \
    /* Looks for a witness along a few random walks. */ \
    ROW(WALKS, 4, "walks", decide_by_walks, USED_IF_IT_DECIDES) \
    /* Rules a marking out by the state equation, which counts firings in any order. */ \
    ROW(EQUATION, 8, "equation", decide_by_equation, USED_IF_IT_DECIDES) \
    /* Asks about each side of `&` or `|` on its own. */ \
    ROW(SPLIT, 6, "split", decide_by_splitting, REPORTS_OWN_USE) \
    /* Visits one of the markings that differ only in who is who. */ \
    ROW(SYMMETRY, 12, "symmetry", decide_by_symmetry, REPORTS_OWN_USE) \
    /* Follows only one order of firings that do not affect each other. */ \
    ROW(STUBBORN, 5, "stubborn", decide_by_stubborn_sets, REPORTS_OWN_USE) \
    /* Enumerates states. Its flag lets it stop counting the tokens of a growing place. */ \
    ROW(COUNTERS, 2, "saturation", decide_by_search, LAST_RESORT)
// clang-format on
