// Putting translated texts together, and what can be said beside them.
#include "dsl/syntax/names.h"
#include "engine/pattern/harmony.h"
#include "strudel/translator.h"

#include <math.h>

Phrase untranslatable(Translator *t, const JsNode *node, const char *format, ...) {
    Text why = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&why, format, arguments);
    va_end(arguments);
    bool is_method = node->kind == JS_CALL && node->left->kind == JS_MEMBER;
    uint32_t first = is_method ? node->left->pivot + 1 : node->first;
    Phrase failure = {.why = FORMAT(t, "%s", text_string(&why)),
                      .at = js_span(t->program, first, node->last)};
    VEC_FREE(why);
    return failure;
}

// The same remark gets the same mark, so that texts which say the same are equal.
static const char *remark_mark(Translator *t, SongRemark made) {
    const char *key = FORMAT(t, "%u %s", made.quoted.offset, made.message);
    uint32_t index = key_set_add(&t->remark_keys, key, strlen(key));
    if (index == t->remarks.count)
        VEC_PUSH(t->remarks, made);
    return mark_text(&t->arena, MARK_REMARK, index);
}

const char *remark(Translator *t, const char *message) {
    return remark_mark(t, (SongRemark){.message = message});
}

const char *remark_quoting(Translator *t, const char *message, uint32_t first, uint32_t last) {
    return remark_mark(t, (SongRemark){message, js_span(t->program, first, last), NOWHERE});
}

const char *remark_failure(Translator *t, Phrase failure, uint32_t first, uint32_t last) {
    assert(!failure.text && failure.at.length > 0);
    return remark_mark(t, (SongRemark){failure.why, js_span(t->program, first, last), failure.at});
}

const char *gap_before(Translator *t, uint32_t token) {
    const JsToken *at = &t->program->tokens.items[token];
    return at->starts_line || at->follows_comment ? mark_text(&t->arena, MARK_GAP, token) : "";
}

const char *comments_before(Translator *t, uint32_t token) {
    return t->program->tokens.items[token].follows_comment
               ? mark_text(&t->arena, MARK_COMMENTS, token)
               : "";
}

const char *as_part(Translator *t, uint32_t part, const char *text) {
    return FORMAT(t, "%s%s%s", mark_text(&t->arena, MARK_OPEN, part), text,
                  mark_text(&t->arena, MARK_CLOSE, 0));
}

Phrase followed_by(Translator *t, Phrase phrase, const char *more) {
    if (!phrase.text || !*more)
        return phrase;
    bool is_loose = phrase.looseness > 0 ||
                    (phrase.is_number && !starts_name(without_marks(&t->arena, phrase.text)));
    phrase.text = FORMAT(t, is_loose ? "(%s)%s" : "%s%s", phrase.text, more);
    phrase.looseness = 0;
    phrase.is_number = phrase.is_table = false;
    phrase.length = 0;
    return phrase;
}

Phrase with_names(Translator *t, Phrase phrase, int names) {
    int shift = (phrase.names - names) * MIDI_HOME;
    if (!phrase.text || shift == 0 || phrase.form == FORM_SILENT || phrase.form == FORM_CONTROLS)
        return phrase;
    phrase.names = names;
    phrase.bounded = false;
    return followed_by(t, phrase, FORMAT(t, ".%s(%d)", shift > 0 ? "add" : "sub", abs(shift)));
}

Phrase with_a_sound(Translator *t, Phrase phrase) {
    if (phrase.form < FORM_NOTES || phrase.features & HAS_SOUND)
        return phrase;
    phrase.features |= HAS_SOUND;
    return followed_by(t, phrase, ".s(\"triangle\")");
}

static Phrase common_to(const Phrase *phrases, size_t count) {
    Phrase all = {"", .bounded = true, .least = INFINITY, .most = -INFINITY};
    for (const Phrase *each = phrases; each < phrases + count; each++) {
        if (each->form == FORM_SILENT)
            continue;
        all.form = MAX_OF(all.form, each->form);
        all.features |= each->features;
        all.names = each->names != 0 ? each->names : all.names;
        all.field_count = MAX_OF(all.field_count, each->field_count);
        all.sound = all.sound ? all.sound : each->sound;
        all.bounded &= each->bounded;
        all.least = fmin(all.least, each->least);
        all.most = fmax(all.most, each->most);
    }
    return all;
}

Phrase joined(Translator *t, Phrase *phrases, size_t count, SongWant want) {
    Phrase all = common_to(phrases, count);
    if (all.form == FORM_NOTES && !want.sink)
        want.sink = "note";
    for (Phrase *each = phrases; each < phrases + count; each++) {
        if (!each->text)
            return *each;
        *each = all.form == FORM_BARE ? with_names(t, *each, all.names) : settled(t, *each, want);
        if (all.features & HAS_SOUND && !want.sounded && !want.operation)
            *each = with_a_sound(t, *each);
    }
    Phrase alike = common_to(phrases, count);
    alike.form = all.form;
    alike.names = all.form == FORM_NOTES ? 1 : alike.names;
    alike.features |= HAS_STEPS;
    return alike;
}

const char *listed(Translator *t, const Phrase *phrases, const JsNode *const *nodes, size_t count,
                   const JsNode *list) {
    Text text = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t first = nodes[i]->first;
        if (i > 0)
            text_format(&text, ", %s", list ? gap_before(t, first - 1) : "");
        text_format(&text, "%s%s", list ? gap_before(t, first) : "", phrases[i].text);
    }
    if (list && count > 0)
        text_add(&text, gap_before(t, list->pivot));
    const char *copy = FORMAT(t, "%s", text_string(&text));
    VEC_FREE(text);
    return copy;
}
