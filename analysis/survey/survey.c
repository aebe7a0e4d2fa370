// Puts the surveys of a net's independent parts together.
#include "analysis/methods.h"
#include "analysis/survey/steps.h"

Survey survey_blank(const Net *net) {
    Survey survey = {.most_in_marking = -1,
                     .transitions = NEW(TransitionFacts, net->transition_count),
                     .places = NEW(PlaceFacts, net->place_count)};
    mpz_inits(survey.markings, survey.edges, survey.dead_markings, survey.home_markings, NULL);
    return survey;
}

void survey_free(Survey *survey) {
    mpz_clears(survey->markings, survey->edges, survey->dead_markings, survey->home_markings, NULL);
    free(survey->transitions);
    free(survey->places);
    VEC_FREE(survey->colours);
}

// The survey of no parts at all.
static Survey survey_unit(const Net *net) {
    Survey survey = survey_blank(net);
    survey.complete = survey.ends_counted = true;
    survey.can_die = survey.reversible = ANSWER_YES;
    survey.can_cycle = ANSWER_NO;
    survey.most_in_marking = 0;
    mpz_set_ui(survey.markings, 1);
    mpz_set_ui(survey.dead_markings, 1);
    mpz_set_ui(survey.home_markings, 1);
    return survey;
}

static void take_facts(Survey *whole, const Part *part, const Survey *own) {
    for (uint32_t p = 0; p < part->net->place_count; p++)
        whole->places[part->places[p]] = own->places[p];
    for (uint32_t t = 0; t < part->net->transition_count; t++)
        whole->transitions[part->transitions[t]] = own->transitions[t];
    for (size_t i = 0; i < own->colours.count; i++) {
        VEC_PUSH(whole->colours, own->colours.items[i]);
        VEC_LAST(whole->colours).place = part->places[own->colours.items[i].place];
    }
    whole->can_die = answer_and(whole->can_die, own->can_die);
    whole->can_cycle = answer_or(whole->can_cycle, own->can_cycle);
    whole->reversible = answer_and(whole->reversible, own->reversible);
    whole->complete &= own->complete;
    if (own->reason && !whole->infinite && (own->infinite || !whole->reason))
        whole->reason = own->reason;
    whole->infinite |= own->infinite;
    if (own->failure.failed)
        failure_set(&whole->failure, own->failure.at, "%s", own->failure.message);
}

// Under `orders`, any state of one part goes with any state of another.
static void multiply_counts(Survey *whole, const Survey *own) {
    mpz_mul(whole->edges, whole->edges, own->markings);
    mpz_addmul(whole->edges, whole->markings, own->edges);
    mpz_mul(whole->markings, whole->markings, own->markings);
    mpz_mul(whole->dead_markings, whole->dead_markings, own->dead_markings);
    mpz_mul(whole->home_markings, whole->home_markings, own->home_markings);
    whole->ends_counted &= own->ends_counted;
    bool known = whole->most_in_marking >= 0 && own->most_in_marking >= 0 &&
                 whole->most_in_marking < TOKENS_MAX;
    whole->most_in_marking = known ? whole->most_in_marking + own->most_in_marking : -1;
}

// Parts that take every step together, with no choice, repeat when all their loops line up. Under
// round-robin a state also holds whose turn it is across parts.
static bool count_in_step(Survey *whole, const Net *net, const Survey *owns, size_t count) {
    size_t lead_in = 0;
    for (size_t i = 0; i < count; i++) {
        if (owns[i].period == 0)
            return false;
        lead_in = MAX_OF(lead_in, owns[i].lead_in);
    }
    if (net->rules.timing != TIMING_STEP || net->rules.conflict == CONFLICT_ROUND_ROBIN)
        return false;
    bool dies = true;
    for (size_t i = 0; i < count; i++) {
        mpz_lcm_ui(whole->home_markings, whole->home_markings, owns[i].period);
        dies &= mpz_cmp(owns[i].edges, owns[i].markings) < 0;
    }
    mpz_set_ui(whole->dead_markings, dies);
    mpz_add_ui(whole->markings, whole->home_markings, lead_in);
    mpz_sub(whole->edges, whole->markings, whole->dead_markings);
    for (size_t i = 0; i < count; i++)
        whole->ends_counted &= owns[i].ends_counted;
    return true;
}

static void count_performances(Survey *whole, const SurveyOrder *order, const Survey *owns,
                               size_t count) {
    whole->most_in_marking = -1;
    if (count_in_step(whole, order->search.net, owns, count))
        return;
    whole->ends_counted = false;
    if (!whole->complete) {
        for (size_t i = 0; i < count; i++)
            if (mpz_cmp(owns[i].markings, whole->markings) > 0) {
                mpz_set(whole->markings, owns[i].markings);
                mpz_set(whole->edges, owns[i].edges);
            }
        return;
    }
    Space *space = space_explore(&order->search);
    whole->complete = space_is_complete(space);
    whole->reason = stop_reason(space->stop);
    mpz_set_ui(whole->markings, space->count);
    mpz_set_ui(whole->edges, space->edge_count);
    space_free(space);
}

// A part's fairness, given that another part can go on for ever.
static Fairness fairness_beside_others(View view, TransitionFacts facts, const Survey *own) {
    if (view == VIEW_ORDERS)
        return facts.fires == ANSWER_UNKNOWN ? FAIRNESS_UNKNOWN
               : facts.fires == ANSWER_YES   ? FAIRNESS_NONE
                                             : FAIRNESS_FAIR;
    if (own->can_die == ANSWER_UNKNOWN)
        return FAIRNESS_UNKNOWN;
    return own->can_die == ANSWER_YES ? MIN_OF(facts.fairness, FAIRNESS_FAIR) : facts.fairness;
}

static void combine_fairness(Survey *whole, View view, const Parts *parts, const Survey *owns) {
    size_t with_answer[ANSWER_YES + 1] = {0};
    for (size_t i = 0; i < parts->count; i++)
        with_answer[owns[i].can_cycle]++;
    for (uint32_t t = 0; t < parts->whole->transition_count; t++) {
        const Survey *own = &owns[parts->of_transition[t].part];
        TransitionFacts *facts = &whole->transitions[t];
        if (with_answer[ANSWER_YES] > (own->can_cycle == ANSWER_YES))
            facts->fairness = fairness_beside_others(view, *facts, own);
        else if (with_answer[ANSWER_UNKNOWN] > (own->can_cycle == ANSWER_UNKNOWN))
            facts->fairness = FAIRNESS_UNKNOWN;
    }
}

static Survey survey_parts(const SurveyOrder *order, const Parts *parts) {
    Survey whole = survey_unit(parts->whole);
    Survey *owns = NEW(Survey, parts->count);
    for (size_t i = 0; i < parts->count; i++) {
        SurveyOrder own = *order;
        own.search.net = parts->items[i].net;
        owns[i] = survey_whole(&own);
        take_facts(&whole, &parts->items[i], &owns[i]);
        if (order->search.view == VIEW_ORDERS)
            multiply_counts(&whole, &owns[i]);
    }
    if (order->search.view == VIEW_PLAYED)
        count_performances(&whole, order, owns, parts->count);
    combine_fairness(&whole, order->search.view, parts, owns);
    for (size_t i = 0; i < parts->count; i++)
        survey_free(&owns[i]);
    free(owns);
    return whole;
}

Survey survey_net(const SurveyOrder *order) {
    if (order->forbidden & REDUCE_PARTS)
        return survey_whole(order);
    Parts parts = parts_in_view(&order->search);
    Survey survey = parts.count > 1 ? survey_parts(order, &parts) : survey_whole(order);
    parts_free(&parts);
    return survey;
}

void survey_note_death(Survey *survey, const Net *net, bool at_start) {
    survey->can_die = ANSWER_YES;
    survey->reversible = answer_of(at_start);
    for (uint32_t t = 0; t < net->transition_count; t++)
        survey->transitions[t].live = ANSWER_NO;
}

int64_t survey_most_tokens(const Survey *survey, const Net *net) {
    int64_t most = 0;
    for (uint32_t p = 0; p < net->place_count; p++) {
        if (place_is_open(&net->places[p]))
            continue;
        if (!survey->places[p].most_exact)
            return -1;
        most = MAX_OF(most, survey->places[p].most);
    }
    return most;
}

Answer survey_is_safe(const Survey *survey, const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (!place_is_open(&net->places[p]) &&
            (survey->places[p].most > 1 || survey->places[p].unbounded == ANSWER_YES))
            return ANSWER_NO;
    return survey_most_tokens(survey, net) < 0 ? ANSWER_UNKNOWN : ANSWER_YES;
}

Answer survey_is_live(const Survey *survey, const Net *net) {
    Answer live = ANSWER_YES;
    for (uint32_t t = 0; t < net->transition_count; t++)
        live = answer_and(live, survey->transitions[t].live);
    return live;
}
