// Functions of the song's own, and whatever else is applied to a pattern.
#include "strudel/translator.h"

JsArgument unseen_argument(void) {
    return (JsArgument){
        .value = {"", .form = FORM_CONTROLS,
                  .features = HAS_N | HAS_PITCH | HAS_SOUND | HAS_GAIN | HAS_STEPS}};
}

// `a => b => …` is read as `(a, b) => …`, which is the same to us.
Phrase function_body(Translator *t, const JsNode *function, const JsScope *scope,
                     JsArgument *const *arguments, size_t count, const char **shown,
                     SongWant want) {
    const JsNode *body = function;
    size_t bound = 0;
    do {
        for (size_t i = 0; i < body->count; i++, bound++) {
            if (bound == count)
                return untranslatable(t, function, "this function is not given all its arguments");
            const char *name = body->items[i]->text;
            shown[bound] = shown[bound] ? shown[bound] : allowed_name(t, name, false);
            JsScope inner = {name, shown[bound], arguments[bound], scope, scope->statement};
            scope = arena_copy(&t->arena, &inner, 1, sizeof inner);
        }
        body = body->left;
    } while (body->kind == JS_FUNCTION);
    for (; bound < count; bound++)
        shown[bound] = shown[bound] ? shown[bound] : FORMAT(t, "unused%zu", bound + 1);
    return translate(t, body, scope, want);
}

Phrase definition_applied(Translator *t, SongDefinition *definition, JsArgument *const *arguments,
                          size_t count, SongWant want) {
    const JsScope *scope;
    const JsNode *value = definition_value(t, definition, &scope);
    const char *shown[PARAMETERS_MAX] = {0}, *parameters = "";
    const char *refusal = t->refusals[whole_part(value)];
    Phrase body;
    if (refusal) {
        body = untranslatable(t, value, "%s", refusal);
    } else if (value->kind == JS_FUNCTION) {
        body = function_body(t, value, scope, arguments, count, shown, want);
    } else if (count == 1) {
        Transform transform = translate_transform(t, value, scope, arguments[0], want);
        body = transform.body;
        shown[0] = transform.parameter;
    } else {
        body = untranslatable(t, value, "this is not a function that can be translated");
    }
    for (size_t i = 0; body.text && i < count; i++)
        parameters = FORMAT(t, "%s%s%s", parameters, i > 0 ? ", " : "", shown[i]);
    return definition_use_as_function(t, definition, parameters, body);
}

static const char *free_parameter(Translator *t, const JsScope *scope) {
    JsNode name = {JS_NAME, .text = "x"};
    while (parameter_named(scope, name.text) || definition_of(t, &name, scope))
        name.text = FORMAT(t, "%s_", name.text);
    return name.text;
}

// For `rev`, `fast(2)` or a function's name: applies it to a parameter that we make up.
static Transform applied_to_parameter(Translator *t, const JsNode *node, const JsScope *scope,
                                      JsArgument *subject, SongWant want) {
    Transform transform = {.parameter = free_parameter(t, scope)};
    JsNode name = {JS_NAME, node->id, node->first, node->last, .text = transform.parameter};
    JsScope inner = {name.text, name.text, subject, scope, scope->statement};
    JsArgument parameter = {.node = &name, .scope = &inner};
    transform.body = translate_call(t, node, scope, &parameter, want);
    const char *text = transform.first_body = transform.body.text;
    if (!text)
        return transform;
    size_t length = strlen(name.text), all = strlen(text);
    const char *plain = without_marks(&t->arena, text), *brackets = strchr(plain, '(');
    bool is_chain = strncmp(plain, name.text, length) == 0 && plain[length] == '.';
    if (is_chain && brackets && strcmp(brackets, "()") == 0) {
        const char *alone = plain + length + 1;
        transform.short_form = FORMAT(t, "%.*s", (int)(brackets - alone), alone);
    } else if (is_chain && strncmp(text, name.text, length) == 0) {
        const char *dot = strchr(text, '.');
        transform.short_form =
            FORMAT(t, "%.*s%s", (int)((size_t)(dot - text) - length), text + length, dot + 1);
    } else if (node->kind != JS_CALL && brackets && strlen(brackets) == length + 2 &&
               all == strlen(plain)) {
        transform.short_form = FORMAT(t, "%.*s", (int)(brackets - plain), plain);
    }
    return transform;
}

// Each is applied to one parameter, and the pattern picks from the results.
Transform picked_transform(Translator *t, const SongCall *pick, const JsNode *selector,
                           const JsNode *list, JsArgument *subject) {
    bool is_table = list->kind == JS_OBJECT;
    Transform transform = {.parameter = free_parameter(t, pick->scope)};
    Phrase chooser = translate(t, selector, pick->scope,
                               (SongWant){.reading = is_table ? READ_WORD : READ_NUMBER});
    if (chooser.text && ((!is_table && list->kind != JS_ARRAY) || list->count == 0))
        chooser = untranslatable(t, list, "write the functions in place, in an array or a table");
    if (!chooser.text)
        return (Transform){.body = chooser};
    Phrase *results = ARENA_NEW(&t->arena, Phrase, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const JsNode *item = list->items[i], *function = is_table ? item->left : item;
        if (is_table && !is_plain_entry(item))
            return (Transform){.body = untranslatable(t, item, "this entry has no plain name")};
        results[i] = function->kind == JS_FUNCTION
                         ? function_body(t, function, pick->scope, &subject, 1,
                                         &transform.parameter, pick->want)
                         : applied_to_parameter(t, function, pick->scope, subject, pick->want).body;
    }
    Phrase read = subject->is_read ? subject->value : argument_read(t, subject, pick->want);
    transform.body = read.text ? joined(t, results, list->count, pick->want) : read;
    if (!transform.body.text)
        return transform;
    const char *name = strstr(pick->name, "mod") ? "pickmod" : "pick";
    if (!is_table)
        chooser = as_choice(t, name, chooser, list->count);
    transform.body.text =
        followed_by(t, chooser, FORMAT(t, ".%s(%s)", name, list_text(t, results, list))).text;
    return transform;
}

static bool is_pick(const JsNode *node) {
    return node->kind == JS_CALL && node->count == 1 && node->left->kind == JS_MEMBER &&
           name_among(node->left->text,
                      "pick pickmod pickRestart pickmodRestart pickReset pickmodReset");
}

Transform translate_transform(Translator *t, const JsNode *node, const JsScope *scope,
                              JsArgument *subject, SongWant want) {
    if (!translator_enter(t, node))
        return (Transform){.body = past_a_limit(t)};
    Transform transform = {0};
    if (node->kind == JS_FUNCTION)
        transform.body = function_body(t, node, scope, &subject, 1, &transform.parameter, want);
    else if (is_pick(node))
        transform = picked_transform(t, &(SongCall){node->left->text, .scope = scope, .want = want},
                                     node->left->left, node->items[0], subject);
    else if (node->kind == JS_OTHER)
        transform.body = translate(t, node, scope, want);
    else
        transform = applied_to_parameter(t, node, scope, subject, want);
    t->depth--;
    return transform;
}

Phrase transform_phrase(Translator *t, Transform transform) {
    Phrase phrase = transform.body;
    if (phrase.text)
        phrase.text = transform.short_form && phrase.text == transform.first_body
                          ? transform.short_form
                          : FORMAT(t, "%s => %s", transform.parameter, phrase.text);
    return phrase;
}
