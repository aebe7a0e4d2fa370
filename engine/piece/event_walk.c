#include "engine/piece/event_walk.h"

typedef struct {
    const Event *event;
    size_t voice;
} VoiceEvent;

typedef VEC(VoiceEvent) VoiceEvents;

static int by_onset(const void *left, const void *right) {
    const VoiceEvent *a = left, *b = right;
    int order = rat_compare(a->event->whole.begin, b->event->whole.begin);
    return order != 0             ? order
           : a->voice != b->voice ? COMPARE(a->voice, b->voice)
                                  : COMPARE(a->event, b->event);
}

static bool gather(Performance *performance, Span span, Budget *budget, VoiceEvents *gathered) {
    size_t voices = performance_piece(performance)->voices.count;
    Query query = performance_query(performance, budget);
    gathered->count = 0;
    for (size_t voice = 0; voice < voices; voice++) {
        budget->steps_left = QUERY_STEPS_MAX;
        EventList events = performance_more_onsets(performance, &query, voice, span);
        if (budget->failure.failed)
            return false;
        VEC_EACH (event, events)
            VEC_PUSH(*gathered, (VoiceEvent){event, voice});
    }
    if (voices > 1)
        VEC_SORT(*gathered, by_onset);
    return true;
}

bool walk_events(Performance *performance, Span span, EventVisitor visit, void *context,
                 Failure *failure) {
    const Piece *piece = performance_piece(performance);
    VoiceEvents gathered = {0};
    Budget budget = {0};
    bool going = performance_seek(performance, span.begin, &budget.failure);
    while (going && rat_less(span.begin, span.end)) {
        Rat until = rat_min(span.end, rat_add(rat_int(rat_floor(span.begin)), RAT_ONE));
        going = gather(performance, (Span){span.begin, until}, &budget, &gathered);
        for (size_t i = 0; going && i < gathered.count; i++)
            going = visit(context, gathered.items[i].event,
                          piece->voices.items[gathered.items[i].voice].name);
        span.begin = until;
    }
    VEC_FREE(gathered);
    *failure = budget.failure;
    return !failure->failed;
}
