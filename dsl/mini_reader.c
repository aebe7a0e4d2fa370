#include "dsl/mini_reader.h"

#include <ctype.h>

char mini_peek_at(const MiniParser *parser, size_t ahead) {
    if (parser->maker.failed || ahead >= (size_t)(parser->end - parser->at))
        return '\0';
    return parser->at[ahead];
}

char mini_peek(const MiniParser *parser) {
    return mini_peek_at(parser, 0);
}

char mini_peek_past_spaces(MiniParser *parser) {
    while (isspace((unsigned char)mini_peek(parser)))
        parser->at++;
    return mini_peek(parser);
}

bool mini_take(MiniParser *parser, char wanted) {
    bool found = mini_peek_past_spaces(parser) == wanted;
    parser->at += found;
    return found;
}

bool mini_is_among(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter);
}

SourceSpan mini_span_from(const MiniParser *parser, const char *start) {
    const char *end = parser->at;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return (SourceSpan){parser->offset + (uint32_t)(start - parser->text),
                        (uint32_t)MAX_OF(end - start, 1)};
}

Maker *mini_maker_from(MiniParser *parser, const char *start) {
    parser->maker.at = mini_span_from(parser, start);
    return &parser->maker;
}

Value mini_fail_here(MiniParser *parser, const char *expected) {
    char found = mini_peek_past_spaces(parser);
    SourceSpan at = mini_span_from(parser, parser->at);
    if (isgraph((unsigned char)found))
        return maker_fail(&parser->maker, at, "expected %s, not `%c`", expected, found);
    return maker_fail(&parser->maker, at, "expected %s", expected);
}

bool mini_is_letter(char letter) {
    return isalnum((unsigned char)letter) || (unsigned char)letter >= 0x80;
}

bool mini_starts_word(const MiniParser *parser) {
    size_t at = mini_peek(parser) == '-';
    if (mini_peek_at(parser, at) == '.')
        return isdigit((unsigned char)mini_peek_at(parser, at + 1));
    return at == 0 ? mini_is_letter(mini_peek(parser))
                   : isdigit((unsigned char)mini_peek_at(parser, at));
}

void mini_skip_word(MiniParser *parser) {
    bool is_ratio = isdigit((unsigned char)mini_peek(parser)) || mini_peek(parser) == '-';
    for (parser->at++;; parser->at++) {
        char letter = mini_peek(parser), next = mini_peek_at(parser, 1);
        bool joins = (mini_is_among(letter, ".-&") || (letter == '\'' && parser->in_chord)) &&
                     mini_is_letter(next);
        if (!mini_is_letter(letter) && !mini_is_among(letter, "_#^") && !joins &&
            !(letter == '%' && is_ratio && isdigit((unsigned char)next)))
            return;
    }
}

Rat mini_number_in(const char *word, size_t length) {
    const char *ratio = memchr(word, '%', length);
    if (ratio)
        return rat_div(rat_parse(word, (size_t)(ratio - word)),
                       rat_parse(ratio + 1, length - (size_t)(ratio + 1 - word)));
    bool is_name = length > 1 && word[0] == '0' && isdigit((unsigned char)word[1]);
    return is_name ? RAT_INVALID : rat_parse(word, length);
}
