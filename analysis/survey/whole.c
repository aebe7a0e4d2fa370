#include "analysis/coverability.h"
#include "analysis/methods.h"
#include "analysis/space/saturation.h"
#include "analysis/survey/steps.h"

static void note_firings(Survey *survey, const Net *net, const Bits *fired, bool real, bool all) {
    for (uint32_t t = 0; t < net->transition_count; t++) {
        TransitionFacts *facts = &survey->transitions[t];
        if (bits_has(fired, t) && real)
            facts->fires = ANSWER_YES;
        else if (!bits_has(fired, t) && all)
            facts->fires = facts->live = ANSWER_NO;
    }
}

// `real`: whatever happens in the space can happen. `all`: whatever can happen happens in it.
static void note_behaviour(Survey *survey, Space *space) {
    const Net *net = space->search.net;
    bool real = !space->inexact, all = space_is_complete(space);
    note_firings(survey, net, space->fired, real, all);
    if (space->dead.count == 0 && all)
        survey->can_die = ANSWER_NO;
    if (space->dead.count > 0 && real)
        survey_note_death(survey, net, space->dead.items[0] == 0);
    if (real && all)
        survey_cycles(survey, space);
    else if (all)
        survey_liveness_at_worst(survey, space);
}

static void note_cover(Survey *survey, const Search *search, bool thorough) {
    Cover cover = cover_find(search, thorough);
    survey->infinite = cover.unbounded;
    if (cover.unbounded) {
        survey->can_cycle = ANSWER_YES;
        note_firings(survey, search->net, cover.fired, true, cover.complete);
    }
    for (uint32_t p = 0; cover.unbounded && p < search->net->place_count; p++) {
        PlaceFacts *facts = &survey->places[p];
        if (cover.most[p] == UNLIMITED || cover.complete)
            facts->unbounded = answer_of(cover.most[p] == UNLIMITED);
        if (cover.most[p] != UNLIMITED)
            facts->most = MAX_OF(facts->most, cover.most[p]);
        facts->most_exact = facts->unbounded == ANSWER_NO;
        facts->exact = facts->most_exact && facts->least == 0;
    }
    cover_free(&cover);
}

// The places without a ceiling are bounded, by no more than the saturated space shows.
static void note_saturated_bounds(Survey *survey, Space *space) {
    const Net *net = space->search.net;
    Survey own = survey_blank(net);
    survey_bounds(&own, space);
    Bits *growing = space->inexact ? bits_new(net->place_count) : saturation_unbounded(space);
    for (uint32_t p = 0; p < net->place_count; p++) {
        PlaceFacts *facts = &survey->places[p];
        if (bits_has(growing, p)) {
            facts->unbounded = ANSWER_YES;
            survey->infinite = true;
        } else if (space->search.ceilings[p] == 0 && own.places[p].exact) {
            facts->unbounded = ANSWER_NO;
            if (!space->inexact)
                *facts = own.places[p];
            facts->most_exact |= facts->most == own.places[p].most;
            facts->exact |= facts->most_exact && facts->least == own.places[p].least;
        }
    }
    free(growing);
    survey_free(&own);
}

static void note_saturated(Survey *survey, const SurveyOrder *order, Space *probe) {
    int64_t *ceilings = saturation_ceilings(probe, NULL);
    if (!ceilings)
        return;
    Search search = probe->search;
    search.ceilings = ceilings;
    search.keep_edges = true;
    search.effort = effort_at_most(search.effort, SATURATED_MARKINGS_MAX);
    Space *space = space_explore(&search);
    if (space_is_complete(space))
        note_saturated_bounds(survey, space);
    if (!order->only_count)
        note_behaviour(survey, space);
    space_free(space);
    free(ceilings);
}

static void look_for_growth(Survey *survey, const SurveyOrder *order, Space *probe) {
    survey_bounds(survey, probe);
    if (cover_applies(&probe->search)) {
        note_cover(survey, &probe->search, false);
        if (!survey->infinite)
            return;
    }
    if (!(order->forbidden & REDUCE_SATURATION))
        note_saturated(survey, order, probe);
}

static void note_lasso(Survey *survey, Space *space) {
    if (space->edge_count + space->dead.count != space->count)
        return;
    Edges last = space_edges(space, (uint32_t)space->count - 1);
    survey->lead_in = space->dead.count > 0 ? space->count - 1 : last.items->target;
    survey->period = space->count - survey->lead_in;
}

static const char *reason_for_stop(const Survey *survey, const Space *space) {
    const Net *net = space->search.net;
    if (survey->infinite)
        return "some places grow without limit";
    if (space->search.view != VIEW_ORDERS || space->stop > STOP_MEMORY)
        return stop_reason(space->stop);
    bool *rigid = cover_rigid_places(net), blind = false;
    for (uint32_t p = 0; p < net->place_count; p++)
        blind |= rigid[p] && net->places[p].capacity == NO_CAPACITY &&
                 survey->places[p].most > net->places[p].initial_count + 1;
    free(rigid);
    return blind ? "the search reached its limit, and growth cannot be proved in a place with an "
                   "inhibitor or reset arc"
                 : stop_reason(space->stop);
}

Survey survey_whole(const SurveyOrder *order) {
    Search search = order->search;
    search.keep_edges = !order->only_count;
    Survey survey = survey_blank(search.net);
    Space *space = space_new(&search);
    space_grow_to(space, PROBE_MARKINGS);
    Survey outline =
        space_is_complete(space) ? survey_blank(search.net) : survey_skeleton(order, space);
    if (!space_is_complete(space) && space->stop < STOP_MEMORY && !outline.infinite)
        look_for_growth(&survey, order, space);
    survey.infinite |= outline.infinite;
    if (!survey.infinite)
        space_grow_to(space, SIZE_MAX);
    if (!survey.infinite && space->stop == STOP_MEMORY && cover_applies(&search))
        note_cover(&survey, &search, true);
    survey.complete = space_is_complete(space);
    mpz_set_ui(survey.markings, space->count);
    mpz_set_ui(survey.edges, space->edge_count);
    if (!order->only_count && !survey.infinite)
        survey_bounds(&survey, space);
    if (!order->only_count)
        note_behaviour(&survey, space);
    if (survey.complete && search.view == VIEW_PLAYED)
        note_lasso(&survey, space);
    if (!survey.complete) {
        survey_take_outline(&survey, &outline, search.net);
        survey.reason = reason_for_stop(&survey, space);
    }
    survey_free(&outline);
    survey.failure = space->failure;
    space_free(space);
    return survey;
}
