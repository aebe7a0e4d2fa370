// A net's odds, in words.
#include "analysis/words/run_text.h"
#include "views/check/words.h"

#include <math.h>
#include <stdio.h>

enum { ROWS_SHOWN = 40 };

// Only a certainty is written as 100%, and only an impossibility as 0%.
static RatText percent(double chance) {
    RatText result;
    if (chance > 0.9995 && chance < 1)
        snprintf(result.text, sizeof result.text, "over 99.9%%");
    else
        snprintf(result.text, sizeof result.text, "%.3g%%", 100 * chance);
    return result;
}

void write_odds_verdict(Text *out, const Findings *findings) {
    const Odds *odds = &findings->odds;
    if (!odds->known) {
        text_add(out, odds->failure.failed ? "FAULT: the odds are " : "the odds are ");
        write_unknown(out, "neither solving nor sampling got far enough", &odds->failure);
        return;
    }
    const struct {
        const char *words;
        double chance;
    } fates[] = {{"gets stuck", odds->stuck},
                 {"ends", odds->ends},
                 {"waits for tokens from outside", odds->waits},
                 {odds->takes > 0 ? "is still playing" : "plays for ever", odds->endless}};
    const char *separator = odds->stuck > 0 ? "FAULT: " : "";
    for (size_t i = 0; i < COUNT_OF(fates); i++) {
        if (fates[i].chance == 0)
            continue;
        text_format(out, "%s%s", separator, fates[i].words);
        if (odds->takes > 0 && i + 1 == COUNT_OF(fates))
            text_format(out, " at cycle %s", rat_text(odds->horizon).text);
        text_format(out, " in %s%s", percent(fates[i].chance).text,
                    separator[0] == ',' ? "" : " of takes");
        separator = ", ";
    }
}

void write_lengths(Text *out, Rat shortest, Rat longest) {
    if (rat_valid(longest) && !rat_equal(shortest, longest))
        text_format(out, "%s to ", rat_text(shortest).text);
    write_cycles(out, rat_valid(longest) ? longest : shortest);
    text_add(out, rat_valid(longest) ? "" : " or more");
}

static void write_length(Text *out, const Findings *findings) {
    const Odds *odds = &findings->odds;
    text_add(out, odds->endless > 0 ? "  A take that stops lasts " : "  It lasts ");
    write_lengths(out, odds->shortest, odds->longest);
    if (!rat_equal(odds->shortest, odds->longest))
        text_format(out, ", and %.4g on average", odds->mean);
    if (odds->takes > 0 && isfinite(odds->mean_error))
        text_format(out, ", give or take %.2g", odds->mean_error);
    text_add(out, " (");
    write_clock_time(out, odds->mean / rat_to_double(findings->request->piece->cps));
    text_add(out, ")\n");
}

void write_odds_section(Text *out, const Findings *findings) {
    const Odds *odds = &findings->odds;
    const Net *net = findings->net;
    if (!odds->known)
        return;
    if (odds->takes > 0 && odds->chance_error == 0)
        text_add(out, "  Every seed plays the same take. These figures go only that far into it\n");
    else if (odds->takes > 0)
        text_format(out,
                    "  Estimated from %zu takes: each chance is good to within %.2g points, 19 "
                    "times in 20\n",
                    odds->takes, 100 * odds->chance_error);
    if (rat_valid(odds->shortest))
        write_length(out, findings);
    text_format(out, "  %10s%s\n", "ever fires", odds->rates ? "       share     a cycle" : "");
    for (uint32_t t = 0; t < MIN_OF(net->transition_count, ROWS_SHOWN); t++) {
        text_format(out, "  %10s", percent(odds->fires[t]).text);
        if (odds->rates)
            text_format(out, "  %10s  %10.3g", percent(odds_share(odds, t)).text, odds->rates[t]);
        text_format(out, "  %s\n", net->transitions[t].name);
    }
    if (net->transition_count > ROWS_SHOWN)
        text_format(out, "  and %u more, which --json lists\n", net->transition_count - ROWS_SHOWN);
}
