// A net's odds, as JSON.
#include "views/check/json.h"

#include <math.h>

static json_t *number_json(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *length_json(Rat length) {
    return rat_valid(length) ? time_json(length) : json_null();
}

json_t *odds_json(const Findings *findings) {
    const Odds *odds = &findings->odds;
    if (!odds->known)
        return json_null();
    json_t *fires = json_object(), *shares = odds->rates ? json_object() : json_null(),
           *rates = odds->rates ? json_object() : json_null(), *sampled = json_null();
    for (uint32_t t = 0; t < findings->net->transition_count; t++) {
        const char *name = findings->net->transitions[t].name;
        json_object_set_new(fires, name, json_real(odds->fires[t]));
        if (odds->rates) {
            json_object_set_new(shares, name, json_real(odds_share(odds, t)));
            json_object_set_new(rates, name, json_real(odds->rates[t]));
        }
    }
    if (odds->takes > 0)
        sampled = json_pack("{s:I,s:o,s:f,s:o,s:o}", "takes", (json_int_t)odds->takes, "horizon",
                            time_json(odds->horizon), "error", odds->chance_error, "mean_error",
                            number_json(isnan(odds->mean) ? NAN : odds->mean_error), "rate_error",
                            number_json(odds->rates ? odds->rate_error : NAN));
    return json_pack("{s:f,s:f,s:f,s:f,s:{s:o,s:o,s:o},s:o,s:o,s:o,s:o}", "ends", odds->ends,
                     "stuck", odds->stuck, "waits", odds->waits, "endless", odds->endless, "length",
                     "min", length_json(odds->shortest), "max", length_json(odds->longest), "mean",
                     number_json(odds->mean), "fires", fires, "share", shares, "rate", rates,
                     "sampled", sampled);
}
