// Each kind of expression but a call: numbers, strings, names, arrays and tables.
#include "strudel/translator.h"

#include <math.h>

enum { DEPTH_MAX = 400, STEPS_MAX = 2000000, MEMORY_MAX = 128 << 20 };

Phrase number_phrase(const char *text, double value, int looseness) {
    return (Phrase){text,
                    .form = FORM_BARE,
                    .features = value != floor(value) ? HAS_FRACTION : 0,
                    .field_count = 1,
                    .bounded = true,
                    .least = value,
                    .most = value,
                    .is_number = true,
                    .looseness = looseness};
}

// A number that was written out, or worked out from such numbers alone.
static Phrase number_as_wanted(Translator *t, Phrase number, SongWant want) {
    Reading reading = reading_of_field(want, 0);
    if (reading == READ_TRUTH || reading == READ_CONDITION || reading == READ_ONSET)
        return number_phrase(number.least != 0 || reading == READ_ONSET ? "1" : "0", number.least,
                             0);
    Text remarks = {0};
    const char *ours = number_in_units(t, want, 0, number.least, number.text, &remarks);
    number.looseness = ours == number.text ? number.looseness : 0;
    number.text = FORMAT(t, "%s%s", ours, text_string(&remarks));
    VEC_FREE(remarks);
    return number;
}

static Phrase translate_number(Translator *t, const JsNode *node) {
    char *end;
    double value = strtod(node->text, &end);
    if (*end || !(value < 1e15))
        return untranslatable(t, node, "this is not a number that we can use");
    bool is_plain = *node->text != '.' && end[-1] != '.' && !strpbrk(node->text, "eExX");
    return number_phrase(is_plain ? node->text : FORMAT(t, "%.12g", value), value, 0);
}

static bool is_written_out(const JsNode *node, int depth) {
    if (node->kind == JS_BINARY || node->kind == JS_SIGNED)
        return depth < DEPTH_MAX && is_written_out(node->left, depth + 1) &&
               (!node->right || is_written_out(node->right, depth + 1));
    return node->kind == JS_NUMBER;
}

static const char *bracketed_if(Translator *t, bool needed, Phrase phrase) {
    return needed ? FORMAT(t, "(%s)", phrase.text) : phrase.text;
}

static Phrase translate_signed(Translator *t, const JsNode *node, const JsScope *scope) {
    Phrase operand = translate(t, node->left, scope, (SongWant){0});
    if (operand.text && !operand.is_number)
        return untranslatable(t, node, "JavaScript's `%s` works only on numbers", node->text);
    if (!operand.text || *node->text == '+')
        return operand;
    return number_phrase(FORMAT(t, "-%s", bracketed_if(t, operand.looseness > 0, operand)),
                         -operand.least, 1);
}

static Phrase translate_binary(Translator *t, const JsNode *node, const JsScope *scope) {
    if (!name_among(node->text, "+ - * / % **"))
        return untranslatable(t, node, "JavaScript's `%s` is not translated", node->text);
    Phrase a = translate(t, node->left, scope, (SongWant){0});
    Phrase b = a.text ? translate(t, node->right, scope, (SongWant){0}) : a;
    if (!b.text)
        return b;
    if (!a.is_number || !b.is_number)
        return untranslatable(t, node, "`%s` is translated only between numbers", node->text);
    char sign = *node->text;
    if (sign == '%' && (a.least < 0 || b.least < 0))
        return untranslatable(t, node, "the remainder of a negative number has another sign here");
    double value = node->text[1] ? pow(a.least, b.least)
                   : sign == '+' ? a.least + b.least
                   : sign == '-' ? a.least - b.least
                   : sign == '*' ? a.least * b.least
                   : sign == '/' ? a.least / b.least
                                 : fmod(a.least, b.least);
    if (!isfinite(value))
        return untranslatable(t, node, "this does not come to a number");
    if (node->text[1])
        return number_phrase(FORMAT(t, "pow(%s, %s)", a.text, b.text), value, 0);
    int looseness = sign == '+' || sign == '-' ? 2 : 1;
    return number_phrase(FORMAT(t, looseness == 2 ? "%s %c %s" : "%s%c%s",
                                bracketed_if(t, a.looseness > looseness, a), sign,
                                bracketed_if(t, b.looseness >= looseness, b)),
                         value, looseness);
}

static double rounded_up(double number) {
    return floor(number + 0.5);
}

// As in `Math.floor(n)`.
static Phrase translate_math(Translator *t, const JsNode *node, const JsScope *scope) {
    static const struct {
        const char *name;
        double (*of_one)(double), (*of_two)(double, double);
    } functions[] = {{"floor", floor, NULL},      {"ceil", ceil, NULL}, {"abs", fabs, NULL},
                     {"round", rounded_up, NULL}, {"min", NULL, fmin},  {"max", NULL, fmax},
                     {"pow", NULL, pow}};
    const char *name = node->left->text;
    size_t found = 0;
    while (found < COUNT_OF(functions) && strcmp(functions[found].name, name) != 0)
        found++;
    if (found == COUNT_OF(functions) || node->count != (functions[found].of_one ? 1 : 2))
        return untranslatable(t, node, "this use of `Math.%s` is not translated", name);
    Phrase numbers[2];
    for (size_t i = 0; i < node->count; i++)
        if (!(numbers[i] = translate(t, node->items[i], scope, (SongWant){0})).is_number)
            return numbers[i].text ? untranslatable(t, node, "`Math` needs numbers") : numbers[i];
    double value = node->count == 1 ? functions[found].of_one(numbers[0].least)
                                    : functions[found].of_two(numbers[0].least, numbers[1].least);
    if (!isfinite(value))
        return untranslatable(t, node, "this does not come to a number");
    return number_phrase(
        FORMAT(t, "%s(%s)", name, listed(t, numbers, node->items, node->count, node)), value, 0);
}

static bool calls_math(const JsNode *node) {
    const JsNode *callee = node->left;
    return callee->kind == JS_MEMBER && callee->left->kind == JS_NAME &&
           strcmp(callee->left->text, "Math") == 0;
}

static Phrase translate_arithmetic(Translator *t, const JsNode *node, const JsScope *scope,
                                   SongWant want) {
    Phrase number = node->kind == JS_NUMBER   ? translate_number(t, node)
                    : node->kind == JS_SIGNED ? translate_signed(t, node, scope)
                    : node->kind == JS_CALL   ? translate_math(t, node, scope)
                                              : translate_binary(t, node, scope);
    if (number.text && is_written_out(node, 0))
        return number_as_wanted(t, number, want);
    return in_our_units(t, node, number, want);
}

// The test of a choice, whose value is 1 or 0.
static Phrase translate_test(Translator *t, const JsNode *node, const JsScope *scope) {
    bool compares = node->kind == JS_BINARY && name_among(node->text, "< <= > >= == === != !==");
    Phrase a = translate(t, compares ? node->left : node, scope, (SongWant){0});
    Phrase b =
        compares ? translate(t, node->right, scope, (SongWant){0}) : number_phrase("0", 0, 0);
    if (!a.text || !b.text)
        return a.text ? b : a;
    if (!a.is_number || !b.is_number)
        return untranslatable(t, node, "only a test of numbers is translated");
    const char *sign = compares ? node->text : "!=";
    bool holds = a.least < b.least   ? strchr("<!", *sign) != NULL
                 : a.least > b.least ? strchr(">!", *sign) != NULL
                                     : *sign != '!' && sign[1] == '=';
    return number_phrase(FORMAT(t, "%s %.2s %s", a.text, sign, b.text), holds, 0);
}

static Phrase translate_choice(Translator *t, const JsNode *node, const JsScope *scope,
                               SongWant want) {
    Phrase test = translate_test(t, node->left, scope), branches[2];
    if (!test.text)
        return test;
    for (size_t i = 0; i < 2; i++)
        branches[i] = translate(t, node->items[i], scope, want);
    Phrase either = joined(t, branches, 2, want);
    if (!either.text)
        return either;
    if (branches[0].is_number && branches[1].is_number)
        either = branches[test.least == 0];
    either.text = FORMAT(t, "if %s then %s else %s", test.text, branches[0].text, branches[1].text);
    either.looseness = 3;
    return either;
}

static Phrase translate_string(Translator *t, const JsNode *node, SongWant want) {
    SourceSpan at = js_span(t->program, node->first, node->last);
    if (t->program->text[at.offset] != '\'' || !strchr(node->text, ' '))
        return translate_mini(t, node, node->text, want);
    char *text = FORMAT(t, "%s", node->text);
    if (want.reading == READ_SCALE) {
        for (char *space; (space = strchr(text, ' '));)
            *space = ':';
        return translate_mini(t, node, text, want);
    }
    Phrase phrase = translate_mini(t, node, text, want);
    return followed_by(t, phrase, remark(t, "a string in single quotes is taken to be a pattern"));
}

bool is_plain_entry(const JsNode *entry) {
    return entry->kind == JS_PAIR && !strpbrk(entry->text, "'\\{\n\r");
}

const char *list_text(Translator *t, Phrase *items, const JsNode *list) {
    for (size_t i = 0; list->kind == JS_OBJECT && i < list->count; i++)
        items[i].text = FORMAT(t, "['%s', %s]", list->items[i]->text, items[i].text);
    return FORMAT(t, "[%s]", listed(t, items, list->items, list->count, list));
}

static Phrase translate_list(Translator *t, const JsNode *node, const JsScope *scope,
                             SongWant want) {
    if (node->count == 0)
        return untranslatable(t, node, "this list is empty");
    bool is_table = node->kind == JS_OBJECT;
    Phrase *items = ARENA_NEW(&t->arena, Phrase, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const JsNode *item = node->items[i];
        if (is_table && !is_plain_entry(item))
            return untranslatable(t, item, "this entry has no plain name");
        const JsNode *value = is_table ? item->left : item;
        if (value->kind == JS_FUNCTION || value->kind == JS_OTHER)
            return translate(t, value, scope, want);
        items[i] = translate_item(t, value, scope, want);
    }
    Phrase list = joined(t, items, node->count, want);
    if (!list.text)
        return list;
    list.text = list_text(t, items, node);
    list.length = node->count;
    list.is_table = is_table;
    return list;
}

bool wants_read_alike(SongWant a, SongWant b) {
    return a.reading == b.reading && a.field_count == b.field_count && a.sink == b.sink &&
           memcmp(a.fields, b.fields, a.field_count * sizeof *a.fields) == 0;
}

Phrase argument_read(Translator *t, JsArgument *argument, SongWant want) {
    Phrase *value = &argument->value;
    if (!argument->node)
        return *value;
    if (!argument->is_read) {
        *value = translate(t, argument->node, argument->scope, want);
        argument->want = want;
        argument->is_read = true;
    } else if (value->text && value->form == FORM_BARE && !wants_read_alike(argument->want, want)) {
        Phrase again = translate(t, argument->node, argument->scope, want);
        if (!again.text || strcmp(again.text, value->text) != 0)
            return untranslatable(t, argument->node,
                                  "this is used in two ways that need different spellings here");
    }
    return *value;
}

static Phrase translate_parameter(Translator *t, const JsNode *node, const JsScope *parameter,
                                  SongWant want) {
    Phrase phrase = argument_read(t, parameter->argument, in_strudel_units(want));
    if (!phrase.text)
        return phrase;
    // An argument that cannot be seen is whatever it is used as.
    if (!parameter->argument->node && !phrase.is_number && (want.sink || want.reading))
        phrase = (Phrase){.form = FORM_BARE,
                          .field_count = 1,
                          .names = want.sink && strcmp(want.sink, "note") == 0};
    phrase.text = parameter->shown;
    phrase.looseness = 0;
    return in_our_units(t, node, phrase, want);
}

static Phrase translate_reference(Translator *t, const JsNode *node, const JsScope *scope,
                                  SongWant want) {
    const JsScope *parameter = node->kind == JS_NAME ? parameter_named(scope, node->text) : NULL;
    if (parameter)
        return translate_parameter(t, node, parameter, want);
    SongDefinition *definition = definition_of(t, node, scope);
    if (definition)
        return definition_use(t, definition, want);
    if (node->kind == JS_INDEX)
        return untranslatable(t, node, "only an entry that is named outright is translated");
    if (node->kind == JS_MEMBER)
        return untranslatable(
            t, node,
            name_among(node->text, "add sub mul div set keep keepif")
                ? "`.%s` always takes its rhythm from the left here; use `struct` first"
                : "`.%s` is translated only as a call, with brackets",
            node->text);
    if (name_among(node->text, "true false"))
        return number_phrase(*node->text == 't' ? "1" : "0", *node->text == 't', 0);
    return translate_call(t, node, scope, NULL, want);
}

static Phrase translate_kind(Translator *t, const JsNode *node, const JsScope *scope,
                             SongWant want) {
    switch (node->kind) {
    case JS_NUMBER:
    case JS_SIGNED:
    case JS_BINARY:
        return translate_arithmetic(t, node, scope, want);
    case JS_STRING:
        return translate_string(t, node, want);
    case JS_NAME:
    case JS_MEMBER:
    case JS_INDEX:
        return translate_reference(t, node, scope, want);
    case JS_ARRAY:
    case JS_OBJECT:
        return translate_list(t, node, scope, want);
    case JS_CALL:
        return calls_math(node) ? translate_arithmetic(t, node, scope, want)
                                : translate_call(t, node, scope, NULL, want);
    case JS_CHOICE:
        return translate_choice(t, node, scope, want);
    case JS_FUNCTION:
        return untranslatable(t, node, "a function cannot stand here, only a pattern");
    default:
        return untranslatable(t, node, "%s is JavaScript that has no translation", node->text);
    }
}

static bool is_within_limits(Translator *t, const JsNode *node) {
    SourceSpan at = js_span(t->program, node->first, node->first);
    if (++t->steps > STEPS_MAX || t->arena.reserved > MEMORY_MAX)
        failure_set(&t->limit, at, "the song takes too much work to translate");
    if (t->depth == DEPTH_MAX)
        failure_set(&t->limit, at, "calls and definitions may be at most %d deep", DEPTH_MAX);
    return !t->limit.failed;
}

bool translator_enter(Translator *t, const JsNode *node) {
    bool may = is_within_limits(t, node);
    t->depth += may;
    return may;
}

Phrase past_a_limit(const Translator *t) {
    return (Phrase){.why = t->limit.message, .at = t->limit.at};
}

Phrase translate(Translator *t, const JsNode *node, const JsScope *scope, SongWant want) {
    if (!translator_enter(t, node))
        return past_a_limit(t);
    const char *refusal = t->refusals[whole_part(node)];
    Phrase phrase =
        refusal ? untranslatable(t, node, "%s", refusal) : translate_kind(t, node, scope, want);
    t->depth--;
    // Each call of a chain copies the text before it.
    return is_within_limits(t, node) ? phrase : past_a_limit(t);
}

Phrase translate_item(Translator *t, const JsNode *node, const JsScope *scope, SongWant want) {
    Phrase item = translate(t, node, scope, want);
    if (!item.text)
        return (Phrase){
            .text = FORMAT(t, "silence%s", remark_failure(t, item, node->first, node->last))};
    item.text = as_part(t, whole_part(node), item.text);
    return item;
}

Phrase translate_numbers(Translator *t, const JsNode *node, const JsScope *scope, Reading reading) {
    return with_names(t, translate(t, node, scope, (SongWant){.reading = reading}), 0);
}

Phrase translate_fields(Translator *t, const JsNode *node, const JsScope *scope, SongWant want) {
    if (node->kind != JS_ARRAY) {
        Phrase phrase = translate(t, node, scope, want);
        if (phrase.length > 0)
            return untranslatable(t, node, "write the fields of a value in place, as \"a:b\"");
        return phrase;
    }
    Text fields = {0};
    bool is_plain = true;
    for (size_t i = 0; is_plain && i < node->count; i++) {
        const JsNode *item = node->items[i];
        Phrase number =
            is_written_out(item, 0) ? translate(t, item, scope, (SongWant){0}) : (Phrase){0};
        text_add(&fields, i > 0 ? ":" : "");
        if (number.text)
            text_format(&fields, "%.12g", number.least);
        else if ((is_plain = item->kind == JS_STRING && !strpbrk(item->text, " ,|*!@")))
            text_add(&fields, item->text);
    }
    Phrase phrase = is_plain ? translate_mini(t, node, text_string(&fields), want)
                             : untranslatable(t, node, "each field must be a plain number or word");
    VEC_FREE(fields);
    return phrase;
}
