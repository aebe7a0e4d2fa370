#include "dsl/formula/colour_reader.h"
#include "engine/piece/piece.h"

#include <ctype.h>

typedef struct {
    const char *word;
    FormulaKind kind;
} Keyword;

static const Keyword PREFIXES[] = {{"!", FORMULA_NOT}, {"not", FORMULA_NOT}, {"AG", FORMULA_AG},
                                   {"AF", FORMULA_AF}, {"EG", FORMULA_EG},   {"EF", FORMULA_EF},
                                   {"AX", FORMULA_AX}, {"EX", FORMULA_EX}};
static const Keyword CONSTANTS[] = {{"true", FORMULA_TRUE},
                                    {"false", FORMULA_FALSE},
                                    {"dead", FORMULA_DEAD},
                                    {"final", FORMULA_FINAL},
                                    {"ended", FORMULA_ENDED}};
static const Keyword TESTS[] = {{"marked", FORMULA_AT_MOST}, {"empty", FORMULA_AT_MOST},
                                {"has", FORMULA_HAS},        {"enabled", FORMULA_ENABLED},
                                {"firing", FORMULA_FIRING},  {"sounds", FORMULA_SOUNDS}};

static bool read_formula(FormulaReader *reader, Formula *result);

static const Keyword *accept_keyword(FormulaReader *reader, const Keyword *table, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (formula_accept(reader, table[i].word))
            return &table[i];
    return NULL;
}

static Formula leaf(FormulaReader *reader, FormulaKind kind, const FormulaTerms *terms) {
    Formula formula = {.kind = kind,
                       .term_count = (uint32_t)terms->count,
                       .terms = ARENA_COPY_VEC(reader->scope->arena, *terms)};
    VEC_EACH (net, reader->term_nets)
        if (*net && !formula.term_nets)
            formula.term_nets = ARENA_COPY_VEC(reader->scope->arena, reader->term_nets);
    return formula;
}

static Formula negation(FormulaReader *reader, Formula operand) {
    return formula_over(reader->scope->arena, FORMULA_NOT, &operand, 1);
}

static bool read_node_list(FormulaReader *reader, bool places, int64_t factor,
                           FormulaTerms *terms) {
    do {
        if (!formula_read_nodes(reader, places, factor, terms))
            return false;
    } while (formula_accept(reader, ","));
    return true;
}

static bool read_voice_list(FormulaReader *reader, FormulaTerms *terms) {
    do {
        if (!formula_read_voices(reader, terms))
            return false;
    } while (formula_accept(reader, ","));
    return true;
}

static bool read_colour_of(FormulaReader *reader, uint32_t place, Value *colour) {
    const Net *net = reader->term_nets.count > 0 && reader->term_nets.items[0]
                         ? reader->term_nets.items[0]
                         : reader->scope->net;
    const ColourSet *set = net->places[place].colour_set;
    return set ? formula_read_member(reader, set, colour) : formula_read_colour(reader, colour);
}

static bool read_test(FormulaReader *reader, const Keyword *test, Formula *result) {
    FormulaTerms terms = {0};
    Value colour = BLACK;
    bool read = formula_expect(reader, "(");
    if (test->kind == FORMULA_HAS)
        read = read && formula_read_nodes(reader, true, 1, &terms) && formula_expect(reader, ",") &&
               read_colour_of(reader, terms.items[0].index, &colour);
    else if (test->kind == FORMULA_SOUNDS)
        read = read && read_voice_list(reader, &terms);
    else
        read = read && read_node_list(reader, test->kind == FORMULA_AT_MOST, 1, &terms);
    *result = leaf(reader, test->kind, &terms);
    result->colour = colour;
    if (strcmp(test->word, "marked") == 0)
        *result = negation(reader, *result);
    VEC_FREE(terms);
    return read && formula_expect(reader, ")");
}

// One side of a comparison less the other.
typedef struct {
    FormulaTerms terms;
    __int128 constant;
} Difference;

static bool starts_quantity(FormulaReader *reader) {
    size_t start = reader->at;
    bool starts = reader->scope->about_takes
                      ? formula_accept(reader, "fired") || formula_accept(reader, "length")
                      : formula_accept(reader, "tokens");
    reader->at = start;
    return starts;
}

// Transitions, or else places, each of which stands for the transitions that take from it.
static bool read_counted(FormulaReader *reader, int64_t factor, FormulaTerms *terms) {
    size_t start = reader->at, known = terms->count;
    if (read_node_list(reader, false, factor, terms))
        return true;
    FormulaReader again = *reader;
    again.at = start;
    again.failure = &(Failure){0};
    FormulaTerms places = {0};
    bool read = read_node_list(&again, true, factor, &places);
    const Net *net = reader->scope->net;
    terms->count = known;
    for (uint32_t t = 0; read && t < net->transition_count; t++)
        ARCS_EACH (arc, &net->transitions[t], ARC_INPUT)
            VEC_EACH (place, places)
                if (place->index == arc->place &&
                    (terms->count == known || VEC_LAST(*terms).index != t))
                    VEC_PUSH(*terms, (FormulaTerm){t, factor});
    VEC_FREE(places);
    reader->at = again.at;
    reader->failure->failed = !read;
    return read;
}

static bool read_quantity(FormulaReader *reader, int64_t factor, FormulaTerms *terms) {
    bool takes = reader->scope->about_takes;
    if (takes && formula_accept(reader, "length")) {
        VEC_PUSH(*terms, (FormulaTerm){TAKE_LENGTH, factor});
        return true;
    }
    return formula_expect(reader, takes ? "fired" : "tokens") && formula_expect(reader, "(") &&
           (takes ? read_counted(reader, factor, terms)
                  : read_node_list(reader, true, factor, terms)) &&
           formula_expect(reader, ")");
}

static bool read_summand(FormulaReader *reader, int sign, Difference *difference) {
    int64_t factor = 1;
    if (!starts_quantity(reader)) {
        if (!formula_read_integer(reader, &factor))
            return false;
        if (!formula_accept(reader, "*")) {
            difference->constant += sign * factor;
            return true;
        }
    }
    return read_quantity(reader, sign * factor, &difference->terms);
}

static bool accept_minus(FormulaReader *reader) {
    if (!formula_accept(reader, "->"))
        return formula_accept(reader, "-");
    reader->at -= strlen("->");
    return false;
}

static bool read_sum(FormulaReader *reader, int side, Difference *difference) {
    bool minus = accept_minus(reader);
    do {
        if (!read_summand(reader, minus ? -side : side, difference))
            return false;
        minus = accept_minus(reader);
    } while (minus || formula_accept(reader, "+"));
    return true;
}

// The formula that says the difference is at most `most`.
static Formula at_most(FormulaReader *reader, const Difference *difference, int most) {
    Formula formula = leaf(reader, FORMULA_AT_MOST, &difference->terms);
    formula.bound = (int64_t)(most - difference->constant * (reader->scope->about_takes ? 2 : 1));
    return formula;
}

static bool read_comparison(FormulaReader *reader, Difference *difference, Formula *result) {
    static const struct {
        const char *symbol;
        int most;
        bool exact, negated;
    } RELATIONS[] = {{"<=", 0, false, false}, {">=", -1, false, true}, {"==", 0, true, false},
                     {"!=", 0, true, true},   {"<", -1, false, false}, {">", 0, false, true},
                     {"=", 0, true, false}};
    if (!read_sum(reader, 1, difference))
        return false;
    size_t i = 0;
    while (i < COUNT_OF(RELATIONS) && !formula_accept(reader, RELATIONS[i].symbol))
        i++;
    if (i == COUNT_OF(RELATIONS))
        return formula_refuse(reader, "a comparison, such as `<= 1`");
    if (!read_sum(reader, -1, difference))
        return false;
    if (difference->constant > TOKENS_MAX || difference->constant < -TOKENS_MAX)
        return formula_refuse(reader, "smaller numbers before this");
    *result = at_most(reader, difference, RELATIONS[i].most);
    if (RELATIONS[i].exact) {
        Formula both[] = {*result, negation(reader, at_most(reader, difference, -1))};
        *result = formula_over(reader->scope->arena, FORMULA_AND, both, 2);
    }
    if (RELATIONS[i].negated)
        *result = negation(reader, *result);
    return true;
}

static bool read_until(FormulaReader *reader, FormulaKind kind, Formula *result) {
    bool round = formula_accept(reader, "(");
    Formula operands[2];
    if (!(round || formula_expect(reader, "[")) || !read_formula(reader, &operands[0]) ||
        !formula_expect(reader, "U") || !read_formula(reader, &operands[1]))
        return false;
    *result = formula_over(reader->scope->arena, kind, operands, 2);
    return formula_expect(reader, round ? ")" : "]");
}

static bool refuse_word(FormulaReader *reader) {
    const FormulaScope *scope = reader->scope;
    if (scope->about_takes)
        return formula_refuse(reader,
                              "a comparison, such as `length >= 40` or `fired(bridge) == 1`");
    size_t length = formula_word_length(reader);
    const char *word = arena_format(scope->arena, "%.*s", (int)length, reader->text + reader->at);
    SourceSpan at = {reader->offset + (uint32_t)reader->at, (uint32_t)length};
    if (net_find_place(scope->net, word) != NO_INDEX)
        return failure_set(reader->failure, at, "`%s` is a place; write `marked(%s)`", word, word);
    if (net_find_transition(scope->net, word) != NO_INDEX)
        return failure_set(reader->failure, at, "`%s` is a transition; write `firing(%s)`", word,
                           word);
    for (size_t i = 0; scope->piece && i < scope->piece->voices.count; i++)
        if (strcmp(scope->piece->voices.items[i].name, word) == 0)
            return failure_set(reader->failure, at, "`%s` is a voice; write `sounds(%s)`", word,
                               word);
    Nearest nearest = {.wanted = word};
    nearest_offer(&nearest, "tokens");
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        nearest_offer(&nearest, PREFIXES[i].word);
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        nearest_offer(&nearest, CONSTANTS[i].word);
    for (size_t i = 0; i < COUNT_OF(TESTS); i++)
        nearest_offer(&nearest, TESTS[i].word);
    if (length > 0 && nearest.best)
        return failure_set(reader->failure, at, "formulas have no `%s`; did you mean `%s`?", word,
                           nearest.best);
    return formula_refuse(reader, "a formula, such as `AG !dead` or `marked(p)`");
}

static bool read_constant(FormulaReader *reader, const Keyword *keyword, Formula *result) {
    const Piece *piece = reader->scope->piece;
    size_t length = strlen(keyword->word);
    *result = (Formula){.kind = keyword->kind};
    if (keyword->kind == FORMULA_DEAD || keyword->kind == FORMULA_FINAL)
        formula_needs_net(reader);
    return keyword->kind != FORMULA_ENDED || (piece && piece->end_net != NO_INDEX) ||
           failure_set(
               reader->failure,
               (SourceSpan){reader->offset + (uint32_t)(reader->at - length), (uint32_t)length},
               "`ended` needs an `!end` line, which names the net that ends the piece");
}

static bool read_primary(FormulaReader *reader, Formula *result) {
    reader->term_nets.count = 0;
    const Keyword *keyword = accept_keyword(reader, CONSTANTS, COUNT_OF(CONSTANTS));
    if (keyword)
        return read_constant(reader, keyword, result);
    bool takes = reader->scope->about_takes;
    keyword = takes ? NULL : accept_keyword(reader, TESTS, COUNT_OF(TESTS));
    if (keyword)
        return read_test(reader, keyword, result);
    char first = formula_peek(reader);
    if (formula_accept(reader, "("))
        return read_formula(reader, result) && formula_expect(reader, ")");
    if (!takes && (formula_accept(reader, "A") || formula_accept(reader, "E")))
        return read_until(reader, first == 'A' ? FORMULA_AU : FORMULA_EU, result);
    if (!isdigit((unsigned char)first) && first != '-' && first != '{' && !starts_quantity(reader))
        return refuse_word(reader);
    Difference difference = {0};
    bool read = read_comparison(reader, &difference, result);
    VEC_FREE(difference.terms);
    return read;
}

static bool read_time_bound(FormulaReader *reader, const Keyword *prefix, Rat *within) {
    if (prefix->kind == FORMULA_NOT || formula_peek(reader) != '<')
        return true;
    SourceSpan at = {reader->offset + (uint32_t)reader->at, 1};
    if (prefix->kind < FORMULA_EF)
        return failure_set(reader->failure, at, "`%s` takes no time bound; use `%cF<=`",
                           prefix->word, prefix->word[0]);
    if (!formula_accept(reader, "<="))
        return failure_set(reader->failure, at, "a time bound is written `%s<=2`", prefix->word);
    return formula_read_cycles(reader, within);
}

static bool read_prefixed(FormulaReader *reader, Formula *result) {
    enum { NEGATIONS = 2 };
    const Keyword *prefix = accept_keyword(
        reader, PREFIXES, reader->scope->about_takes ? NEGATIONS : COUNT_OF(PREFIXES));
    if (!prefix)
        return read_primary(reader, result);
    Rat within = RAT_INVALID;
    if (!read_time_bound(reader, prefix, &within) || !formula_descend(reader) ||
        !read_prefixed(reader, result))
        return false;
    reader->depth--;
    *result = formula_over(reader->scope->arena, prefix->kind, result, 1);
    result->within = within;
    return true;
}

static bool accept_connective(FormulaReader *reader, FormulaKind kind) {
    if (kind == FORMULA_AND)
        return formula_accept(reader, "&&") || formula_accept(reader, "&") ||
               formula_accept(reader, "and");
    return formula_accept(reader, "||") || formula_accept(reader, "|") ||
           formula_accept(reader, "or");
}

static bool read_series(FormulaReader *reader, FormulaKind kind, Formula *result) {
    VEC(Formula) operands = {0};
    bool read = true;
    while (read && (operands.count == 0 || accept_connective(reader, kind))) {
        read = kind == FORMULA_OR ? read_series(reader, FORMULA_AND, result)
                                  : read_prefixed(reader, result);
        if (read)
            VEC_PUSH(operands, *result);
    }
    if (operands.count > 1)
        *result = formula_over(reader->scope->arena, kind, operands.items, operands.count);
    VEC_FREE(operands);
    return read;
}

static bool read_formula(FormulaReader *reader, Formula *result) {
    if (!formula_descend(reader) || !read_series(reader, FORMULA_OR, result))
        return false;
    if (formula_accept(reader, "->")) {
        Formula either[2] = {negation(reader, *result)};
        if (!read_formula(reader, &either[1]))
            return false;
        *result = formula_over(reader->scope->arena, FORMULA_OR, either, 2);
    }
    reader->depth--;
    return true;
}

const Formula *formula_parse(const FormulaScope *scope, const char *text, size_t length,
                             uint32_t offset, Failure *failure) {
    FormulaReader reader = {
        .scope = scope, .text = text, .length = length, .offset = offset, .failure = failure};
    Formula *formula = ARENA_NEW(scope->arena, Formula, 1);
    bool read = read_formula(&reader, formula);
    VEC_FREE(reader.term_nets);
    if (!read)
        return NULL;
    formula_peek(&reader);
    if (reader.at == length)
        return formula;
    formula_refuse(&reader, "`&`, `|`, `->` or the end of the formula");
    return NULL;
}
