// Expressions, from the loosest binding to the tightest.
#include "dsl/syntax/parser.h"

typedef Syntax (*ParseRule)(Parser *parser);

static Syntax nested(Parser *parser, ParseRule rule) {
    if (!scan_enter(&parser->scanner))
        return (Syntax){.kind = SYNTAX_BROKEN};
    Syntax inner = rule(parser);
    scan_leave(&parser->scanner);
    return inner;
}

// Returns whether the list ended in a comma.
static bool parse_list(Parser *parser, const char *close, uint32_t opened_at, ParseRule rule,
                       SyntaxVec *out) {
    Scanner *scanner = &parser->scanner;
    bool comma = false;
    while (!scan_sees(scanner, close) && !surely_starts_statement(scan_peek(scanner))) {
        VEC_PUSH(*out, rule(parser));
        comma = scan_accept(scanner, ",");
        if (!comma)
            break;
    }
    scan_close(scanner, close, opened_at);
    return comma;
}

static bool parse_round_list(Parser *parser, ParseRule rule, SyntaxVec *out) {
    uint32_t start = scan_start(&parser->scanner);
    if (!scan_open(&parser->scanner, "("))
        return false;
    parse_list(parser, ")", start, rule, out);
    return true;
}

static Syntax parse_parameter(Parser *parser) {
    return parse_identifier(parser, "a parameter's name");
}

bool parse_arguments(Parser *parser, SyntaxVec *out) {
    return parse_round_list(parser, parse_expression, out);
}

bool parse_parameters(Parser *parser, SyntaxVec *out) {
    enum { PARAMETERS_MAX = 64 }; // names are looked up one by one
    bool found = parse_round_list(parser, parse_parameter, out);
    if (out->count > PARAMETERS_MAX)
        FAIL(parser, out->items[PARAMETERS_MAX].at,
             "more than %d parameters, which is the limit; pass a tuple", PARAMETERS_MAX);
    for (size_t i = 0; i < out->count && !parser->scanner.failure.failed; i++)
        for (size_t j = 0; j < i; j++)
            if (out->items[i].symbol == out->items[j].symbol &&
                strcmp(out->items[i].symbol->name, "_") != 0)
                FAIL(parser, out->items[i].at, "'%s' is named twice; give each its own name",
                     out->items[i].symbol->name);
    return found;
}

Syntax parse_bracketed(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    if (scan_open(scanner, "{")) {
        Syntax inner = parse_expression(parser);
        scan_close(scanner, "}", start);
        return syntax_node(parser, SYNTAX_GROUP, start, &inner, 1);
    }
    bool round = scan_open(scanner, "(");
    if (!round && !scan_open(scanner, "["))
        return syntax_expected(parser, "'('");
    SyntaxVec items = {0};
    bool comma = parse_list(parser, round ? ")" : "]", start, parse_expression, &items);
    SyntaxKind kind = round && items.count == 1 && !comma ? SYNTAX_GROUP : SYNTAX_TUPLE;
    Syntax node = syntax_node(parser, kind, start, items.items, items.count);
    VEC_FREE(items);
    return node;
}

static bool takes_node_names(const Syntax *name) {
    static const char *const functions[] = {"tokens", "only", "except", "signal",
                                            "level",  "gate", "active", "progress"};
    for (size_t i = 0; i < COUNT_OF(functions) && name->kind == SYNTAX_NAME; i++)
        if (strcmp(name->symbol->name, functions[i]) == 0)
            return true;
    return false;
}

static Syntax parse_node_argument(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    bool is_template = *next == '\'' && memchr(next, '{', (size_t)(skip_quotation(next) - next));
    return is_template ? nested(parser, parse_quoted_template) : parse_expression(parser);
}

static Syntax parse_call(Parser *parser, uint32_t start, Syntax name, const Syntax *subject) {
    SyntaxVec items = {0};
    VEC_PUSH(items, name);
    if (subject)
        VEC_PUSH(items, *subject);
    parse_round_list(parser, takes_node_names(&name) ? parse_node_argument : parse_expression,
                     &items);
    Syntax call =
        syntax_node(parser, subject ? SYNTAX_METHOD : SYNTAX_CALL, start, items.items, items.count);
    VEC_FREE(items);
    return call;
}

static Syntax parse_if(Parser *parser, uint32_t start) {
    Syntax items[3] = {parse_condition(parser)};
    items[1] = scan_accept_word(&parser->scanner, "then")
                   ? parse_condition(parser)
                   : syntax_expected(parser, "'then', as in: if C then A else B");
    items[2] = scan_accept_word(&parser->scanner, "else")
                   ? parse_condition(parser)
                   : syntax_expected(parser, "'else', as in: if C then A else B");
    return syntax_node(parser, SYNTAX_IF, start, items, 3);
}

static Syntax parse_primary(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    const char *next = scan_peek(scanner);
    uint32_t start = scanner->position;
    if (*next == '#' && starts_name(next + 1) && !surely_starts_statement(next))
        return parse_note_or_chord(parser);
    if (*next == '#' && starts_number(next + 1)) // a colour, as a place's line writes it
        next += scan_take(scanner, 1).length;
    if (starts_number(next))
        return parse_number(parser);
    if (*next == '\'')
        return parse_text(parser);
    if (*next == '"')
        return parse_mini(parser);
    if (*next == '(' || *next == '[' || *next == '{')
        return parse_bracketed(parser);
    if (scan_accept_word(scanner, "true") || scan_accept_word(scanner, "false"))
        return syntax_constant(parser, value_bool(*next == 't'), scan_since(scanner, start));
    if (scan_accept_word(scanner, "if"))
        return parse_if(parser, start);
    if (*next == '!')
        return syntax_expected(parser, "a value (to negate one, write 'not')");
    Syntax name = parse_identifier(parser, "a value");
    return scan_sees(scanner, "(") ? parse_call(parser, start, name, NULL) : name;
}

// After a dot even `not` is a name.
static Syntax parse_method_name(Parser *parser) {
    const char *next = scan_peek(&parser->scanner);
    if (!starts_name(next))
        return syntax_expected(parser, "a function's name after the dot");
    Syntax name = syntax_leaf(parser, SYNTAX_NAME, scan_take(&parser->scanner, word_length(next)));
    name.symbol = parser_symbol(parser, next, name.at.length);
    return name;
}

Syntax parse_operand(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Syntax operand = parse_primary(parser);
    for (;;) {
        uint32_t bracket = scan_start(scanner);
        if (!scan_sees(scanner, "..") && scan_accept(scanner, ".")) {
            operand = parse_call(parser, start, parse_method_name(parser), &operand);
        } else if (scan_open(scanner, "[")) {
            Syntax items[] = {operand, parse_expression(parser)};
            scan_close(scanner, "]", bracket);
            operand = syntax_operator(parser, OP_INDEX, start, items, 2);
        } else {
            return operand;
        }
    }
}

static Syntax parse_signed(Parser *parser) {
    uint32_t start = scan_start(&parser->scanner);
    if (!scan_accept(&parser->scanner, "-"))
        return parse_operand(parser);
    Syntax operand = nested(parser, parse_signed);
    return syntax_operator(parser, OP_NEGATE, start, &operand, 1);
}

typedef struct {
    const char *symbol;
    Operator op;
} Infix;

static const Infix *accept_infix(Parser *parser, const Infix *choices) {
    if (scan_sees(&parser->scanner, "->") || scan_sees(&parser->scanner, "--"))
        return NULL;
    for (; choices->symbol; choices++)
        if (scan_accept(&parser->scanner, choices->symbol))
            return choices;
    return NULL;
}

static Syntax parse_infixes(Parser *parser, const Infix *choices, ParseRule operand) {
    uint32_t start = scan_start(&parser->scanner);
    Syntax left = operand(parser);
    for (const Infix *infix; (infix = accept_infix(parser, choices));) {
        Syntax items[] = {left, operand(parser)};
        left = syntax_operator(parser, infix->op, start, items, 2);
    }
    return left;
}

static Syntax parse_product(Parser *parser) {
    static const Infix choices[] = {{"*", OP_MUL}, {"/", OP_DIV}, {"%", OP_MOD}, {0}};
    return parse_infixes(parser, choices, parse_signed);
}

static Syntax parse_sum(Parser *parser) {
    static const Infix choices[] = {{"+", OP_ADD}, {"-", OP_SUB}, {0}};
    return parse_infixes(parser, choices, parse_product);
}

static Syntax parse_comparison(Parser *parser) {
    static const Infix choices[] = {{"==", OP_EQUAL},
                                    {"!=", OP_UNEQUAL},
                                    {"<=", OP_AT_MOST},
                                    {">=", OP_AT_LEAST},
                                    {"<", OP_LESS},
                                    {">", OP_GREATER},
                                    {0}};
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Syntax left = parse_sum(parser);
    if (scan_sees(scanner, "=") && !scan_sees(scanner, "==") && !scan_sees(scanner, "=>"))
        FAIL(parser, scan_here(scanner), "'=' names a value; to compare, write '=='");
    const Infix *infix = accept_infix(parser, choices);
    if (!infix)
        return left;
    Syntax items[] = {left, parse_sum(parser)};
    SourceSpan after = scan_here(scanner);
    if (accept_infix(parser, choices))
        FAIL(parser, after, "comparisons do not chain; write a < b and b < c");
    return syntax_operator(parser, infix->op, start, items, 2);
}

static Syntax parse_negation(Parser *parser) {
    uint32_t start = scan_start(&parser->scanner);
    if (!scan_accept_word(&parser->scanner, "not"))
        return parse_comparison(parser);
    Syntax operand = nested(parser, parse_negation);
    return syntax_operator(parser, OP_NOT, start, &operand, 1);
}

static Syntax parse_connectives(Parser *parser, const char *word, SyntaxKind kind,
                                ParseRule operand) {
    uint32_t start = scan_start(&parser->scanner);
    Syntax left = operand(parser);
    while (scan_accept_word(&parser->scanner, word)) {
        Syntax items[] = {left, operand(parser)};
        left = syntax_node(parser, kind, start, items, 2);
    }
    return left;
}

static Syntax parse_conjunction(Parser *parser) {
    return parse_connectives(parser, "and", SYNTAX_AND, parse_negation);
}

static Syntax parse_disjunction(Parser *parser) {
    return parse_connectives(parser, "or", SYNTAX_OR, parse_conjunction);
}

Syntax parse_condition(Parser *parser) {
    return nested(parser, parse_disjunction);
}

static bool starts_lambda(const char *text) {
    bool bracketed = *text == '(';
    do {
        text = skip_space(text + bracketed);
        text = skip_space(text + word_length(text));
    } while (bracketed && *text == ',');
    if (bracketed && *text != ')')
        return false;
    return strncmp(skip_space(text + bracketed), "=>", 2) == 0;
}

Syntax parse_expression(Parser *parser) {
    if (!starts_lambda(scan_peek(&parser->scanner)))
        return parse_condition(parser);
    uint32_t start = parser->scanner.position;
    SyntaxVec items = {0};
    if (!parse_parameters(parser, &items))
        VEC_PUSH(items, parse_parameter(parser));
    scan_accept(&parser->scanner, "=>");
    VEC_PUSH(items, nested(parser, parse_expression));
    Syntax lambda = syntax_node(parser, SYNTAX_LAMBDA, start, items.items, items.count);
    VEC_FREE(items);
    return lambda;
}

static Syntax parse_factor(Parser *parser, const char *what) {
    const char *next = scan_peek(&parser->scanner);
    if (starts_number(next))
        return parse_number(parser);
    return *next == '(' || *next == '{' ? parse_bracketed(parser) : parse_identifier(parser, what);
}

Syntax parse_quantity(Parser *parser, const char *what) {
    uint32_t start = scan_start(&parser->scanner);
    bool negative = scan_accept(&parser->scanner, "-");
    Syntax quantity = parse_factor(parser, what);
    if (scan_accept(&parser->scanner, "/")) {
        Syntax items[] = {quantity, parse_factor(parser, "a number after the '/'")};
        quantity = syntax_operator(parser, OP_DIV, start, items, 2);
    }
    return negative ? syntax_operator(parser, OP_NEGATE, start, &quantity, 1) : quantity;
}
