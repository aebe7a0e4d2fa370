// The scales of Tidal, and those of Strudel where the name is free.
#include "engine/pattern/frame.h"
#include "engine/pattern/harmony.h"

#include <math.h>
#include <strings.h>

enum { NAME_MAX_BYTES = 64, ALIASES_MAX = 8 };

#define STEPS(...)                                                                                 \
    sizeof((double[]){__VA_ARGS__}) / sizeof(double), {                                            \
        __VA_ARGS__                                                                                \
    }

// clang-format off
static const struct {
    const char *names[ALIASES_MAX];
    int32_t count;
    float steps[OCTAVE];
} scales[] = {
    {{"major", "ionian"}, STEPS(0, 2, 4, 5, 7, 9, 11)},
    {{"minor", "aeolian", "melodicMinorDesc"}, STEPS(0, 2, 3, 5, 7, 8, 10)},
    {{"dorian"}, STEPS(0, 2, 3, 5, 7, 9, 10)},
    {{"phrygian"}, STEPS(0, 1, 3, 5, 7, 8, 10)},
    {{"lydian"}, STEPS(0, 2, 4, 6, 7, 9, 11)},
    {{"mixolydian", "dominant"}, STEPS(0, 2, 4, 5, 7, 9, 10)},
    {{"locrian"}, STEPS(0, 1, 3, 5, 6, 8, 10)},
    {{"harmonicMinor"}, STEPS(0, 2, 3, 5, 7, 8, 11)},
    {{"harmonicMajor"}, STEPS(0, 2, 4, 5, 7, 8, 11)},
    {{"melodicMinor"}, STEPS(0, 2, 3, 5, 7, 9, 11)},
    {{"melodicMajor", "hindu", "bartok", "mixolydianb6", "melodicMinorFifthMode"},
     STEPS(0, 2, 4, 5, 7, 8, 10)},
    {{"majPent", "majorPentatonic", "pentatonic", "gong"}, STEPS(0, 2, 4, 7, 9)},
    {{"minPent", "minorPentatonic", "yu", "vietnamese2"}, STEPS(0, 3, 5, 7, 10)},
    {{"blues", "minorBlues"}, STEPS(0, 3, 5, 6, 7, 10)},
    {{"majorBlues"}, STEPS(0, 2, 3, 4, 7, 9)},
    {{"bebop"}, STEPS(0, 2, 4, 5, 7, 9, 10, 11)},
    {{"ritusen", "zhi"}, STEPS(0, 2, 5, 7, 9)},
    {{"egyptian", "shang"}, STEPS(0, 2, 5, 7, 10)},
    {{"kumai", "flatThreePentatonic", "kumoi"}, STEPS(0, 2, 3, 7, 9)},
    {{"hirajoshi"}, STEPS(0, 2, 3, 7, 8)},
    {{"iwato"}, STEPS(0, 1, 5, 6, 10)},
    {{"chinese", "lydianPentatonic"}, STEPS(0, 4, 6, 7, 11)},
    {{"indian", "mixolydianPentatonic"}, STEPS(0, 4, 5, 7, 10)},
    {{"pelog"}, STEPS(0, 1, 3, 7, 8)},
    {{"prometheus"}, STEPS(0, 2, 4, 6, 11)},
    {{"scriabin"}, STEPS(0, 1, 4, 7, 9)},
    {{"whole", "wholeTone", "messiaen1"}, STEPS(0, 2, 4, 6, 8, 10)},
    {{"augmented"}, STEPS(0, 3, 4, 7, 8, 11)},
    {{"diminished", "octatonic", "messiaen2", "halfWholeDiminished", "dominantDiminished"},
     STEPS(0, 1, 3, 4, 6, 7, 9, 10)},
    {{"diminished2", "octatonic2", "wholeHalfDiminished"}, STEPS(0, 2, 3, 5, 6, 8, 9, 11)},
    {{"superLocrian", "altered", "diminishedWholeTone", "pomeroy"}, STEPS(0, 1, 3, 4, 6, 8, 10)},
    {{"lydianDominant", "lydianb7", "overtone"}, STEPS(0, 2, 4, 6, 7, 9, 10)},
    {{"lydianMinor"}, STEPS(0, 2, 4, 6, 7, 8, 10)},
    {{"spanish", "phrygianDominant", "phrygianMajor", "freygish", "spanishGypsy"},
     STEPS(0, 1, 4, 5, 7, 8, 10)},
    {{"hungarianMinor"}, STEPS(0, 2, 3, 6, 7, 8, 11)},
    {{"romanianMinor", "dorian#4", "ukrainianDorian", "alteredDorian"},
     STEPS(0, 2, 3, 6, 7, 9, 10)},
    {{"neapolitanMinor", "balinese"}, STEPS(0, 1, 3, 5, 7, 8, 11)},
    {{"neapolitanMajor"}, STEPS(0, 1, 3, 5, 7, 9, 11)},
    {{"enigmatic"}, STEPS(0, 1, 4, 6, 8, 10, 11)},
    {{"bhairav", "doubleHarmonic", "doubleHarmonicMajor", "gypsy", "byzantine", "gypsyMajor"},
     STEPS(0, 1, 4, 5, 7, 8, 11)},
    {{"ahirbhairav", "mixolydianb2", "mixolydianb9"}, STEPS(0, 1, 4, 5, 7, 9, 10)},
    {{"todi", "todiRaga"}, STEPS(0, 1, 3, 6, 7, 8, 11)},
    {{"purvi", "doubleHarmonicLydian"}, STEPS(0, 1, 4, 6, 7, 8, 11)},
    {{"marva"}, STEPS(0, 1, 4, 6, 7, 9, 11)},
    {{"chromatic"}, STEPS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)},
    {{"jiao", "malkosRaga"}, STEPS(0, 3, 5, 8, 10)},
    {{"augmented2", "sixToneSymmetric"}, STEPS(0, 1, 4, 5, 8, 9)},
    {{"hexMajor7"}, STEPS(0, 2, 4, 7, 9, 11)},
    {{"hexDorian"}, STEPS(0, 2, 3, 5, 7, 10)},
    {{"hexPhrygian"}, STEPS(0, 1, 3, 5, 8, 10)},
    {{"hexSus", "piongio"}, STEPS(0, 2, 5, 7, 9, 10)},
    {{"hexMajor6"}, STEPS(0, 2, 4, 5, 7, 9)},
    {{"hexAeolian"}, STEPS(0, 3, 5, 7, 8, 10)},
    {{"leadingWhole", "leadingWholeTone", "lydianAugmented#6"}, STEPS(0, 2, 4, 6, 8, 10, 11)},
    {{"locrianMajor", "arabian"}, STEPS(0, 2, 4, 5, 6, 8, 10)},
    {{"messiaen3"}, STEPS(0, 2, 3, 4, 6, 7, 8, 10, 11)},
    {{"messiaen4"}, STEPS(0, 1, 2, 5, 6, 7, 8, 11)},
    {{"messiaen5"}, STEPS(0, 1, 5, 6, 7, 11)},
    {{"messiaen6"}, STEPS(0, 2, 4, 5, 6, 8, 10, 11)},
    {{"messiaen7"}, STEPS(0, 1, 2, 3, 5, 6, 7, 8, 9, 11)},
    {{"bayati"}, STEPS(0, 1.5, 3, 5, 7, 8, 10)},
    {{"hijaz"}, STEPS(0, 1, 4, 5, 7, 8.5, 10)},
    {{"sikah"}, STEPS(0, 1.5, 3.5, 5.5, 7, 8.5, 10.5)},
    {{"rast"}, STEPS(0, 2, 3.5, 5, 7, 9, 10.5)},
    {{"saba"}, STEPS(0, 1.5, 3, 4, 6, 8, 10)},
    {{"iraq"}, STEPS(0, 1.5, 3.5, 5, 6.5, 8.5, 10.5)},
    {{"ionianPentatonic"}, STEPS(0, 4, 5, 7, 11)},
    {{"neapolitanMajorPentatonic"}, STEPS(0, 4, 5, 6, 10)},
    {{"vietnamese1"}, STEPS(0, 3, 5, 7, 8)},
    {{"kumoijoshi"}, STEPS(0, 1, 5, 7, 8)},
    {{"inSen"}, STEPS(0, 1, 5, 7, 10)},
    {{"locrianPentatonic", "minorSevenFlatFivePentatonic"}, STEPS(0, 3, 5, 6, 10)},
    {{"minorSixPentatonic"}, STEPS(0, 3, 5, 7, 9)},
    {{"flatSixPentatonic"}, STEPS(0, 2, 4, 7, 8)},
    {{"wholeTonePentatonic"}, STEPS(0, 4, 6, 8, 10)},
    {{"lydian#5pPentatonic"}, STEPS(0, 4, 6, 8, 11)},
    {{"lydianDominantPentatonic"}, STEPS(0, 4, 6, 7, 10)},
    {{"minor#7mPentatonic"}, STEPS(0, 3, 5, 7, 11)},
    {{"superLocrianPentatonic"}, STEPS(0, 3, 4, 6, 10)},
    {{"minorHexatonic"}, STEPS(0, 2, 3, 5, 7, 11)},
    {{"prometheusNeapolitan"}, STEPS(0, 1, 4, 6, 9, 10)},
    {{"mystery#1"}, STEPS(0, 1, 4, 6, 8, 10)},
    {{"locrian#2", "halfDiminished", "aeolianb5"}, STEPS(0, 2, 3, 5, 6, 8, 10)},
    {{"lydianAugmented"}, STEPS(0, 2, 4, 6, 8, 9, 11)},
    {{"dorianb2", "phrygian#6", "melodicMinorSecondMode"}, STEPS(0, 1, 3, 5, 7, 9, 10)},
    {{"ultralocrian", "superlocrianBb7", "superlocrianDiminished"}, STEPS(0, 1, 3, 4, 6, 8, 9)},
    {{"locrian6", "locrianNatural6", "locrianSharp6"}, STEPS(0, 1, 3, 5, 6, 9, 10)},
    {{"augmentedHeptatonic"}, STEPS(0, 3, 4, 5, 7, 8, 11)},
    {{"lydianDiminished", "lydianb3"}, STEPS(0, 2, 3, 6, 7, 9, 11)},
    {{"hungarianMajor"}, STEPS(0, 3, 4, 6, 7, 9, 10)},
    {{"oriental"}, STEPS(0, 1, 4, 5, 6, 9, 10)},
    {{"flamenco"}, STEPS(0, 1, 3, 4, 6, 7, 10)},
    {{"persian"}, STEPS(0, 1, 4, 5, 6, 8, 11)},
    {{"majorAugmented", "major#5", "ionianAugmented", "ionian#5"}, STEPS(0, 2, 4, 5, 8, 9, 11)},
    {{"lydian#9"}, STEPS(0, 3, 4, 6, 7, 9, 11)},
    {{"dorianb5"}, STEPS(0, 2, 3, 5, 6, 9, 10)},
    {{"phrygianb4"}, STEPS(0, 1, 3, 4, 7, 8, 10)},
    {{"lydianAugmented#2", "lydian#2#5"}, STEPS(0, 3, 4, 6, 8, 9, 11)},
    {{"locrianBb7"}, STEPS(0, 1, 3, 5, 6, 8, 9)},
    {{"lydianAugmentedDominant", "lydian#5b7", "mixolydian#4#5"}, STEPS(0, 2, 4, 6, 8, 9, 10)},
    {{"locrian#2b4", "halfDiminishedb4", "semilocrianb4"}, STEPS(0, 2, 3, 4, 6, 8, 10)},
    {{"alteredBb3", "superlocrianBb3"}, STEPS(0, 1, 2, 4, 6, 8, 10)},
    {{"lydian#6"}, STEPS(0, 2, 4, 6, 7, 10, 11)},
    {{"mixolydianAugmented", "mixolydian#5"}, STEPS(0, 2, 4, 5, 8, 9, 10)},
    {{"aeolian#4"}, STEPS(0, 2, 3, 6, 7, 8, 10)},
    {{"locrianDominant", "locrianNatural3"}, STEPS(0, 1, 4, 5, 6, 8, 10)},
    {{"ionian#2", "major#2"}, STEPS(0, 3, 4, 5, 7, 9, 11)},
    {{"ultralocrianBb3", "superlocrianBb3Bb7"}, STEPS(0, 1, 2, 4, 6, 8, 9)},
    {{"lydian#2#6"}, STEPS(0, 3, 4, 6, 7, 10, 11)},
    {{"ultraphrygian", "phrygianb4Bb7"}, STEPS(0, 1, 3, 4, 7, 8, 9)},
    {{"ionianAugmented#2", "ionian#2#5"}, STEPS(0, 3, 4, 5, 8, 9, 11)},
    {{"locrianBb3Bb7"}, STEPS(0, 1, 2, 5, 6, 8, 9)},
    {{"purviRaga"}, STEPS(0, 1, 4, 5, 6, 7, 8, 11)},
    {{"spanishHeptatonic"}, STEPS(0, 1, 3, 4, 5, 7, 8, 10)},
    {{"bebopMinor"}, STEPS(0, 2, 3, 4, 5, 7, 9, 10)},
    {{"bebopMajor"}, STEPS(0, 2, 4, 5, 7, 8, 9, 11)},
    {{"bebopLocrian"}, STEPS(0, 1, 3, 5, 6, 7, 8, 10)},
    {{"minorBebop"}, STEPS(0, 2, 3, 5, 7, 8, 10, 11)},
    {{"ichikosucho"}, STEPS(0, 2, 4, 5, 6, 7, 9, 11)},
    {{"minorSixDiminished"}, STEPS(0, 2, 3, 5, 7, 8, 9, 11)},
    {{"kafiRaga"}, STEPS(0, 3, 4, 5, 7, 9, 10, 11)},
    {{"compositeBlues"}, STEPS(0, 2, 3, 4, 5, 6, 7, 9, 10)},
};
// clang-format on

static bool is_separator(char letter) {
    return letter == ':' || letter == ' ' || letter == '_' || letter == '-';
}

static bool join_fields(Value name, char joined[NAME_MAX_BYTES]) {
    bool is_tuple = value_is(name, VALUE_TUPLE);
    size_t length = 0;
    for (size_t i = 0; i < (is_tuple ? name.object->count : 1); i++) {
        Value field = is_tuple ? name.object->items[i] : name;
        if (!value_is(field, VALUE_TEXT) || length + field.object->count + 2 > NAME_MAX_BYTES)
            return false;
        memcpy(joined + length, value_string(field), field.object->count);
        length += field.object->count;
        joined[length++] = ':';
    }
    joined[length] = '\0';
    return true;
}

static bool semitones_read(Value tuple, Tonality *tonality) {
    if (!value_is(tuple, VALUE_TUPLE) || tuple.object->count == 0 ||
        tuple.object->count > INTERVALS_MAX)
        return false;
    *tonality = (Tonality){.count = (int32_t)tuple.object->count};
    for (uint32_t i = 0; i < tuple.object->count; i++) {
        Value step = tuple.object->items[i];
        if (!value_is_numeric(step) || !(fabs(value_double(step)) <= INT16_MAX))
            return false;
        tonality->cents[i] = (int32_t)lround(value_double(step) * CENTS);
    }
    return true;
}

static bool scale_find(const char *name, Tonality *tonality, Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        for (size_t j = 0; j < ALIASES_MAX && scales[i].names[j]; j++) {
            const char *known = scales[i].names[j];
            if (nearest)
                nearest_offer(nearest, known);
            if ((*known | ' ') != (*name | ' ') || strcasecmp(known, name) != 0)
                continue;
            tonality->count = scales[i].count;
            for (int32_t step = 0; step < tonality->count; step++)
                tonality->cents[step] = (int32_t)(scales[i].steps[step] * CENTS);
            return true;
        }
    }
    return false;
}

bool tonality_read(Value name, Tonality *tonality, const char **nearest) {
    char joined[NAME_MAX_BYTES], letters[NAME_MAX_BYTES];
    if (!join_fields(name, joined))
        return semitones_read(name, tonality);
    size_t start = note_read(joined, &tonality->root), length = 0;
    if (!is_separator(joined[start])) {
        start = 0;
        tonality->root = 0;
    }
    for (const char *at = joined + start; *at; at++)
        if (!is_separator(*at))
            letters[length++] = *at;
    letters[length] = '\0';
    Nearest search = {.wanted = letters};
    bool found = scale_find(letters, tonality, nearest ? &search : NULL);
    if (nearest)
        *nearest = search.best;
    return found;
}

static int64_t cents_of(const Tonality *tonality, int64_t degree) {
    return CENTS * (tonality->root + OCTAVE * floor_div(degree, tonality->count)) +
           tonality->cents[floor_mod(degree, tonality->count)];
}

Value tonality_note(const Tonality *tonality, int64_t degree) {
    int64_t cents = cents_of(tonality, degree);
    return cents % CENTS == 0 ? value_int(cents / CENTS) : value_number(rat_make(cents, CENTS));
}

int64_t tonality_degree(const Tonality *tonality, double note, bool rounds_up) {
    const double note_max = 1e6; // keeps the arithmetic safe
    int64_t cents = llround(fmax(fmin(note, note_max), -note_max) * CENTS);
    int64_t octave = floor_div(cents - CENTS * tonality->root, (int64_t)CENTS * OCTAVE);
    int64_t best = octave * tonality->count, least = INT64_MAX;
    for (int64_t degree = best - 1, last = best + tonality->count; degree <= last; degree++) {
        int64_t distance = llabs(cents_of(tonality, degree) - cents);
        if (distance < least || (distance == least && rounds_up)) {
            least = distance;
            best = degree;
        }
    }
    return best;
}
