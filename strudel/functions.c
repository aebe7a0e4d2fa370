// The rules for functions that work on one pattern. Most are the same here; the others are those in
// which we follow Tidal.
#include "strudel/translator.h"

enum { COPIES_MAX = 16 };

static Phrase subject_of(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = argument_read(t, call->subject, call->want);
    subject.features |= HAS_STEPS;
    if (name_among(call->name, "slow sparsity early late off pace steps"))
        subject.features |= HAS_TIES;
    return rule->traits & RULE_SETS ? settled(t, subject, call->want) : subject;
}

static Phrase same_call(Translator *t, const SongCall *call, const CallRule *rule) {
    return plain_call(t, call, rule, subject_of(t, call, rule));
}

// The rule's `ours` is all of the call.
static Phrase fixed_call(Translator *t, const SongCall *call, const CallRule *rule) {
    return chained(t, call, subject_of(t, call, rule), rule->ours);
}

// Strudel's delays by half as much.
static Phrase swing(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase slices = plain_argument(t, call, call->count - 1, 'n');
    Phrase amount = call->count == 1
                        ? number_phrase("1/6", 1.0 / 6, 1)
                        : translate_numbers(t, call->arguments[0], call->scope, READ_HALVED);
    if (!slices.text || !amount.text)
        return slices.text ? amount : slices;
    if (!amount.is_number) // ours takes a cycle of it for each slice
        amount = followed_by(t, amount, FORMAT(t, ".slow(%s)", slices.text));
    return chained(t, call, subject_of(t, call, rule),
                   FORMAT(t, ".swingBy(%s, %s)", amount.text, slices.text));
}

// Strudel's starts a note that is held over the ribbon's start, and ours leaves it out.
static Phrase ribbon(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_of(t, call, rule);
    Phrase start = plain_argument(t, call, 0, 'n'), cycles = plain_argument(t, call, 1, 'n');
    if (!start.is_number || !cycles.is_number ||
        !((subject.features & HAS_TIES) || (start.features & HAS_FRACTION)))
        return plain_call(t, call, rule, subject);
    return chained(t, call, subject,
                   FORMAT(t, ".early(%s).restart(\"x\".slow(%s))", start.text, cycles.text));
}

// Ours plays all of the pattern in each pulse, which is the same only if it has one step.
static Phrase euclid(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = argument_read(t, call->subject, call->want);
    bool has_steps = subject.features & HAS_STEPS;
    subject.features |= HAS_STEPS;
    if (!has_steps)
        return plain_call(t, call, rule, subject);
    SongCall on_pulses = *call;
    on_pulses.dot = NULL;
    Phrase pulses = plain_call(t, &on_pulses, rule, (Phrase){.text = "\"x\""});
    return pulses.text ? chained(t, call, subject, FORMAT(t, ".struct(%s)", pulses.text)) : pulses;
}

// Strudel's overwrites the gain of every copy, and ours multiplies it.
static Phrase echo(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_of(t, call, rule), arguments[3];
    for (size_t i = 0; i < 3; i++)
        if (!(arguments[i] = plain_argument(t, call, i, rule->arguments[i])).text)
            return arguments[i];
    size_t feedback = strcspn(rule->arguments, "g");
    const char *reset = subject.features & HAS_GAIN ? ".gain(1)" : "";
    subject.features |= HAS_GAIN;
    return chained(t, call, subject,
                   FORMAT(t, "%s.echo(%s, %s, %s)", reset, arguments[0].text,
                          arguments[3 - feedback].text, arguments[feedback].text));
}

// Likewise for the speed.
static Phrase loop_at(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_of(t, call, rule);
    subject = followed_by(t, subject, subject.features & HAS_SPEED ? ".speed(1)" : "");
    subject.features |= HAS_SPEED;
    return plain_call(t, call, rule, subject);
}

// `f` is a transform whose result plays beside the pattern, and `F` one whose result replaces it.
static Phrase with_transforms(Translator *t, const SongCall *call, const CallRule *rule) {
    bool keeps_subject = strchr(rule->arguments, 'f');
    size_t last_letter = strcspn(rule->arguments, "*") - 1, count = 0;
    Phrase *arguments = ARENA_NEW(&t->arena, Phrase, call->count);
    Phrase *results = ARENA_NEW(&t->arena, Phrase, call->count + 1);
    Transform *transforms = ARENA_NEW(&t->arena, Transform, call->count);
    if (keeps_subject && !(results[count++] = subject_of(t, call, rule)).text)
        return results[0];
    for (size_t i = 0; i < call->count; i++) {
        char letter = rule->arguments[MIN_OF(i, last_letter)];
        if (letter == 'f' || letter == 'F') {
            transforms[i] =
                translate_transform(t, call->arguments[i], call->scope, call->subject, call->want);
            arguments[i] = results[count++] = transforms[i].body;
        } else {
            arguments[i] = plain_argument(t, call, i, letter);
        }
        if (!arguments[i].text)
            return arguments[i];
    }
    Phrase result = joined(t, results, count, call->want);
    Phrase subject = keeps_subject            ? results[0]
                     : call->subject->is_read ? call->subject->value
                                              : subject_of(t, call, rule);
    if (!subject.text || !result.text)
        return subject.text ? result : subject;
    for (size_t i = 0, next = keeps_subject; i < call->count; i++)
        if (transforms[i].body.text) {
            transforms[i].body = results[next++];
            arguments[i] = transform_phrase(t, transforms[i]);
        }
    result.text = call_with(t, call, rule, subject, arguments).text;
    return result;
}

// A call of one transform, under another name and with other arguments before it.
static Phrase transform_as(Translator *t, const SongCall *call, const char *opening,
                           Transform transform) {
    Phrase subject = argument_read(t, call->subject, call->want),
           both[] = {subject, transform.body};
    Phrase result = joined(t, both, 2, call->want);
    transform.body = both[1];
    if (result.text)
        result.text = chained(t, call, both[0],
                              FORMAT(t, "%s%s)", opening, transform_phrase(t, transform).text))
                          .text;
    return result;
}

// Strudel's starts on the first part, and ours on the last.
static Phrase chunk_back(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_of(t, call, rule), parts = plain_argument(t, call, 0, 'n');
    if (!subject.text || !parts.text)
        return subject.text ? parts : subject;
    const char *n = parts.text;
    return transform_as(
        t, call, FORMAT(t, ".repeatCycles(%s).when(run(%s).iter(%s).eq(0), ", n, n, n),
        translate_transform(t, call->arguments[1], call->scope, call->subject, call->want));
}

static Phrase within(Translator *t, const SongCall *call, const CallRule *rule) {
    return followed_by(t, with_transforms(t, call, rule),
                       remark(t, "`within` chooses events after its transform here, not before"));
}

static Phrase pick_transform(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)rule;
    SongCall pick = *call;
    pick.name = strcmp(call->name, "pickF") == 0 ? "pick" : "pickmod";
    Transform transform =
        picked_transform(t, &pick, call->arguments[0], call->arguments[1], call->subject);
    Phrase result = transform_phrase(t, transform);
    if (result.text)
        result.text =
            chained(t, call, call->subject->value, FORMAT(t, ".apply(%s)", result.text)).text;
    return result;
}

// Strudel gives each copy to the function once, with its number. Ours applies a transform again
// and again, so the copies are written out.
static Phrase echo_with(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase count = plain_argument(t, call, 0, 'n'), time = plain_argument(t, call, 1, 'n');
    const JsNode *function = call->arguments[2];
    if (!count.text || !time.text)
        return count.text ? time : count;
    if (!count.is_number || !time.is_number || count.least < 1 || count.least > COPIES_MAX ||
        function->kind != JS_FUNCTION || function->count == 0)
        return untranslatable(t, call->node,
                              "this needs plain numbers, at most %d copies and an arrow function",
                              COPIES_MAX);
    const char *name = allowed_name(t, function->items[0]->text, false), *layers = "";
    Phrase copies[COPIES_MAX];
    size_t made = 0;
    for (; made < (size_t)count.least; made++) {
        const char *shown[] = {
            made == 0 ? name
                      : FORMAT(t, time.looseness > 1 ? "%s.late(%zu*(%s))" : "%s.late(%zu*%s)",
                               name, made, time.text),
            FORMAT(t, "%zu", made)};
        JsArgument number = {.value = number_phrase(shown[1], (double)made, 0)};
        copies[made] =
            function_body(t, function, call->scope, (JsArgument *[]){call->subject, &number}, 2,
                          shown, call->want);
    }
    Phrase result = joined(t, copies, made, call->want);
    Phrase subject = call->subject->is_read ? call->subject->value : subject_of(t, call, rule);
    if (!subject.text || !result.text)
        return subject.text ? result : subject;
    for (size_t i = 0; i < made; i++)
        layers = FORMAT(t, "%s%s%s => %s", layers, i > 0 ? ", " : "", name, copies[i].text);
    result.text = chained(t, call, subject, FORMAT(t, ".layer(%s)", layers)).text;
    return result;
}

static Phrase ply_for_each(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = subject_of(t, call, rule), count = plain_argument(t, call, 0, 'n');
    if (!subject.text || !count.text)
        return subject.text ? count : subject;
    if (call->arguments[1]->kind != JS_FUNCTION)
        return untranslatable(t, call->arguments[1], "this needs an arrow function");
    const char *shown[2] = {0};
    JsArgument number = {.value = number_phrase("", 1, 0)};
    Phrase body = function_body(t, call->arguments[1], call->scope,
                                (JsArgument *[]){call->subject, &number}, 2, shown, call->want);
    if (!body.text)
        return body;
    return chained(
        t, call, subject,
        FORMAT(t, ".plyForEach(%s, %s => %s => %s)", count.text, shown[1], shown[0], body.text));
}

// clang-format off
static const CallRule rules[] = {
    {"fast slow sparsity early late iter iterBack ply repeatCycles fastGap linger pressBy segment "
     "seg degradeBy undegradeBy shuffle scramble arp pace steps take drop expand contract extend "
     "replicate shrink grow", "n", same_call, NULL, RULE_PASSES},
    {"rev press brak hush degrade undegrade", "", same_call, NULL, RULE_PASSES},
    {"ribbon rib", "nn", ribbon, NULL, RULE_PASSES},
    {"zoom compress focus bite beat euclidLegato", "nn", same_call, NULL, RULE_PASSES},
    {"euclidLegatoRot euclidish eish", "nnn", same_call, NULL, RULE_PASSES},
    {"struct mask restart reset", "b", same_call, NULL, RULE_PASSES},
    {"iterback", "n", same_call, "iterBack", RULE_PASSES},
    {"fastgap", "n", same_call, "fastGap", RULE_PASSES},
    {"palindrome", "", fixed_call, ".lastOf(2, rev)", RULE_PASSES},
    {"swingBy", "nn", swing, NULL, RULE_PASSES},
    {"swing", "n", swing, NULL, RULE_PASSES},
    {"euclid", "nn", euclid, NULL, RULE_PASSES},
    {"euclidRot euclidrot", "nnm", euclid, "euclidRot", RULE_PASSES},

    {"chop striate hurry scrub", "n", same_call, NULL, RULE_SETS},
    {"slice splice", "nn", same_call, NULL, RULE_SETS},
    {"fit", "", same_call, NULL, RULE_SETS},
    {"loopAt loopat", "n", loop_at, "loopAt", RULE_SETS},
    {"echo", "nng", echo, NULL, RULE_SETS},
    {"stut", "ngn", echo, NULL, RULE_SETS},
    {"piano", "", translate_piano, NULL, RULE_SETS},
    {"as", "w", translate_as, NULL, RULE_SETS},

    {"apply", "F", with_transforms, NULL, 0},
    {"layer", "F*", with_transforms, NULL, 0},
    {"superimpose", "f*", with_transforms, NULL, 0},
    {"jux", "f", with_transforms, NULL, RULE_SETS},
    {"juxBy juxby", "nf", with_transforms, "juxBy", RULE_SETS},
    {"sometimes often rarely almostNever almostAlways always never someCycles", "f",
     with_transforms, NULL, 0},
    {"every firstOf lastOf off inside outside chunk fastChunk fastchunk chunkInto "
     "chunkinto chunkBackInto chunkbackinto sometimesBy someCyclesBy plyWith", "nf",
     with_transforms, NULL, 0},
    {"chunkBack chunkback", "nf", chunk_back, NULL, 0},
    {"when", "cf", with_transforms, NULL, 0},
    {"into", "bf", with_transforms, NULL, 0},
    {"within", "nnf", within, NULL, 0},
    {"pickF pickmodF", "nF", pick_transform, NULL, 0},
    {"echoWith echowith stutWith stutwith", "nnF", echo_with, NULL, 0},
    {"plyForEach plyforeach", "nf", ply_for_each, NULL, 0},
};
// clang-format on

const CallRules function_rules = {rules, COUNT_OF(rules)};
