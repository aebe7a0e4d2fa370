#include "strudel/js/tree.h"

enum { RECURSION_MAX = 2 * JS_NESTING_MAX };

typedef struct {
    JsProgram *program;
    uint32_t next;
    int depth;
    Failure *failure;
} JsParser;

typedef VEC(const JsNode *) JsNodes;

static JsNode *read_expression(JsParser *parser);

static const JsToken *token_at(const JsParser *parser, uint32_t index) {
    return &parser->program->tokens.items[MIN_OF(index, parser->program->tokens.count - 1)];
}

// Whether the token is among `words`, which are separated by spaces.
static bool token_is(const JsParser *parser, uint32_t index, const char *words) {
    SourceSpan at = token_at(parser, index)->at;
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == at.length && memcmp(words, parser->program->text + at.offset, length) == 0)
            return true;
    }
    return false;
}

static bool next_is(const JsParser *parser, const char *words) {
    return !parser->failure->failed && token_is(parser, parser->next, words);
}

static JsTokenKind next_kind(const JsParser *parser) {
    return token_at(parser, parser->next)->kind;
}

static bool take(JsParser *parser, const char *words) {
    bool found = next_is(parser, words);
    parser->next += found;
    return found;
}

static const char *take_text(JsParser *parser) {
    const JsToken *token = token_at(parser, parser->next++);
    uint32_t quote = token->kind == JS_TOKEN_STRING;
    return arena_format(&parser->program->arena, "%.*s", (int)(token->at.length - 2 * quote),
                        parser->program->text + token->at.offset + quote);
}

static void skip_brackets(JsParser *parser) {
    if (next_is(parser, "( [ {"))
        parser->next = token_at(parser, parser->next)->partner + 1;
}

static void expected(JsParser *parser, const char *what) {
    bool at_end = next_kind(parser) == JS_TOKEN_END;
    SourceSpan at = token_at(parser, parser->next - at_end)->at;
    failure_set(parser->failure, at, "expected %s %s", what, at_end ? "after this" : "here");
}

static void expect(JsParser *parser, const char *sign, const char *what) {
    if (!take(parser, sign))
        expected(parser, what);
}

// A node that runs from `first` to the token just taken.
static JsNode *node_from(JsParser *parser, uint32_t first, JsNode fields) {
    JsNode *node = arena_copy(&parser->program->arena, &fields, 1, sizeof fields);
    node->id = parser->program->node_count++;
    node->first = first;
    node->last = parser->next > first ? parser->next - 1 : first;
    return node;
}

static JsNode *other_from(JsParser *parser, uint32_t first, const char *what) {
    return node_from(parser, first, (JsNode){JS_OTHER, .text = what});
}

static JsNode *read_word(JsParser *parser, JsKind kind) {
    uint32_t first = parser->next;
    const char *text = take_text(parser);
    return node_from(parser, first, (JsNode){kind, .text = text});
}

// Reads up to and including the closer.
static JsNode read_items(JsParser *parser, JsKind kind, const char *closer,
                         JsNode *(*read)(JsParser *)) {
    JsNodes items = {0};
    while (!parser->failure->failed && !take(parser, closer)) {
        VEC_PUSH(items, read(parser));
        if (!next_is(parser, closer))
            expect(parser, ",", "a comma or a closing bracket");
    }
    JsNode node = {kind, .pivot = parser->next - 1,
                   .items = ARENA_COPY_VEC(&parser->program->arena, items), .count = items.count};
    VEC_FREE(items);
    return node;
}

static JsNode *read_pair(JsParser *parser) {
    uint32_t first = parser->next;
    if (next_kind(parser) > JS_TOKEN_STRING || token_is(parser, first + 1, "( =")) {
        while (!next_is(parser, ", }") && !parser->failure->failed)
            next_is(parser, "( [ {") ? skip_brackets(parser) : (void)parser->next++;
        return other_from(parser, first, "an entry that is computed");
    }
    JsNode *key = read_word(parser, JS_NAME);
    const JsNode *value = take(parser, ":") ? read_expression(parser) : key;
    return node_from(parser, first, (JsNode){JS_PAIR, .text = key->text, .left = value});
}

// A block is read if it only returns something.
static JsNode *read_block(JsParser *parser) {
    uint32_t first = parser->next, closer = token_at(parser, first)->partner;
    JsNode *value = NULL;
    if (token_is(parser, first + 1, "return") && !token_is(parser, first + 2, "; }")) {
        parser->next += 2;
        value = read_expression(parser);
        take(parser, ";");
    }
    bool is_whole = value && parser->next == closer;
    parser->next = closer + 1;
    return is_whole ? value : other_from(parser, first, "a function with statements in it");
}

static JsNode *read_function(JsParser *parser, uint32_t first, bool is_arrow) {
    JsNode function = {JS_FUNCTION, .count = 1};
    if (take(parser, "(")) {
        function = read_items(parser, JS_FUNCTION, ")", read_expression);
    } else {
        const JsNode *name = read_word(parser, JS_NAME);
        function.items = arena_copy(&parser->program->arena, &name, 1, sizeof name);
    }
    if (is_arrow)
        expect(parser, "=>", "`=>`");
    else if (!next_is(parser, "{"))
        expected(parser, "`{`");
    function.left = next_is(parser, "{") ? read_block(parser) : read_expression(parser);
    for (size_t i = 0; i < function.count; i++)
        if (function.items[i]->kind != JS_NAME)
            return other_from(parser, first, "a function whose parameters are not plain names");
    return node_from(parser, first, function);
}

static JsNode *read_named_function(JsParser *parser) {
    uint32_t first = parser->next++;
    take(parser, "*");
    parser->next += next_kind(parser) == JS_TOKEN_NAME;
    if (next_is(parser, "("))
        return read_function(parser, first, false);
    expected(parser, "`(`");
    return other_from(parser, first, "");
}

static JsNode *read_bracketed(JsParser *parser) {
    uint32_t first = parser->next++;
    JsNode *inner = read_expression(parser);
    while (take(parser, ",")) {
        read_expression(parser);
        inner = other_from(parser, first, "the comma operator");
    }
    expect(parser, ")", "`)`");
    inner->first = first;
    inner->last = parser->next - 1;
    return inner;
}

static JsNode *read_primary(JsParser *parser) {
    uint32_t first = parser->next;
    JsTokenKind kind = next_kind(parser);
    if (next_is(parser, "function"))
        return read_named_function(parser);
    if (kind <= JS_TOKEN_STRING)
        return read_word(parser, kind == JS_TOKEN_NAME     ? JS_NAME
                                 : kind == JS_TOKEN_NUMBER ? JS_NUMBER
                                                           : JS_STRING);
    if (next_is(parser, "("))
        return read_bracketed(parser);
    if (take(parser, "["))
        return node_from(parser, first, read_items(parser, JS_ARRAY, "]", read_expression));
    if (take(parser, "{"))
        return node_from(parser, first, read_items(parser, JS_OBJECT, "}", read_pair));
    if (kind == JS_TOKEN_TEMPLATE || kind == JS_TOKEN_REGEX)
        parser->next++;
    else
        expected(parser, "a value");
    return other_from(parser, first,
                      kind == JS_TOKEN_REGEX ? "a regular expression" : "a string with `${…}`");
}

static bool next_is_backticked(const JsParser *parser) {
    const JsToken *token = token_at(parser, parser->next);
    return !token->starts_line && parser->program->text[token->at.offset] == '`';
}

static JsNode *read_chain(JsParser *parser) {
    uint32_t first = parser->next;
    JsNode *left = read_primary(parser);
    while (!parser->failure->failed) {
        JsNode node = {JS_OTHER, .pivot = parser->next};
        if (take(parser, ".")) {
            if (next_kind(parser) != JS_TOKEN_NAME) {
                expected(parser, "a name");
                break;
            }
            node.kind = JS_MEMBER;
            node.text = take_text(parser);
        } else if (take(parser, "(")) {
            node = read_items(parser, JS_CALL, ")", read_expression);
        } else if (take(parser, "[")) {
            node.kind = JS_INDEX;
            node.right = read_expression(parser);
            expect(parser, "]", "`]`");
        } else if (next_is_backticked(parser)) {
            node.text = "a string in another language";
            parser->next++;
        } else if (!token_at(parser, parser->next)->starts_line && take(parser, "++ --")) {
            node.text = "a change to a variable";
        } else {
            break;
        }
        node.left = left;
        left = node_from(parser, first, node);
    }
    return left;
}

static bool go_deeper(JsParser *parser) {
    if (++parser->depth > RECURSION_MAX)
        failure_set(parser->failure, token_at(parser, parser->next)->at,
                    "an expression may be at most %d deep", RECURSION_MAX);
    return !parser->failure->failed;
}

static int binding_power(const JsParser *parser) {
    static const char *const levels[] = {
        "|| ?? && | ^ &", "== != === !== < > <= >= in instanceof << >> >>>", "+ -", "* / %", "**"};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (next_is(parser, levels[i]))
            return (int)i + 1;
    return 0;
}

static JsNode *read_operand(JsParser *parser, int least_power) {
    enum { POWER = 5, PREFIX };
    uint32_t first = parser->next;
    if (!go_deeper(parser))
        return other_from(parser, first, "");
    JsNode *left;
    if (next_is(parser, "+ -")) {
        const char *sign = take_text(parser);
        const JsNode *operand = read_operand(parser, PREFIX);
        left = node_from(parser, first, (JsNode){JS_SIGNED, .text = sign, .left = operand});
    } else if (next_is(parser, "! ~ ++ -- ... typeof void delete new")) {
        const char *what = arena_format(&parser->program->arena, "`%s`", take_text(parser));
        read_operand(parser, PREFIX);
        left = other_from(parser, first, what);
    } else {
        take(parser, "await");
        left = read_chain(parser);
    }
    for (int power; (power = binding_power(parser)) >= least_power;) {
        const char *sign = take_text(parser);
        const JsNode *right = read_operand(parser, power + (power != POWER));
        left = node_from(parser, first,
                         (JsNode){JS_BINARY, .text = sign, .left = left, .right = right});
    }
    parser->depth--;
    return left;
}

static bool next_is_arrow(const JsParser *parser) {
    if (next_is(parser, "("))
        return token_is(parser, token_at(parser, parser->next)->partner + 1, "=>");
    return next_kind(parser) == JS_TOKEN_NAME && token_is(parser, parser->next + 1, "=>");
}

static JsNode *read_expression(JsParser *parser) {
    uint32_t first = parser->next;
    if (!go_deeper(parser))
        return other_from(parser, first, "");
    take(parser, "async");
    JsNode *node =
        next_is_arrow(parser) ? read_function(parser, first, true) : read_operand(parser, 1);
    if (take(parser, "?")) {
        bool is_chain = take(parser, ".");
        const JsNode *branches[2] = {read_expression(parser)};
        if (!is_chain) {
            expect(parser, ":", "`:`");
            branches[1] = read_expression(parser);
        }
        JsNode choice = {JS_CHOICE, .left = node, .count = 2,
                         .items =
                             arena_copy(&parser->program->arena, branches, 2, sizeof *branches)};
        node = is_chain ? other_from(parser, first, "`?.`") : node_from(parser, first, choice);
    } else if (take(parser, "= += -= *= /= %=")) {
        read_expression(parser);
        node = other_from(parser, first, "a change to a variable");
    }
    parser->depth--;
    return node;
}

static void add_statement(JsParser *parser, JsStatement statement) {
    statement.last = parser->next - 1;
    VEC_PUSH(parser->program->statements, statement);
}

static void read_definitions(JsParser *parser) {
    uint32_t first = parser->next++;
    do {
        JsStatement statement = {JS_EXPRESSION, .first = first};
        if (next_kind(parser) == JS_TOKEN_NAME) {
            statement.kind = JS_DEFINITION;
            statement.name = take_text(parser);
        } else if (next_is(parser, "[ {")) {
            skip_brackets(parser);
        } else {
            expected(parser, "a name");
        }
        statement.value = take(parser, "=") ? read_expression(parser) : NULL;
        if (!statement.value || !statement.name)
            statement.value = other_from(
                parser, first, statement.name ? "a variable with no value" : "a list of names");
        add_statement(parser, statement);
        first = parser->next + 1;
    } while (take(parser, ","));
}

// Steps over a loop, a branch or the like: its brackets, and whatever is on their lines.
static void skip_compound(JsParser *parser) {
    bool goes_on;
    do {
        bool heads = next_is(parser, "( else do") && !token_at(parser, parser->next)->starts_line &&
                     token_is(parser, parser->next - 1, "if for while }");
        heads |= next_is(parser, "else do");
        next_is(parser, "( [ {") ? skip_brackets(parser) : (void)parser->next++;
        goes_on = heads || !token_at(parser, parser->next)->starts_line ||
                  next_is(parser, "{ . else catch finally");
    } while (goes_on && next_kind(parser) != JS_TOKEN_END);
}

static void read_statement(JsParser *parser) {
    uint32_t first = parser->next;
    JsStatement statement = {JS_EXPRESSION, .first = first};
    bool is_named = next_kind(parser) == JS_TOKEN_NAME;
    if (next_is(parser, "const let var")) {
        read_definitions(parser);
    } else if (next_is(parser, "{ if for while do switch try class import export throw")) {
        const char *what = arena_format(&parser->program->arena, "`%s`", take_text(parser));
        parser->next = first;
        skip_compound(parser);
        statement.value = other_from(parser, first, what);
        add_statement(parser, statement);
        return;
    } else if (next_is(parser, "function") && token_at(parser, first + 1)->kind == JS_TOKEN_NAME) {
        parser->next++;
        statement = (JsStatement){JS_DEFINITION, take_text(parser), .first = first};
        parser->next = first;
        statement.value = read_named_function(parser);
        add_statement(parser, statement);
        return;
    } else {
        if (is_named && token_is(parser, first + 1, ": =")) {
            statement.name = take_text(parser);
            statement.kind = token_is(parser, parser->next++, ":") ? JS_LABELLED : JS_DEFINITION;
        }
        statement.value = read_expression(parser);
        while (take(parser, ",")) {
            read_expression(parser);
            statement.value = other_from(parser, first, "the comma operator");
        }
        add_statement(parser, statement);
    }
    if (!next_is(parser, ";") && next_kind(parser) != JS_TOKEN_END &&
        !token_at(parser, parser->next)->starts_line)
        expected(parser, "a dot, a semicolon or a new line");
}

bool js_parse(const char *text, size_t length, JsProgram *program, Failure *failure) {
    program->text = text;
    if (!js_tokens_read(text, length, &program->tokens, failure))
        return false;
    JsParser parser = {.program = program, .failure = failure};
    while (!failure->failed && next_kind(&parser) != JS_TOKEN_END)
        if (!take(&parser, ";"))
            read_statement(&parser);
    return !failure->failed;
}

void js_program_free(JsProgram *program) {
    VEC_FREE(program->tokens);
    VEC_FREE(program->statements);
    arena_free(&program->arena);
}
