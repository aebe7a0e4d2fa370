// The rules for signals and arithmetic.
#include "strudel/translator.h"

#include <math.h>

static Phrase named_signal(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)t, (void)rule;
    return (Phrase){call->name,       .form = FORM_BARE, .features = HAS_FRACTION | HAS_STEPS,
                    .field_count = 1, .bounded = true,   .least = strchr(call->name, '2') ? -1 : 0,
                    .most = 1};
}

// Whole numbers from 0.
static Phrase counting(Translator *t, const SongCall *call, const CallRule *rule) {
    if (call->subject)
        return untranslatable(t, call->node, "`%s` is translated only without a dot", call->name);
    return plain_call(t, call, rule,
                      (Phrase){"", .form = FORM_BARE, .features = HAS_STEPS, .field_count = 1,
                               .bounded = true, .most = INFINITY});
}

// Strudel's has only as many steps as the number has bits.
static Phrase binary(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase number = plain_argument(t, call, 0, 'n');
    if (number.text && (!number.is_number || number.least < 1 || call->subject))
        return untranslatable(t, call->node, "say how many bits, with `binaryN`");
    (void)rule;
    if (number.text)
        number = (Phrase){FORMAT(t, "binary(%s, %d)", number.text, ilogb(number.least) + 1),
                          .form = FORM_BARE, .features = HAS_STEPS, .field_count = 1};
    return number;
}

static Phrase slider(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)rule;
    if (call->subject)
        return untranslatable(t, call->node, "`slider` is not a method");
    Phrase value = translate(t, call->arguments[0], call->scope, call->want);
    if (!value.text || call->count < 3 || reading_of_field(call->want, 0) != READ_NUMBER)
        return value;
    Phrase low = plain_argument(t, call, 1, 'n'), high = plain_argument(t, call, 2, 'n');
    if (low.text && high.text) {
        value.text = FORMAT(t, "slider(%s, %s, %s)", value.text, low.text, high.text);
        value.looseness = 0;
    }
    return value;
}

static Phrase numbers_of(Translator *t, const SongCall *call) {
    SongWant want = call->want;
    want.reading = READ_NUMBER;
    want.field_count = 0;
    return argument_read(t, call->subject, want);
}

// A function of each number, whose results are whole if the rule has no arguments and rounds.
static Phrase of_numbers(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase result = plain_call(t, call, rule, with_names(t, numbers_of(t, call), 0));
    bool rounds = name_among(call->name, "round floor ceil");
    result.features =
        rounds ? result.features & ~(unsigned)HAS_FRACTION : result.features | HAS_FRACTION;
    result.bounded &= rounds;
    result.least = floor(result.least);
    result.most = ceil(result.most);
    result.field_count = 1;
    return result;
}

static Phrase range(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase subject = with_names(t, numbers_of(t, call), 0);
    Phrase ends[] = {plain_argument(t, call, 0, 'n'), plain_argument(t, call, 1, 'n')};
    if (!subject.text || !ends[0].text || !ends[1].text)
        return !subject.text ? subject : ends[ends[0].text != NULL];
    subject.bounded &=
        subject.least >= 0 && subject.most <= 1 && ends[0].bounded && ends[1].bounded;
    subject.least = fmin(ends[0].least, ends[1].least);
    subject.most = fmax(ends[0].most, ends[1].most);
    subject.features |= HAS_FRACTION | HAS_STEPS;
    return call_with(t, call, rule, subject, ends);
}

static Phrase invert(Translator *t, const SongCall *call, const CallRule *rule) {
    Phrase result = plain_call(
        t, call, rule, argument_read(t, call->subject, (SongWant){.reading = READ_CONDITION}));
    result.bounded = false;
    return result;
}

static Phrase on_controls(Translator *t, const SongCall *call, const CallRule *rule, Phrase subject,
                          Phrase operand) {
    subject = settled(t, subject, call->want);
    if (subject.form == FORM_BARE)
        return untranslatable(t, call->node, "the values on the left have no control to go to");
    subject.features |= operand.features;
    subject.form =
        subject.form == FORM_NOTES && operand.form == FORM_NOTES ? FORM_NOTES : FORM_CONTROLS;
    return call_with(t, call, rule, subject, &operand);
}

static Phrase arithmetic(Translator *t, const SongCall *call, const CallRule *rule) {
    bool adds = name_among(call->name, "add sub"), sets = strcmp(call->name, "set") == 0;
    Phrase subject = numbers_of(t, call);
    SongWant operand_want = {.operation = (char)(sets   ? '\0'
                                                 : adds ? '+'
                                                        : '*'),
                             .degrees = call->want.degrees,
                             .pitched = true,
                             .sounded = true};
    Phrase operand =
        subject.text ? translate(t, call->arguments[0], call->scope, operand_want) : subject;
    if (!operand.text)
        return operand;
    if (operand.form == FORM_CONTROLS)
        return on_controls(t, call, rule, subject, operand);
    if (subject.form == FORM_CONTROLS)
        return call_without_effect(t, call, subject,
                                   "a plain number does nothing to controls there, so this is out");
    if (operand.form == FORM_NOTES)
        return untranslatable(t, call->node, "put the notes of a scale on the left");
    if (!adds && !sets)
        subject = with_names(t, subject, 0);
    if (!sets && (!adds || subject.form == FORM_NOTES))
        operand = with_names(t, operand, 0);
    subject.names = sets ? operand.names
                         : subject.names + (*call->name == 's' ? -operand.names : operand.names);
    subject.features |= operand.features | (name_among(call->name, "div pow") ? HAS_FRACTION : 0);
    subject.bounded &= operand.bounded && subject.least >= 0 && operand.least >= 0 &&
                       name_among(call->name, "add mul");
    subject.least = adds ? subject.least + operand.least : subject.least * operand.least;
    subject.most = adds ? subject.most + operand.most : subject.most * operand.most;
    return call_with(t, call, rule, subject, &operand);
}

// Strudel's is so many cycles a minute at the song's tempo.
static Phrase cycles_a_minute(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)rule;
    Phrase subject = argument_read(t, call->subject, call->want);
    Phrase rate = plain_argument(t, call, 0, 'n');
    if (!rate.text)
        return rate;
    double usual = 60 * t->tempo.least;
    const char *divisor = fabs(usual * 100 - round(usual * 100)) < 1e-9
                              ? FORMAT(t, "%.12g", usual)
                              : FORMAT(t, "(60*(%s))", t->tempo.text);
    subject.features |= HAS_STEPS;
    return chained(
        t, call, subject,
        FORMAT(t, rate.looseness > 1 ? ".fast((%s)/%s)" : ".fast(%s/%s)", rate.text, divisor));
}

// clang-format off
static const CallRule rules[] = {
    {"sine cosine saw isaw tri itri square sine2 cosine2 saw2 isaw2 tri2 itri2 square2 rand rand2 "
     "perlin berlin brand", NULL, named_signal, NULL, RULE_MAKES},
    {"run irand brandBy", "n", counting, NULL, RULE_MAKES},
    {"binaryN", "nn", counting, NULL, RULE_MAKES},
    {"morph", "nnn", counting, NULL, RULE_MAKES},
    {"binary", "n", binary, NULL, RULE_MAKES},
    {"slider", "n*", slider, NULL, RULE_MAKES | RULE_PASSES},
    {"round floor ceil toBipolar fromBipolar ratio", "", of_numbers, NULL, 0},
    {"range rangex range2", "nn", range, NULL, 0},
    {"invert inv", "", invert, NULL, 0},
    {"add sub mul div mod pow set lt lte gt gte eq ne", "n", arithmetic, NULL, 0},
    {"cpm", "n", cycles_a_minute, NULL, RULE_PASSES},
};
// clang-format on

const CallRules number_rules = {rules, COUNT_OF(rules)};
