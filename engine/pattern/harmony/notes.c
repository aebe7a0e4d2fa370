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
