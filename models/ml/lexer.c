#include "models/ml/lexer.h"

#include "engine/base/text.h"

#include <ctype.h>
#include <errno.h>

bool ml_is_word(const MlToken *token, const char *word) {
    return token->kind == ML_WORD && strcmp(token->text, word) == 0;
}

bool ml_is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

bool ml_is_name(const MlToken *token) {
    return token->kind == ML_WORD && isalpha((unsigned char)token->text[0]) &&
           !ml_is_among(token->text, "abstype and andalso as case datatype div do else end "
                                     "exception fn fun functor handle if in infix infixr let local "
                                     "mod nonfix of op open orelse raise rec signature structure "
                                     "then type val while with withtype");
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '\'';
}

static bool is_symbol(char byte) {
    return byte && strchr("!%&$#+-/:<=>?@\\~`^|*", byte);
}

// Each of these returns the end of what it read.

static const char *mistake(MlToken *token, const char *message, const char *end) {
    *token = (MlToken){.kind = ML_MISTAKE, .text = message};
    return end;
}

static const char *skip_blanks(const char *at) {
    const char *outermost = at;
    for (size_t depth = 0;; at++) {
        if (at[0] == '(' && at[1] == '*') {
            outermost = depth++ == 0 ? at : outermost;
            at++;
        } else if (depth > 0 && at[0] == '*' && at[1] == ')') {
            depth--;
            at++;
        } else if (!*at || (depth == 0 && !isspace((unsigned char)*at))) {
            return depth > 0 ? outermost : at;
        }
    }
}

static const char *read_number(const char *at, MlToken *token) {
    bool negative = *at == '~';
    char *end;
    errno = 0;
    int64_t size = strtoll(at + negative, &end, strncmp(at + negative, "0x", 2) == 0 ? 16 : 10);
    if ((*end == '.' || *end == 'e' || *end == 'E') &&
        isdigit((unsigned char)end[1 + (end[1] == '~')]))
        return mistake(token, "real numbers, and so real time, are not supported",
                       end + strspn(end, "0123456789.eE"));
    if (errno != 0)
        return mistake(token, "this number does not fit 63 bits", end);
    *token = (MlToken){.kind = ML_INTEGER, .number = negative ? -size : size};
    return end;
}

// NULL if it is none that we know. `at` follows the backslash.
static const char *read_escape(const char *at, Text *text) {
    static const char letters[] = "abtnvfr\"\\", meanings[] = "\a\b\t\n\v\f\r\"\\";
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        text_append(text, &meanings[letter - letters], 1);
        return at + 1;
    }
    if (strspn(at, "0123456789") >= 3) {
        int code = (at[0] - '0') * 100 + (at[1] - '0') * 10 + (at[2] - '0');
        text_append(text, (char[]){(char)code}, 1);
        return code > 0 && code < 128 ? at + 3 : NULL;
    }
    at += strspn(at, " \t\r\n");
    return *at == '\\' ? at + 1 : NULL;
}

static const char *read_string(const char *start, MlToken *token, Arena *arena) {
    Text text = {0};
    const char *at = start + 1;
    while (at && *at && *at != '"') {
        if (*at == '\\')
            at = read_escape(at + 1, &text);
        else
            text_append(&text, at++, 1);
    }
    *token = (MlToken){.kind = ML_STRING, .text = arena_format(arena, "%s", text_string(&text))};
    VEC_FREE(text);
    if (!at)
        return mistake(token, "this string has an escape that is not supported", strchr(start, 0));
    return *at ? at + 1 : mistake(token, "this string is never closed", at);
}

static const char *read_token(const char *at, MlToken *token, Arena *arena) {
    const char *end = at + 1;
    if (at[0] == '(' && at[1] == '*')
        return mistake(token, "this comment is never closed", strchr(at, '\0'));
    if (isdigit((unsigned char)at[*at == '~']))
        return read_number(at, token);
    if (at[*at == '#'] == '"') {
        end = read_string(at + (*at == '#'), token, arena);
        if (*at == '#' && token->kind == ML_STRING)
            token->kind = ML_CHARACTER;
        return end;
    }
    if (isalpha((unsigned char)*at) || *at == '\'')
        while (is_name_byte(*end) || (*end == '.' && isalpha((unsigned char)end[1])))
            end++;
    else if (is_symbol(*at))
        while (is_symbol(*end) && !(*at == '`' && *end == '~'))
            end++;
    else if (*at == '.')
        end = at + strspn(at, ".");
    else
        while ((*end & 0xC0) == 0x80)
            end++;
    *token = (MlToken){.kind = *at == '\'' ? ML_TYPE_VARIABLE : ML_WORD,
                       .text = arena_format(arena, "%.*s", (int)(end - at), at)};
    return end;
}

const MlToken *ml_tokens(const char *text, const uint32_t *offsets, SourceSpan elsewhere,
                         Arena *arena) {
    VEC(MlToken) tokens = {0};
    for (const char *at = text, *end; *(at = skip_blanks(at)); at = end) {
        MlToken token;
        end = read_token(at, &token, arena);
        token.at = offsets
                       ? (SourceSpan){offsets[at - text], offsets[end - text] - offsets[at - text]}
                       : elsewhere;
        VEC_PUSH(tokens, token);
    }
    MlToken last = {ML_END, "", 0, tokens.count > 0 ? VEC_LAST(tokens).at : elsewhere};
    VEC_PUSH(tokens, last);
    const MlToken *copy = ARENA_COPY_VEC(arena, tokens);
    VEC_FREE(tokens);
    return copy;
}
