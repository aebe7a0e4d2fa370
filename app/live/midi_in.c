#include "app/live/midi_in.h"

#include "system/clock.h"

#include <math.h>

enum { FULL_TURN = 127 };

static void add_request(Requests *requests, const char *const *words, size_t count) {
    Strings request = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&request, words[i]);
    VEC_PUSH(*requests, request);
}

static bool route_takes(const MidiRoute *route, MidiInput input) {
    RouteSource source = input.gesture == MIDI_KNOB     ? ROUTE_KNOB
                         : input.gesture == MIDI_KEY_UP ? ROUTE_RELEASES
                                                        : ROUTE_KEYS;
    return route->source == source && input.number >= route->first && input.number <= route->last &&
           (route->channel == ROUTE_ANY_CHANNEL || route->channel == input.channel);
}

// With steps, each has an equal share of the turn.
static Rat amount_of(const MidiRoute *route, int value) {
    Rat range = rat_sub(route->most, route->least);
    if (route->step.num == 0)
        return rat_add(route->least, rat_mul(range, rat_make(value, FULL_TURN)));
    Rat step = range.num < 0 ? rat_sub(RAT_ZERO, route->step) : route->step;
    double count = floor(rat_to_double(rat_div(range, step))) + 1;
    double taken = value == FULL_TURN ? count - 1 : floor(count * value / (FULL_TURN + 1));
    return taken >= 0 && taken < 0x1p60
               ? rat_add(route->least, rat_mul(step, rat_int((int64_t)taken)))
               : RAT_INVALID;
}

static void follow_route(const MidiRoute *route, MidiInput input, Requests *requests) {
    const Rat fields[] = {[ROUTE_NUMBER] = rat_int(input.number),
                          [ROUTE_AMOUNT] = amount_of(route, input.value),
                          [ROUTE_CHANNEL] = rat_int(input.channel)};
    Text value = {0};
    for (size_t i = 0; i < route->field_count; i++)
        text_format(&value, "%s%s",
                    i > 0                    ? ","
                    : route->field_count > 1 ? "("
                                             : "",
                    rat_text(fields[route->fields[i]]).text);
    text_add(&value, route->field_count > 1 ? ")" : "");
    if (route->net)
        add_request(requests,
                    (const char *[]){"inject", route->name, "--net", route->net, value.items},
                    route->field_count > 0 ? 5 : 4);
    else
        add_request(requests, (const char *[]){"set", route->name, value.items}, 3);
    VEC_FREE(value);
}

// Channel 0 plays the first `!input` place, channel 1 the second, and so on round.
static void follow_usual_route(const Piece *piece, MidiInput key, Requests *requests) {
    VEC(MidiRoute) routes = {0};
    VEC_EACH (net, piece->nets)
        for (uint32_t p = 0; p < (*net)->place_count; p++)
            if ((*net)->places[p].input)
                VEC_PUSH(routes, (MidiRoute){.net = (*net)->name,
                                             (*net)->places[p].name,
                                             {ROUTE_NUMBER},
                                             .field_count = 1});
    if (routes.count > 0)
        follow_route(&routes.items[(size_t)key.channel % routes.count], key, requests);
    VEC_FREE(routes);
}

void midi_requests(const Piece *piece, MidiInput input, Requests *requests) {
    bool routes_keys = false;
    VEC_EACH (route, piece->midi_routes) {
        routes_keys |= route->source != ROUTE_KNOB || route->net;
        if (route_takes(route, input))
            follow_route(route, input, requests);
    }
    if (input.gesture == MIDI_KEY_DOWN && !routes_keys)
        follow_usual_route(piece, input, requests);
    if (input.gesture == MIDI_KNOB)
        add_request(requests,
                    (const char *[]){"knob", rat_text(rat_int(input.number)).text,
                                     rat_text(rat_make(input.value, FULL_TURN)).text},
                    3);
}

static bool sets_a_value(const Strings *request) {
    return strcmp(request->items[0], "inject") != 0;
}

// Of the many values that a knob or a `let` has been given since the last look, only the last
// counts.
static bool is_replaced(const Requests *requests, const Strings *request) {
    for (const Strings *later = request + 1; later < requests->items + requests->count; later++)
        if (strcmp(later->items[0], request->items[0]) == 0 &&
            strcmp(later->items[1], request->items[1]) == 0)
            return true;
    return false;
}

void serve_midi(Player *player, MidiPort *port) {
    const double pause_seconds = 0.001;
    for (MidiInput input; !player_is_closing(player); sleep_seconds(pause_seconds)) {
        if (!midi_port_poll(port, &input))
            continue;
        Requests requests = {0};
        Version *version = player_version(player);
        do
            midi_requests(version->source.piece, input, &requests);
        while (midi_port_poll(port, &input));
        version_release(version);
        VEC_EACH (request, requests) {
            if (!sets_a_value(request) || !is_replaced(&requests, request))
                player_request(player, (const char *const *)request->items, request->count, NULL,
                               NULL);
            strings_free(request);
        }
        VEC_FREE(requests);
    }
}
