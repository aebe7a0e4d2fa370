// A cursor over the text, for the parser. There is no separate list of tokens, because what counts
// as a word depends on where it stands: `n-1` is a name on an arc and a subtraction in a guard.
// Instead the parser asks for what it expects. Once a statement has failed the scanner accepts
// nothing more, so the parser's functions all return.
#pragma once
#include "dsl/syntax/names.h"
#include "engine/base/failure.h"
#include "engine/base/text.h"

// Brackets and blocks within one another. People write ten; the stack would take thousands.
enum { NESTING_MAX = 200 };

typedef struct {
    const char *text; // valid UTF-8, ending in a zero byte
    uint32_t position;
    uint32_t taken_end;     // of the last thing accepted
    unsigned open_brackets; // while there are any, a line's end is only space
    unsigned nesting;
    Failure failure;
} Scanner;

// Moves past space and comments, and past a line's end if the statement goes on. Returns the rest
// of the text, which is empty after a failure.
const char *scan_peek(Scanner *scanner);
// Moves past empty lines too.
const char *scan_next_line(Scanner *scanner);
// The first thing after `text` that is not space, a comment or a line's end.
const char *skip_blank(const char *text);
const char *skip_space(const char *text);
// The end of the quotation that starts here, or of the line if it is not closed.
const char *skip_quotation(const char *text);
// Whether a line can only be the start of another statement, even with a bracket left open.
bool surely_starts_statement(const char *line);

// The offset of the next thing, and the span from such an offset to the end of the last one taken.
uint32_t scan_start(Scanner *scanner);
SourceSpan scan_since(const Scanner *scanner, uint32_t start);
// The next word or character, to point at.
SourceSpan scan_here(Scanner *scanner);

SourceSpan scan_take(Scanner *scanner, size_t length);
bool scan_sees(Scanner *scanner, const char *symbol);
bool scan_accept(Scanner *scanner, const char *symbol);
bool scan_accept_word(Scanner *scanner, const char *word);
// For a symbol that no statement ends in, so that the next line may go on from it.
bool scan_accept_joiner(Scanner *scanner, const char *symbol);
// Symbols with any space between them, as in `] ->`.
bool scan_accept_pair(Scanner *scanner, const char *first, const char *second);
bool scan_at_statement_end(Scanner *scanner);

// Fails with "expected WHAT, but found …".
bool scan_expected(Scanner *scanner, const char *what);

// Each successful scan_enter needs a scan_leave.
bool scan_enter(Scanner *scanner);
void scan_leave(Scanner *scanner);
// Takes an opening bracket if it is next. Each one taken needs a scan_close, given where it stood.
bool scan_open(Scanner *scanner, const char *bracket);
void scan_close(Scanner *scanner, const char *bracket, uint32_t opened_at);

// After a failure in the statement that began at `start`: clears it and moves to where the next
// statement most likely begins.
void scan_recover(Scanner *scanner, uint32_t start, bool in_block);
