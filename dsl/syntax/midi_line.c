// What follows `!midi`, as in `keys 36 to 47 channel 9 -> pad(key, velocity)`.
#include "dsl/syntax/parser.h"

static const Syntax *parse_kept_number(Parser *parser, const char *what) {
    Syntax number =
        scan_sees(&parser->scanner, "#") ? parse_operand(parser) : parse_quantity(parser, what);
    return KEEP(parser, number);
}

static void parse_fields(Parser *parser, MidiLine *line) {
    static const char *const of_keys[] = {"key", "velocity", "channel"};
    static const char *const of_knobs[] = {"knob", "value", "channel"};
    MidiRoute *route = &line->route;
    bool is_knob = route->source == ROUTE_KNOB;
    if (!scan_accept(&parser->scanner, "(")) {
        route->fields[route->field_count++] = is_knob ? ROUTE_AMOUNT : ROUTE_NUMBER;
        return;
    }
    if (scan_accept(&parser->scanner, ")"))
        return;
    do
        route->fields[route->field_count++] = (RouteField)parse_choice(
            parser, is_knob ? of_knobs : of_keys, ROUTE_FIELDS_MAX, "a part of the message");
    while (route->field_count < ROUTE_FIELDS_MAX && scan_accept(&parser->scanner, ","));
    if (!scan_accept(&parser->scanner, ")"))
        scan_expected(&parser->scanner, "')'");
}

static void parse_source(Parser *parser, MidiLine *line) {
    static const char *const sources[] = {
        [ROUTE_KEYS] = "keys", [ROUTE_RELEASES] = "releases", [ROUTE_KNOB] = "knob"};
    Scanner *scanner = &parser->scanner;
    line->route.source =
        (RouteSource)parse_choice(parser, sources, COUNT_OF(sources), "what MIDI brings");
    const char *next = scan_peek(scanner);
    if (line->route.source == ROUTE_KNOB || starts_number(next) || *next == '{' || *next == '#')
        line->first = parse_kept_number(parser, "a number from 0 to 127");
    if (line->first && scan_accept_word(scanner, "to"))
        line->last = parse_kept_number(parser, "a number from 0 to 127");
    if (scan_accept_word(scanner, "channel"))
        line->channel = parse_kept_number(parser, "a channel from 0 to 15");
}

static void parse_range(Parser *parser, MidiLine *line) {
    Scanner *scanner = &parser->scanner;
    if (!scan_accept_word(scanner, "from"))
        return;
    line->least = parse_kept_number(parser, "a number");
    if (!scan_accept_word(scanner, "to"))
        scan_expected(scanner, "'to', as in from 300 to 6000");
    line->most = parse_kept_number(parser, "a number");
    if (scan_accept_word(scanner, "by"))
        line->step = parse_kept_number(parser, "a step");
}

void parse_midi_line(Parser *parser, Statement *statement) {
    MidiLine line = {0};
    parse_source(parser, &line);
    if (!scan_accept(&parser->scanner, "->"))
        scan_expected(&parser->scanner, "'->' and a place, as in !midi keys -> pad");
    if (scan_accept_word(&parser->scanner, "let")) {
        statement->value = parse_identifier(parser, "the name of a `let`");
    } else {
        Term term = {.kind = ARC_INPUT, .place = parse_node_name(parser, "a place's name")};
        term.at = term.place.at;
        statement->directive.places = (Side){.items = KEEP(parser, term), .count = 1};
    }
    parse_fields(parser, &line);
    parse_range(parser, &line);
    statement->directive.midi = KEEP(parser, line);
}
