// Works out what an edit will meet, by playing the pokes that wait before it on spare performances.
#include "live/queue.h"

typedef struct {
    Handover *handover;
    Performance *performance; // NULL if the poke will be refused
} Forecast;

static int by_turn(const void *left, const void *right) {
    const PendingCommand *a = *(PendingCommand *const *)left, *b = *(PendingCommand *const *)right;
    return rat_equal(a->at, b->at) ? COMPARE(a, b) : rat_compare(a->at, b->at);
}

static Forecast after_poke(Playing playing, PendingCommand *poke) {
    const Piece *piece = playing.handover->piece;
    Forecast next = {handover_edit(playing, piece, poke->at), NULL};
    Text refusal = {0};
    SetUpdate update = {.handover = next.handover};
    bool possible = poke->command.verb->run(&(VerbCall){
        .command = &poke->command, .messages = &refusal, .piece = piece, .update = &update});
    VEC_FREE(refusal);
    VEC_FREE(update.answer);
    if (possible)
        handover_settle(next.handover, playing.performance);
    if (!possible || next.handover->harm.failed)
        return next;
    next.performance = handover_perform(next.handover);
    performance_set_past(next.performance, playing.performance);
    return next;
}

Handover *queue_forecast(const Session *session, const PendingCommand *edit,
                         const Version *version) {
    if (edit_kind(&edit->command) == EDIT_NEXT)
        return handover_new(version->source.piece);
    Playing playing = set_state_playing(&session->state);
    VEC(PendingCommand *) pokes = {0};
    bool asked_later = false;
    VEC_EACH (other, session->pending) {
        asked_later |= other == edit;
        if (command_is(&other->command, VERB_POKES) && !rat_less(other->at, playing.handover->at) &&
            (rat_less(other->at, edit->at) || (rat_equal(other->at, edit->at) && !asked_later)))
            VEC_PUSH(pokes, other);
    }
    VEC_SORT(pokes, by_turn);
    VEC(Forecast) forecasts = {0};
    VEC_EACH (poke, pokes) {
        Forecast next = after_poke(playing, *poke);
        VEC_PUSH(forecasts, next);
        if (next.performance)
            playing = (Playing){next.handover, next.performance};
    }
    Handover *handover = handover_edit(playing, version->source.piece, edit->at);
    handover_settle(handover, playing.performance);
    VEC_EACH (forecast, forecasts) {
        performance_free(forecast->performance);
        handover_free(forecast->handover);
    }
    VEC_FREE(forecasts);
    VEC_FREE(pokes);
    return handover;
}

Trial queue_forecast_unedited(const Session *session, const PendingCommand *edit) {
    Version *playing = set_state_version(&session->state);
    if (edit_kind(&edit->command) == EDIT_NEXT || playing->source.piece->checks.count == 0 ||
        edit->command.compiled->source.piece->checks.count == 0)
        return (Trial){0};
    Handover *forecast = queue_forecast(session, edit, playing);
    Trial trial = trial_new(playing, forecast, session->state.settings.cps);
    handover_free(forecast);
    return trial;
}
