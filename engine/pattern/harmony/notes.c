#include "engine/pattern/harmony.h"

#include <ctype.h>

size_t note_letter_read(const char *text, int64_t *note) {
    static const int semitones[] = {9, 11, 0, 2, 4, 5, 7};
    int letter = tolower((unsigned char)text[0]) - 'a';
    if (letter < 0 || letter >= (int)COUNT_OF(semitones))
        return 0;
    *note = semitones[letter];
    return 1;
}

size_t note_read(const char *text, int64_t *note) {
    size_t length = note_letter_read(text, note);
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
    } else if (text[length] == '-' && text[length + 1] == '1') {
        *note += OCTAVE * (-1 - HOME_OCTAVE);
        length += 2;
    }
    return length;
}

bool interval_read(const char *text, int64_t *semitones) {
    enum { DEGREES = 7, NUMBER_MAX = 64 };
    static const int major[DEGREES] = {0, 2, 4, 5, 7, 9, 11};
    char *quality;
    long number = strtol(text, &quality, 10);
    if (number == 0 || number < -NUMBER_MAX || number > NUMBER_MAX || strlen(quality) != 1)
        return false;
    long steps = labs(number) - 1, degree = steps % DEGREES;
    // From the smallest, with the interval of the major scale second to last.
    const char *qualities = degree == 0 || degree == 3 || degree == 4 ? "dPA" : "dmMA";
    const char *found = strchr(qualities, *quality);
    if (found)
        *semitones = (number < 0 ? -1 : 1) *
                     (OCTAVE * (steps / DEGREES) + major[degree] + 2 - (long)strlen(found));
    return found != NULL;
}

bool altered_degree_from(Value text, Value *degree, Value *semitones) {
    if (!value_is(text, VALUE_TEXT))
        return false;
    const char *word = value_string(text), *signs = word + strcspn(word, "#b");
    Rat number = rat_parse(word, (size_t)(signs - word));
    size_t count = strspn(signs, *signs == '#' ? "#" : "b");
    if (number.den != 1 || count == 0 || signs[count])
        return false;
    *degree = value_number(number);
    *semitones = value_int(*signs == '#' ? (int64_t)count : -(int64_t)count);
    return true;
}
