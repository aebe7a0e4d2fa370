#include "analysis/words/preflight.h"

#include "analysis/words/run_text.h"
#include "engine/piece/performance.h"

enum {
    NAMES_SHOWN = 6,
    // After this many nets have used up a glance, the others get less, so that the music starts.
    FRUITLESS_GLANCES = 8,
    HURRIED_STEPS = RUN_GLANCE_STEPS / 32,
};

static void write_names(Text *out, const char *label, const RunReport *report,
                        TransitionFate fate) {
    Text names = {0};
    if (write_transitions_with_fate(&names, report, fate, NAMES_SHOWN) > 0)
        text_format(out, "; %s: %s", label, text_string(&names));
    VEC_FREE(names);
}

void preflight_write(Text *out, const RunReport *report, Rat cps) {
    Text names = {0};
    write_run_fate(out, report, cps);
    write_names(out, "never fires", report, TRANSITION_NEVER_FIRES);
    write_names(out, "starves", report, TRANSITION_STARVES);
    if (write_growing_places(&names, report, NAMES_SHOWN) > 0)
        text_format(out, "; grows: %s", text_string(&names));
    if (report->fate == RUN_STUCK)
        text_add(out, "; `petrichor check` says why");
    VEC_FREE(names);
}

void preflight_write_piece(Text *out, const Piece *piece) {
    Performance *performance = performance_new(piece);
    for (size_t i = 0, fruitless = 0; i < piece->nets.count; i++) {
        RunReport report =
            run_report(performance_run(performance, i),
                       fruitless < FRUITLESS_GLANCES ? RUN_GLANCE_STEPS : HURRIED_STEPS);
        fruitless += report.fate == RUN_UNKNOWN;
        text_format(out, "%s: ", report.net->name);
        preflight_write(out, &report, piece->cps);
        text_add(out, "\n");
        run_report_free(&report);
    }
    performance_free(performance);
}
