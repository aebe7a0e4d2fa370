// The rules for functions that join several patterns, or choose among them.
#include "strudel/translator.h"

static Phrase silence(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)t, (void)call, (void)rule;
    return (Phrase){.text = "silence"};
}

// The subject, if there is one, is the first of the patterns; the rest are the arguments.
static Phrase joined_call(Translator *t, const SongCall *call, const CallRule *rule,
                          Phrase *patterns, const char *const *formats) {
    size_t first = call->subject ? 0 : 1;
    if (call->subject)
        patterns[0] = argument_read(t, call->subject, call->want);
    Phrase result = joined(t, patterns + first, call->count + 1 - first, call->want);
    if (!result.text)
        return result;
    for (size_t i = 0; formats && i < call->count; i++)
        if (formats[2 * i])
            patterns[i + 1].text =
                FORMAT(t, "%s%s%s", formats[2 * i], patterns[i + 1].text, formats[2 * i + 1]);
    result.text = call_with(t, call, rule, patterns[0], patterns + 1).text;
    return result;
}

static Phrase join(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase *patterns = ARENA_NEW(&t->arena, Phrase, call->count + 1);
    for (size_t i = 0; i < call->count; i++)
        patterns[i + 1] = translate_item(t, call->arguments[i], call->scope, call->want);
    return joined_call(t, call, rule, patterns, NULL);
}

// Each argument is an array with a pattern where the rule has `p`, and numbers elsewhere. `marks`
// receives the text that goes before and after each pattern.
static Phrase read_rows(Translator *t, const SongCall *call, const char *letters, Phrase *patterns,
                        const char **marks) {
    for (size_t i = 0; i < call->count; i++) {
        const JsNode *row = call->arguments[i];
        if (row->kind != JS_ARRAY || row->count != strlen(letters)) {
            patterns[i] = translate(t, row, call->scope, call->want);
            if (patterns[i].length > 0 || !name_among(call->name, "stepcat timecat timeCat s_cat"))
                return untranslatable(t, row, "write this in place, as an array of %zu",
                                      strlen(letters));
            continue;
        }
        const char **around = &marks[2 * i];
        around[0] = "[";
        around[1] = "";
        for (size_t field = 0, side = 0; letters[field]; field++) {
            const JsNode *item = row->items[field];
            if (letters[field] == 'p') {
                patterns[i] = translate_item(t, item, call->scope, call->want);
                side = 1;
                continue;
            }
            Phrase number = translate_numbers(t, item, call->scope, READ_NUMBER);
            if (!number.text)
                return number;
            around[side] = FORMAT(t, side ? "%s, %s" : "%s%s, ", around[side], number.text);
        }
        around[1] = FORMAT(t, "%s]", around[1]);
    }
    return (Phrase){.text = ""};
}

static Phrase weighted(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase *patterns = ARENA_NEW(&t->arena, Phrase, call->count + 1);
    const char **marks = ARENA_NEW(&t->arena, const char *, 2 * call->count);
    Phrase read = read_rows(t, call, *call->name == 'w' ? "pn" : "np", patterns + 1, marks);
    return read.text ? joined_call(t, call, rule, patterns, marks) : read;
}

// Strudel's parts run on unheard, where ours would each start from the beginning.
static Phrase sections_in_a_loop(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase *patterns = ARENA_NEW(&t->arena, Phrase, call->count);
    Phrase *rows = ARENA_NEW(&t->arena, Phrase, call->count);
    const char **marks = ARENA_NEW(&t->arena, const char *, 2 * call->count);
    Phrase result = read_rows(t, call, "nnp", patterns, marks);
    if (result.text)
        result = joined(t, patterns, call->count, call->want);
    if (!result.text || call->subject)
        return result.text ? untranslatable(t, call->node, "this is not a method") : result;
    for (size_t i = 0; i < call->count; i++)
        rows[i].text = FORMAT(t, "%s%zu%s", marks[2 * i], i, marks[2 * i + 1]);
    result.text = FORMAT(t, "%s.pick(%s)", call_with(t, call, rule, result, rows).text,
                         listed(t, patterns, call->arguments, call->count, NULL));
    return result;
}

// Strudel rounds a choice's number, and holds it to the list unless the name has `mod` in it.
Phrase as_choice(Translator *t, const char *pick, Phrase selector, size_t length) {
    selector = with_names(t, selector, 0);
    bool is_inside = selector.bounded && selector.least >= 0 && selector.most <= (double)length - 1;
    if (selector.features & HAS_FRACTION)
        selector = followed_by(t, selector, ".round()");
    if (!is_inside && name_among(pick, "pickRestart pickReset inhabit pickSqueeze"))
        selector = followed_by(t, selector, FORMAT(t, ".max(0).min(%zu)", length - 1));
    return selector;
}

static Phrase pick(Translator *t, const SongCall *call, const CallRule *rule) {
    const JsNode *list = call->arguments[0], *other = call->subject->node;
    JsArgument swapped = {list, .scope = call->scope}, *chooser = call->subject;
    // Without a dot, the list may come first or last.
    if (!call->dot && (other->kind == JS_ARRAY || other->kind == JS_OBJECT ||
                       list->kind == JS_STRING || strcmp(call->name, "squeeze") == 0)) {
        list = other;
        chooser = &swapped;
    }
    Phrase choices = translate(t, list, call->scope, call->want);
    Phrase selector = argument_read(
        t, chooser, (SongWant){.reading = choices.is_table ? READ_WORD : READ_NUMBER});
    if (!choices.text || !selector.text)
        return choices.text ? selector : choices;
    if (choices.length == 0)
        return untranslatable(t, list, "this should be an array or a table of patterns");
    if (!choices.is_table)
        selector = as_choice(t, call->name, selector, choices.length);
    Phrase result = choices;
    result.text = call_with(t, call, rule, selector, &choices).text;
    result.length = 0;
    result.is_table = false;
    return result;
}

// The rule's `p` is a pattern or a list of them, and its other letters are plain.
static Phrase mixed(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase arguments[3], patterns[3];
    size_t count = 0;
    if (call->subject)
        return untranslatable(t, call->node, "`%s` is translated only without a dot", call->name);
    for (size_t i = 0; i < call->count; i++) {
        bool is_pattern = rule->arguments[i] == 'p';
        arguments[i] = is_pattern ? translate(t, call->arguments[i], call->scope, call->want)
                                  : plain_argument(t, call, i, rule->arguments[i]);
        if (!arguments[i].text)
            return arguments[i];
        if (is_pattern)
            patterns[count++] = arguments[i];
    }
    Phrase result = joined(t, patterns, count, call->want);
    for (size_t i = call->count; i-- > 0;)
        if (rule->arguments[i] == 'p')
            arguments[i] = patterns[--count];
    return result.text ? call_with(t, call, rule, result, arguments) : result;
}

enum { JOINS = RULE_MAKES | RULE_PASSES };

// clang-format off
static const CallRule rules[] = {
    {"silence nothing", NULL, silence, NULL, JOINS},
    {"gap", "n", mixed, NULL, JOINS},
    {"pure reify mini m", "p", join, "stack", JOINS},
    {"stack polyrhythm cat slowcat fastcat seq sequence choose chooseCycles randcat polymeter pm "
     "zip stepalt tour", "p*", join, NULL, JOINS},
    {"pr", "p*", join, "stack", JOINS},
    {"stepcat timecat timeCat arrange wchoose wchooseCycles wrandcat", "p*", weighted, NULL, JOINS},
    {"s_cat", "p*", weighted, "stepcat", JOINS},
    {"seqPLoop", "p*", sections_in_a_loop, NULL, JOINS},
    {"xfade", "pnp", mixed, NULL, JOINS},
    {"chooseWith", "np", mixed, NULL, JOINS},
    {"pick pickmod pickOut pickmodOut pickRestart pickmodRestart pickReset pickmodReset inhabit "
     "inhabitmod pickSqueeze squeeze", "p", pick, NULL, RULE_PASSES},
    {"pickmodSqueeze", "p", pick, "inhabitmod", RULE_PASSES},
};
// clang-format on

const CallRules joining_rules = {rules, COUNT_OF(rules)};
