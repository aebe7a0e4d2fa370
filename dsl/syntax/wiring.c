// Subnets, their ports, and the expressions that put them together.
#include "dsl/syntax/parser.h"

static Wiring parse_series(Parser *parser);

static Wiring repetition(Parser *parser, WiringKind kind, const Loop *loop, Wiring item) {
    return (Wiring){.kind = kind, .loop = loop, .items = {KEEP(parser, item), 1}};
}

static Wiring parse_enclosed(Parser *parser, const char *open, const char *close) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Wiring inner = {0};
    if (!scan_open(scanner, open)) {
        scan_expected(scanner, *open == '{' ? "'{' and the parts to repeat"
                                            : "'(' and the parts to close into a loop");
        return inner;
    }
    if (scan_enter(scanner)) {
        inner = parse_series(parser);
        scan_leave(scanner);
    }
    scan_close(scanner, close, start);
    return inner;
}

static Wiring parse_instance(Parser *parser) {
    Wiring instance = {.part = parse_identifier(parser, "a part's name")};
    SyntaxVec arguments = {0};
    parse_arguments(parser, &arguments);
    KEEP_LIST(parser, instance.arguments, arguments);
    if (scan_accept_word(&parser->scanner, "as"))
        instance.label = parse_node_name(parser, "a name for this use of the part");
    return instance;
}

// `* n` is a loop over 0..n-1 with no variable.
static const Loop *parse_count(Parser *parser) {
    Loop loop = {.values = parse_quantity(parser, "how many to join in series")};
    return KEEP(parser, loop);
}

static Wiring parse_unit(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    bool beside = scan_accept_word(scanner, "beside");
    Wiring unit = {0};
    if (scan_accept_word(scanner, "for")) {
        const Loop *loop = parse_loop(parser);
        unit = repetition(parser, beside ? WIRING_BESIDE : WIRING_SERIES, loop,
                          parse_enclosed(parser, "{", "}"));
    } else if (!beside && scan_accept_word(scanner, "loop")) {
        unit = repetition(parser, WIRING_LOOP, NULL, parse_enclosed(parser, "(", ")"));
    } else if (beside) {
        scan_expected(scanner, "'for', as in beside for i in 0..3 { voice(i) }");
    } else {
        unit = scan_sees(scanner, "(") ? parse_enclosed(parser, "(", ")") : parse_instance(parser);
    }
    unit.at = scan_since(scanner, start);
    if (scan_accept(scanner, "*")) {
        unit = repetition(parser, WIRING_SERIES, parse_count(parser), unit);
        unit.at = scan_since(scanner, start);
    }
    return unit;
}

static Wiring parse_several(Parser *parser, WiringKind kind, const char *symbol,
                            Wiring (*parse_item)(Parser *)) {
    uint32_t start = scan_start(&parser->scanner);
    Wiring first = parse_item(parser);
    if (!scan_sees(&parser->scanner, symbol))
        return first;
    VEC(Wiring) items = {0};
    VEC_PUSH(items, first);
    while (scan_accept_joiner(&parser->scanner, symbol))
        VEC_PUSH(items, parse_item(parser));
    Wiring several = {.kind = kind, .at = scan_since(&parser->scanner, start)};
    KEEP_LIST(parser, several.items, items);
    return several;
}

static Wiring parse_beside(Parser *parser) {
    return parse_several(parser, WIRING_BESIDE, "|", parse_unit);
}

static Wiring parse_series(Parser *parser) {
    return parse_several(parser, WIRING_SERIES, ">>", parse_beside);
}

void parse_join(Parser *parser, Statement *statement) {
    Wiring wiring = parse_series(parser);
    statement->part.wiring = KEEP(parser, wiring);
    if (!scan_at_statement_end(&parser->scanner))
        scan_expected(&parser->scanner, "'>>' or '|' and another part");
}

void parse_part(Parser *parser, Statement *statement) {
    if (parser->block_depth > 0) {
        FAIL(parser, statement->at, "a part cannot be defined inside a block; move it out");
        return;
    }
    statement->name = parse_identifier(parser, "the part's name");
    SyntaxVec parameters = {0};
    parse_parameters(parser, &parameters);
    KEEP_LIST(parser, statement->part.parameters, parameters);
    if (scan_accept(&parser->scanner, "=")) {
        parse_join(parser, statement);
        return;
    }
    parser->in_part = true;
    statement->part.body = parse_block(parser);
    parser->in_part = false;
}

void parse_ports(Parser *parser, Statement *statement) {
    if (!parser->in_part)
        FAIL(parser, statement->at, "ports are declared inside a part: part NAME { left … }");
    statement->ports.right = parser->scanner.text[statement->at.offset] == 'r';
    SyntaxVec names = {0};
    do
        VEC_PUSH(names, parse_node_name(parser, "a port's name"));
    while (scan_accept(&parser->scanner, ","));
    KEEP_LIST(parser, statement->ports.names, names);
}
