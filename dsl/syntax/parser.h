// Text to a syntax tree. A statement with an error is reported and left out, and the rest is read.
#pragma once
#include "dsl/report.h"
#include "dsl/syntax/scanner.h"
#include "dsl/syntax/tree.h"

// Operators and calls in one chain. A long voice has fifty; each is a level of recursion later on.
enum { CHAIN_DEPTH_MAX = 1000 };
// Names, numbers and calls in one text: some 200,000 transitions written out.
enum { SYNTAX_NODES_MAX = 1500000 };

// Set `scanner.text`, `store` and `reporter`, and zero the rest.
typedef struct {
    Scanner scanner;
    Store *store; // receives texts and patterns
    Reporter *reporter;
    Arena arena;
    KeySet spellings;
    VEC(Symbol *) symbols;  // numbered as `spellings` are
    VEC(SourceSpan) broken; // the statements that were left out
    size_t node_count;
    unsigned block_depth;
    bool in_part;
} Parser;

void parser_free(Parser *parser);
Symbol *parser_symbol(Parser *parser, const char *name, size_t length);

Block parse_piece(Parser *parser);
// The statements of a used file, whose text is at `offset`.
Block parse_used_file(Parser *parser, uint32_t offset);
// The whole text as one expression, which may be a broken one. False if it is a piece instead.
bool parse_bare_expression(Parser *parser, Syntax *expression);
// "NAME=EXPR" at `offset`, as a `let`; NULL after an error.
const Statement *parse_definition(Parser *parser, uint32_t offset);
// An expression within a formula.
bool parse_embedded(Parser *parser, SourceSpan at, Syntax *expression, Failure *failure);

// The rest is shared by the parser's own files.

// Moves a VEC into the arena, as the initialiser of a LIST.
#define KEEP_LIST(parser, list, vec)                                                               \
    ((list).items = ARENA_COPY_VEC(&(parser)->arena, vec), (list).count = (vec).count,             \
     VEC_FREE(vec))
#define KEEP(parser, item) arena_copy(&(parser)->arena, &(item), 1, sizeof(item))
#define FAIL(parser, at, ...) failure_set(&(parser)->scanner.failure, at, __VA_ARGS__)

Syntax syntax_leaf(Parser *parser, SyntaxKind kind, SourceSpan at);
Syntax syntax_constant(Parser *parser, Value constant, SourceSpan at);
// Spans from `start` to the last thing taken.
Syntax syntax_node(Parser *parser, SyntaxKind kind, uint32_t start, const Syntax *items,
                   size_t count);
Syntax syntax_operator(Parser *parser, Operator op, uint32_t start, const Syntax *items,
                       size_t count);
Syntax syntax_expected(Parser *parser, const char *what);

// literals.c
bool starts_number(const char *text);
Syntax parse_number(Parser *parser);
// `#c4` or `#Am7`.
Syntax parse_note_or_chord(Parser *parser);
Syntax parse_text(Parser *parser);
Syntax parse_mini(Parser *parser);
Syntax parse_identifier(Parser *parser, const char *what);
// A name that may hold `.`, `-` and `{…}`, or any name in quotes.
Syntax parse_node_name(Parser *parser, const char *what);
// The same without quotes; it may start with a digit.
Syntax parse_joined_word(Parser *parser);
// Quoted text in which `{…}` is filled in.
Syntax parse_quoted_template(Parser *parser);
// The rest of the statement as it stands, for another parser to read.
Syntax parse_raw_text(Parser *parser);

// expressions.c
Syntax parse_expression(Parser *parser);
// Stops before a `=>`.
Syntax parse_condition(Parser *parser);
// One operand, with the methods chained to it.
Syntax parse_operand(Parser *parser);
// `(a)`, `(a, b)`, `[a, b]` or `{a}`, whichever is next.
Syntax parse_bracketed(Parser *parser);
// `4`, `-1/8`, `{n}/4` or `(d)`: a number where a whole expression would swallow what follows.
Syntax parse_quantity(Parser *parser, const char *what);
// Each appends what is in the round brackets that come next, and is false if there are none.
bool parse_arguments(Parser *parser, SyntaxVec *out);
bool parse_parameters(Parser *parser, SyntaxVec *out);

// net_lines.c
#define RING_FORMS "a ring takes (PULSES, STEPS), (PULSES, STEPS, ROTATION), or steps in quotes"
void parse_place_or_chain(Parser *parser, Statement *statement);
void parse_ring(Parser *parser, Statement *statement);
void parse_sections(Parser *parser, Statement *statement);
Side parse_side(Parser *parser);

// midi_line.c
void parse_midi_line(Parser *parser, Statement *statement);

// directives.c
// The index of the word that comes next, whatever its letter case.
int parse_choice(Parser *parser, const char *const *words, size_t count, const char *what);
void parse_directive(Parser *parser, Statement *statement);
void parse_header(Parser *parser, Statement *statement);

// statements.c
const Block *parse_block(Parser *parser);
const Loop *parse_loop(Parser *parser);

// wiring.c
void parse_part(Parser *parser, Statement *statement);
void parse_ports(Parser *parser, Statement *statement);
void parse_join(Parser *parser, Statement *statement);
