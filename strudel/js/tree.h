// The declarative part of JavaScript as a tree. The rest of the language is stepped over, and
// becomes JS_OTHER.
#pragma once
#include "engine/base/arena.h"
#include "strudel/js/tokens.h"

typedef enum {
    JS_NUMBER,   // text
    JS_STRING,   // text, without its quotes
    JS_NAME,     // text
    JS_ARRAY,    // items
    JS_OBJECT,   // items, which are pairs
    JS_PAIR,     // text: left
    JS_CALL,     // left(items)
    JS_MEMBER,   // left.text
    JS_INDEX,    // left[right]
    JS_FUNCTION, // (items) => left
    JS_SIGNED,   // text left, where the text is + or -
    JS_BINARY,   // left text right
    JS_CHOICE,   // left ? items[0] : items[1]
    JS_OTHER,    // text says what it is, as in "a loop"
} JsKind;

typedef struct JsNode JsNode;
struct JsNode {
    JsKind kind;
    uint32_t id;
    uint32_t first, last; // tokens
    uint32_t pivot;       // a member's dot, or the bracket that closes the items
    const char *text;
    const JsNode *left, *right;
    const JsNode *const *items;
    size_t count;
};

typedef enum { JS_DEFINITION, JS_LABELLED, JS_EXPRESSION } JsStatementKind;

typedef struct {
    JsStatementKind kind;
    const char *name; // that is defined, or the label
    const JsNode *value;
    uint32_t first, last;
} JsStatement;

// All zeros is an empty one.
typedef struct {
    const char *text; // the caller's
    JsTokens tokens;
    VEC(JsStatement) statements;
    uint32_t node_count;
    Arena arena;
} JsProgram;

// The program must be freed, even after a failure.
bool js_parse(const char *text, size_t length, JsProgram *program, Failure *failure);
void js_program_free(JsProgram *program);

static inline SourceSpan js_span(const JsProgram *program, uint32_t first, uint32_t last) {
    SourceSpan from = program->tokens.items[first].at, to = program->tokens.items[last].at;
    return (SourceSpan){from.offset, to.offset + to.length - from.offset};
}
