#include "dsl/formula/reader.h"

#include "dsl/mini.h"
#include "dsl/syntax/note_token.h"
#include "engine/piece/piece.h"

#include <ctype.h>

static char byte_at(const FormulaReader *reader, size_t at) {
    return (char)(at < reader->length ? reader->text[at] : '\0');
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static SourceSpan span_since(const FormulaReader *reader, size_t start) {
    return (SourceSpan){reader->offset + (uint32_t)start, (uint32_t)MAX_OF(reader->at - start, 1)};
}

char formula_peek(FormulaReader *reader) {
    for (bool comment = false; reader->at < reader->length; reader->at++) {
        char byte = reader->text[reader->at];
        comment = comment ? byte != '\n' : byte == '/' && byte_at(reader, reader->at + 1) == '/';
        if (!comment && !isspace((unsigned char)byte))
            return byte;
    }
    return '\0';
}

size_t formula_word_length(FormulaReader *reader) {
    formula_peek(reader);
    size_t length = 0;
    while (is_word_byte(byte_at(reader, reader->at + length)))
        length++;
    return length;
}

bool formula_accept(FormulaReader *reader, const char *wanted) {
    size_t length = strlen(wanted), word = formula_word_length(reader);
    if ((is_word_byte(wanted[0]) && word != length) || reader->length - reader->at < length ||
        memcmp(reader->text + reader->at, wanted, length) != 0)
        return false;
    reader->at += length;
    return true;
}

bool formula_refuse(FormulaReader *reader, const char *expected) {
    size_t length = formula_word_length(reader);
    if (reader->at == reader->length)
        return failure_set(reader->failure, span_since(reader, MAX_OF(reader->at, 1) - 1),
                           "the formula ends where %s should follow", expected);
    SourceSpan at = {reader->offset + (uint32_t)reader->at, (uint32_t)MAX_OF(length, 1)};
    return failure_set(reader->failure, at, "expected %s, not `%.*s`", expected, (int)at.length,
                       reader->text + reader->at);
}

bool formula_expect(FormulaReader *reader, const char *wanted) {
    if (formula_accept(reader, wanted))
        return true;
    Text quoted = {0};
    text_format(&quoted, "`%s`", wanted);
    formula_refuse(reader, quoted.items);
    VEC_FREE(quoted);
    return false;
}

bool formula_descend(FormulaReader *reader) {
    return ++reader->depth <= FORMULA_DEPTH_MAX ||
           failure_set(reader->failure, span_since(reader, reader->at - 1),
                       "the formula nests more than %d deep", FORMULA_DEPTH_MAX);
}

// Moves past the quotation or the brackets that open here.
static bool skip_enclosed(FormulaReader *reader) {
    size_t start = reader->at, open = 0;
    char quote = '\0';
    while (reader->at < reader->length) {
        char byte = reader->text[reader->at++];
        if (quote ? byte == quote : byte == '\'' || byte == '"')
            quote = (char)(quote ? '\0' : byte);
        else if (!quote && (byte == '(' || byte == '{'))
            open++;
        else if (!quote && (byte == ')' || byte == '}'))
            open--;
        if (!quote && open == 0)
            return true;
    }
    return failure_set(reader->failure, (SourceSpan){reader->offset + (uint32_t)start, 1},
                       "this `%c` is never closed", reader->text[start]);
}

// Evaluates `{EXPR}` or `(EXPR)`.
static bool read_computed(FormulaReader *reader, Value *result) {
    const FormulaScope *scope = reader->scope;
    size_t start = reader->at, brace = reader->text[start] == '{';
    if (!skip_enclosed(reader))
        return false;
    if (!scope->evaluate)
        return failure_set(reader->failure, span_since(reader, start),
                           "only a `!check` line can compute a value; write the result here");
    return scope->evaluate(scope->context, reader->text + start + brace,
                           reader->at - start - 2 * brace,
                           reader->offset + (uint32_t)(start + brace), result, reader->failure);
}

static bool read_name(FormulaReader *reader, Text *name) {
    char first = formula_peek(reader);
    size_t start = reader->at;
    if (first == '\'' || first == '"') {
        if (!skip_enclosed(reader))
            return false;
        text_append(name, reader->text + start + 1, reader->at - start - 2);
        return true;
    }
    for (char byte = first; byte != '\0'; byte = byte_at(reader, reader->at)) {
        Value part = BLACK;
        if (is_word_byte(byte) || strchr(".-*", byte))
            text_append(name, reader->text + reader->at++, 1);
        else if (byte != '{')
            break;
        else if (!read_computed(reader, &part))
            return false;
        else if (value_is(part, VALUE_TEXT))
            text_add(name, value_string(part));
        else
            value_write(name, part);
    }
    return reader->at > start || formula_refuse(reader, "a name");
}

static bool refuse_name(FormulaReader *reader, const Net *net, bool places, const char *name,
                        SourceSpan at) {
    const char *kind = places ? "place" : "transition";
    if ((places ? net_find_transition : net_find_place)(net, name) != NO_INDEX)
        return failure_set(reader->failure, at, "`%s` is a %s, but a %s is needed here", name,
                           places ? "transition" : "place", kind);
    Nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < (places ? net->place_count : net->transition_count); i++)
        nearest_offer(&nearest, places ? net->places[i].name : net->transitions[i].name);
    return failure_set(reader->failure, at, "net `%s` has no %s `%s`%s", net->name, kind, name,
                       did_you_mean(nearest.best, '`', "").text);
}

void formula_needs_net(const FormulaReader *reader) {
    if (reader->scope->needs_net)
        *reader->scope->needs_net = true;
}

// Returns whether the net has any. `term` gives their factor.
static bool add_nodes(const Net *net, bool places, const char *name, FormulaTerm term,
                      FormulaTerms *terms) {
    const KeySet *names = places ? &net->place_names : &net->transition_names;
    size_t before = terms->count;
    term.index = key_set_find(names, name, strlen(name));
    if (term.index == NO_INDEX && !strchr(name, '*'))
        term.index = net_find_alias(net, places, name);
    if (term.index != NO_INDEX)
        VEC_PUSH(*terms, term);
    else if (strchr(name, '*'))
        for (term.index = 0; term.index < names->keys.count; term.index++)
            if (glob_matches(name, names->keys.items[term.index].bytes))
                VEC_PUSH(*terms, term);
    return terms->count > before;
}

// The net whose name stands before the first dot, or NULL.
static const Net *net_named_in(const Piece *piece, const char *name) {
    size_t length = strcspn(name, ".");
    for (size_t i = 0; piece && name[length] == '.' && i < piece->nets.count; i++) {
        const Net *net = piece->nets.items[i];
        if (net && strlen(net->name) == length && memcmp(net->name, name, length) == 0)
            return net;
    }
    return NULL;
}

// The net's own names come first, so `kick.0` stays a ring's place beside a net called `kick`.
bool formula_read_nodes(FormulaReader *reader, bool places, int64_t factor, FormulaTerms *terms) {
    const Net *own = reader->scope->net;
    formula_peek(reader);
    size_t start = reader->at;
    Text text = {0};
    bool read = read_name(reader, &text);
    const char *name = text_string(&text);
    const Net *named = NULL;
    FormulaTerm term = {.factor = factor};
    if (read && add_nodes(own, places, name, term, terms)) {
        formula_needs_net(reader);
    } else if (read) {
        named = net_named_in(reader->scope->piece, name);
        name += named ? strlen(named->name) + 1 : 0;
        if (!named)
            formula_needs_net(reader);
        read = (named && add_nodes(named, places, name, term, terms)) ||
               refuse_name(reader, named ? named : own, places, name, span_since(reader, start));
    }
    while (reader->scope->piece && reader->term_nets.count < terms->count)
        VEC_PUSH(reader->term_nets, named == own ? NULL : named);
    VEC_FREE(text);
    return read;
}

bool formula_read_voices(FormulaReader *reader, FormulaTerms *terms) {
    const Piece *piece = reader->scope->piece;
    formula_peek(reader);
    size_t start = reader->at, before = terms->count;
    Text text = {0};
    if (read_name(reader, &text)) {
        Nearest nearest = {.wanted = text_string(&text)};
        for (uint32_t i = 0; piece && i < piece->voices.count; i++)
            if (glob_matches(nearest.wanted, piece->voices.items[i].name))
                VEC_PUSH(*terms, (FormulaTerm){.index = i});
        for (size_t i = 0; piece && terms->count == before && i < piece->voices.count; i++)
            nearest_offer(&nearest, piece->voices.items[i].name);
        if (terms->count == before && nearest.best)
            failure_set(reader->failure, span_since(reader, start),
                        "there is no voice `%s`; did you mean `%s`?", nearest.wanted, nearest.best);
        else if (terms->count == before)
            failure_set(
                reader->failure, span_since(reader, start),
                "there is no voice `%s`; a voice has the name after `play`, or with no such "
                "line its net's",
                nearest.wanted);
    }
    VEC_FREE(text);
    return terms->count > before;
}

static bool read_number(FormulaReader *reader, Value *result) {
    if (formula_peek(reader) == '{')
        return read_computed(reader, result);
    size_t start = reader->at;
    size_t end = start + (byte_at(reader, start) == '-');
    if (!isdigit((unsigned char)byte_at(reader, end)))
        return formula_refuse(reader, "a number");
    while (isdigit((unsigned char)byte_at(reader, end)) ||
           ((byte_at(reader, end) == '/' || byte_at(reader, end) == '.') &&
            isdigit((unsigned char)byte_at(reader, end + 1))))
        end++;
    reader->at = end;
    Rat number = rat_parse(reader->text + start, end - start);
    if (!rat_valid(number))
        return failure_set(reader->failure, span_since(reader, start), "this number is too large");
    *result = value_number(number);
    return true;
}

bool formula_read_integer(FormulaReader *reader, int64_t *result) {
    formula_peek(reader);
    size_t start = reader->at;
    Value number = BLACK;
    if (!read_number(reader, &number))
        return false;
    *result = number.num;
    return (value_is_int(number) && number.num <= WEIGHT_MAX && number.num >= -WEIGHT_MAX) ||
           failure_set(reader->failure, span_since(reader, start),
                       "only whole numbers up to 2^40 are compared; for a half, double both sides");
}

bool formula_read_cycles(FormulaReader *reader, Rat *result) {
    formula_peek(reader);
    size_t start = reader->at;
    Value number = BLACK;
    if (!read_number(reader, &number))
        return false;
    *result = value_rat(number);
    return (value_is(number, VALUE_NUMBER) && number.num >= 0 &&
            !rat_less(rat_int(FORMULA_CYCLES_MAX), *result)) ||
           failure_set(reader->failure, span_since(reader, start),
                       "a time bound is an exact number of cycles from 0 to %d",
                       FORMULA_CYCLES_MAX);
}

static bool read_tuple(FormulaReader *reader, Value *colour) {
    VEC(Value) items = {0};
    bool read = formula_expect(reader, "(") && formula_descend(reader);
    while (read && (items.count == 0 || formula_accept(reader, ","))) {
        VEC_PUSH(items, BLACK);
        read = formula_read_colour(reader, &VEC_LAST(items));
    }
    reader->depth--;
    read = read && formula_expect(reader, ")");
    if (read)
        *colour = items.count == 1 ? items.items[0]
                                   : store_tuple(reader->scope->store, items.items, items.count);
    VEC_FREE(items);
    return read;
}

static bool read_quoted_colour(FormulaReader *reader, Value *colour) {
    size_t start = reader->at + 1;
    if (!skip_enclosed(reader))
        return false;
    size_t length = reader->at - 1 - start;
    if (reader->text[start - 1] == '"')
        return mini_parse(reader->scope->store, reader->text + start, length,
                          reader->offset + (uint32_t)start, colour, reader->failure);
    *colour = store_text(reader->scope->store, reader->text + start, length);
    return true;
}

static bool read_note_or_chord(FormulaReader *reader, Value *colour) {
    Text rest = {0};
    text_append(&rest, reader->text + reader->at,
                MIN_OF(reader->length - reader->at, NOTE_TOKEN_LENGTH_MAX));
    size_t length = note_token_read(reader->scope->store, rest.items,
                                    reader->offset + (uint32_t)reader->at, colour, reader->failure);
    VEC_FREE(rest);
    reader->at += length;
    return length > 0;
}

bool formula_read_colour(FormulaReader *reader, Value *colour) {
    if (formula_peek(reader) == '#' && reader->at + 1 < reader->length &&
        isalpha((unsigned char)reader->text[reader->at + 1]))
        return read_note_or_chord(reader, colour);
    formula_accept(reader, "#");
    char first = formula_peek(reader);
    if (first == '(')
        return reader->scope->evaluate ? read_computed(reader, colour) : read_tuple(reader, colour);
    if (first == '\'' || first == '"')
        return read_quoted_colour(reader, colour);
    if (first == '-' || first == '{' || isdigit((unsigned char)first))
        return read_number(reader, colour);
    size_t length = formula_word_length(reader);
    if (length == 0)
        return formula_refuse(reader, "a colour, such as #60 or 'lead'");
    if (formula_accept(reader, "true") || formula_accept(reader, "false")) {
        *colour = value_bool(first == 't');
    } else {
        *colour = store_text(reader->scope->store, reader->text + reader->at, length);
        reader->at += length;
    }
    return true;
}
