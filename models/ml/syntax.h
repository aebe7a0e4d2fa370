// CPN ML as trees. Patterns are parsed as expressions, and told apart when types are checked.
#pragma once
#include "models/ml/lexer.h"

// Far deeper than inscriptions go, and safe for the walks that follow. A long sum counts once.
enum { ML_DEPTH_MAX = 400 };

typedef enum {
    NODE_INTEGER,
    NODE_STRING,
    NODE_CHARACTER,
    NODE_NAME,
    NODE_TUPLE,  // with no items, the unit
    NODE_RECORD, // of NODE_FIELDs
    NODE_FIELD,  // `name` is its label
    NODE_LIST,
    NODE_SELECTOR, // #name
    NODE_APPLY,    // function, argument
    NODE_SUM,      // multisets joined by ++ or +++
    NODE_ANDALSO,
    NODE_ORELSE,
    NODE_IF,
    NODE_CASE,  // a subject, then a pattern and a body for each case
    NODE_FN,    // a pattern and a body for each case
    NODE_LET,   // a declaration, and what it serves
    NODE_VAL,   // pattern, value
    NODE_FUNS,  // NODE_FNs, each with a `name`, that may call one another
    NODE_TYPED, // expression, type
    NODE_RAISE, // `name` is the exception
    NODE_WILDCARD,
    NODE_AS,    // two patterns
    NODE_DELAY, // tokens @+ delay
    NODE_STAMP, // tokens @ time
    NODE_ARROW, // the type of a function; other types are a NAME applied to an item, a TUPLE or a
                // RECORD
} NodeKind;

typedef struct MlNode MlNode;
struct MlNode {
    NodeKind kind;
    SourceSpan at;
    const char *name; // or a string's text
    int64_t number;
    MlNode **items;
    size_t count;
    unsigned depth;
    bool is_open;  // a record pattern that ends in `...`
    bool is_timed; // it has a DELAY or STAMP inside
    // Filled in when types are checked:
    struct Type *type;
    struct MlSymbol *symbol;
    enum { TOKENS_ONE, TOKENS_MANY, TOKENS_COUNTED } form; // as an inscription
};

// After a failure it stands at the end, and what it returns has no meaning, but is never NULL.
typedef struct {
    const MlToken *next;
    Arena *arena;
    Failure *failure;
    unsigned depth;
} MlParser;

typedef VEC(MlNode *) Nodes;

bool ml_accept(MlParser *parser, const char *word);
void ml_expect(MlParser *parser, const char *word);
void ml_expect_end(MlParser *parser);
const char *ml_expect_name(MlParser *parser);
// Fails with "expected `what`".
void ml_refuse(MlParser *parser, const char *what);
// Fails at the next token.
void ml_fail(MlParser *parser, const char *message);

// Counts a level of nesting; the caller takes it off `depth` again.
void ml_descend(MlParser *parser);
// A node that stretches from `start` to the last token read.
MlNode *ml_node(MlParser *parser, NodeKind kind, SourceSpan start, MlNode *const *items,
                size_t count);
// The same, and frees the list.
MlNode *ml_node_of(MlParser *parser, NodeKind kind, SourceSpan start, Nodes *items);

MlNode *ml_parse_expression(MlParser *parser);
// An expression that may have time stamps.
MlNode *ml_parse_inscription(MlParser *parser);
MlNode *ml_parse_pattern(MlParser *parser);
bool ml_starts_atom(const MlParser *parser);
MlNode *ml_parse_atom(MlParser *parser);
MlNode *ml_parse_type(MlParser *parser);
// Whether a declaration, whether we can read it or not, may start here.
bool ml_starts_declaration(const MlToken *token);
// A NODE_VAL or NODE_FUNS; NULL where none starts, or after a failure.
MlNode *ml_parse_declaration(MlParser *parser);
