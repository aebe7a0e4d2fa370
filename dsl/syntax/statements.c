// Statements and blocks, and carrying on after an error.
#include "dsl/syntax/parser.h"

static void parse_assigned_value(Parser *parser, Statement *statement, const char *form) {
    Scanner *scanner = &parser->scanner;
    if (scan_sees(scanner, "-") || scan_sees(scanner, "."))
        FAIL(parser, scan_here(scanner), "this name may hold no '-' or '.'; write '_' instead");
    statement->value =
        scan_accept_joiner(scanner, "=") ? parse_expression(parser) : syntax_expected(parser, form);
}

static void parse_let(Parser *parser, Statement *statement) {
    statement->name = parse_identifier(parser, "a name");
    uint32_t start = scan_start(&parser->scanner);
    SyntaxVec items = {0};
    bool is_function = parse_parameters(parser, &items);
    parse_assigned_value(parser, statement, "'=', as in NAME = VALUE");
    if (is_function) {
        VEC_PUSH(items, statement->value);
        statement->value = syntax_node(parser, SYNTAX_LAMBDA, start, items.items, items.count);
    }
    VEC_FREE(items);
}

static void parse_use(Parser *parser, Statement *statement) {
    if (parser->block_depth > 0)
        FAIL(parser, statement->at, "'use' cannot stand inside a block; move it out");
    else if (!scan_sees(&parser->scanner, "'"))
        scan_expected(&parser->scanner, "a file in single quotes, as in use 'mine.petri'");
    else
        statement->name = parse_node_name(parser, "a file's name");
}

static void parse_play(Parser *parser, Statement *statement) {
    statement->name = parse_node_name(parser, "the voice's name");
    if (statement->name.kind == SYNTAX_WORD && scan_sees(&parser->scanner, "("))
        FAIL(parser, statement->name.at, "a voice needs a name: write play NAME = PATTERN");
    parse_assigned_value(parser, statement, "'=', as in play NAME = PATTERN");
}

static void parse_feed(Parser *parser, Statement *statement) {
    statement->name = parse_node_name(parser, "a place's name");
    parse_assigned_value(parser, statement, "'=', as in feed PLACE = PATTERN");
}

static void parse_mix(Parser *parser, Statement *statement) {
    Scanner *scanner = &parser->scanner;
    statement->name = parse_node_name(parser, "a voice's name, `orbit N` or `master`");
    const Syntax *name = &statement->name;
    bool says_orbit = name->at.length == strlen("orbit") &&
                      strncmp(scanner->text + name->at.offset, "orbit", name->at.length) == 0;
    if (says_orbit && !scan_sees(scanner, "=")) {
        Syntax orbit = parse_quantity(parser, "an orbit's number");
        statement->orbit = KEEP(parser, orbit);
    }
    parse_assigned_value(parser, statement, "'=', as in mix drums = fader(0.8)");
}

static void parse_all(Parser *parser, Statement *statement) {
    statement->value = parse_expression(parser);
}

const Loop *parse_loop(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scan_start(scanner);
    Loop loop;
    SyntaxVec names = {0};
    loop.variable = parse_parameters(parser, &names)
                        ? syntax_node(parser, SYNTAX_TUPLE, start, names.items, names.count)
                        : parse_identifier(parser, "the loop's variable");
    VEC_FREE(names);
    if (!scan_accept_word(scanner, "in"))
        scan_expected(scanner, "'in', as in for i in 0..7 { … }");
    start = scan_start(scanner);
    loop.values = parse_condition(parser);
    if (scan_accept(scanner, "..")) {
        Syntax ends[] = {loop.values, parse_condition(parser)};
        loop.values = syntax_node(parser, SYNTAX_RANGE, start, ends, 2);
    }
    return KEEP(parser, loop);
}

static void parse_for(Parser *parser, Statement *statement) {
    statement->control.loop = parse_loop(parser);
    statement->control.body = parse_block(parser);
}

static bool is_word(const char *text, const char *word) {
    return *text == *word && joined_word_length(text) == strlen(word) &&
           strncmp(text, word, strlen(word)) == 0;
}

static bool accept_else(Parser *parser) {
    if (parser->scanner.failure.failed)
        return false;
    const char *next = skip_blank(scan_peek(&parser->scanner));
    if (!is_word(next, "else"))
        return false;
    const char *after = skip_blank(next + strlen("else"));
    return (*after == '{' || is_word(after, "if")) && scan_next_line(&parser->scanner) &&
           scan_accept(&parser->scanner, "else");
}

static bool outlives(const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_PLAY:
    case STATEMENT_FEED:
    case STATEMENT_MIX:
    case STATEMENT_ALL:
        return true;
    case STATEMENT_DIRECTIVE:
        return directive_has_formula(statement->directive.kind);
    case STATEMENT_FOR:
    case STATEMENT_IF:
        return statement->control.body->outlives ||
               (statement->control.otherwise && statement->control.otherwise->outlives);
    default:
        return false;
    }
}

static void parse_if(Parser *parser, Statement *statement) {
    statement->value = parse_condition(parser);
    statement->control.body = parse_block(parser);
    if (!accept_else(parser))
        return;
    if (!is_word(scan_peek(&parser->scanner), "if")) {
        statement->control.otherwise = parse_block(parser);
    } else if (scan_enter(&parser->scanner)) {
        Statement inner = {.kind = STATEMENT_IF, .at = scan_take(&parser->scanner, strlen("if"))};
        parse_if(parser, &inner);
        Block block = {.items = KEEP(parser, inner), .count = 1, .outlives = outlives(&inner)};
        statement->control.otherwise = KEEP(parser, block);
        scan_leave(&parser->scanner);
    }
}

// A keyword is a place's name wherever the line goes on as a place's or a chain's would.
static bool continues_as_place(const char *after) {
    if (*after == '{')
        return true;
    after = skip_space(after);
    if (*after == '(') {
        const char *stop = after + strcspn(after, "{\r\n");
        for (; after < stop; after++)
            if (*after == ']' && strncmp(skip_space(after + 1), "->", 2) == 0)
                return true;
        return false;
    }
    return *after == ':' || *after == '+' || *after == '^' ||
           (*after == '-' && *skip_space(after + 1) == '[');
}

static bool is_quote(char c) {
    return c == '\'' || c == '"';
}

static bool parse_keyword_statement(Parser *parser, Statement *statement) {
    static const struct {
        const char *word;
        StatementKind kind;
        void (*parse)(Parser *, Statement *);
    } keywords[] = {
        {"let", STATEMENT_LET, parse_let},      {"play", STATEMENT_PLAY, parse_play},
        {"feed", STATEMENT_FEED, parse_feed},   {"ring", STATEMENT_RING, parse_ring},
        {"for", STATEMENT_FOR, parse_for},      {"if", STATEMENT_IF, parse_if},
        {"part", STATEMENT_PART, parse_part},   {"join", STATEMENT_JOIN, parse_join},
        {"left", STATEMENT_PORTS, parse_ports}, {"right", STATEMENT_PORTS, parse_ports},
        {"mix", STATEMENT_MIX, parse_mix},      {"all", STATEMENT_ALL, parse_all},
        {"use", STATEMENT_USE, parse_use},      {"sections", STATEMENT_SECTIONS, parse_sections},
    };
    const char *next = scan_peek(&parser->scanner);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (!is_word(next, keywords[i].word) || continues_as_place(next + strlen(keywords[i].word)))
            continue;
        const char *after = skip_space(next + strlen(keywords[i].word));
        if ((keywords[i].kind == STATEMENT_ALL && *after != '(') ||
            (keywords[i].kind == STATEMENT_USE && !starts_name(after) && !is_quote(*after)) ||
            (keywords[i].kind == STATEMENT_MIX && !starts_name(after) && *after != '{'))
            return false;
        statement->kind = keywords[i].kind;
        statement->at = scan_take(&parser->scanner, strlen(keywords[i].word));
        keywords[i].parse(parser, statement);
        return true;
    }
    return false;
}

static void parse_statement(Parser *parser, Statement *statement) {
    Scanner *scanner = &parser->scanner;
    const char *next = scan_peek(scanner);
    uint32_t start = scanner->position;
    *statement = (Statement){.kind = STATEMENT_PLACE};
    if (*next == '#')
        parse_header(parser, statement);
    else if (scan_accept(scanner, "!"))
        parse_directive(parser, statement);
    else if (*next == '}')
        FAIL(parser, scan_here(scanner), "this '}' closes nothing; remove it");
    else if (*next == '"')
        FAIL(parser, scan_here(scanner), "to hear a pattern, write 'play NAME = ' before it");
    else if (!parse_keyword_statement(parser, statement))
        parse_place_or_chain(parser, statement);
    if (!scan_at_statement_end(scanner))
        scan_expected(scanner, "the end of the line");
    statement->at = scan_since(scanner, start);
}

static void report_failure(Parser *parser) {
    const Failure *failure = &parser->scanner.failure;
    report(parser->reporter, SEVERITY_ERROR, failure->at, failure->message);
}

// Keeps what later lines rely on, so that one slip is one error.
static bool salvage(Statement *statement) {
    statement->value = (Syntax){.kind = SYNTAX_BROKEN};
    return statement->name.kind == SYNTAX_NAME;
}

static bool is_hopeless(const Parser *parser) {
    return parser->node_count > SYNTAX_NODES_MAX || parser->broken.count > DIAGNOSTICS_MAX;
}

static Block parse_statements(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    bool in_block = parser->block_depth > 0;
    Block block = {0};
    VEC(Statement) statements = {0};
    for (const char *next; *(next = scan_next_line(scanner)) && !is_hopeless(parser);) {
        if (in_block && *next == '}')
            break;
        uint32_t start = scanner->position;
        Statement statement;
        parse_statement(parser, &statement);
        if (scanner->failure.failed) {
            report_failure(parser);
            scan_recover(scanner, start, in_block);
            VEC_PUSH(parser->broken, scan_since(scanner, start));
            if (!salvage(&statement))
                continue;
        }
        if (statement.kind == STATEMENT_LET)
            statement.name.symbol->has_let = true, block.let_count++;
        block.outlives |= outlives(&statement);
        VEC_PUSH(statements, statement);
    }
    KEEP_LIST(parser, block, statements);
    return block;
}

const Block *parse_block(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Block block = {0};
    if (*skip_blank(scan_peek(scanner)) == '{')
        scan_next_line(scanner);
    SourceSpan brace = scan_here(scanner);
    if (!scan_accept(scanner, "{")) {
        scan_expected(scanner, "'{' to open a block");
    } else if (scan_enter(scanner)) {
        parser->block_depth++;
        block = parse_statements(parser);
        parser->block_depth--;
        scan_leave(scanner);
        if (!scan_accept(scanner, "}") && !is_hopeless(parser))
            report(parser->reporter, SEVERITY_ERROR, brace, "this '{' is never closed; add a '}'");
    }
    return KEEP(parser, block);
}

Block parse_piece(Parser *parser) {
    return parse_statements(parser);
}

static void restart_at(Parser *parser, uint32_t offset) {
    parser->scanner =
        (Scanner){.text = parser->scanner.text, .position = offset, .taken_end = offset};
}

Block parse_used_file(Parser *parser, uint32_t offset) {
    restart_at(parser, offset);
    return parse_statements(parser);
}

// No statement is also an expression, so only a text with errors leaves any doubt. Such a text is
// taken for an expression unless it has the marks of a piece.
static bool has_marks_of_piece(const char *text) {
    const char *first = skip_blank(text), *after = skip_space(first + joined_word_length(first));
    return *first == '\0' || *first == '#' || *first == '!' || *after == ':' || *after == '=' ||
           (starts_name(first) && (starts_name(after) || *after == '{' || *after == '\'')) ||
           strstr(text, "-[") || strstr(text, "]->") || strstr(text, "play ");
}

bool parse_bare_expression(Parser *parser, Syntax *expression) {
    scan_next_line(&parser->scanner);
    *expression = parse_expression(parser);
    if (*scan_next_line(&parser->scanner))
        scan_expected(&parser->scanner, "the end of the pattern");
    if (!parser->scanner.failure.failed)
        return true;
    if (has_marks_of_piece(parser->scanner.text)) {
        restart_at(parser, 0);
        return false;
    }
    report_failure(parser);
    expression->kind = SYNTAX_BROKEN;
    return true;
}

const Statement *parse_definition(Parser *parser, uint32_t offset) {
    restart_at(parser, offset);
    Statement statement = {.kind = STATEMENT_LET};
    parse_let(parser, &statement);
    if (*scan_next_line(&parser->scanner))
        scan_expected(&parser->scanner, "the end of the value");
    if (parser->scanner.failure.failed) {
        parser->scanner.failure.at = (SourceSpan){offset, 1};
        report_failure(parser);
        if (!salvage(&statement))
            return NULL;
    }
    return KEEP(parser, statement);
}

bool parse_embedded(Parser *parser, SourceSpan at, Syntax *expression, Failure *failure) {
    restart_at(parser, at.offset);
    parser->scanner.open_brackets = 1;
    *expression = parse_expression(parser);
    if (scan_start(&parser->scanner) < at.offset + at.length)
        scan_expected(&parser->scanner, "the end of the expression");
    *failure = parser->scanner.failure;
    return !failure->failed;
}
