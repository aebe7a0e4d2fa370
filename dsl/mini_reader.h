// The letters and words of mini-notation, and where they lie.
#pragma once
#include "engine/pattern/node.h"

typedef enum {
    MINI_VALUES,
    MINI_TRUTHS,    // each letter of `tfft` or `1001` is a step
    MINI_OPERANDS,  // after an operator
    MINI_CHORDS,    // after the first quote of c'<maj min>'<i ii>
    MINI_MODIFIERS, // after the next
} MiniWords;

typedef struct {
    Maker maker;
    const char *text, *at, *end;
    uint32_t offset;
    unsigned depth;
    int64_t dice; // for the next `?` or `|`
    MiniWords words;
    bool has_other_words; // than those that can be truths
    bool truths_differ;   // read as truths, it would be another pattern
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
bool mini_starts_word(const MiniParser *parser);
void mini_skip_word(MiniParser *parser);
// Keeps `has_other_words` and `truths_differ` up to date.
void mini_note_if_truth(MiniParser *parser, const char *word, size_t length);
// A number right after `@`, `_`, `!` or `?`; invalid if there is none. Another word there is the
// next step, as in `bd!sd`.
Rat mini_take_amount(MiniParser *parser);
// As in Tidal, an operator that stands apart at the end, as in "bd sd *2", is for all the steps.
bool mini_is_for_all_steps(const MiniParser *parser);
// Invalid unless it is a number. `3%2` is a ratio, and 007 is a name.
Rat mini_number_in(const char *word, size_t length);
