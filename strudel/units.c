// Numbers that Strudel counts in other units than ours.
#include "audio/effects/reverb.h"
#include "strudel/translator.h"

#include <math.h>

enum { ORBIT_COUNT = 12 };
// Strudel's resonance is the peak's height in decibels, and ours is that of 1000 to its power.
static const double FULL_RESONANCE_DB = 60;

Reading reading_of_control(ControlId id) {
    switch (id) {
    case CONTROL_S:
        return READ_SOUND;
    case CONTROL_GAIN:
        return READ_GAIN;
    case CONTROL_RESONANCE:
    case CONTROL_HRESONANCE:
        return READ_RESONANCE;
    case CONTROL_SIZE:
        return READ_ROOM_SIZE;
    case CONTROL_ORBIT:
    case CONTROL_DUCK:
        return READ_ORBIT;
    default:
        return control_type(id) == CONTROL_TAKES_TEXT ? READ_WORD : READ_NUMBER;
    }
}

Reading reading_of_field(SongWant want, size_t field) {
    if (want.field_count == 0)
        return want.reading;
    return field < want.field_count ? reading_of_control(want.fields[field]) : READ_WORD;
}

// The size at which our reverb lasts so long.
static double room_size(double seconds) {
    double low = 0, high = 1;
    while (high - low > 1e-4) {
        double middle = (low + high) / 2;
        *(reverb_decay_seconds(middle) < seconds ? &low : &high) = middle;
    }
    return round(low * 100) / 100;
}

static double converted(Reading reading, double number) {
    switch (reading) {
    case READ_GAIN:
        return round(pow(fabs(number), 0.25) * 1000) / 1000;
    case READ_RESONANCE:
        return round(number / FULL_RESONANCE_DB * 1000) / 1000;
    case READ_ROOM_SIZE:
        return room_size(number);
    case READ_ORBIT: // Strudel's usual one is 1, and ours is 0
        return number == 0 ? ORBIT_COUNT - 1 : number - 1;
    case READ_OCTAVE:
        return number + 1;
    case READ_NEGATED:
        return 0 - number;
    case READ_HALVED:
        return number / 2;
    default:
        return number;
    }
}

const char *number_in_units(Translator *t, SongWant want, size_t field, double number,
                            const char *written, Text *remarks) {
    double ours = converted(reading_of_field(want, field), number);
    if (field < want.field_count && !want.operation) {
        const ControlInfo *control = &control_table[want.fields[field]];
        double held = fmin(fmax(ours, control->least), control->most);
        if (control->type != CONTROL_TAKES_TEXT && held != ours) {
            text_add(remarks, remark(t, FORMAT(t,
                                               "`%s` goes only from %g to %g here, and is held "
                                               "to that",
                                               control->name, control->least, control->most)));
            ours = held;
        }
    }
    return ours == number ? written : FORMAT(t, "%.12g", ours);
}

static bool is_numeric(Reading reading) {
    return reading == READ_NUMBER || reading >= READ_GAIN;
}

SongWant in_strudel_units(SongWant want) {
    Reading reading = reading_of_field(want, 0);
    if (!is_numeric(reading))
        return want;
    want.reading = READ_NUMBER;
    want.field_count = 0;
    want.sink = reading == READ_NUMBER ? want.sink : NULL;
    return want;
}

Phrase in_our_units(Translator *t, const JsNode *node, Phrase phrase, SongWant want) {
    static const char *const conversions[] = {
        [READ_GAIN] = ".abs().pow(0.25)",
        [READ_RESONANCE] = ".div(60)",
        [READ_ROOM_SIZE] = ".div(10).pow(0.47).min(1)", // near enough to `room_size`
        [READ_ORBIT] = ".sub(1)",
        [READ_OCTAVE] = ".add(1)",
        [READ_NEGATED] = ".mul(-1)",
        [READ_HALVED] = ".div(2)",
    };
    Reading reading = reading_of_field(want, 0);
    if (!phrase.text || phrase.form != FORM_BARE || !is_numeric(reading))
        return phrase;
    for (size_t field = 1; field < phrase.field_count; field++)
        if (reading_of_field(want, field) >= READ_GAIN)
            return untranslatable(t, node, "these values have fields in other units than ours");
    if (reading == READ_NUMBER)
        return phrase;
    const char *conversion = conversions[reading];
    if (reading == READ_GAIN && phrase.bounded && phrase.least >= 0)
        conversion += strlen(".abs()");
    phrase = followed_by(t, with_names(t, phrase, 0), conversion);
    phrase.bounded = false;
    return phrase;
}
