// JavaScript's text as tokens. Each knows the spaces and comments before it, and each bracket its
// partner.
#pragma once
#include "engine/base/failure.h"
#include "engine/base/memory.h"

enum { JS_NESTING_MAX = 100 };

typedef enum {
    JS_TOKEN_NAME,
    JS_TOKEN_NUMBER,
    JS_TOKEN_STRING,
    JS_TOKEN_SIGN,
    JS_TOKEN_TEMPLATE, // a string with `${…}` in it
    JS_TOKEN_REGEX,
    JS_TOKEN_END,
} JsTokenKind;

typedef struct {
    JsTokenKind kind;
    SourceSpan at;
    uint32_t gap;     // where the spaces and comments before it start
    uint32_t partner; // of an opening bracket
    bool starts_line, follows_comment;
} JsToken;

typedef VEC(JsToken) JsTokens;

// The last token is JS_TOKEN_END. The caller frees the tokens, even after a failure.
bool js_tokens_read(const char *text, size_t length, JsTokens *tokens, Failure *failure);

// The length of the comment that starts here, or 0. One that is not closed has none.
size_t js_comment_length(const char *text);
