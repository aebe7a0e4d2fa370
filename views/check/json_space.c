#include "engine/net/marking_text.h"
#include "views/check/json.h"
#include "views/check/words.h"

static json_t *large_count_json(const mpz_t count, bool known) {
    if (!known)
        return json_null();
    if (mpz_fits_slong_p(count))
        return count_json(mpz_get_si(count));
    char *digits = mpz_get_str(NULL, 10, count);
    json_t *json = json_string(digits);
    free(digits);
    return json;
}

static json_t *bound_json(int64_t count) {
    return count < 0 ? json_null() : count_json(count);
}

// A list that may be missing some is unknown, unless `some_will_do` and it has any.
static json_t *list_if_known(json_t *list, bool all_known, bool some_will_do) {
    if (all_known || (some_will_do && json_array_size(list) > 0))
        return list;
    json_decref(list);
    return json_null();
}

static void set_transitions(json_t *object, const Net *net, const SpaceReport *space) {
    json_t *never = json_array(), *live = json_array(), *fairness = json_object();
    bool fires_known = true, live_known = true;
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const TransitionFacts *facts = &space->transitions[t];
        const char *name = net->transitions[t].name;
        fires_known &= facts->fires != ANSWER_UNKNOWN;
        live_known &= facts->live != ANSWER_UNKNOWN;
        if (facts->fires == ANSWER_NO)
            json_array_append_new(never, json_string(name));
        if (facts->live == ANSWER_YES)
            json_array_append_new(live, json_string(name));
        json_object_set_new(fairness, name,
                            facts->fairness == FAIRNESS_UNKNOWN
                                ? json_null()
                                : json_string(fairness_name(facts->fairness)));
    }
    json_object_set_new(object, "never_fires", list_if_known(never, fires_known, false));
    json_object_set_new(object, "live", answer_json(report_is_live(space, net)));
    json_object_set_new(object, "live_transitions", list_if_known(live, live_known, false));
    json_object_set_new(object, "fairness", fairness);
}

static int64_t most_tokens(const SpaceReport *space, const Net *net) {
    int64_t in_a_place = report_most_tokens(space, net), of_a_colour = 0;
    if (!net->rules.model || !net->rules.model->counts_by_colour || in_a_place < 0)
        return in_a_place;
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!net->places[p].coloured)
            of_a_colour = MAX_OF(of_a_colour, space->places[p].most);
    for (size_t i = 0; i < space->colours.count; i++)
        of_a_colour = MAX_OF(of_a_colour, space->colours.items[i].most);
    return space->complete ? of_a_colour : -1;
}

static void set_places(json_t *object, const Net *net, const SpaceReport *space) {
    json_t *bounds = json_object(), *unbounded = json_array();
    bool all_known = true;
    for (uint32_t p = 0; p < net->place_count; p++) {
        const PlaceFacts *facts = &space->places[p];
        const char *name = net->places[p].name;
        all_known &= facts->unbounded != ANSWER_UNKNOWN || net->places[p].input;
        if (facts->unbounded == ANSWER_YES)
            json_array_append_new(unbounded, json_string(name));
        json_object_set_new(bounds, name,
                            json_pack("{s:o,s:o}", "min",
                                      bound_json(facts->exact ? facts->least : -1), "max",
                                      bound_json(facts->most_exact ? facts->most : -1)));
    }
    json_object_set_new(object, "max_tokens", bound_json(most_tokens(space, net)));
    json_object_set_new(object, "max_tokens_in_marking", bound_json(space->most_in_marking));
    json_object_set_new(object, "safe", answer_json(report_is_safe(space, net)));
    json_object_set_new(object, "unbounded", list_if_known(unbounded, all_known, true));
    json_object_set_new(object, "unbounded_complete", json_boolean(all_known));
    json_object_set_new(object, "bounds", bounds);
}

static void set_colours(json_t *bounds, const Net *net, const SpaceReport *space) {
    Text colour = {0};
    VEC_EACH (bound, space->colours) {
        json_t *place = json_object_get(bounds, net->places[bound->place].name);
        if (!json_object_get(place, "colours"))
            json_object_set_new(place, "colours", json_array());
        colour.count = 0;
        write_colour(&colour, bound->colour);
        json_array_append_new(json_object_get(place, "colours"),
                              json_pack("{s:s,s:o,s:o}", "colour", text_string(&colour), "min",
                                        count_json(bound->least), "max", count_json(bound->most)));
    }
    VEC_FREE(colour);
}

void json_set_space(json_t *object, const Net *net, const SpaceReport *space, bool only_count) {
    json_object_set_new(object, "complete", json_boolean(space->complete));
    json_object_set_new(object, "markings", large_count_json(space->markings, !space->infinite));
    json_object_set_new(object, "edges", large_count_json(space->edges, !space->infinite));
    if (!space->complete)
        json_object_set_new(
            object, "incomplete_because",
            json_string(space->failure.failed ? space->failure.message : space->reason));
    if (only_count)
        return;
    set_transitions(object, net, space);
    json_object_set_new(object, "reversible", answer_json(space->reversible));
    json_object_set_new(object, "dead_markings",
                        large_count_json(space->dead_markings, space->ends_counted));
    json_object_set_new(object, "home_markings",
                        large_count_json(space->home_markings, space->ends_counted));
    set_places(object, net, space);
    set_colours(json_object_get(object, "bounds"), net, space);
}
