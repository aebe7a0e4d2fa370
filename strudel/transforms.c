// Functions of the song's own, and whatever else is applied to a pattern.
#include "strudel/translator.h"

JsArgument unseen_argument(void) {
    return (JsArgument){
        .value = {"", .form = FORM_CONTROLS,
                  .features = HAS_N | HAS_PITCH | HAS_SOUND | HAS_GAIN | HAS_STEPS}};
}

// `a => b => …` is read as `(a, b) => …`, which is the same to us.
Phrase function_body(Translator *t, const JsNode *function, const JsScope *scope,
                     JsArgument *const *arguments, size_t count, const char **shown, Want want) {
    const JsNode *body = function;
    size_t bound = 0;
    do {
        for (size_t i = 0; i < body->count; i++, bound++) {
            if (bound == count)
                return untranslatable(t, function, "this function is not given all its arguments");
            const char *name = body->items[i]->text;
            shown[bound] = shown[bound] ? shown[bound] : allowed_name(t, name);
            JsScope inner = {name, shown[bound], arguments[bound], scope, scope->statement};
            scope = arena_copy(&t->arena, &inner, 1, sizeof inner);
        }
        body = body->left;
    } while (body->kind == JS_FUNCTION);
    for (; bound < count; bound++)
        shown[bound] = shown[bound] ? shown[bound] : FORMAT(t, "unused%zu", bound + 1);
    return translate(t, body, scope, want);
}

Phrase definition_applied(Translator *t, Definition *definition, JsArgument *const *arguments,
                          size_t count, Want want) {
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
                                      JsArgument *subject, Want want) {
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

Transform translate_transform(Translator *t, const JsNode *node, const JsScope *scope,
                              JsArgument *subject, Want want) {
    if (!translator_enter(t, node))
        return (Transform){.body = {.why = t->limit.message, .at = t->limit.at}};
    Transform transform = {0};
    if (node->kind == JS_FUNCTION)
        transform.body = function_body(t, node, scope, &subject, 1, &transform.parameter, want);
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
