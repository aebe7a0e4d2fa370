#include "strudel/js/tokens.h"

#include "dsl/syntax/names.h"

#include <utf8proc.h>

typedef struct {
    const char *text, *next;
    JsTokens *tokens;
    Failure *failure;
    uint32_t open[JS_NESTING_MAX];
    size_t depth;
} JsScanner;

static SourceSpan one_byte(const JsScanner *scanner, const char *at) {
    return (SourceSpan){(uint32_t)(at - scanner->text), 1};
}

// What passes here may be copied into the piece, and has none of the layout's marks in it.
static bool check_characters(const char *text, size_t length, Failure *failure) {
    for (size_t i = 0; i < length;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text + i,
                                                 (utf8proc_ssize_t)(length - i), &code);
        SourceSpan at = {(uint32_t)i, 1};
        if (size <= 0)
            return failure_set(failure, at, "this is not UTF-8 text; save the song as UTF-8");
        if (utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\t' && code != '\n' &&
            code != '\r')
            return failure_set(failure, at,
                               "this is a control character; save the song as plain UTF-8 text");
        i += (size_t)size;
    }
    return true;
}

size_t js_comment_length(const char *text) {
    if (text[0] != '/')
        return 0;
    if (text[1] == '/')
        return strcspn(text, "\r\n");
    const char *end = text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

static void skip_gap(JsScanner *scanner, JsToken *token) {
    for (;;) {
        const char *at = scanner->next;
        size_t length = js_comment_length(at);
        token->follows_comment |= length > 0;
        if (length == 0)
            length = *at == '\n' || *at == '\r'            ? 1
                     : strncmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3
                                                           : space_length(at);
        if (length == 0)
            return;
        token->starts_line |= memchr(at, '\n', length) || memchr(at, '\r', length);
        scanner->next += length;
    }
}

static const char *name_end(const char *at) {
    while (*at == '$' || word_length(at) > 0)
        at += *at == '$' ? 1 : word_length(at);
    return at;
}

static const char *number_end(const char *at) {
    at += strspn(at, "0123456789");
    if (*at == '.')
        at += 1 + strspn(at + 1, "0123456789");
    if ((*at == 'e' || *at == 'E') && (at[1] == '-' || at[1] == '+'))
        at += 2;
    return at + word_length(at);
}

static bool read_string(JsScanner *scanner, JsToken *token) {
    const char *start = scanner->next, *at = start + 1;
    size_t braces = 0;
    token->kind = JS_TOKEN_STRING;
    for (; *at != *start || braces > 0; at++) {
        if (*start == '`' ? !*at : is_line_end(*at))
            return failure_set(scanner->failure, one_byte(scanner, start),
                               *start == '`' ? "this backtick is never closed"
                                             : "this quote is not closed on its line");
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*start == '`' && *at == '{' && (braces > 0 || at[-1] == '$')) {
            token->kind = JS_TOKEN_TEMPLATE;
            braces++;
        } else if (*at == '}' && braces > 0) {
            braces--;
        }
    }
    scanner->next = at + 1;
    return true;
}

// A slash divides only where a value has just ended.
static const char *regex_end(const JsScanner *scanner) {
    if (*scanner->next != '/' || scanner->tokens->count == 0)
        return NULL;
    const JsToken *before = &VEC_LAST(*scanner->tokens);
    if (before->kind != JS_TOKEN_SIGN || strchr(")]}", scanner->text[before->at.offset]))
        return NULL;
    for (const char *at = scanner->next + 1; !is_line_end(*at); at++) {
        if (*at == '/')
            return name_end(at + 1);
        at += *at == '\\' && !is_line_end(at[1]);
    }
    return NULL;
}

static bool pair_bracket(JsScanner *scanner) {
    static const char openers[] = "([{", closers[] = ")]}";
    const char *at = scanner->next, *closer = strchr(closers, *at);
    uint32_t index = (uint32_t)scanner->tokens->count;
    if (strchr(openers, *at)) {
        if (scanner->depth == JS_NESTING_MAX)
            return failure_set(scanner->failure, one_byte(scanner, at),
                               "brackets may be at most %d deep", JS_NESTING_MAX);
        scanner->open[scanner->depth++] = index;
    } else if (closer) {
        if (scanner->depth == 0)
            return failure_set(scanner->failure, one_byte(scanner, at), "this `%c` closes nothing",
                               *at);
        JsToken *opener = &scanner->tokens->items[scanner->open[--scanner->depth]];
        if (scanner->text[opener->at.offset] != openers[closer - closers])
            return failure_set(scanner->failure, one_byte(scanner, at),
                               "this `%c` comes while a `%c` is still open", *at,
                               scanner->text[opener->at.offset]);
        opener->partner = index;
    }
    return true;
}

static bool read_sign(JsScanner *scanner) {
    static const char *const long_signs[] = {
        ">>>", "===", "!==", "...", "=>", "==", "!=", "<=", ">=", "&&", "||",
        "??",  "**",  "++",  "--",  "+=", "-=", "*=", "/=", "%=", "<<", ">>"};
    const char *at = scanner->next;
    if (at[0] == '/' && at[1] == '*')
        return failure_set(scanner->failure, one_byte(scanner, at), "this comment is never closed");
    if (!strchr("()[]{}.,;:?!~+-*/%<>=&|^", *at))
        return failure_set(scanner->failure, one_byte(scanner, at),
                           "`%.*s` has no meaning in JavaScript", (int)character_length(at), at);
    size_t length = 1;
    for (size_t i = 0; length == 1 && i < COUNT_OF(long_signs); i++)
        if (strncmp(at, long_signs[i], strlen(long_signs[i])) == 0)
            length = strlen(long_signs[i]);
    bool paired = pair_bracket(scanner);
    scanner->next += length;
    return paired;
}

static bool read_token(JsScanner *scanner, JsToken *token) {
    const char *at = scanner->next, *regex = regex_end(scanner);
    if (!*at) {
        token->kind = JS_TOKEN_END;
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        token->kind = JS_TOKEN_NUMBER;
        scanner->next = number_end(at);
    } else if (*at == '$' || starts_name(at)) {
        token->kind = JS_TOKEN_NAME;
        scanner->next = name_end(at);
    } else if (strchr("\"'`", *at)) {
        return read_string(scanner, token);
    } else if (regex) {
        token->kind = JS_TOKEN_REGEX;
        scanner->next = regex;
    } else {
        token->kind = JS_TOKEN_SIGN;
        return read_sign(scanner);
    }
    return true;
}

bool js_tokens_read(const char *text, size_t length, JsTokens *tokens, Failure *failure) {
    if (!check_characters(text, length, failure))
        return false;
    JsScanner scanner = {.text = text, .next = text, .tokens = tokens, .failure = failure};
    do {
        JsToken token = {.gap = (uint32_t)(scanner.next - text)};
        skip_gap(&scanner, &token);
        token.at.offset = (uint32_t)(scanner.next - text);
        if (!read_token(&scanner, &token))
            return false;
        token.at.length = (uint32_t)(scanner.next - text) - token.at.offset;
        VEC_PUSH(*tokens, token);
    } while (VEC_LAST(*tokens).kind != JS_TOKEN_END);
    if (scanner.depth == 0)
        return true;
    SourceSpan open = tokens->items[scanner.open[scanner.depth - 1]].at;
    return failure_set(failure, open, "this `%c` is never closed", text[open.offset]);
}
