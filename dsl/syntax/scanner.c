#include "dsl/syntax/scanner.h"

const char *skip_space(const char *text) {
    for (size_t length; (length = space_length(text)) > 0;)
        text += length;
    if (text[0] == '/' && text[1] == '/')
        text += strcspn(text, "\r\n");
    return text;
}

const char *skip_blank(const char *text) {
    text = skip_space(text);
    while (*text == '\n' || *text == '\r')
        text = skip_space(text + 1);
    return text;
}

const char *skip_quotation(const char *text) {
    assert(*text == '"' || *text == '\'');
    char quote = *text++;
    if (quote == '"') { // mini-notation may run over several lines
        const char *close = strchr(text, '"');
        bool closes_this =
            close && (text[strcspn(text, "\"\r\n")] == '"' || is_line_end(*skip_space(close + 1)) ||
                      strchr(").,]", *skip_space(close + 1)));
        return closes_this ? close + 1 : text + strcspn(text, "\r\n");
    }
    while (!is_line_end(*text) && *text != quote)
        text += text[0] == '\\' && !is_line_end(text[1]) ? 2 : 1;
    return text + (*text == quote);
}

static const char *move_to(Scanner *scanner, const char *next) {
    scanner->position = (uint32_t)(next - scanner->text);
    return next;
}

const char *scan_peek(Scanner *scanner) {
    if (scanner->failure.failed)
        return "";
    const char *next = scanner->text + scanner->position;
    if (*next > ' ' && *next != '/' && *next < 0x7f)
        return next;
    next = skip_space(next);
    if (is_line_end(*next)) {
        const char *later = skip_blank(next);
        if (scanner->open_brackets > 0 || *later == '.')
            next = later;
    }
    return move_to(scanner, next);
}

const char *scan_next_line(Scanner *scanner) {
    if (scanner->failure.failed)
        return "";
    return move_to(scanner, skip_blank(scanner->text + scanner->position));
}

uint32_t scan_start(Scanner *scanner) {
    scan_peek(scanner);
    return scanner->position;
}

SourceSpan scan_since(const Scanner *scanner, uint32_t start) {
    return (SourceSpan){start, scanner->taken_end > start ? scanner->taken_end - start : 0};
}

SourceSpan scan_here(Scanner *scanner) {
    const char *next = scan_peek(scanner);
    if (*next == '\0' && scanner->taken_end > 0)
        return (SourceSpan){scanner->taken_end - (scanner->text[scanner->taken_end] == '\0'), 1};
    if (is_line_end(*next))
        return (SourceSpan){scanner->taken_end, 1};
    size_t length = word_length(next);
    return (SourceSpan){scanner->position,
                        (uint32_t)(length > 0 ? length : character_length(next))};
}

SourceSpan scan_take(Scanner *scanner, size_t length) {
    SourceSpan taken = {scanner->position, (uint32_t)length};
    scanner->taken_end = scanner->position += taken.length;
    return taken;
}

bool scan_sees(Scanner *scanner, const char *symbol) {
    const char *next = scan_peek(scanner);
    return *next == *symbol && strncmp(next, symbol, strlen(symbol)) == 0;
}

bool scan_accept(Scanner *scanner, const char *symbol) {
    if (!scan_sees(scanner, symbol))
        return false;
    scan_take(scanner, strlen(symbol));
    return true;
}

bool scan_accept_word(Scanner *scanner, const char *word) {
    return scan_sees(scanner, word) && word_length(scan_peek(scanner)) == strlen(word) &&
           scan_accept(scanner, word);
}

bool scan_accept_joiner(Scanner *scanner, const char *symbol) {
    if (!scan_accept(scanner, symbol))
        return false;
    if (!surely_starts_statement(skip_blank(scan_peek(scanner))))
        scan_next_line(scanner);
    return true;
}

bool scan_accept_pair(Scanner *scanner, const char *first, const char *second) {
    if (!scan_sees(scanner, first))
        return false;
    const char *next = scan_peek(scanner), *after = skip_space(next + strlen(first));
    if (strncmp(after, second, strlen(second)) != 0)
        return false;
    scan_take(scanner, (size_t)(after - next) + strlen(second));
    return true;
}

bool scan_at_statement_end(Scanner *scanner) {
    char next = *scan_peek(scanner);
    return is_line_end(next) || next == '}';
}

static const char *advice_on(const char *found) {
    static const struct {
        const char *found, *advice;
    } slips[] = {
        {"“", "; write a straight \""},
        {"”", "; write a straight \""},
        {"‘", "; write a straight '"},
        {"’", "; write a straight '"},
        {"`", "; mini-notation goes in double quotes"},
        {"–", "; write a plain -"},
        {"−", "; write a plain -"},
        {"&&", "; write 'and'"},
        {"||", "; write 'or'"},
        {";", "; each statement has a line of its own, with no semicolon"},
        {"--", "; a comment starts with //"},
        {"/*", "; a comment starts with //"},
        {"# ", "; a comment starts with //, and a control is chained, as in .gain(0.8)"},
        {"$", "; a voice is written play NAME = PATTERN"},
        {"->", "; an arrow passes through a transition, as in a -[ t ]-> b"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (strncmp(found, slips[i].found, strlen(slips[i].found)) == 0)
            return slips[i].advice;
    return "";
}

bool scan_expected(Scanner *scanner, const char *what) {
    enum { SHOWN_MAX = 60 };
    const char *next = scan_peek(scanner);
    SourceSpan at = scan_here(scanner);
    if (is_line_end(*next))
        return failure_set(&scanner->failure, at, "expected %s, but the line ends", what);
    if ((unsigned char)*next < ' ')
        return failure_set(&scanner->failure, at,
                           "expected %s, but found the control character %d%s", what, *next,
                           *next == '\033' ? ", which starts a terminal's colour code" : "");
    if (at.length > SHOWN_MAX)
        return failure_set(&scanner->failure, at, "expected %s here", what);
    return failure_set(&scanner->failure, at, "expected %s, but found '%.*s'%s", what,
                       (int)at.length, next, advice_on(next));
}

bool scan_enter(Scanner *scanner) {
    if (scanner->nesting >= NESTING_MAX)
        return failure_set(&scanner->failure, scan_here(scanner),
                           "this is nested more than %d deep, which is the limit; name the inner "
                           "parts with let",
                           NESTING_MAX);
    scanner->nesting++;
    return true;
}

void scan_leave(Scanner *scanner) {
    scanner->nesting--;
}

bool scan_open(Scanner *scanner, const char *bracket) {
    bool found = scan_accept(scanner, bracket);
    scanner->open_brackets += found;
    return found;
}

static bool passed_line_end(const Scanner *scanner) {
    const char *next = skip_space(scanner->text + scanner->taken_end);
    return is_line_end(*next);
}

bool surely_starts_statement(const char *line) {
    if (*line == '!') // in a formula, `!dead)` and `!marked(p)` negate
        return starts_name(line + 1) && line[1 + word_length(line + 1)] == ' ' &&
               !strchr("&|-()", *skip_space(line + 1 + word_length(line + 1)));
    return *line == '\0' || strncmp(line, "#petri", 6) == 0 || strncmp(line, "play ", 5) == 0 ||
           strncmp(line, "let ", 4) == 0;
}

// The end of the statement at `next` going by brackets alone, or NULL if they do not balance.
static const char *balanced_end(const char *next, bool in_block) {
    int brackets = 0, braces = 0;
    char last = '\0';
    for (next = skip_space(next);; next = skip_space(next)) {
        bool joined = last == ',' || last == '+' || last == '=';
        last = *next;
        if (is_line_end(*next)) {
            const char *later = skip_blank(next);
            if (brackets <= 0 && braces <= 0 && *later != '.' &&
                (!joined || surely_starts_statement(later)))
                return next;
            if (*later == '\0' || (brackets > 0 && surely_starts_statement(later)))
                return NULL;
            next = later;
        } else if (*next == '"' || *next == '\'') {
            next = skip_quotation(next);
        } else if (*next == '}' && braces == 0 && in_block) {
            return next;
        } else {
            brackets += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
            braces += (*next == '{') - (*next == '}');
            next++;
        }
    }
}

void scan_close(Scanner *scanner, const char *bracket, uint32_t opened_at) {
    if (!scanner->failure.failed && !scan_accept(scanner, bracket)) {
        const char *opening = scanner->text + opened_at;
        if (passed_line_end(scanner) && !balanced_end(opening, false))
            failure_set(&scanner->failure, (SourceSpan){opened_at, 1},
                        "this '%c' is never closed; add a '%s'", *opening, bracket);
        else
            scan_expected(scanner, *bracket == ')'   ? "',' or ')'"
                                   : *bracket == ']' ? "',' or ']'"
                                                     : "'}'");
    }
    scanner->open_brackets--;
}

void scan_recover(Scanner *scanner, uint32_t start, bool in_block) {
    const char *end = balanced_end(scanner->text + start, in_block);
    if (!end || end < scanner->text + scanner->taken_end) {
        end = scanner->text + MAX_OF(scanner->taken_end, start);
        end += strcspn(end, "\r\n");
        while (*skip_blank(end) == '.')
            end = skip_blank(end) + strcspn(skip_blank(end), "\r\n");
    }
    scanner->taken_end = (uint32_t)(move_to(scanner, end) - scanner->text);
    scanner->failure.failed = false;
}
