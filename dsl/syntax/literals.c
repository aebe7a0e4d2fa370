// Numbers, quotations and names.
#include "dsl/mini.h"
#include "dsl/syntax/note_token.h"
#include "dsl/syntax/parser.h"

static const char DIGITS[] = "0123456789";

bool starts_number(const char *text) {
    return is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]));
}

Syntax parse_number(Parser *parser) {
    const char *text = scan_peek(&parser->scanner);
    size_t length = strspn(text, DIGITS);
    if (text[length] == '.' && is_digit(text[length + 1]))
        length += 1 + strspn(text + length + 1, DIGITS);
    if (text[length] == 'e') {
        size_t digits = length + 1 + (text[length + 1] == '-');
        if (is_digit(text[digits]))
            length = digits + strspn(text + digits, DIGITS);
    }
    SourceSpan at = scan_take(&parser->scanner, length);
    Rat number = rat_parse(text, length);
    if (rat_valid(number))
        return syntax_constant(parser, value_number(number), at);
    FAIL(parser, at, "this number cannot be kept exactly; use at most 18 digits");
    return syntax_leaf(parser, SYNTAX_BROKEN, at);
}

Syntax parse_note_or_chord(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    const char *text = scan_peek(scanner);
    Value value;
    size_t length =
        note_token_read(parser->store, text, scanner->position, &value, &scanner->failure);
    return length > 0 ? syntax_constant(parser, value, scan_take(scanner, length))
                      : syntax_leaf(parser, SYNTAX_BROKEN, scanner->failure.at);
}

// Takes the quotation that is next, quotes included.
static bool take_quotation(Parser *parser, SourceSpan *at) {
    const char *start = scan_peek(&parser->scanner), *end = skip_quotation(start);
    *at = scan_take(&parser->scanner, (size_t)(end - start));
    size_t escapes = 0;
    while (*start == '\'' && end - 2 - escapes > start && *(end - 2 - escapes) == '\\')
        escapes++;
    return (at->length > 1 && end[-1] == *start && escapes % 2 == 0) ||
           FAIL(parser, ((SourceSpan){at->offset, 1}), "this quotation is never closed; add a %c",
                *start);
}

static char unescaped(char c) {
    static const char letters[] = "nrt'\\{", meanings[] = "\n\r\t'\\{";
    const char *found = strchr(letters, c);
    return meanings[found ? (size_t)(found - letters) : sizeof meanings - 1];
}

// A backslash before anything else stands for itself, as it does in a Windows path.
static const char *keep_unescaped(Parser *parser, const char *text, size_t length) {
    char *kept = ARENA_NEW(&parser->arena, char, length + 1), *out = kept;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\' && i + 1 < length && unescaped(text[i + 1]))
            *out++ = unescaped(text[++i]);
        else
            *out++ = text[i];
    }
    return kept;
}

static Syntax word_of(Parser *parser, SourceSpan at) {
    Syntax word = syntax_leaf(parser, SYNTAX_WORD, at);
    word.word = keep_unescaped(parser, parser->scanner.text + at.offset, at.length);
    return word;
}

static Syntax parse_quoted_word(Parser *parser) {
    SourceSpan at;
    if (!take_quotation(parser, &at))
        return syntax_leaf(parser, SYNTAX_BROKEN, at);
    Syntax word = word_of(parser, (SourceSpan){at.offset + 1, at.length - 2});
    word.at = at;
    return word;
}

Syntax parse_text(Parser *parser) {
    Syntax word = parse_quoted_word(parser);
    if (word.kind == SYNTAX_BROKEN)
        return word;
    return syntax_constant(parser, store_string(parser->store, word.word), word.at);
}

Syntax parse_mini(Parser *parser) {
    SourceSpan at;
    if (!take_quotation(parser, &at))
        return syntax_leaf(parser, SYNTAX_BROKEN, at);
    Value pattern;
    Failure failure = {0};
    if (!mini_parse(parser->store, parser->scanner.text + at.offset + 1, at.length - 2,
                    at.offset + 1, &pattern, &failure)) {
        report(parser->reporter, SEVERITY_ERROR, failure.at.length > 0 ? failure.at : at,
               failure.message);
        return syntax_leaf(parser, SYNTAX_BROKEN, at);
    }
    bool in_piece = span_in_piece(parser->reporter, at).length > 0;
    return syntax_constant(parser, in_piece ? pattern : value_identity(pattern), at);
}

Syntax parse_identifier(Parser *parser, const char *what) {
    const char *text = scan_peek(&parser->scanner);
    size_t length = word_length(text);
    if (!starts_name(text) || word_is_reserved(text, length))
        return syntax_expected(parser, what);
    Syntax name = syntax_leaf(parser, SYNTAX_NAME, scan_take(&parser->scanner, length));
    name.symbol = parser_symbol(parser, text, length);
    return name;
}

// Words and `{…}` in turn. `measure` gives the length of the word at a position before `end`.
static Syntax parse_template(Parser *parser, size_t (*measure)(const char *, const char *),
                             const char *end) {
    Scanner *scanner = &parser->scanner;
    uint32_t start = scanner->position;
    SyntaxVec pieces = {0};
    while (!scanner->failure.failed) {
        const char *next = scanner->text + scanner->position;
        size_t length = measure(next, end);
        if (length > 0 && pieces.count == 0 && next[length] != '{')
            return word_of(parser, scan_take(scanner, length));
        if (length > 0)
            VEC_PUSH(pieces, word_of(parser, scan_take(scanner, length)));
        else if (*next == '{')
            VEC_PUSH(pieces, parse_bracketed(parser));
        else
            break;
    }
    Syntax template = syntax_node(parser, SYNTAX_TEMPLATE, start, pieces.items, pieces.count);
    VEC_FREE(pieces);
    return template;
}

static size_t measure_name(const char *text, const char *end) {
    (void)end;
    return joined_word_length(text);
}

static size_t measure_up_to_brace(const char *text, const char *end) {
    const char *next = text;
    while (next < end && *next != '{')
        next += *next == '\\' && next + 1 < end ? 2 : 1;
    return (size_t)(next - text);
}

Syntax parse_joined_word(Parser *parser) {
    scan_peek(&parser->scanner);
    return parse_template(parser, measure_name, NULL);
}

Syntax parse_node_name(Parser *parser, const char *what) {
    const char *next = scan_peek(&parser->scanner);
    if (*next == '\'')
        return parse_quoted_word(parser);
    return starts_name(next) || *next == '{' ? parse_joined_word(parser)
                                             : syntax_expected(parser, what);
}

Syntax parse_quoted_template(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    SourceSpan at;
    if (!take_quotation(parser, &at))
        return syntax_leaf(parser, SYNTAX_BROKEN, at);
    scanner->position = at.offset + 1;
    Syntax template =
        parse_template(parser, measure_up_to_brace, scanner->text + at.offset + at.length - 1);
    if (scanner->position != at.offset + at.length - 1)
        FAIL(parser, at, "a '{' in this name is never closed; write \\{ for the character itself");
    else
        scan_take(scanner, 1);
    template.at = at;
    return template;
}

static const char *end_of_raw_text(const char *next) {
    const char *end = next;
    for (int open = 0, braces = 0; !is_line_end(*next) && (*next != '}' || braces > 0);) {
        open += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        braces += (*next == '{') - (*next == '}');
        end = *next == '\'' || *next == '"' ? skip_quotation(next) : next + 1;
        next = open > 0 && !surely_starts_statement(skip_blank(end)) ? skip_blank(end)
                                                                     : skip_space(end);
    }
    return end;
}

Syntax parse_raw_text(Parser *parser) {
    const char *start = scan_peek(&parser->scanner);
    return word_of(parser, scan_take(&parser->scanner, (size_t)(end_of_raw_text(start) - start)));
}
