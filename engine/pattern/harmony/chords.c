// Tidal's chords, as in c'maj7'i. A few of them (dom9, 9s5, m9s5) are not what their names suggest,
// and stay as Tidal has them so that its pieces sound the same.
#include "engine/pattern/harmony.h"

#include <ctype.h>
#include <stdio.h>

enum { NAME_MAX_BYTES = 64, ALIASES_MAX = 8, TONES_MAX = 7 };

#define STEPS(...)                                                                                 \
    sizeof((char[]){__VA_ARGS__}), {                                                               \
        __VA_ARGS__                                                                                \
    }

// clang-format off
static const struct {
    const char *names[ALIASES_MAX];
    uint8_t count;
    int16_t steps[TONES_MAX];
} chords[] = {
    {{"major", "maj", "M"}, STEPS(0, 4, 7)},
    {{"minor", "min", "m"}, STEPS(0, 3, 7)},
    {{"aug", "plus", "sharp5"}, STEPS(0, 4, 8)},
    {{"dim", "o", "diminished"}, STEPS(0, 3, 6)},
    {{"sus2"}, STEPS(0, 2, 7)},
    {{"sus4", "sus"}, STEPS(0, 5, 7)},
    {{"five", "5"}, STEPS(0, 7)},
    {{"one", "1"}, STEPS(0)},
    {{"six", "6"}, STEPS(0, 4, 7, 9)},
    {{"minor6", "min6", "m6"}, STEPS(0, 3, 7, 9)},
    {{"sixNine", "69", "six9", "sixby9", "6by9"}, STEPS(0, 4, 7, 9, 14)},
    {{"major7", "maj7", "M7", "^7"}, STEPS(0, 4, 7, 11)},
    {{"minor7", "min7", "m7"}, STEPS(0, 3, 7, 10)},
    {{"dom7", "7"}, STEPS(0, 4, 7, 10)},
    {{"dim7", "o7", "diminished7"}, STEPS(0, 3, 6, 9)},
    {{"m7f5", "m7b5", "h7", "min7flat5", "minor7flat5", "minor7f5", "min7f5", "m7flat5"},
     STEPS(0, 3, 6, 10)},
    {{"minMaj7", "mmaj7", "minorMajor7"}, STEPS(0, 3, 7, 11)},
    {{"7sus2", "sevenSus2"}, STEPS(0, 2, 7, 10)},
    {{"7sus4", "7sus", "sevenSus4"}, STEPS(0, 5, 7, 10)},
    {{"7f5", "7b5", "sevenFlat5"}, STEPS(0, 4, 6, 10)},
    {{"7s5", "7#5", "sevenSharp5"}, STEPS(0, 4, 8, 10)},
    {{"7f9", "7b9", "sevenFlat9"}, STEPS(0, 4, 7, 10, 13)},
    {{"7#9", "sevenFlat10", "7f10"}, STEPS(0, 4, 7, 10, 15)},
    {{"add9", "dom9"}, STEPS(0, 4, 7, 14)},
    {{"madd9"}, STEPS(0, 3, 7, 14)},
    {{"add11", "dom11"}, STEPS(0, 4, 7, 17)},
    {{"add13", "dom13"}, STEPS(0, 4, 7, 21)},
    {{"major9", "maj9", "M9", "^9"}, STEPS(0, 4, 7, 11, 14)},
    {{"minor9", "min9", "m9"}, STEPS(0, 3, 7, 10, 14)},
    {{"nine", "9"}, STEPS(0, 4, 7, 10, 14)},
    {{"major11", "maj11", "M11"}, STEPS(0, 4, 7, 11, 14, 17)},
    {{"minor11", "min11", "m11"}, STEPS(0, 3, 7, 10, 14, 17)},
    {{"eleven", "11"}, STEPS(0, 4, 7, 10, 14, 17)},
    {{"major13", "maj13", "M13"}, STEPS(0, 4, 7, 11, 14, 21)},
    {{"minor13", "min13", "m13"}, STEPS(0, 3, 7, 10, 14, 17, 21)},
    {{"thirteen", "13"}, STEPS(0, 4, 7, 10, 14, 17, 21)},
    {{"minorSharp5", "msharp5", "mS5"}, STEPS(0, 3, 8)},
    {{"minorSixNine", "minor69", "min69", "minSixNine", "m69", "mSixNine", "m6by9"},
     STEPS(0, 3, 9, 7, 14)},
    {{"minor7sharp5", "minor7s5", "min7sharp5", "min7s5", "m7sharp5", "m7s5"}, STEPS(0, 3, 8, 10)},
    {{"minor7flat9", "minor7f9", "min7flat9", "min7f9", "m7flat9", "m7f9"}, STEPS(0, 3, 7, 10, 13)},
    {{"minor7sharp9", "minor7s9", "min7sharp9", "min7s9", "m7sharp9", "m7s9"},
     STEPS(0, 3, 7, 10, 15)},
    {{"nineSus4", "ninesus4", "9sus4"}, STEPS(0, 5, 7, 10, 14)},
    {{"nineSharp5", "9sharp5", "9s5"}, STEPS(0, 1, 13)},
    {{"minor9sharp5", "minor9s5", "min9sharp5", "min9s5", "m9sharp5", "m9s5"}, STEPS(0, 1, 14)},
    {{"sevenSharp5flat9", "7s5f9"}, STEPS(0, 4, 8, 10, 13)},
    {{"minor7sharp5flat9", "m7sharp5flat9"}, STEPS(0, 3, 8, 10, 13)},
    {{"elevenSharp", "11s"}, STEPS(0, 4, 7, 10, 14, 18)},
    {{"minor11sharp", "m11sharp", "m11s"}, STEPS(0, 3, 7, 10, 14, 18)},
};
// clang-format on

static bool search(const char *name, Intervals *chord, Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(chords); i++) {
        for (size_t j = 0; j < ALIASES_MAX && chords[i].names[j]; j++) {
            const char *known = chords[i].names[j];
            if (nearest)
                nearest_offer(nearest, known);
            if (*known == *name && strcmp(known, name) == 0) {
                chord->count = chords[i].count;
                memcpy(chord->steps, chords[i].steps, sizeof chords[i].steps);
                return true;
            }
        }
    }
    return false;
}

bool chord_find(const char *name, Intervals *chord) {
    return search(name, chord, NULL);
}

static void invert(Intervals *chord) {
    int16_t lowest = chord->steps[0];
    memmove(chord->steps, chord->steps + 1, (chord->count - 1U) * sizeof lowest);
    chord->steps[chord->count - 1] = (int16_t)(lowest + OCTAVE);
}

// The first and third notes drop an octave.
static void open_out(Intervals *chord) {
    if (chord->count < 3)
        return;
    int16_t second = chord->steps[1];
    chord->steps[0] = (int16_t)(chord->steps[0] - OCTAVE);
    chord->steps[1] = (int16_t)(chord->steps[2] - OCTAVE);
    chord->steps[2] = second;
}

static bool resize(Intervals *chord, long count) {
    if (count < 1 || count > INTERVALS_MAX)
        return false;
    for (long i = chord->count; i < count; i++)
        chord->steps[i] = (int16_t)(chord->steps[i - chord->count] + OCTAVE);
    chord->count = (uint8_t)count;
    return true;
}

// The note that is `place` from the top goes down an octave, and comes first.
static bool drop(Intervals *chord, long place) {
    if (place >= 1 && place <= chord->count) {
        size_t index = chord->count - (size_t)place;
        int16_t dropped = (int16_t)(chord->steps[index] - OCTAVE);
        memmove(chord->steps + 1, chord->steps, index * sizeof dropped);
        chord->steps[0] = dropped;
    }
    return place >= 1;
}

bool chord_modify(Intervals *chord, const char *modifiers) {
    enum { STEP_MAX = 1000 }; // far above hearing, and safely within a step's type
    for (const char *at = modifiers; *at;) {
        char letter = isdigit((unsigned char)*at) ? '\0' : *at++, *end = NULL;
        bool has_number = isdigit((unsigned char)*at) && letter != 'o' && letter != '\'';
        long number = has_number ? strtol(at, &end, 10) : 1;
        at = has_number ? end : at;
        if (letter == 'o')
            open_out(chord);
        for (long i = 0; letter == 'i' && i < MIN_OF(number, INTERVALS_MAX); i++)
            invert(chord);
        bool is_known = letter == 'd'    ? has_number && drop(chord, number)
                        : letter == '\0' ? resize(chord, number)
                                         : strchr("io'", letter) != NULL;
        if (!is_known || abs(chord->steps[0]) > STEP_MAX ||
            abs(chord->steps[chord->count - 1]) > STEP_MAX)
            return false;
    }
    return true;
}

bool chord_read(const char *text, Intervals *chord, const char **nearest) {
    char name[NAME_MAX_BYTES];
    size_t length = strcspn(text, "'");
    snprintf(name, sizeof name, "%.*s", (int)MIN_OF(length, sizeof name - 1), text);
    Nearest offered = {.wanted = name};
    if (search(name, chord, nearest ? &offered : NULL))
        return chord_modify(chord, text + length);
    if (nearest)
        *nearest = offered.best;
    return false;
}
