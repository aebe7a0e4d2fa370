#include "analysis/choice/odds.h"

void odds_free(Odds *odds) {
    free(odds->fires);
    free(odds->rates);
    *odds = (Odds){0};
}

Answer odds_are_safe(const Odds *odds) {
    if (odds->failure.failed || (odds->known && odds->stuck > 0))
        return ANSWER_NO;
    return odds->known && odds->takes == 0 ? ANSWER_YES : ANSWER_UNKNOWN;
}
