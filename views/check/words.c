#include "views/check/words.h"

enum { DIGITS_SHOWN = 30 };

const char *fairness_name(Fairness fairness) {
    static const char *const NAMES[] = {"unknown", "none", "just", "fair", "impartial"};
    return NAMES[fairness];
}

void write_unknown(Text *out, const char *reason, const Failure *failure) {
    text_format(out, "unknown: %s", failure->failed ? failure->message : reason);
}

static void write_count(Text *out, const mpz_t count, const char *noun) {
    char *digits = mpz_get_str(NULL, 10, count);
    size_t length = strlen(digits);
    if (length > DIGITS_SHOWN)
        text_format(out, "about %c.%.2se%zu", digits[0], digits + 1, length - 1);
    else
        text_add(out, digits);
    text_format(out, " %s%s", noun, mpz_cmp_ui(count, 1) == 0 ? "" : "s");
    free(digits);
}

void write_counts(Text *out, const SpaceReport *space, View view) {
    const char *noun = view == VIEW_PLAYED ? "state" : "marking";
    if (space->infinite) {
        text_format(out, "endlessly many %ss, as %s", noun, space->reason);
        return;
    }
    text_add(out, space->complete ? "" : "at least ");
    write_count(out, space->markings, noun);
    text_add(out, ", ");
    write_count(out, space->edges, "edge");
    if (!space->complete) {
        text_add(out, "; the rest is ");
        write_unknown(out, space->reason, &space->failure);
    }
}

void write_examination(Text *out, const Examination *all) {
    Text details = {0};
    if (all->nets.count == 0)
        text_add(out, "The piece has no net, so there is nothing that could get stuck.\n");
    write_verdicts(out, all->nets.items, all->nets.count);
    VEC_EACH (findings, all->nets) {
        details.count = 0;
        write_details(&details, findings);
        if (details.count > 0 && all->nets.count > 1)
            text_format(out, "\nNet %s", findings->net->name);
        if (details.count > 0)
            text_format(out, "\n%s", text_string(&details));
    }
    VEC_FREE(details);
}
