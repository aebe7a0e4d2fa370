#include "dsl/syntax/parser.h"

#include "engine/pattern/functions.h"

void parser_free(Parser *parser) {
    arena_free(&parser->arena);
    key_set_free(&parser->spellings);
    VEC_FREE(parser->symbols);
    VEC_FREE(parser->broken);
}

Symbol *parser_symbol(Parser *parser, const char *name, size_t length) {
    uint32_t index = key_set_add(&parser->spellings, name, length);
    if (index == parser->symbols.count) {
        const char *kept = parser->spellings.keys.items[index].bytes;
        Symbol symbol = {.name = kept, .built_in = function_find(kept)};
        VEC_PUSH(parser->symbols, KEEP(parser, symbol));
    }
    return parser->symbols.items[index];
}

Syntax syntax_leaf(Parser *parser, SyntaxKind kind, SourceSpan at) {
    if (++parser->node_count > SYNTAX_NODES_MAX)
        FAIL(parser, at,
             "the piece holds more than %d names and numbers, which is the limit; write what "
             "repeats with a for loop",
             SYNTAX_NODES_MAX);
    return (Syntax){.kind = (uint16_t)kind, .at = at};
}

Syntax syntax_constant(Parser *parser, Value constant, SourceSpan at) {
    Syntax leaf = syntax_leaf(parser, SYNTAX_CONSTANT, at);
    leaf.constant = constant;
    return leaf;
}

Syntax syntax_node(Parser *parser, SyntaxKind kind, uint32_t start, const Syntax *items,
                   size_t count) {
    Syntax node = syntax_leaf(parser, kind, scan_since(&parser->scanner, start));
    node.items = arena_copy(&parser->arena, items, count, sizeof *items);
    node.count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        node.depth = (uint16_t)MAX_OF(node.depth, items[i].depth + 1);
    if (node.depth > CHAIN_DEPTH_MAX)
        FAIL(parser, scan_here(&parser->scanner),
             "this chain is more than %d operations long, which is the limit", CHAIN_DEPTH_MAX);
    return node;
}

Syntax syntax_operator(Parser *parser, Operator op, uint32_t start, const Syntax *items,
                       size_t count) {
    Syntax node = syntax_node(parser, SYNTAX_OPERATOR, start, items, count);
    node.op = op;
    return node;
}

Syntax syntax_expected(Parser *parser, const char *what) {
    scan_expected(&parser->scanner, what);
    return (Syntax){.kind = SYNTAX_BROKEN};
}
