#include "dsl/mini_reader.h"

#include "engine/pattern/harmony.h"
#include "engine/pattern/readings.h"

#include <ctype.h>
#include <utf8proc.h>

char mini_peek_at(const MiniParser *parser, size_t ahead) {
    if (parser->maker.failed || ahead >= (size_t)(parser->end - parser->at))
        return '\0';
    return parser->at[ahead];
}

char mini_peek(const MiniParser *parser) {
    return mini_peek_at(parser, 0);
}

// The length of the space at `at`, or 0. Text pasted from a web page or a chat brings no-break and
// zero-width spaces, soft hyphens and direction marks, none of which can be seen.
static size_t blank_length(const MiniParser *parser, const char *at) {
    if (parser->maker.failed || at >= parser->end)
        return 0;
    if ((unsigned char)*at < 0x80)
        return isspace((unsigned char)*at) != 0;
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)at, parser->end - at, &code);
    utf8proc_category_t category = utf8proc_category(code);
    return length > 0 && category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF
               ? (size_t)length
               : 0;
}

// The length of the letter or digit at `at`, in any script, or 0. Dashes, quotes and the like from
// a word processor are no letters, so that they are reported and do not become a sound's name.
static size_t letter_length(const MiniParser *parser, const char *at) {
    if (parser->maker.failed || at >= parser->end)
        return 0;
    if ((unsigned char)*at < 0x80)
        return isalnum((unsigned char)*at) != 0;
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)at, parser->end - at, &code);
    utf8proc_category_t category = utf8proc_category(code);
    bool is_letter = (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) ||
                     category == UTF8PROC_CATEGORY_SO;
    return length > 0 && is_letter ? (size_t)length : 0;
}

char mini_peek_past_spaces(MiniParser *parser) {
    for (size_t length; (length = blank_length(parser, parser->at)) > 0;)
        parser->at += length;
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
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)parser->at, parser->end - parser->at, &code);
    if (found && length > 1)
        return maker_fail(
            &parser->maker, at,
            "expected %s, not `%.*s`; type it again with the plain sign from your keyboard",
            expected, (int)length, parser->at);
    if (isgraph((unsigned char)found))
        return maker_fail(&parser->maker, at, "expected %s, not `%c`", expected, found);
    return maker_fail(&parser->maker, at, "expected %s", expected);
}

static bool is_truth_run(const char *word, size_t length) {
    while (length > 0 && mini_is_among(word[length - 1], "tf10_-"))
        length--;
    return length == 0;
}

bool mini_starts_word(const MiniParser *parser) {
    char first = mini_peek(parser);
    size_t at = first == '-' || first == '+';
    if (at > 0 && parser->words == MINI_TRUTHS)
        return false;
    if (mini_peek_at(parser, at) == '.')
        return isdigit((unsigned char)mini_peek_at(parser, at + 1));
    if (at == 0)
        return letter_length(parser, parser->at) > 0;
    // `-e` is an eighth backwards, but `-bd` is a rest and a drum.
    return isdigit((unsigned char)mini_peek_at(parser, at)) ||
           (first == '-' && mini_is_among(mini_peek_at(parser, at), "whtqfxes") &&
            letter_length(parser, parser->at + at + 1) == 0);
}

static void skip_plain_word(MiniParser *parser) {
    bool is_ratio = mini_is_among(mini_peek(parser), "0123456789+-");
    bool in_chord = parser->words >= MINI_CHORDS;
    parser->at += MAX_OF(letter_length(parser, parser->at), 1);
    for (;;) {
        char letter = mini_peek(parser);
        size_t length = letter_length(parser, parser->at);
        bool joins = (mini_is_among(letter, ".-&") || (letter == '\'' && in_chord)) &&
                     letter_length(parser, parser->at + 1) > 0;
        if (length == 0 && !mini_is_among(letter, "_#^") && !joins &&
            !(letter == '%' && is_ratio && isdigit((unsigned char)mini_peek_at(parser, 1))))
            return;
        parser->at += MAX_OF(length, 1);
    }
}

// Copies what is left of the text from `start`, as far as any note or chord could reach.
enum { SYMBOL_MAX_BYTES = 48 };
static void copy_ahead(const MiniParser *parser, const char *start, char copy[SYMBOL_MAX_BYTES]) {
    size_t length = MIN_OF((size_t)(parser->end - start), SYMBOL_MAX_BYTES - 1);
    memcpy(copy, start, length);
    copy[length] = '\0';
}

// The signs in C/E, C+, C- and C7(b9) belong to the chord. Those in C/2 and C(3,8) do not.
static void skip_rest_of_symbol(MiniParser *parser, const char *start) {
    char copy[SYMBOL_MAX_BYTES];
    copy_ahead(parser, start, copy);
    const char *end = start + chord_symbol_read(copy, &(ChordSymbol){0});
    if (end > parser->at && letter_length(parser, end) == 0)
        parser->at = end;
}

// In `0_` and `c__` the underscores are ties, though they are letters in `808_bd`.
static void leave_ties(MiniParser *parser, const char *start) {
    const char *end = parser->at;
    while (end[-1] == '_')
        end--;
    char copy[SYMBOL_MAX_BYTES];
    copy_ahead(parser, start, copy);
    size_t length = (size_t)(end - start);
    if (rat_valid(amount_read(start, length)) || note_read(copy, &(int64_t){0}) == length)
        parser->at = end;
}

void mini_skip_word(MiniParser *parser) {
    const char *start = parser->at;
    if (parser->words == MINI_TRUTHS && parser->end - start > 1 && start[1] != 'r' &&
        start[1] != 'a') {
        parser->at++; // unless it is `true` or `false`
        return;
    }
    skip_plain_word(parser);
    if (*start >= 'A' && *start <= 'G' && parser->words == MINI_VALUES)
        skip_rest_of_symbol(parser, start);
    if (parser->at[-1] == '_')
        leave_ties(parser, start);
}

Rat mini_number_in(const char *word, size_t length) {
    bool is_name = (length > 1 && word[0] == '0' && isdigit((unsigned char)word[1]) &&
                    !memchr(word, '%', length)) ||
                   isalpha((unsigned char)word[length - 1]);
    return is_name ? RAT_INVALID : amount_read(word, length);
}

void mini_note_if_truth(MiniParser *parser, const char *word, size_t length) {
    bool is_run = is_truth_run(word, length);
    bool is_truth = (length == 1 && *word == 'x') ||
                    (length == strlen("true") && memcmp(word, "true", length) == 0) ||
                    (length == strlen("false") && memcmp(word, "false", length) == 0);
    parser->has_other_words |= !is_run && !is_truth;
    parser->truths_differ |= is_run && length > 1;
}

Rat mini_take_amount(MiniParser *parser) {
    const char *start = parser->at;
    char sign = start[-1];
    bool is_truth = parser->words != MINI_OPERANDS && !parser->has_other_words &&
                    mini_is_among(mini_peek(parser), "tfx");
    if (!mini_starts_word(parser) || (is_truth && sign != '@'))
        return RAT_INVALID;
    MiniWords words = parser->words;
    parser->words = MINI_OPERANDS;
    mini_skip_word(parser);
    parser->words = words;
    Rat amount = amount_read(start, (size_t)(parser->at - start));
    if (isalpha((unsigned char)*start) && sign != '@' && (sign != '_' || !rat_valid(amount))) {
        parser->at = start;
        return RAT_INVALID;
    }
    if (!rat_valid(amount) || amount.num < 0)
        maker_fail(mini_maker_from(parser, start), NOWHERE,
                   "expected a number, 0 or more, after `%c`", sign);
    return amount;
}

static bool ends_sequence(const MiniParser *parser, char sign) {
    MiniParser ahead = *parser;
    int depth = 0;
    ahead.at++;
    if (sign != '?')
        mini_peek_past_spaces(&ahead);
    for (char letter; (letter = mini_peek(&ahead)); ahead.at++) {
        if (depth == 0 && !isalnum((unsigned char)letter) && !mini_is_among(letter, ".%[<{"))
            break;
        depth += mini_is_among(letter, "[<{") - mini_is_among(letter, "]>}");
    }
    char next = mini_peek_past_spaces(&ahead);
    return !next || mini_is_among(next, sign == '?' ? ",|]>}" : "]");
}

bool mini_is_for_all_steps(const MiniParser *parser) {
    char sign = mini_peek(parser);
    return mini_is_among(sign, "*/?") && parser->at > parser->text &&
           isspace((unsigned char)parser->at[-1]) && ends_sequence(parser, sign);
}
