// Chord symbols as players write them. A symbol is a root, a triad, a number, any alterations and
// a bass: `Eb` `m` `7` `b5` `/A`. While it is read, its tones are a set of semitones above the
// root.
#include "engine/pattern/harmony.h"

#include <ctype.h>

#define TONE(semitones) (UINT32_C(1) << (semitones))

enum {
    MINOR_THIRD = TONE(3),
    MAJOR_THIRD = TONE(4),
    THIRDS = MINOR_THIRD | MAJOR_THIRD,
    FIFTH = TONE(7),
    SIXTH = TONE(9),
    SEVENTH = TONE(10),
    MAJOR_SEVENTH = TONE(11),
    NINTH = TONE(14),
    ELEVENTH = TONE(17),
    THIRTEENTH = TONE(21),
};

typedef struct {
    const char *at;
    uint32_t tones;
    uint32_t seventh; // the one that a 7, 9, 11 or 13 brings
} SymbolReader;

// Takes the first of these spellings, separated by spaces, that comes next.
static bool take(SymbolReader *reader, const char *spellings) {
    if (!*reader->at || !strchr(spellings, *reader->at)) // by far the usual case
        return false;
    while (*spellings) {
        size_t length = 0;
        while (spellings[length] > ' ' || (unsigned char)spellings[length] > 0x7f)
            length++;
        if (*reader->at == *spellings && strncmp(reader->at, spellings, length) == 0) {
            reader->at += length;
            return true;
        }
        spellings += length + (spellings[length] == ' ');
    }
    return false;
}

static void replace(SymbolReader *reader, uint32_t old, uint32_t new) {
    reader->tones = (reader->tones & ~old) | new;
}

static int take_accidental(SymbolReader *reader) {
    return take(reader, "# ♯") ? 1 : take(reader, "b ♭") ? -1 : 0;
}

static bool take_note(SymbolReader *reader, int *note) {
    int64_t letter;
    if (!note_letter_read(reader->at, &letter))
        return false;
    reader->at++;
    *note = (int)letter + take_accidental(reader);
    return true;
}

// A degree of the major scale, as semitones; 0 if none comes next.
static int take_degree(SymbolReader *reader) {
    static const struct {
        const char *name;
        int semitones;
    } degrees[] = {{"11", 17}, {"13", 21}, {"2", 2}, {"4", 5}, {"5", 7}, {"6", 9}, {"9", 14}};
    for (size_t i = 0; i < COUNT_OF(degrees); i++)
        if (take(reader, degrees[i].name))
            return degrees[i].semitones;
    return 0;
}

// 7, 9, 11 and 13 each bring the thirds beneath them.
static bool take_extension(SymbolReader *reader) {
    if (take(reader, "13")) {
        bool is_major = reader->seventh == MAJOR_SEVENTH && reader->tones & MAJOR_THIRD;
        reader->tones |= NINTH | THIRTEENTH | (is_major ? 0 : ELEVENTH);
    } else if (take(reader, "11")) {
        reader->tones |= NINTH | ELEVENTH;
    } else if (take(reader, "9")) {
        reader->tones |= NINTH;
    } else if (!take(reader, "7")) {
        return false;
    }
    reader->tones |= reader->seventh;
    return true;
}

static bool take_major(SymbolReader *reader) {
    bool is_triangle = take(reader, "Δ △ ∆"); // which means the seventh even with no number
    bool is_ma = strncmp(reader->at, "madd", strlen("madd")) != 0;
    if (!is_triangle && !(is_ma && take(reader, "major maj Maj MAJ ma Ma M ^")))
        return false;
    reader->seventh = MAJOR_SEVENTH;
    reader->tones |= is_triangle ? MAJOR_SEVENTH : 0;
    take_extension(reader);
    return true;
}

static void take_triad(SymbolReader *reader) {
    if (take_major(reader) || strncmp(reader->at, "omit", strlen("omit")) == 0)
        return;
    if (take(reader, "minor min mi m - −")) {
        replace(reader, THIRDS, MINOR_THIRD);
    } else if (take(reader, "dim o ° º")) {
        replace(reader, THIRDS | FIFTH, MINOR_THIRD | TONE(6));
        reader->seventh = SIXTH;
    } else if (take(reader, "h ø Ø")) {
        replace(reader, THIRDS | FIFTH, MINOR_THIRD | TONE(6) | SEVENTH);
    } else if (take(reader, "aug +")) {
        replace(reader, FIFTH, TONE(8));
    }
}

static void take_number(SymbolReader *reader) {
    if (take(reader, "69 6/9"))
        reader->tones |= SIXTH | NINTH;
    else if (take(reader, "6"))
        reader->tones |= SIXTH;
    else if (take(reader, "5"))
        replace(reader, reader->tones & FIFTH ? THIRDS : 0, 0);
    else if (take(reader, "2"))
        reader->tones |= NINTH;
    else if (take(reader, "4"))
        replace(reader, THIRDS, TONE(5));
    else
        take_extension(reader);
}

// As in b9, #11, +5 or add9.
static bool take_altered_degree(SymbolReader *reader) {
    SymbolReader ahead = *reader;
    bool is_added = take(&ahead, "add");
    int change = take(&ahead, "+") ? 1 : take(&ahead, "-") ? -1 : take_accidental(&ahead);
    int degree = take_degree(&ahead);
    if (degree == 0)
        return false;
    // A flat thirteenth is the same note as a sharp fifth, so the fifth makes way.
    uint32_t displaced = TONE(degree) | (TONE(degree) == THIRTEENTH && change < 0 ? FIFTH : 0);
    replace(&ahead, is_added ? 0 : displaced, TONE(degree + change));
    *reader = ahead;
    return true;
}

static bool take_alteration(SymbolReader *reader) {
    if (take(reader, "sus2")) {
        replace(reader, THIRDS, TONE(2));
    } else if (take(reader, "sus4 sus")) {
        replace(reader, THIRDS | ELEVENTH, TONE(5));
        take_extension(reader);
    } else if (take(reader, "alt")) {
        replace(reader, FIFTH | NINTH, SEVENTH | TONE(13) | TONE(15) | TONE(20));
    } else if (take(reader, "no3 omit3")) {
        replace(reader, THIRDS, 0);
    } else if (take(reader, "no5 omit5")) {
        replace(reader, FIFTH, 0);
    } else if (take(reader, "add3")) {
        reader->tones |= MAJOR_THIRD;
    } else if (!take_altered_degree(reader) && !take_major(reader)) {
        if (!take(reader, "aug +"))
            return false;
        replace(reader, FIFTH, TONE(8));
    }
    return true;
}

// Brackets that hold two plain numbers, as in C(5,13), are left for a Euclidean rhythm.
static bool take_brackets(SymbolReader *reader) {
    SymbolReader ahead = *reader;
    if (!take(&ahead, "("))
        return false;
    size_t plain = strspn(ahead.at, "0123456789,-");
    if (ahead.at[plain] == ')' && memchr(ahead.at, ',', plain))
        return false;
    while (take_alteration(&ahead))
        take(&ahead, ",");
    if (ahead.at == reader->at + 1 || !take(&ahead, ")"))
        return false;
    *reader = ahead;
    return true;
}

// Tidal's names come first, so that C7s5 and Cmin7flat5 are chords too.
static bool take_known_name(SymbolReader *reader, Intervals *tones) {
    char name[32];
    size_t length = 0;
    while (length < sizeof name - 1 && isalnum((unsigned char)reader->at[length]))
        length++;
    memcpy(name, reader->at, length);
    name[length] = '\0';
    if (!chord_find(name, tones))
        return false;
    reader->at += length;
    return true;
}

size_t chord_symbol_read(const char *text, ChordSymbol *symbol) {
    SymbolReader reader = {text, TONE(0) | MAJOR_THIRD | FIFTH, SEVENTH};
    if (!take_note(&reader, &symbol->root))
        return 0;
    const char *name = reader.at;
    if (*reader.at) {
        take_triad(&reader);
        take_number(&reader);
    }
    // A bare number after the first would run on from it, as in C79.
    while (*reader.at && !isdigit((unsigned char)*reader.at) &&
           (take_alteration(&reader) || take_brackets(&reader))) {
    }
    SymbolReader by_name = {.at = name};
    if (isalnum((unsigned char)*reader.at) && take_known_name(&by_name, &symbol->tones)) {
        reader.at = by_name.at;
    } else {
        symbol->tones.count = 0;
        for (uint32_t left = reader.tones; left; left &= left - 1)
            symbol->tones.steps[symbol->tones.count++] = (int16_t)__builtin_ctz(left);
    }
    SymbolReader ahead = reader;
    symbol->bass = symbol->root;
    if (take(&ahead, "/") && take_note(&ahead, &symbol->bass))
        reader = ahead;
    return (size_t)(reader.at - text);
}

bool chord_symbol_from(Value value, ChordSymbol *symbol) {
    return value_is(value, VALUE_TEXT) && value.object->count > 0 &&
           chord_symbol_read(value_string(value), symbol) == value.object->count;
}

Intervals chord_symbol_notes(const ChordSymbol *symbol) {
    Intervals notes = {0};
    int below = (symbol->root - symbol->bass + 2 * OCTAVE) % OCTAVE;
    if (below > 0)
        notes.steps[notes.count++] = (int16_t)(symbol->root - below);
    for (size_t i = 0; i < symbol->tones.count; i++)
        notes.steps[notes.count++] = (int16_t)(symbol->root + symbol->tones.steps[i]);
    return notes;
}
