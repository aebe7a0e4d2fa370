// Parses expressions, patterns and inscriptions.
#include "models/ml/syntax.h"

#include <inttypes.h>

// From loosest to tightest. Only those at LEVEL_CONS group to the right.
static const char *const operators[] = {
    "o == <><> != << >> <<= >>= <<== >>==",
    "= <> < > <= >=",
    ":: ^^",
    "+ - ^ ++ --",
    "* div mod ** % //",
    "`",
};
enum { LEVEL_CONS = 2, LEVEL_ADD = 3, NO_LEVEL = -1 };

static int level_of(const MlToken *token) {
    for (int level = 0; token->kind == ML_WORD && level < (int)COUNT_OF(operators); level++)
        if (ml_is_among(token->text, operators[level]))
            return level;
    return NO_LEVEL;
}

static MlNode *leaf(MlParser *parser, NodeKind kind) {
    const MlToken *token = parser->next;
    parser->next += token->kind != ML_END;
    MlNode *node = ml_node(parser, kind, token->at, NULL, 0);
    node->name = token->text ? token->text : arena_format(parser->arena, "%" PRId64, token->number);
    node->number = token->number;
    return node;
}

static MlNode *join(MlParser *parser, NodeKind kind, MlNode *left, MlNode *right) {
    return ml_node(parser, kind, left->at, (MlNode *[]){left, right}, 2);
}

static MlNode *parse_items(MlParser *parser, NodeKind kind, SourceSpan start, const char *close) {
    Nodes items = {0};
    if (!ml_is_word(parser->next, close)) {
        do
            VEC_PUSH(items, kind == NODE_TUPLE ? ml_parse_inscription(parser)
                                               : ml_parse_expression(parser));
        while (ml_accept(parser, ","));
    }
    if (ml_is_word(parser->next, ";"))
        ml_fail(parser, "a sequence is only for side effects, which are not supported");
    ml_expect(parser, close);
    MlNode *node = ml_node_of(parser, kind, start, &items);
    if (kind != NODE_TUPLE || node->count != 1)
        return node;
    node->items[0]->at = node->at;
    return node->items[0];
}

static MlNode *parse_record(MlParser *parser, SourceSpan start) {
    Nodes fields = {0};
    bool is_open = false;
    do {
        if ((is_open = ml_accept(parser, "...")))
            break;
        const MlToken *label = parser->next;
        ml_expect_name(parser);
        if (!ml_accept(parser, "=") && !parser->failure->failed)
            parser->next = label;
        MlNode *value = ml_parse_expression(parser);
        VEC_PUSH(fields, ml_node(parser, NODE_FIELD, label->at, &value, 1));
        VEC_LAST(fields)->name = label->text;
    } while (ml_accept(parser, ","));
    ml_expect(parser, "}");
    MlNode *record = ml_node_of(parser, NODE_RECORD, start, &fields);
    record->is_open = is_open;
    return record;
}

static MlNode *parse_let(MlParser *parser, SourceSpan start) {
    ml_descend(parser);
    MlNode *declaration = ml_parse_declaration(parser), *node;
    if (declaration) {
        MlNode *parts[] = {declaration, parse_let(parser, start)};
        node = ml_node(parser, NODE_LET, start, parts, 2);
    } else {
        ml_expect(parser, "in");
        node = ml_parse_expression(parser);
        if (ml_is_word(parser->next, ";"))
            ml_fail(parser, "a sequence is only for side effects, which are not supported");
        ml_expect(parser, "end");
    }
    parser->depth--;
    return node;
}

bool ml_starts_atom(const MlParser *parser) {
    const MlToken *token = parser->next;
    if (token->kind != ML_WORD)
        return token->kind != ML_END && token->kind != ML_TYPE_VARIABLE;
    return (ml_is_name(token) && level_of(token) == NO_LEVEL) ||
           ml_is_among(token->text, "( [ { # _ ~ let op");
}

MlNode *ml_parse_atom(MlParser *parser) {
    SourceSpan start = parser->next->at;
    MlTokenKind kind = parser->next->kind;
    if (kind == ML_INTEGER || kind == ML_STRING || kind == ML_CHARACTER)
        return leaf(parser, kind == ML_INTEGER  ? NODE_INTEGER
                            : kind == ML_STRING ? NODE_STRING
                                                : NODE_CHARACTER);
    if (ml_accept(parser, "("))
        return parse_items(parser, NODE_TUPLE, start, ")");
    if (ml_accept(parser, "["))
        return parse_items(parser, NODE_LIST, start, "]");
    if (ml_accept(parser, "{"))
        return parse_record(parser, start);
    if (ml_accept(parser, "let"))
        return parse_let(parser, start);
    if (ml_accept(parser, "#")) {
        MlNode *selector = leaf(parser, NODE_SELECTOR);
        selector->at.length += selector->at.offset - start.offset;
        selector->at.offset = start.offset;
        return selector;
    }
    if (ml_is_word(parser->next, "_"))
        return leaf(parser, NODE_WILDCARD);
    if (!ml_accept(parser, "op") && !ml_is_name(parser->next) && !ml_is_word(parser->next, "~"))
        ml_refuse(parser, "an expression");
    return leaf(parser, NODE_NAME);
}

static void parse_cases(MlParser *parser, Nodes *items) {
    do {
        VEC_PUSH(*items, ml_parse_pattern(parser));
        ml_expect(parser, "=>");
        VEC_PUSH(*items, ml_parse_expression(parser));
    } while (ml_accept(parser, "|"));
}

// These reach as far to the right as they can. NULL if none starts here.
static MlNode *parse_open_ended(MlParser *parser) {
    SourceSpan start = parser->next->at;
    Nodes items = {0};
    if (ml_accept(parser, "if")) {
        VEC_PUSH(items, ml_parse_expression(parser));
        ml_expect(parser, "then");
        VEC_PUSH(items, ml_parse_inscription(parser));
        ml_expect(parser, "else");
        // Unless the first branch has its own delay, one at the end is the whole arc's.
        VEC_PUSH(items, items.items[1]->is_timed ? ml_parse_inscription(parser)
                                                 : ml_parse_expression(parser));
        return ml_node_of(parser, NODE_IF, start, &items);
    }
    if (ml_accept(parser, "raise")) {
        MlNode *raise = leaf(parser, NODE_RAISE);
        if (ml_starts_atom(parser))
            ml_parse_atom(parser);
        return raise;
    }
    bool is_case = ml_accept(parser, "case");
    if (is_case) {
        VEC_PUSH(items, ml_parse_expression(parser));
        ml_expect(parser, "of");
    } else if (!ml_accept(parser, "fn")) {
        return NULL;
    }
    parse_cases(parser, &items);
    return ml_node_of(parser, is_case ? NODE_CASE : NODE_FN, start, &items);
}

static MlNode *parse_application(MlParser *parser) {
    MlNode *node = parse_open_ended(parser);
    if (node)
        return node;
    node = ml_parse_atom(parser);
    while (ml_starts_atom(parser))
        node = join(parser, NODE_APPLY, node, ml_parse_atom(parser));
    return node;
}

// A delay is a number, so `++` ends it.
static MlNode *parse_infix(MlParser *parser, int least, bool is_delay) {
    ml_descend(parser);
    MlNode *left = parse_application(parser);
    for (int level; (level = level_of(parser->next)) >= least &&
                    !(is_delay && ml_is_word(parser->next, "++"));) {
        Nodes operands = {0};
        VEC_PUSH(operands, left);
        while (ml_accept(parser, "++"))
            VEC_PUSH(operands, parse_infix(parser, level + 1, false));
        if (operands.count > 1) {
            left = ml_node_of(parser, NODE_SUM, left->at, &operands);
            continue;
        }
        MlNode *function = leaf(parser, NODE_NAME);
        VEC_PUSH(operands, parse_infix(parser, level + (level != LEVEL_CONS), false));
        MlNode *parts[] = {function, ml_node_of(parser, NODE_TUPLE, left->at, &operands)};
        left = ml_node(parser, NODE_APPLY, left->at, parts, 2);
    }
    parser->depth--;
    return left;
}

static MlNode *parse_typed(MlParser *parser, int least) {
    ml_descend(parser);
    MlNode *node = parse_infix(parser, least, false);
    while (ml_accept(parser, ":"))
        node = join(parser, NODE_TYPED, node, ml_parse_type(parser));
    if (ml_accept(parser, "as"))
        node = join(parser, NODE_AS, node, parse_typed(parser, LEVEL_CONS));
    parser->depth--;
    return node;
}

MlNode *ml_parse_pattern(MlParser *parser) {
    return parse_typed(parser, LEVEL_CONS);
}

static MlNode *parse_conjunction(MlParser *parser) {
    MlNode *node = parse_typed(parser, 0);
    while (ml_accept(parser, "andalso"))
        node = join(parser, NODE_ANDALSO, node, parse_typed(parser, 0));
    return node;
}

MlNode *ml_parse_expression(MlParser *parser) {
    MlNode *node = parse_conjunction(parser);
    while (ml_accept(parser, "orelse"))
        node = join(parser, NODE_ORELSE, node, parse_conjunction(parser));
    return node;
}

MlNode *ml_parse_inscription(MlParser *parser) {
    SourceSpan start = parser->next->at;
    Nodes parts = {0};
    do {
        MlNode *part = ml_parse_expression(parser);
        if (ml_accept(parser, "@+") || ml_accept(parser, "@@+"))
            part = join(parser, NODE_DELAY, part, parse_infix(parser, LEVEL_ADD, true));
        else if (ml_accept(parser, "@"))
            part = join(parser, NODE_STAMP, part, parse_infix(parser, LEVEL_ADD, true));
        VEC_PUSH(parts, part);
    } while (ml_accept(parser, "+++") || ml_accept(parser, "++"));
    MlNode *sum = ml_node_of(parser, NODE_SUM, start, &parts);
    return sum->count == 1 ? sum->items[0] : sum;
}
