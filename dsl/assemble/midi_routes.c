#include "dsl/assemble/midi_routes.h"

enum { NUMBER_MAX = 127, CHANNEL_MAX = 15 };

// These leave `result` alone if the line does not say.

static bool lower_small(Loader *loader, const Syntax *syntax, const char *what, int least, int most,
                        int *result) {
    int64_t number = *result;
    bool fine = !syntax || lower_whole(loader, syntax, what, least, most, &number);
    *result = (int)number;
    return fine;
}

static bool lower_bound(Loader *loader, const Syntax *syntax, Rat *result) {
    Value value;
    if (!syntax || !lower_value(loader, syntax, &value))
        return !syntax;
    if (value_is(value, VALUE_NUMBER))
        *result = value_rat(value);
    else
        wrong_value(loader, syntax->at, "a range", "a number", value);
    return value_is(value, VALUE_NUMBER);
}

static bool lower_numbers(Loader *loader, const MidiLine *line, MidiRoute *route) {
    const char *what = route->source == ROUTE_KNOB ? "a knob's number" : "a key's number";
    if (!lower_small(loader, line->first, what, 0, NUMBER_MAX, &route->first))
        return false;
    route->last = line->first ? route->first : NUMBER_MAX;
    route->channel = ROUTE_ANY_CHANNEL;
    route->least = route->step = RAT_ZERO;
    route->most = RAT_ONE;
    return lower_small(loader, line->last, what, route->first, NUMBER_MAX, &route->last) &&
           lower_small(loader, line->channel, "a MIDI channel", 0, CHANNEL_MAX, &route->channel) &&
           lower_bound(loader, line->least, &route->least) &&
           lower_bound(loader, line->most, &route->most) &&
           (!line->step || lower_positive(loader, line->step, "a step", &route->step));
}

static const char *fault_of(const Statement *statement, const MidiRoute *route) {
    bool has_amount = false;
    for (size_t i = 0; i < route->field_count; i++)
        has_amount |= route->fields[i] == ROUTE_AMOUNT;
    if (statement->directive.midi->least && !has_amount)
        return "a range is for a velocity or a knob's value, and this line passes on neither";
    if (statement->directive.places.count > 0)
        return NULL;
    const Definition *target = statement->value.symbol->global;
    if (!target || !target->syntax || is_function(target))
        return "there is no `let` of this name that holds a value; add one, such as let tone = 800";
    return route->field_count == 0 ? "a `let` needs a value; leave out the ()" : NULL;
}

void add_midi_route(Loader *loader, Draft *draft, const Statement *statement) {
    const Side *places = &statement->directive.places;
    MidiRoute route = statement->directive.midi->route;
    if (!lower_numbers(loader, statement->directive.midi, &route))
        return;
    const char *fault = fault_of(statement, &route);
    if (fault) {
        load_error(loader, places->count > 0 ? statement->at : statement->value.at, "%s", fault);
        return;
    }
    const char *name = places->count > 0 ? lower_name(loader, &places->items->place, &draft->name)
                                         : statement->value.symbol->name;
    if (!name)
        return;
    Arena *arena = &loader->piece->arena;
    const char *net = draft->section->name;
    route.name = arena_copy(arena, name, strlen(name) + 1, 1);
    route.net = places->count > 0 ? arena_copy(arena, net, strlen(net) + 1, 1) : NULL;
    if (loader->piece->midi_routes.count < MIDI_ROUTES_MAX)
        VEC_PUSH(loader->piece->midi_routes, route);
    else
        load_limit(loader, statement->at, MIDI_ROUTES_MAX, "`!midi` lines");
}
