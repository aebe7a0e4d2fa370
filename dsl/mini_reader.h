// The letters and words of mini-notation, and where they lie.
#pragma once
#include "engine/pattern/node.h"

typedef struct {
    Maker maker;
    const char *text, *at, *end;
    uint32_t offset;
    unsigned depth;
    int64_t dice;  // for the next `?` or `|`
    bool in_chord; // words name chords, as after the quote in c'<maj min>
} MiniParser;

// At the end of the text, and after a failure, these three give a zero.
char mini_peek_at(const MiniParser *parser, size_t ahead);
char mini_peek(const MiniParser *parser);
char mini_peek_past_spaces(MiniParser *parser);
bool mini_take(MiniParser *parser, char wanted);
bool mini_is_among(char letter, const char *letters);
SourceSpan mini_span_from(const MiniParser *parser, const char *start);
// The maker, set to say that what it makes next was written from `start` to here.
Maker *mini_maker_from(MiniParser *parser, const char *start);
// Fails at the next thing in the text, and gives silence.
Value mini_fail_here(MiniParser *parser, const char *expected);
bool mini_is_letter(char letter);
bool mini_starts_word(const MiniParser *parser);
void mini_skip_word(MiniParser *parser);
// Invalid unless it is a number. `3%2` is a ratio, and 007 is a name.
Rat mini_number_in(const char *word, size_t length);
