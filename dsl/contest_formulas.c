#include "dsl/contest_formulas.h"

#include "models/xml.h"

#include <ctype.h>

// The places or the transitions, by what a formula may call them.
typedef struct {
    const char *element;
    KeySet keys;
    Indices nodes; // of each key
} NodeIndex;

typedef struct {
    const Net *net;
    Arena *arena;
    Failure *failure;
    NodeIndex places, transitions;
    Text text;
    VEC(FormulaTerm) terms; // of the atom that is being read
    __int128 constant;      // and its sum of constants
} PropertyReader;

static void enter(NodeIndex *directory, const char *key, uint32_t node) {
    if (key && key_set_add(&directory->keys, key, strlen(key)) == directory->nodes.count)
        VEC_PUSH(directory->nodes, node);
}

// One node's id may be another's name, and then it is the id that is meant.
static void list_nodes(PropertyReader *reader) {
    const Net *net = reader->net;
    for (int by_name = 0; by_name < 2; by_name++) {
        for (uint32_t p = 0; p < net->place_count; p++)
            enter(&reader->places, by_name ? net->places[p].name : net->places[p].alias, p);
        for (uint32_t t = 0; t < net->transition_count; t++)
            enter(&reader->transitions,
                  by_name ? net->transitions[t].name : net->transitions[t].alias, t);
    }
}

static bool refuse(PropertyReader *reader, const Xml *element, const char *expected) {
    return failure_set(reader->failure, element->at, "expected %s, not <%s>", expected,
                       element->name);
}

static size_t child_count(const Xml *element) {
    size_t count = 0;
    XML_EACH(child, element)
    count++;
    return count;
}

static bool has_children(PropertyReader *reader, const Xml *element, size_t least, size_t most) {
    size_t count = child_count(element);
    return (count >= least && count <= most) ||
           failure_set(reader->failure, element->at, "<%s> takes %s%zu element%s, not %zu",
                       element->name, most > least ? "at least " : "", least, least == 1 ? "" : "s",
                       count);
}

static void write_name(Text *text, const char *name) {
    bool bare = isalpha((unsigned char)*name);
    for (const char *c = name; *c; c++)
        bare &= isalnum((unsigned char)*c) || *c == '_';
    const char *quote = bare ? "" : strchr(name, '\'') ? "\"" : "'";
    text_format(text, "%s%s%s", quote, name, quote);
}

static bool read_nodes(PropertyReader *reader, const Xml *list, const NodeIndex *directory,
                       int sign) {
    const Net *net = reader->net;
    bool places = directory == &reader->places;
    text_add(&reader->text, places ? "tokens(" : "enabled(");
    XML_EACH(child, list) {
        if (!xml_is(child, directory->element))
            return refuse(reader, child, places ? "<place>" : "<transition>");
        uint32_t key = key_set_find(&directory->keys, child->text, strlen(child->text));
        if (key == NO_INDEX)
            return failure_set(reader->failure, child->at, "`%s` has no %s `%s`", net->name,
                               directory->element, child->text);
        uint32_t node = directory->nodes.items[key];
        VEC_PUSH(reader->terms, (FormulaTerm){node, sign});
        write_name(&reader->text, places ? net->places[node].name : net->transitions[node].name);
        text_add(&reader->text, child->next ? ", " : ")");
    }
    return has_children(reader, list, 1, SIZE_MAX);
}

// `side` is 1 on the left of a comparison and -1 on the right; `sign` is the sum's own.
static bool read_sum(PropertyReader *reader, const Xml *element, int side, int sign) {
    if (xml_is(element, "tokens-count"))
        return read_nodes(reader, element, &reader->places, side * sign);
    if (xml_is(element, "integer-constant")) {
        char *end = NULL;
        int64_t number = strtoll(element->text, &end, 10);
        reader->constant += (__int128)side * sign * number;
        text_add(&reader->text, element->text);
        return (*element->text && !*end && number >= -TOKENS_MAX && number <= TOKENS_MAX &&
                reader->constant >= -TOKENS_MAX && reader->constant <= TOKENS_MAX) ||
               failure_set(reader->failure, element->at,
                           "`%s` is not a whole number, or is too large", element->text);
    }
    if (!xml_is_one_of(element, "integer-sum integer-difference"))
        return refuse(reader, element, "<tokens-count> or <integer-constant>");
    int later_sign = xml_is(element, "integer-sum") ? sign : -sign;
    XML_EACH(child, element) {
        if (!read_sum(reader, child, side, child == element->first ? sign : later_sign))
            return false;
        text_add(&reader->text, !child->next ? "" : later_sign > 0 ? " + " : " - ");
    }
    return has_children(reader, element, 1, SIZE_MAX);
}

static Formula atom(PropertyReader *reader, FormulaKind kind) {
    return (Formula){.kind = kind,
                     .term_count = (uint32_t)reader->terms.count,
                     .terms = ARENA_COPY_VEC(reader->arena, reader->terms),
                     .bound = (int64_t)-reader->constant};
}

static bool read_comparison(PropertyReader *reader, const Xml *element, Formula *result) {
    if (!has_children(reader, element, 2, 2) || !read_sum(reader, element->first, 1, 1))
        return false;
    text_add(&reader->text, " <= ");
    if (!read_sum(reader, element->first->next, -1, 1))
        return false;
    *result = atom(reader, FORMULA_AT_MOST);
    return true;
}

static bool read_formula(PropertyReader *reader, const Xml *element, unsigned depth,
                         Formula *result);

typedef struct {
    FormulaKind kind;
    const char *before, *between, *after; // its operands; with nothing between, it has just one
} ContestSpelling;

static bool read_operands(PropertyReader *reader, const Xml *parent, ContestSpelling spelling,
                          unsigned depth, Formula *result) {
    bool until = spelling.kind >= FORMULA_EU;
    if (!has_children(reader, parent, until ? 2 : 1, until ? 2 : spelling.between ? SIZE_MAX : 1))
        return false;
    size_t count = 0;
    Formula *operands = ARENA_NEW(reader->arena, Formula, child_count(parent));
    text_add(&reader->text, spelling.before);
    XML_EACH(child, parent) {
        const char *wrapper = count == 0 ? "before" : "reach";
        if (until && !xml_is(child, wrapper))
            return refuse(reader, child, "<before> and then <reach>");
        if ((until && !has_children(reader, child, 1, 1)) ||
            !read_formula(reader, until ? child->first : child, depth + 1, &operands[count++]))
            return false;
        text_add(&reader->text, child->next ? spelling.between : spelling.after);
    }
    *result = (Formula){spelling.kind, (uint32_t)count, .operands = operands};
    return true;
}

static bool read_quantified(PropertyReader *reader, const Xml *element, unsigned depth,
                            Formula *result) {
    static const struct {
        const char *name;
        ContestSpelling some, all;
    } PATHS[] = {
        {"next", {FORMULA_EX, "EX ", NULL, ""}, {FORMULA_AX, "AX ", NULL, ""}},
        {"finally", {FORMULA_EF, "EF ", NULL, ""}, {FORMULA_AF, "AF ", NULL, ""}},
        {"globally", {FORMULA_EG, "EG ", NULL, ""}, {FORMULA_AG, "AG ", NULL, ""}},
        {"until", {FORMULA_EU, "E[", " U ", "]"}, {FORMULA_AU, "A[", " U ", "]"}},
    };
    if (!has_children(reader, element, 1, 1))
        return false;
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        if (xml_is(element->first, PATHS[i].name))
            return read_operands(reader, element->first,
                                 xml_is(element, "all-paths") ? PATHS[i].all : PATHS[i].some, depth,
                                 result);
    return refuse(reader, element->first, "<next>, <finally>, <globally> or <until>, as in CTL");
}

static bool read_formula(PropertyReader *reader, const Xml *element, unsigned depth,
                         Formula *result) {
    static const struct {
        const char *name;
        ContestSpelling spelling;
    } PLAIN[] = {
        {"negation", {FORMULA_NOT, "!", NULL, ""}},
        {"conjunction", {FORMULA_AND, "(", " & ", ")"}},
        {"disjunction", {FORMULA_OR, "(", " | ", ")"}},
        {"true", {FORMULA_TRUE, .before = "true"}},
        {"false", {FORMULA_FALSE, .before = "false"}},
        {"deadlock", {FORMULA_DEAD, .before = "dead"}},
    };
    if (depth > FORMULA_DEPTH_MAX)
        return failure_set(reader->failure, element->at, "this formula is nested more than %d deep",
                           FORMULA_DEPTH_MAX);
    reader->terms.count = 0;
    reader->constant = 0;
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++) {
        if (!xml_is(element, PLAIN[i].name))
            continue;
        if (PLAIN[i].spelling.kind >= FORMULA_NOT)
            return read_operands(reader, element, PLAIN[i].spelling, depth, result);
        text_add(&reader->text, PLAIN[i].spelling.before);
        *result = (Formula){.kind = PLAIN[i].spelling.kind};
        return true;
    }
    if (xml_is_one_of(element, "all-paths exists-path"))
        return read_quantified(reader, element, depth, result);
    if (xml_is(element, "integer-le"))
        return read_comparison(reader, element, result);
    if (!xml_is(element, "is-fireable"))
        return refuse(reader, element, "a CTL or reachability formula");
    bool read = read_nodes(reader, element, &reader->transitions, 1);
    *result = atom(reader, FORMULA_ENABLED);
    return read;
}

static bool read_property(PropertyReader *reader, const Xml *property, size_t number,
                          ContestFormula *result) {
    const Xml *body = xml_child(property, "formula");
    if (!xml_is(property, "property") || !body)
        return refuse(reader, property, "a <property> with a <formula> in it");
    Formula *formula = ARENA_NEW(reader->arena, Formula, 1);
    reader->text.count = 0;
    if (!has_children(reader, body, 1, 1) || !read_formula(reader, body->first, 0, formula))
        return false;
    const char *id = xml_text(xml_child(property, "id"));
    *result = (ContestFormula){
        *id ? one_line(id, ' ', reader->arena) : arena_format(reader->arena, "%zu", number),
        arena_format(reader->arena, "%s", text_string(&reader->text)), formula};
    return true;
}

static ContestFormulas read_set(PropertyReader *reader, const Xml *root) {
    if (!(xml_is(root, "property-set") || refuse(reader, root, "the contest's <property-set>")) ||
        !has_children(reader, root, 1, SIZE_MAX))
        return (ContestFormulas){0};
    ContestFormula *formulas = ARENA_NEW(reader->arena, ContestFormula, child_count(root));
    size_t count = 0;
    list_nodes(reader);
    XML_EACH(property, root) {
        if (!read_property(reader, property, count + 1, &formulas[count]))
            return (ContestFormulas){0};
        count++;
    }
    return (ContestFormulas){formulas, count};
}

static void directory_free(NodeIndex *directory) {
    key_set_free(&directory->keys);
    VEC_FREE(directory->nodes);
}

ContestFormulas contest_formulas_read(const Net *net, const char *text, size_t length, Arena *arena,
                                      Failure *failure) {
    PropertyReader reader = {net, arena, failure, .places.element = "place",
                             .transitions.element = "transition"};
    Arena document = {0};
    const Xml *root = xml_parse(text, length, &document, failure);
    ContestFormulas formulas = root ? read_set(&reader, root) : (ContestFormulas){0};
    arena_free(&document);
    directory_free(&reader.places);
    directory_free(&reader.transitions);
    VEC_FREE(reader.text);
    VEC_FREE(reader.terms);
    return formulas;
}
