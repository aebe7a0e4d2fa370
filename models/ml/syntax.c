// The parser's plumbing, types and declarations.
#include "models/ml/syntax.h"

void ml_fail(MlParser *parser, const char *message) {
    const MlToken *token = parser->next;
    failure_set(parser->failure, token->at, "%s",
                token->kind == ML_MISTAKE ? token->text : message);
    while (parser->next->kind != ML_END)
        parser->next++;
}

void ml_refuse(MlParser *parser, const char *what) {
    const MlToken *token = parser->next;
    const char *word = token->kind == ML_WORD ? token->text : "";
    if (ml_is_among(word, ":= ! while"))
        ml_fail(parser, arena_format(parser->arena, "side effects (`%s`) are not supported", word));
    else if (ml_is_among(word, "@++ /"))
        ml_fail(parser, "real numbers, and so real time, are not supported");
    else if (ml_is_among(word, "abstype datatype functor handle infix infixr local nonfix open "
                               "signature structure type"))
        ml_fail(parser, arena_format(parser->arena, "`%s` is not supported", word));
    else
        ml_fail(parser,
                arena_format(parser->arena, *word ? "expected %s, not `%s`" : "expected %s%s", what,
                             word));
}

bool ml_accept(MlParser *parser, const char *word) {
    bool found = ml_is_word(parser->next, word);
    parser->next += found;
    return found;
}

void ml_expect(MlParser *parser, const char *word) {
    if (!ml_accept(parser, word))
        ml_refuse(parser, arena_format(parser->arena, "`%s`", word));
}

void ml_expect_end(MlParser *parser) {
    while (ml_accept(parser, ";"))
        ;
    if (parser->next->kind != ML_END)
        ml_refuse(parser, "the end of the text");
}

const char *ml_expect_name(MlParser *parser) {
    if (ml_is_name(parser->next))
        return parser->next++->text;
    ml_refuse(parser, "a name");
    return "";
}

static void refuse_depth(MlParser *parser) {
    ml_fail(parser,
            arena_format(parser->arena, "this is nested more than %d deep, which is the limit",
                         ML_DEPTH_MAX));
}

void ml_descend(MlParser *parser) {
    if (++parser->depth > ML_DEPTH_MAX)
        refuse_depth(parser);
}

MlNode *ml_node(MlParser *parser, NodeKind kind, SourceSpan start, MlNode *const *items,
                size_t count) {
    MlNode *node = ARENA_NEW(parser->arena, MlNode, 1);
    *node = (MlNode){.kind = kind,
                     .at = start,
                     .name = "",
                     .items = arena_copy(parser->arena, items, count, sizeof *items),
                     .count = count,
                     .is_timed = kind == NODE_DELAY || kind == NODE_STAMP};
    for (size_t i = 0; i < count; i++) {
        node->depth = MAX_OF(node->depth, items[i]->depth + 1);
        node->is_timed |= items[i]->is_timed;
    }
    if (node->depth > ML_DEPTH_MAX)
        refuse_depth(parser);
    if (!parser->failure->failed)
        node->at.length = parser->next[-1].at.offset + parser->next[-1].at.length - start.offset;
    return node;
}

MlNode *ml_node_of(MlParser *parser, NodeKind kind, SourceSpan start, Nodes *items) {
    MlNode *node = ml_node(parser, kind, start, items->items, items->count);
    VEC_FREE(*items);
    return node;
}

static MlNode *named(MlNode *node, const char *name) {
    node->name = name;
    return node;
}

static MlNode *parse_simple_type(MlParser *parser) {
    SourceSpan start = parser->next->at;
    MlNode *type;
    if (ml_accept(parser, "(")) {
        type = ml_parse_type(parser);
        ml_expect(parser, ")");
    } else if (ml_accept(parser, "{")) {
        Nodes fields = {0};
        do {
            const char *label = ml_expect_name(parser);
            ml_expect(parser, ":");
            MlNode *field = ml_parse_type(parser);
            VEC_PUSH(fields, named(ml_node(parser, NODE_FIELD, start, &field, 1), label));
        } while (ml_accept(parser, ","));
        ml_expect(parser, "}");
        type = ml_node_of(parser, NODE_RECORD, start, &fields);
    } else {
        const char *name =
            parser->next->kind == ML_TYPE_VARIABLE ? parser->next++->text : ml_expect_name(parser);
        type = named(ml_node(parser, NODE_NAME, start, NULL, 0), name);
    }
    while (parser->next->kind == ML_WORD && ml_is_among(parser->next->text, "list ms option")) {
        const char *name = parser->next++->text;
        type = named(ml_node(parser, NODE_NAME, start, &type, 1), name);
    }
    return type;
}

MlNode *ml_parse_type(MlParser *parser) {
    SourceSpan start = parser->next->at;
    Nodes factors = {0};
    ml_descend(parser);
    do
        VEC_PUSH(factors, parse_simple_type(parser));
    while (ml_accept(parser, "*"));
    MlNode *type = ml_node_of(parser, NODE_TUPLE, start, &factors);
    type = type->count == 1 ? type->items[0] : type;
    if (ml_accept(parser, "->")) {
        MlNode *sides[] = {type, ml_parse_type(parser)};
        type = ml_node(parser, NODE_ARROW, start, sides, 2);
    }
    parser->depth--;
    return type;
}

// Appends the clause's pattern and body, and returns how many arguments it takes one after another.
static size_t parse_clause(MlParser *parser, Nodes *cases) {
    SourceSpan start = parser->next->at;
    Nodes arguments = {0};
    do
        VEC_PUSH(arguments, ml_parse_atom(parser));
    while (ml_starts_atom(parser));
    MlNode *pattern = ml_node_of(parser, NODE_TUPLE, start, &arguments);
    MlNode *typed[] = {NULL, ml_accept(parser, ":") ? ml_parse_type(parser) : NULL};
    ml_expect(parser, "=");
    typed[0] = ml_parse_expression(parser);
    VEC_PUSH(*cases, pattern->count == 1 ? pattern->items[0] : pattern);
    VEC_PUSH(*cases, typed[1] ? ml_node(parser, NODE_TYPED, typed[0]->at, typed, 2) : typed[0]);
    return pattern->count;
}

// `fun f p q = e` is `fn a => fn b => case (a, b) of (p, q) => e`.
static MlNode *curry(MlParser *parser, MlNode *clauses, size_t arity) {
    SourceSpan start = clauses->at;
    Nodes names = {0}, cases = {0};
    for (size_t i = 0; i < arity; i++)
        VEC_PUSH(names, named(ml_node(parser, NODE_NAME, start, NULL, 0),
                              arena_format(parser->arena, "argument %zu", i)));
    MlNode *subject = ml_node_of(parser, NODE_TUPLE, start, &names);
    VEC_PUSH(cases, subject);
    VEC_APPEND(cases, clauses->items, clauses->count);
    MlNode *function = ml_node_of(parser, NODE_CASE, start, &cases);
    for (size_t i = arity; i-- > 0;) {
        MlNode *parts[] = {arena_copy(parser->arena, subject->items[i], 1, sizeof(MlNode)),
                           function};
        function = ml_node(parser, NODE_FN, start, parts, 2);
    }
    return function;
}

static MlNode *parse_function(MlParser *parser) {
    SourceSpan start = parser->next->at;
    const char *name = ml_expect_name(parser);
    Nodes cases = {0};
    size_t arity = parse_clause(parser, &cases);
    while (ml_accept(parser, "|")) {
        ml_expect(parser, name);
        if (parse_clause(parser, &cases) != arity)
            ml_fail(parser, "this function's clauses take different numbers of arguments");
    }
    MlNode *function = ml_node_of(parser, NODE_FN, start, &cases);
    return named(arity > 1 ? curry(parser, function, arity) : function, name);
}

static MlNode *parse_recursive_value(MlParser *parser) {
    const char *name = ml_expect_name(parser);
    ml_expect(parser, "=");
    if (!ml_is_word(parser->next, "fn"))
        ml_refuse(parser, "`fn`");
    return named(ml_parse_expression(parser), name);
}

// Values declared together do not see one another, just as the items of a tuple do not.
static MlNode *parse_values(MlParser *parser, SourceSpan start) {
    Nodes patterns = {0}, values = {0};
    do {
        VEC_PUSH(patterns, ml_parse_pattern(parser));
        ml_expect(parser, "=");
        VEC_PUSH(values, ml_parse_expression(parser));
    } while (ml_accept(parser, "and"));
    MlNode *sides[] = {ml_node_of(parser, NODE_TUPLE, start, &patterns),
                       ml_node_of(parser, NODE_TUPLE, start, &values)};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = sides[i]->count == 1 ? sides[i]->items[0] : sides[i];
    return ml_node(parser, NODE_VAL, start, sides, 2);
}

bool ml_starts_declaration(const MlToken *token) {
    return token->kind == ML_END ||
           (token->kind == ML_WORD &&
            ml_is_among(token->text, "; val fun exception datatype type local structure signature "
                                     "functor open infix infixr nonfix"));
}

MlNode *ml_parse_declaration(MlParser *parser) {
    // Nothing can handle an exception, so its name is all that `raise` needs.
    while (ml_accept(parser, ";") || ml_is_word(parser->next, "exception")) {
        if (ml_accept(parser, "exception") && *ml_expect_name(parser) && ml_accept(parser, "of"))
            ml_parse_type(parser);
    }
    SourceSpan start = parser->next->at;
    bool is_value = ml_accept(parser, "val");
    MlNode *declaration = NULL;
    if (is_value && !ml_accept(parser, "rec")) {
        declaration = parse_values(parser, start);
    } else if (is_value || ml_accept(parser, "fun")) {
        Nodes functions = {0};
        do
            VEC_PUSH(functions, is_value ? parse_recursive_value(parser) : parse_function(parser));
        while (ml_accept(parser, "and"));
        declaration = ml_node_of(parser, NODE_FUNS, start, &functions);
    }
    return parser->failure->failed ? NULL : declaration;
}
