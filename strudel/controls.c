// Controls. One that is not in the table here has the same name and fields as in Strudel.
#include "engine/pattern/functions.h"
#include "strudel/translator.h"

typedef struct {
    const char *names;
    const char *ours;   // NULL if it is the same
    const char *fields; // what `a:b` sets in Strudel, if our control does not take them
    Reading reading;    // for one that is not a row of our table of controls
} ControlRule;

// clang-format off
static const ControlRule rules[] = {
    {"sustain sus", "sustainlevel", NULL, 0},
    {"lp", "lpf", NULL, 0},
    {"hp", "hpf", NULL, 0},
    {"bp", "bpf", NULL, 0},
    {"o", "orbit", NULL, 0},
    {"rsize", "roomsize", NULL, 0},
    {"duckorbit", "duck", NULL, 0},
    {"duckattack duckatt", "ducktime", NULL, 0},
    {"phaser ph", "phaserrate", "phaserrate:phaserdepth", 0},
    {"phd", "phaserdepth", NULL, 0},
    {"tremolo trem", "tremolorate", "tremolorate:tremolodepth", 0},
    {"tremdepth", "tremolodepth", NULL, 0},
    {"tremolosync tremsync", "tremolorate", NULL, 0},
    {"duration dur", "sustain", NULL, 0},
    {"delay", NULL, "delay:delaytime:delayfeedback", 0},
    {"delaysync", "delaytime", NULL, 0},
    {"room", NULL, "room:size", 0},
    {"note", NULL, "note:n", 0},
    {"shape", NULL, "shape:postgain", 0},
    {"ad", "attack", "attack:decay", 0},
    {"ar", "attack", "attack:release", 0},
    {"ds", "decay", "decay:sustainlevel", 0},
    {"chord", NULL, NULL, READ_WORD},
    {"anchor", NULL, NULL, READ_NUMBER},
    {"mode", NULL, NULL, READ_MODE},
    {"dict dictionary", NULL, NULL, READ_STYLE},
    {"offset", "inversion", NULL, READ_NUMBER},
    // These are SuperDirt's, in Strudel too.
    {"leslie lrate lsize waveloss fshift fshiftnote fshiftphase octer octersub octersubsub freeze "
     "xsdelay tsdelay real imag enhance comb smear scram binshift hbrick lbrick", "p", NULL, 0},
};
// clang-format on

// Ours are other things than these of Strudel's.
static const char FALSE_FRIENDS[] = "osc curve lag midinote up number glide mono";

// These become more than a control of another name.
static const char WORKED_OUT[] = "tremolosync tremsync duration dur delaysync ad ar loop";

// A control, as it is being translated.
typedef struct {
    const ControlRule *rule;
    const char *name; // ours
    ControlId id;     // CONTROL_COUNT if it is not a row of the table
    SongWant want;
} SongControl;

static ControlId control_named(const char *name) {
    const Function *function = function_find(name);
    ControlId id = 0;
    while (id < CONTROL_COUNT &&
           !(function && strcmp(control_name(id), function_name(function)) == 0))
        id++;
    return id;
}

static SongControl control_for(const char *name) {
    static const ControlRule same = {0};
    SongControl control = {&same, name, .id = CONTROL_COUNT};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (name_among(name, rules[i].names))
            control.rule = &rules[i];
    control.name = control.rule->ours ? control.rule->ours : name;
    control.id = name_among(name, FALSE_FRIENDS) ? CONTROL_COUNT : control_named(control.name);
    return control;
}

bool is_control(const char *name) {
    SongControl control = control_for(name);
    return control.rule->names || control.id != CONTROL_COUNT;
}

// Reads names such as "note:gain", which are Strudel's or ours. False if one is not a control.
static bool read_fields(Translator *t, const char *names, SongWant *want) {
    for (want->field_count = 0; *names;) {
        size_t length = strcspn(names, ":");
        const char *name = FORMAT(t, "%.*s", (int)length, names);
        ControlId id = name_among(name, WORKED_OUT) ? CONTROL_COUNT : control_for(name).id;
        if (id == CONTROL_COUNT || want->field_count == FIELDS_MAX)
            return false;
        want->fields[want->field_count++] = id;
        names += length + (names[length] == ':');
    }
    return want->field_count > 0;
}

static unsigned feature_of(ControlId id) {
    switch (id) {
    case CONTROL_N:
        return HAS_N;
    case CONTROL_NOTE:
    case CONTROL_FREQ:
        return HAS_PITCH;
    case CONTROL_S:
        return HAS_SOUND;
    case CONTROL_GAIN:
        return HAS_GAIN;
    case CONTROL_SPEED:
        return HAS_SPEED;
    case CONTROL_OCTAVE:
        return HAS_OCTAVE;
    case CONTROL_LOOPBEGIN:
    case CONTROL_LOOPEND:
        return HAS_LOOP;
    default:
        return 0;
    }
}

static SongControl control_of(Translator *t, const char *name, SongWant outer) {
    SongControl control = control_for(name);
    control.want = (SongWant){control.rule->reading,
                              .sink = name,
                              .operation = outer.operation,
                              .degrees = outer.degrees && control.id == CONTROL_N,
                              .pitched = outer.pitched || feature_of(control.id) == HAS_PITCH,
                              .sounded = true};
    if (control.rule->fields) {
        read_fields(t, control.rule->fields, &control.want);
    } else if (control.id != CONTROL_COUNT) {
        ControlFields fields = control_fields(control.id);
        control.want.field_count = MAX_OF(fields.count, 1);
        memcpy(control.want.fields, fields.ids, sizeof fields.ids);
        control.want.fields[0] = fields.count > 0 ? fields.ids[0] : control.id;
    }
    return control;
}

// Bare values as the control takes them, and the name that it has for them. MIDI's numbers are
// `midinote` here, but a number of semitones is still `note`.
static Phrase fitted(Translator *t, SongControl *control, Phrase values) {
    if (values.form != FORM_BARE)
        return values;
    bool is_pitch = control->id == CONTROL_NOTE || strcmp(control->name, "anchor") == 0;
    if (control->id == CONTROL_N && values.names != 0 && !control->want.operation) {
        if (control->want.degrees)
            *control = control_of(t, "note", control->want);
        return with_names(t, values, 1);
    }
    if (!is_pitch || control->want.operation)
        values = with_names(t, values, 0);
    else if (control->id == CONTROL_NOTE && values.names == 0)
        control->name = "midinote";
    else
        values = with_names(t, values, 1);
    return control->want.degrees ? as_degrees(t, values) : values;
}

static const char *as_fields(Translator *t, const SongControl *control) {
    const char *names = control->name;
    for (size_t i = 1; i < control->want.field_count; i++)
        names = FORMAT(t, "%s:%s", names, control_name(control->want.fields[i]));
    return FORMAT(t, ".as(\"%s\")", names);
}

static bool needs_fields_named(const SongControl *control, Phrase values) {
    return control->rule->fields && values.field_count > 1;
}

static Phrase as_controls(Phrase phrase, const SongControl *control) {
    if (phrase.form == FORM_SILENT)
        return phrase;
    phrase.form = FORM_CONTROLS;
    phrase.features = (phrase.features & ~(unsigned)HAS_FRACTION) | feature_of(control->id);
    phrase.names = 0;
    phrase.is_number = phrase.bounded = false;
    return phrase;
}

// The text that makes bare values into the control, as in `.note()`.
static const char *conversion(Translator *t, const SongControl *control, Phrase values) {
    return needs_fields_named(control, values) ? as_fields(t, control)
                                               : FORMAT(t, ".%s()", control->name);
}

Phrase settled(Translator *t, Phrase phrase, SongWant want) {
    if (phrase.form == FORM_NOTES)
        return with_names(t, phrase, 1);
    if (!phrase.text || phrase.form != FORM_BARE || !want.sink)
        return phrase;
    SongControl control = control_of(t, want.sink, want);
    phrase = fitted(t, &control, phrase);
    phrase = as_controls(followed_by(t, phrase, conversion(t, &control, phrase)), &control);
    phrase.features |= HAS_LOOSE_VALUE;
    return phrase;
}

// Where no `note` is set Strudel's oscillators play C2, and that is the note at which its drums
// sound as they were recorded. Both are middle C here.
static Phrase at_strudels_pitch(Translator *t, Phrase phrase, SongWant later) {
    unsigned features = phrase.features, sounds = HAS_OSCILLATOR | HAS_DRUM | HAS_INSTRUMENT;
    if (!phrase.text || later.operation)
        return phrase;
    if (features & HAS_OSCILLATOR && (features & HAS_N ? !later.degrees : later.numbered))
        return followed_by(t, phrase,
                           remark(t, "`n` is a pitch on an oscillator here, though it "
                                     "is not in Strudel"));
    const char *octave = NULL;
    if ((features & (sounds | HAS_PITCH | HAS_N)) == HAS_OSCILLATOR && !later.pitched)
        octave = ".octave(3)";
    else if ((features & (sounds | HAS_PITCH)) == (HAS_DRUM | HAS_PITCH))
        octave = ".octave(7)";
    if (!octave || features & HAS_OCTAVE)
        return phrase;
    phrase.features |= HAS_OCTAVE;
    return followed_by(t, phrase, octave);
}

// The subject of a call that sets a control. If its values go to no control, it is only a rhythm.
static Phrase subject_to_set(Translator *t, const SongCall *call, SongWant want, bool *is_rhythm) {
    Phrase subject = settled(t, argument_read(t, call->subject, want), want);
    *is_rhythm = subject.text && subject.form == FORM_BARE;
    if (!*is_rhythm)
        return subject;
    if (!call->dot)
        return untranslatable(t, call->node, "the values on the left have no control to go to");
    return translate(t, call->subject->node, call->subject->scope,
                     (SongWant){.reading = READ_ONSET});
}

// `setting` is the call without its dot.
static Phrase set_on(Translator *t, const SongCall *call, Phrase subject, bool is_rhythm,
                     const char *setting) {
    if (subject.text && is_rhythm)
        return (Phrase){FORMAT(t, "%s.struct(%s)", setting, subject.text), .form = FORM_CONTROLS,
                        .features = HAS_STEPS};
    subject.form = subject.form == FORM_SILENT ? FORM_SILENT : FORM_CONTROLS;
    return chained(t, call, subject, FORMAT(t, ".%s", setting));
}

static Phrase with_sound(Phrase phrase, unsigned features, const char *sound) {
    phrase.features &= ~(unsigned)(HAS_OSCILLATOR | HAS_DRUM | HAS_INSTRUMENT);
    phrase.features |= features | HAS_SOUND;
    phrase.sound = sound;
    return phrase;
}

Phrase translate_piano(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)rule;
    SongWant want = call->want;
    want.sounded = true;
    bool is_rhythm;
    Phrase subject = subject_to_set(t, call, want, &is_rhythm);
    return with_sound(set_on(t, call, subject, is_rhythm, "piano()"), HAS_INSTRUMENT, "piano");
}

Phrase translate_as(Translator *t, const SongCall *call, const CallRule *rule) {
    (void)rule;
    const JsNode *names = call->arguments[0];
    const char *listed_names = names->kind == JS_STRING ? names->text : "";
    for (size_t i = 0; names->kind == JS_ARRAY && i < MIN_OF(names->count, FIELDS_MAX + 1); i++)
        listed_names = FORMAT(t, "%s%s%s", listed_names, i > 0 ? ":" : "",
                              names->items[i]->kind == JS_STRING ? names->items[i]->text : "?");
    SongWant fields = {0};
    if (!read_fields(t, listed_names, &fields))
        return untranslatable(t, names, "this needs the names of up to %d controls that we have",
                              FIELDS_MAX);
    SongControl control = control_of(t, control_name(fields.fields[0]), call->want);
    control.want.field_count = fields.field_count;
    memcpy(control.want.fields, fields.fields, sizeof fields.fields);
    control.want.sink = NULL;
    Phrase values = argument_read(t, call->subject, control.want);
    if (values.form > FORM_BARE)
        return untranslatable(t, call->node, "`as` needs bare values");
    if (values.field_count > 1 && control.id == CONTROL_NOTE && values.names != 0)
        values.names = 1;
    values = fitted(t, &control, values);
    control.want.field_count = fields.field_count;
    Phrase result = as_controls(chained(t, call, values, as_fields(t, &control)), &control);
    for (size_t i = 1; i < fields.field_count; i++)
        result.features |= feature_of(fields.fields[i]);
    return result;
}

// As in `"c e".note()`.
static Phrase from_subject(Translator *t, const SongCall *call, SongControl *control) {
    Phrase values = fitted(t, control, argument_read(t, call->subject, control->want));
    if (values.form == FORM_BARE)
        return as_controls(chained(t, call, values, conversion(t, control, values)), control);
    if (values.form == FORM_CONTROLS && !(values.features & HAS_LOOSE_VALUE) &&
        control->id != CONTROL_NOTE)
        return untranslatable(t, call->node, "`%s` needs a value", call->name);
    values.features &= ~(unsigned)HAS_LOOSE_VALUE;
    return as_controls(without_call(t, call, settled(t, values, control->want), ""), control);
}

static const char *setting_text(Translator *t, const SongCall *call, const SongControl *control,
                                Phrase values, Phrase subject) {

    if (values.form == FORM_CONTROLS || needs_fields_named(control, values)) {
        if (values.form == FORM_BARE)
            values = followed_by(t, values, as_fields(t, control));
        return call->subject && subject.form != FORM_BARE ? FORMAT(t, "set(%s)", values.text)
                                                          : values.text;
    }
    const char *text = listed(t, &values, call->arguments, 1, argument_list(call));
    if (strcmp(control->name, "p") == 0)
        return FORMAT(t, "p('%s', %s)", call->name, text);
    // These count in cycles, and ours in seconds.
    if (name_among(call->name, "tremolosync tremsync duration dur"))
        return FORMAT(t, "%s(%s%c(%s))", control->name,
                      values.looseness > 0 ? FORMAT(t, "(%s)", values.text) : values.text,
                      *call->name == 't' ? '*' : '/', t->tempo.text);
    // One time is both times.
    if (name_among(call->name, "ad ar"))
        return FORMAT(t, "attack(%s).%s(%s)", text, control_name(control->want.fields[1]),
                      values.text);
    return FORMAT(t, "%s(%s)%s", control->name, text,
                  strcmp(call->name, "delaysync") == 0 ? ".lock(1)" : "");
}

// Strudel's is a switch, and ours is a count.
static Phrase looping(Translator *t, const SongCall *call, Phrase values, Phrase subject) {
    if (!values.is_number || subject.form != FORM_CONTROLS)
        return untranslatable(t, call->node, "`loop` is translated only as 1 or 0, on a sound");
    if (values.least == 0 || subject.features & HAS_LOOP)
        return without_call(t, call, subject, "");
    return chained(t, call, subject, ".loopBegin(0)");
}

static bool keeps_its_sense(const SongControl *control) {
    Reading reading = reading_of_field(control->want, 0);
    char operation = control->want.operation;
    return !operation || reading < READ_GAIN || (reading == READ_GAIN && operation == '*') ||
           (reading == READ_RESONANCE && operation == '+');
}

static Phrase from_argument(Translator *t, const SongCall *call, SongControl *control) {
    unsigned feature = feature_of(control->id);
    SongWant later = call->want;
    later.pitched |= feature == HAS_PITCH;
    later.numbered |= feature == HAS_N && !later.degrees;
    later.degrees |= strcmp(call->name, "chord") == 0;
    later.sounded |= feature == HAS_SOUND;
    bool is_rhythm = false;
    Phrase subject =
        call->subject ? subject_to_set(t, call, later, &is_rhythm) : (Phrase){.text = ""};
    if (!subject.text)
        return subject;
    control->want.pitched |= (subject.features & HAS_PITCH) != 0;
    Phrase values = translate_fields(t, call->arguments[0], call->scope, control->want);
    if (!values.text)
        return values;
    if (values.field_count > MAX_OF(control->want.field_count, 1) && control->id != CONTROL_COUNT &&
        values.form == FORM_BARE)
        return untranslatable(t, call->node, "our `%s` does not take so many fields",
                              control->name);
    if (control->id == CONTROL_LOOP)
        return looping(t, call, values, subject);
    values = settled(t, fitted(t, control, values), (SongWant){0});

    const char *setting = setting_text(t, call, control, values, subject);
    Phrase result = call->subject ? set_on(t, call, subject, is_rhythm, setting)
                                  : (Phrase){setting, .form = FORM_CONTROLS};
    result.features |= values.features & ~(unsigned)(HAS_LOOSE_VALUE | HAS_FRACTION);
    if (feature == HAS_SOUND)
        result = with_sound(result, values.features & ~(unsigned)HAS_LOOSE_VALUE, values.sound);
    // Our band's peak is as high as it is narrow.
    if (control->id == CONTROL_BANDQ && !values.is_number)
        result = followed_by(
            t, result,
            FORMAT(t, ".amp(%s)", followed_by(t, values, ".max(1).pow(-1).mul(0.4)").text));
    else if (control->id == CONTROL_BANDQ && values.least > 1)
        result = followed_by(t, result, FORMAT(t, ".amp(0.4/%.12g)", values.least));
    if (control->id == CONTROL_BANK)
        result = followed_by(t, result,
                             remark(t, "nothing is downloaded, so a bank that is not in "
                                       "your `!samples` plays the kit's drums"));
    return as_controls(result, control);
}

Phrase translate_control(Translator *t, const SongCall *call) {
    SongControl control = control_of(t, call->name, call->want);
    if (!keeps_its_sense(&control))
        return untranslatable(t, call->node,
                              "`%s` has other units here, in which this arithmetic "
                              "would not be the same",
                              call->name);
    if (call->count > 1)
        return untranslatable(t, call->node, "`%s` takes one argument", call->name);
    bool needs_argument =
        !call->subject || strcmp(control.name, "p") == 0 || name_among(call->name, WORKED_OUT);
    if (call->count == 0 && needs_argument)
        return untranslatable(t, call->node, "`%s` needs a value in its brackets", call->name);
    Phrase result =
        call->count == 0 ? from_subject(t, call, &control) : from_argument(t, call, &control);
    return feature_of(control.id) & (HAS_SOUND | HAS_PITCH)
               ? at_strudels_pitch(t, result, call->want)
               : result;
}
