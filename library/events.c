#include "engine/piece/event_walk.h"
#include "library/loaded.h"

typedef struct {
    PetrichorVisitor visit;
    void *context;
    LibraryCall *call;
    VEC(PetrichorControl) controls;
    Strings written; // values that are neither texts nor numbers, as the notation has them
} EventRelay;

static void add_control(void *context, const char *name, Value value) {
    EventRelay *relay = context;
    PetrichorControl control = {.name = name};
    if (value_is_numeric(value)) {
        control.number = value_double(value);
    } else if (value_is(value, VALUE_TEXT)) {
        control.text = value_string(value);
    } else {
        Text text = {0};
        value_write(&text, value);
        VEC_PUSH(relay->written, text.items);
        control.text = text.items;
    }
    VEC_PUSH(relay->controls, control);
}

static bool relay_event(void *context, const Event *event, const char *voice) {
    EventRelay *relay = context;
    ControlSet controls;
    controls_read(event->value, &controls);
    relay->controls.count = 0;
    controls_visit(&controls, add_control, relay);
    Span whole = event->whole;
    call_pause(relay->call);
    bool more = relay->visit(relay->context, &(PetrichorEvent){{whole.begin.num, whole.begin.den},
                                                               {whole.end.num, whole.end.den},
                                                               voice,
                                                               relay->controls.items,
                                                               relay->controls.count});
    call_resume(relay->call);
    strings_free(&relay->written);
    return more;
}

bool petrichor_events(PetrichorPiece *piece, PetrichorTime begin, PetrichorTime end,
                      PetrichorVisitor visit, void *context, char **messages) {
    LibraryCall call;
    EventRelay relay = {.visit = visit, .context = context, .call = &call};
    Failure failure = {0};
    Span span;
    call_begin(&call);
    if (!piece->performance && piece_can_run(piece->source.piece, &failure))
        piece->performance = performance_new(piece->source.piece);
    bool fine = piece->performance && span_read(begin, end, &span, &call.messages) &&
                walk_events(piece->performance, span, relay_event, &relay, &failure);
    if (failure.failed)
        message_failure(&call.messages, &piece->source, &failure);
    call_end(&call, messages);
    VEC_FREE(relay.controls);
    return fine;
}
