#include "engine/pattern/harmony.h"

#include "engine/pattern/frame.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define INTERVALS(name, ...)                                                                       \
    {                                                                                              \
        name, sizeof((char[]){__VA_ARGS__}), {                                                     \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const Intervals scales[] = {
    INTERVALS("major", 0, 2, 4, 5, 7, 9, 11),
    INTERVALS("ionian", 0, 2, 4, 5, 7, 9, 11),
    INTERVALS("minor", 0, 2, 3, 5, 7, 8, 10),
    INTERVALS("aeolian", 0, 2, 3, 5, 7, 8, 10),
    INTERVALS("dorian", 0, 2, 3, 5, 7, 9, 10),
    INTERVALS("phrygian", 0, 1, 3, 5, 7, 8, 10),
    INTERVALS("lydian", 0, 2, 4, 6, 7, 9, 11),
    INTERVALS("mixolydian", 0, 2, 4, 5, 7, 9, 10),
    INTERVALS("locrian", 0, 1, 3, 5, 6, 8, 10),
    INTERVALS("harmonicMinor", 0, 2, 3, 5, 7, 8, 11),
    INTERVALS("harmonicMajor", 0, 2, 4, 5, 7, 8, 11),
    INTERVALS("melodicMinor", 0, 2, 3, 5, 7, 9, 11),
    INTERVALS("melodicMajor", 0, 2, 4, 5, 7, 8, 10),
    INTERVALS("hindu", 0, 2, 4, 5, 7, 8, 10),
    INTERVALS("majPent", 0, 2, 4, 7, 9),
    INTERVALS("majorPentatonic", 0, 2, 4, 7, 9),
    INTERVALS("pentatonic", 0, 2, 4, 7, 9),
    INTERVALS("minPent", 0, 3, 5, 7, 10),
    INTERVALS("minorPentatonic", 0, 3, 5, 7, 10),
    INTERVALS("blues", 0, 3, 5, 6, 7, 10),
    INTERVALS("minorBlues", 0, 3, 5, 6, 7, 10),
    INTERVALS("majorBlues", 0, 2, 3, 4, 7, 9),
    INTERVALS("bebop", 0, 2, 4, 5, 7, 9, 10, 11),
    INTERVALS("ritusen", 0, 2, 5, 7, 9),
    INTERVALS("egyptian", 0, 2, 5, 7, 10),
    INTERVALS("kumai", 0, 2, 3, 7, 9),
    INTERVALS("hirajoshi", 0, 2, 3, 7, 8),
    INTERVALS("iwato", 0, 1, 5, 6, 10),
    INTERVALS("chinese", 0, 4, 6, 7, 11),
    INTERVALS("indian", 0, 4, 5, 7, 10),
    INTERVALS("pelog", 0, 1, 3, 7, 8),
    INTERVALS("prometheus", 0, 2, 4, 6, 11),
    INTERVALS("scriabin", 0, 1, 4, 7, 9),
    INTERVALS("whole", 0, 2, 4, 6, 8, 10),
    INTERVALS("wholeTone", 0, 2, 4, 6, 8, 10),
    INTERVALS("augmented", 0, 3, 4, 7, 8, 11),
    INTERVALS("diminished", 0, 1, 3, 4, 6, 7, 9, 10),
    INTERVALS("octatonic", 0, 1, 3, 4, 6, 7, 9, 10),
    INTERVALS("diminished2", 0, 2, 3, 5, 6, 8, 9, 11),
    INTERVALS("superLocrian", 0, 1, 3, 4, 6, 8, 10),
    INTERVALS("altered", 0, 1, 3, 4, 6, 8, 10),
    INTERVALS("lydianDominant", 0, 2, 4, 6, 7, 9, 10),
    INTERVALS("lydianMinor", 0, 2, 4, 6, 7, 8, 10),
    INTERVALS("spanish", 0, 1, 4, 5, 7, 8, 10),
    INTERVALS("phrygianDominant", 0, 1, 4, 5, 7, 8, 10),
    INTERVALS("hungarianMinor", 0, 2, 3, 6, 7, 8, 11),
    INTERVALS("romanianMinor", 0, 2, 3, 6, 7, 9, 10),
    INTERVALS("neapolitanMinor", 0, 1, 3, 5, 7, 8, 11),
    INTERVALS("neapolitanMajor", 0, 1, 3, 5, 7, 9, 11),
    INTERVALS("enigmatic", 0, 1, 4, 6, 8, 10, 11),
    INTERVALS("bhairav", 0, 1, 4, 5, 7, 8, 11),
    INTERVALS("doubleHarmonic", 0, 1, 4, 5, 7, 8, 11),
    INTERVALS("ahirbhairav", 0, 1, 4, 5, 7, 9, 10),
    INTERVALS("todi", 0, 1, 3, 6, 7, 8, 11),
    INTERVALS("purvi", 0, 1, 4, 6, 7, 8, 11),
    INTERVALS("marva", 0, 1, 4, 6, 7, 9, 11),
    INTERVALS("chromatic", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
};

static const Intervals chords[] = {
    INTERVALS("major", 0, 4, 7),
    INTERVALS("maj", 0, 4, 7),
    INTERVALS("M", 0, 4, 7),
    INTERVALS("minor", 0, 3, 7),
    INTERVALS("min", 0, 3, 7),
    INTERVALS("m", 0, 3, 7),
    INTERVALS("aug", 0, 4, 8),
    INTERVALS("plus", 0, 4, 8),
    INTERVALS("dim", 0, 3, 6),
    INTERVALS("o", 0, 3, 6),
    INTERVALS("diminished", 0, 3, 6),
    INTERVALS("sus2", 0, 2, 7),
    INTERVALS("sus4", 0, 5, 7),
    INTERVALS("sus", 0, 5, 7),
    INTERVALS("five", 0, 7),
    INTERVALS("5", 0, 7),
    INTERVALS("one", 0),
    INTERVALS("1", 0),
    INTERVALS("six", 0, 4, 7, 9),
    INTERVALS("6", 0, 4, 7, 9),
    INTERVALS("minor6", 0, 3, 7, 9),
    INTERVALS("min6", 0, 3, 7, 9),
    INTERVALS("m6", 0, 3, 7, 9),
    INTERVALS("sixNine", 0, 4, 7, 9, 14),
    INTERVALS("69", 0, 4, 7, 9, 14),
    INTERVALS("major7", 0, 4, 7, 11),
    INTERVALS("maj7", 0, 4, 7, 11),
    INTERVALS("M7", 0, 4, 7, 11),
    INTERVALS("^7", 0, 4, 7, 11),
    INTERVALS("minor7", 0, 3, 7, 10),
    INTERVALS("min7", 0, 3, 7, 10),
    INTERVALS("m7", 0, 3, 7, 10),
    INTERVALS("dom7", 0, 4, 7, 10),
    INTERVALS("7", 0, 4, 7, 10),
    INTERVALS("dim7", 0, 3, 6, 9),
    INTERVALS("o7", 0, 3, 6, 9),
    INTERVALS("diminished7", 0, 3, 6, 9),
    INTERVALS("m7f5", 0, 3, 6, 10),
    INTERVALS("m7b5", 0, 3, 6, 10),
    INTERVALS("h7", 0, 3, 6, 10),
    INTERVALS("min7flat5", 0, 3, 6, 10),
    INTERVALS("minMaj7", 0, 3, 7, 11),
    INTERVALS("mmaj7", 0, 3, 7, 11),
    INTERVALS("7sus2", 0, 2, 7, 10),
    INTERVALS("7sus4", 0, 5, 7, 10),
    INTERVALS("7sus", 0, 5, 7, 10),
    INTERVALS("7f5", 0, 4, 6, 10),
    INTERVALS("7b5", 0, 4, 6, 10),
    INTERVALS("7s5", 0, 4, 8, 10),
    INTERVALS("7#5", 0, 4, 8, 10),
    INTERVALS("7f9", 0, 4, 7, 10, 13),
    INTERVALS("7b9", 0, 4, 7, 10, 13),
    INTERVALS("7#9", 0, 4, 7, 10, 15),
    INTERVALS("add9", 0, 4, 7, 14),
    INTERVALS("madd9", 0, 3, 7, 14),
    INTERVALS("add11", 0, 4, 7, 17),
    INTERVALS("add13", 0, 4, 7, 21),
    INTERVALS("major9", 0, 4, 7, 11, 14),
    INTERVALS("maj9", 0, 4, 7, 11, 14),
    INTERVALS("M9", 0, 4, 7, 11, 14),
    INTERVALS("^9", 0, 4, 7, 11, 14),
    INTERVALS("minor9", 0, 3, 7, 10, 14),
    INTERVALS("min9", 0, 3, 7, 10, 14),
    INTERVALS("m9", 0, 3, 7, 10, 14),
    INTERVALS("nine", 0, 4, 7, 10, 14),
    INTERVALS("9", 0, 4, 7, 10, 14),
    INTERVALS("dom9", 0, 4, 7, 14),
    INTERVALS("major11", 0, 4, 7, 11, 14, 17),
    INTERVALS("maj11", 0, 4, 7, 11, 14, 17),
    INTERVALS("M11", 0, 4, 7, 11, 14, 17),
    INTERVALS("minor11", 0, 3, 7, 10, 14, 17),
    INTERVALS("min11", 0, 3, 7, 10, 14, 17),
    INTERVALS("m11", 0, 3, 7, 10, 14, 17),
    INTERVALS("eleven", 0, 4, 7, 10, 14, 17),
    INTERVALS("11", 0, 4, 7, 10, 14, 17),
    INTERVALS("major13", 0, 4, 7, 11, 14, 21),
    INTERVALS("maj13", 0, 4, 7, 11, 14, 21),
    INTERVALS("M13", 0, 4, 7, 11, 14, 21),
    INTERVALS("minor13", 0, 3, 7, 10, 14, 17, 21),
    INTERVALS("min13", 0, 3, 7, 10, 14, 17, 21),
    INTERVALS("m13", 0, 3, 7, 10, 14, 17, 21),
    INTERVALS("thirteen", 0, 4, 7, 10, 14, 17, 21),
    INTERVALS("13", 0, 4, 7, 10, 14, 17, 21),
};

enum { OCTAVE = 12, HOME_OCTAVE = 5, NAME_MAX_BYTES = 64 };

static size_t letter_read(const char *text, int64_t *note) {
    static const int semitones[] = {9, 11, 0, 2, 4, 5, 7};
    int letter = tolower((unsigned char)text[0]) - 'a';
    if (letter < 0 || letter >= (int)COUNT_OF(semitones))
        return 0;
    *note = semitones[letter];
    return 1;
}

size_t note_read(const char *text, int64_t *note) {
    size_t length = letter_read(text, note);
    if (length == 0)
        return 0;
    for (; text[length] && strchr("s#fbn", text[length]); length++)
        *note += text[length] == 'n' ? 0 : strchr("s#", text[length]) ? 1 : -1;
    if (isdigit((unsigned char)text[length])) {
        int64_t octave = text[length++] - '0';
        if (octave == 1 && text[length] == '0') {
            octave = 10;
            length++;
        }
        *note += OCTAVE * (octave - HOME_OCTAVE);
    }
    return length;
}

static void suggest(const Intervals *table, size_t count, const char *name, const char **best) {
    Nearest nearest = {.wanted = name};
    for (size_t i = 0; best && i < count; i++)
        nearest_offer(&nearest, table[i].name);
    if (best)
        *best = nearest.best;
}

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
    *tonality = (Tonality){.scale.count = (uint8_t)tuple.object->count};
    for (uint32_t i = 0; i < tuple.object->count; i++) {
        Value step = tuple.object->items[i];
        if (!value_is_int(step) || llabs(step.num) > INT16_MAX)
            return false;
        tonality->scale.steps[i] = (int16_t)step.num;
    }
    return true;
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
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        if (strcasecmp(scales[i].name, letters) == 0) {
            tonality->scale = scales[i];
            return true;
        }
    }
    suggest(scales, COUNT_OF(scales), letters, nearest);
    return false;
}

int64_t tonality_note(Tonality tonality, int64_t degree) {
    const Intervals *scale = &tonality.scale;
    return tonality.root + OCTAVE * floor_div(degree, scale->count) +
           scale->steps[floor_mod(degree, scale->count)];
}

static bool chord_find(const char *name, Intervals *chord) {
    for (size_t i = 0; i < COUNT_OF(chords); i++) {
        if (strcmp(chords[i].name, name) == 0) {
            *chord = chords[i];
            return true;
        }
    }
    return false;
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

static bool modify(Intervals *chord, char *modifiers) {
    char *at = modifiers;
    while (*at) {
        char letter = *at++;
        if (letter == 'o') {
            open_out(chord);
        } else if (letter == 'i') {
            long times = isdigit((unsigned char)*at) ? strtol(at, &at, 10) : 1;
            for (long i = 0; i < MIN_OF(times, INTERVALS_MAX); i++)
                invert(chord);
        } else if (letter != '\'' &&
                   !(isdigit((unsigned char)letter) && resize(chord, strtol(at - 1, &at, 10)))) {
            return false;
        }
    }
    return true;
}

bool chord_read(const char *text, size_t length, Intervals *chord, const char **nearest) {
    char name[NAME_MAX_BYTES];
    if (length >= sizeof name)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    char *modifiers = name + strcspn(name, "'");
    if (*modifiers)
        *modifiers++ = '\0';
    if (chord_find(name, chord))
        return modify(chord, modifiers);
    suggest(chords, COUNT_OF(chords), name, nearest);
    return false;
}

bool chord_symbol_read(const char *text, Intervals *chord) {
    int64_t root;
    size_t length = letter_read(text, &root);
    if (length == 0)
        return false;
    if (text[length] == '#' || text[length] == 'b')
        root += text[length++] == '#' ? 1 : -1;
    if (!chord_find(text[length] ? text + length : "major", chord))
        return false;
    for (size_t i = 0; i < chord->count; i++)
        chord->steps[i] = (int16_t)(chord->steps[i] + root);
    return true;
}
