// Finds what a call is, however it is written, and the rule that translates it.
#include "strudel/translator.h"

bool name_among(const char *name, const char *names) {
    size_t length = strlen(name);
    for (const char *at = names; length > 0 && (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return !strchr(name, ' ');
    return false;
}

bool is_drawing(const char *name) {
    return name_among(name + (*name == '_'),
                      "color colour pianoroll punchcard scope tscope fscope spectrum spiral "
                      "pitchwheel wordfall markcss theme fontFamily label activeLabel draw onPaint "
                      "animate analyze fft log logValues");
}

static const CallRule *rule_named(const char *name) {
    const CallRules *tables[] = {&function_rules, &joining_rules, &number_rules, &harmony_rules};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const CallRule *rule = tables[i]->rules; rule < tables[i]->rules + tables[i]->count;
             rule++)
            if (name_among(name, rule->names))
                return rule;
    return NULL;
}

Phrase chained(Translator *t, const SongCall *call, Phrase subject, const char *text) {
    return followed_by(t, subject,
                       FORMAT(t, "%s%s", call->dot ? gap_before(t, call->dot->pivot) : "",
                              as_part(t, call_part(call->node), text)));
}

Phrase without_call(Translator *t, const SongCall *call, Phrase subject, const char *marks) {
    if (subject.text)
        subject.text = FORMAT(t, "%s%s%s", subject.text,
                              call->dot ? comments_before(t, call->dot->pivot) : "", marks);
    return subject;
}

static uint32_t first_token(const SongCall *call) {
    return call->dot ? call->dot->pivot : call->node->first;
}

Phrase call_without_effect(Translator *t, const SongCall *call, Phrase subject, const char *why) {
    return without_call(t, call, subject,
                        remark_quoting(t, why, first_token(call), call->node->last));
}

const JsNode *argument_list(const SongCall *call) {
    return call->count == call->node->count && call->node->kind == JS_CALL ? call->node : NULL;
}

Phrase plain_argument(Translator *t, const SongCall *call, size_t index, char letter) {
    static const char letters[] = "nbcwsodmg";
    static const Reading readings[] = {READ_NUMBER, READ_TRUTH,   READ_CONDITION,
                                       READ_WORD,   READ_SCALE,   READ_OCTAVE,
                                       READ_STYLE,  READ_NEGATED, READ_GAIN};
    const JsNode *node = call->arguments[index];

    Reading reading = readings[strchr(letters, letter) - letters];
    if (reading == READ_SCALE)
        return translate_fields(t, node, call->scope, (SongWant){.reading = reading});
    return translate_numbers(t, node, call->scope, reading);
}

Phrase plain_call(Translator *t, const SongCall *call, const CallRule *rule, Phrase subject) {
    Phrase *arguments = ARENA_NEW(&t->arena, Phrase, call->count);
    for (size_t i = 0; subject.text && i < call->count; i++)
        if (!(arguments[i] = plain_argument(t, call, i, rule->arguments[i])).text)
            return arguments[i];
    return subject.text ? call_with(t, call, rule, subject, arguments) : subject;
}

Phrase call_with(Translator *t, const SongCall *call, const CallRule *rule, Phrase subject,
                 const Phrase *arguments) {
    const char *text =
        FORMAT(t, "%s(%s)", rule->ours ? rule->ours : call->name,
               listed(t, arguments, call->arguments, call->count, argument_list(call)));
    if (call->subject)
        return chained(t, call, subject, FORMAT(t, ".%s", text));
    subject.text = text;
    subject.is_number = subject.is_table = false;
    subject.length = 0;
    return subject;
}

static Phrase by_rule(Translator *t, SongCall *call, const CallRule *rule, JsArgument *last) {
    size_t needed = rule->arguments ? strcspn(rule->arguments, "*") : 0;
    bool takes_any = rule->arguments && rule->arguments[needed] == '*';
    bool has_brackets = call->node->kind == JS_CALL;
    if (rule->arguments ? !call->subject && !has_brackets : call->subject || has_brackets)
        return untranslatable(t, call->node,
                              !rule->arguments ? "`%s` is a pattern, and cannot be called"
                                               : "`%s` is a function, and a pattern is needed here",
                              call->name);
    if (!call->subject && !(rule->traits & RULE_MAKES)) {
        if (call->count <= needed)
            return untranslatable(t, call->node, "`%s` has no pattern to work on", call->name);
        *last = (JsArgument){call->arguments[--call->count], .scope = call->scope};
        call->subject = last;
    }
    if (takes_any ? call->count + (call->subject != NULL) < needed : call->count != needed)
        return untranslatable(t, call->node, "`%s` is translated with %zu argument%s, not %zu",
                              call->name, needed, needed == 1 ? "" : "s", call->count);
    if (rule->traits & RULE_PASSES)
        return rule->translate(t, call, rule);
    SongWant want = call->want;
    call->want = in_strudel_units(want);
    return in_our_units(t, call->node, rule->translate(t, call, rule), want);
}

static Phrase by_definition(Translator *t, const SongCall *call, SongDefinition *definition) {
    size_t count = call->count + (call->subject != NULL);
    if (count > PARAMETERS_MAX)
        return untranslatable(t, call->node, "a function may have at most %d parameters",
                              PARAMETERS_MAX);
    JsArgument **arguments = ARENA_NEW(&t->arena, JsArgument *, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] =
            i == call->count
                ? call->subject
                : arena_copy(&t->arena, &(JsArgument){call->arguments[i], .scope = call->scope}, 1,
                             sizeof(JsArgument));
    Phrase result = definition_applied(t, definition, arguments, count, call->want);
    Phrase *values = ARENA_NEW(&t->arena, Phrase, count);
    for (size_t i = 0; result.text && i < count; i++) {
        values[i] = arguments[i]->is_read ? arguments[i]->value
                                          : argument_read(t, arguments[i], (SongWant){0});
        if (!values[i].text)
            return values[i];
    }
    if (!result.text || count == 0)
        return result;
    if (call->subject && call->count == 0 && !call->dot) {
        result.text = FORMAT(t, "%s(%s)", result.text, values[0].text);
        return result;
    }
    Phrase made = call_with(t, call, &(CallRule){.ours = result.text}, values[count - 1], values);
    result.text = made.text;
    return result;
}

// Several arguments, where there is room for one, are the steps of a sequence.
static void gather_arguments(Translator *t, SongCall *call) {
    static const JsNode name = {JS_NAME, .text = "seq"};
    JsNode sequence = *call->node;
    sequence.left = &name;
    sequence.first = call->arguments[0]->first;
    const JsNode *argument = arena_copy(&t->arena, &sequence, 1, sizeof sequence);
    call->arguments = arena_copy(&t->arena, &argument, 1, sizeof argument);
    call->count = 1;
}

static Phrase by_name(Translator *t, SongCall *call, JsArgument *last) {
    SongDefinition *method = call->dot ? method_named(t, call->name, call->scope) : NULL;
    if (method)
        return by_definition(t, call, method);
    if (is_drawing(call->name) && call->subject)
        return without_call(t, call, argument_read(t, call->subject, call->want), "");
    if (is_drawing(call->name) && call->count == 1) // it gives only the rhythm
        return translate(t, call->arguments[0], call->scope, (SongWant){.reading = READ_ONSET});
    const CallRule *rule = rule_named(call->name);
    bool takes_one = rule ? call->dot && rule->arguments && name_among(rule->arguments, "n b") &&
                                !(rule->traits & RULE_MAKES)
                          : call->dot && is_control(call->name);
    if (takes_one && call->count > 1)
        gather_arguments(t, call);
    if (rule)
        return by_rule(t, call, rule, last);
    if (is_control(call->name) && (call->subject || call->node->kind == JS_CALL))
        return translate_control(t, call);
    return untranslatable(t, call->node, "there is no `%s` here", call->name);
}

// Events that have their controls still make sense without one call of a chain. Bare values do not.
static Phrase left_out(Translator *t, const SongCall *call, SongWant want, Phrase failure) {
    Phrase subject =
        call->subject->is_read ? call->subject->value : argument_read(t, call->subject, want);
    if (!subject.text)
        return subject;
    if (subject.form < FORM_NOTES)
        return failure;
    return without_call(t, call, subject,
                        remark_failure(t, failure, first_token(call), call->node->last));
}

Phrase translate_call(Translator *t, const JsNode *node, const JsScope *scope, JsArgument *subject,
                      SongWant want) {
    bool has_brackets = node->kind == JS_CALL;
    const JsNode *callee = has_brackets ? node->left : node;
    SongCall call = {callee->text,
                     node,
                     .subject = subject,
                     .arguments = has_brackets ? node->items : NULL,
                     .count = has_brackets ? node->count : 0,
                     .scope = scope,
                     .want = want};
    SongDefinition *definition = definition_of(t, callee, scope);
    JsArgument written = {callee->left, .scope = scope};
    bool is_method = callee->kind == JS_MEMBER && has_brackets && !definition && !subject;
    if (is_method) {
        call.dot = callee;
        call.subject = &written;
    } else if (callee->kind == JS_CALL && node->count == 1 && !subject) { // as in fast(2)(pattern)
        written.node = node->items[0];
        if (!translator_enter(t, node))
            return past_a_limit(t);
        Phrase applied = translate_call(t, callee, scope, &written, want);
        t->depth--;
        return applied;
    } else if (!definition && (callee->kind != JS_NAME || parameter_named(scope, callee->text))) {
        return untranslatable(t, node, "this is not a function that can be translated");
    }
    const char *refusal = t->refusals[call_part(node)];
    Phrase result = refusal      ? untranslatable(t, node, "%s", refusal)
                    : definition ? by_definition(t, &call, definition)
                                 : by_name(t, &call, &written);
    return result.text || !is_method ? result : left_out(t, &call, want, result);
}
