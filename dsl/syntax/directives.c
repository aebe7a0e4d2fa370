// `#petri` and the lines that start with `!`.
#include "dsl/syntax/parser.h"

#include <strings.h>

static const char *const DIRECTIVES[] = {"timing", "grid",    "conflict", "seed", "final",
                                         "input",  "midi",    "check",    "keep", "cps",
                                         "bpm",    "samples", "quantize", "end",  "soundfont"};

const char *directive_name(DirectiveKind kind) {
    return DIRECTIVES[kind];
}

static bool spells(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

int parse_choice(Parser *parser, const char *const *words, size_t count, const char *what) {
    const char *next = scan_peek(&parser->scanner);
    size_t length = joined_word_length(next);
    for (size_t i = 0; i < count; i++) {
        if (spells(next, length, words[i])) {
            scan_take(&parser->scanner, length);
            return (int)i;
        }
    }
    Text all = {0};
    Nearest nearest = {.wanted = parser_symbol(parser, next, length)->name};
    for (size_t i = 0; i < count; i++) {
        nearest_offer(&nearest, words[i]);
        text_format(&all, "%s%s", i == 0 ? "; write " : i + 1 < count ? ", " : " or ", words[i]);
    }
    if (length == 0)
        FAIL(parser, scan_here(&parser->scanner), "expected %s%s", what, all.items);
    else
        FAIL(parser, scan_take(&parser->scanner, length), "'%s' is not %s%s", nearest.wanted, what,
             suggest(&nearest, all.items).text);
    VEC_FREE(all);
    return 0;
}

static Side parse_plain_places(Parser *parser, bool weighted) {
    VEC(Term) terms = {0};
    do {
        Side side = parse_side(parser);
        VEC_APPEND(terms, side.items, side.count);
    } while (scan_accept(&parser->scanner, ","));
    VEC_EACH (term, terms)
        if (term->kind != ARC_INPUT || term->front || term->colour || (term->weight && !weighted))
            FAIL(parser, term->at,
                 weighted ? "a final marking only counts tokens, as in !final 2*a + b"
                          : "write just the place's name, as in !input pad");
    if (terms.count == 0 && !weighted)
        scan_expected(&parser->scanner, "a place's name");
    Side places;
    KEEP_LIST(parser, places, terms);
    return places;
}

static bool accept_view(Parser *parser, const char *view) {
    const char *next = scan_peek(&parser->scanner);
    size_t length = word_length(next);
    if (!spells(next, length, view) || *skip_space(next + length) != ':')
        return false;
    scan_take(&parser->scanner, length);
    return scan_accept(&parser->scanner, ":");
}

static void parse_check(Parser *parser, Statement *statement) {
    statement->directive.choice = !accept_view(parser, "played") && accept_view(parser, "orders");
    statement->value = scan_at_statement_end(&parser->scanner)
                           ? syntax_expected(parser, "a formula, such as AG !dead")
                           : parse_raw_text(parser);
}

static void parse_directive_operand(Parser *parser, Statement *statement) {
    static const char *const timings[] = {
        [TIMING_STEP] = "step", [TIMING_EVENT] = "event", [TIMING_TIMED] = "timed"};
    static const char *const policies[] = {[CONFLICT_PRIORITY] = "priority",
                                           [CONFLICT_ORDER] = "order",
                                           [CONFLICT_ROUND_ROBIN] = "round-robin",
                                           [CONFLICT_RANDOM] = "random"};
    const char *next = scan_peek(&parser->scanner);
    switch (statement->directive.kind) {
    case DIRECTIVE_TIMING:
        statement->directive.choice = parse_choice(parser, timings, COUNT_OF(timings), "a timing");
        break;
    case DIRECTIVE_CONFLICT:
        statement->directive.choice =
            parse_choice(parser, policies, COUNT_OF(policies), "a conflict policy");
        break;
    case DIRECTIVE_FINAL:
        if (*next == '0' && is_line_end(*skip_space(next + 1)))
            scan_take(&parser->scanner, 1);
        statement->directive.places = parse_plain_places(parser, true);
        break;
    case DIRECTIVE_INPUT:
        statement->directive.places = parse_plain_places(parser, false);
        break;
    case DIRECTIVE_MIDI:
        parse_midi_line(parser, statement);
        break;
    case DIRECTIVE_CHECK:
    case DIRECTIVE_KEEP:
        parse_check(parser, statement);
        break;
    case DIRECTIVE_END:
        statement->value = parse_identifier(parser, "a net's name");
        break;
    case DIRECTIVE_SAMPLES:
    case DIRECTIVE_SOUNDFONT:
        statement->value =
            *next == '\'' || starts_name(next) || *next == '{'
                ? parse_expression(parser)
                : syntax_expected(parser, statement->directive.kind == DIRECTIVE_SAMPLES
                                              ? "a folder in single quotes"
                                              : "a file in single quotes");
        break;
    default:
        statement->value = parse_expression(parser);
    }
}

void parse_directive(Parser *parser, Statement *statement) {
    statement->kind = STATEMENT_DIRECTIVE;
    statement->directive.kind =
        (DirectiveKind)parse_choice(parser, DIRECTIVES, COUNT_OF(DIRECTIVES), "a directive");
    if (!parser->scanner.failure.failed)
        parse_directive_operand(parser, statement);
}

void parse_header(Parser *parser, Statement *statement) {
    Scanner *scanner = &parser->scanner;
    SourceSpan hash = scan_take(scanner, 1);
    const char *next = scan_peek(scanner);
    if (!spells(next, word_length(next), "petri")) {
        FAIL(parser, hash, "a net starts with '#petri NAME', and a comment with '//'");
        return;
    }
    scan_take(scanner, word_length(next));
    if (parser->block_depth > 0) {
        FAIL(parser, hash, "a net cannot start inside a block; close the block with '}' first");
        return;
    }
    statement->kind = STATEMENT_HEADER;
    if (scan_at_statement_end(scanner))
        return;
    statement->name = parse_identifier(parser, "the net's name");
    if (scan_sees(scanner, "-") || scan_sees(scanner, "."))
        FAIL(parser, scan_here(scanner), "a net's name holds no '-' or '.'; write '_' instead");
}
