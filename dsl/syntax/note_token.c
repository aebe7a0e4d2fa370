#include "dsl/syntax/note_token.h"

#include "dsl/syntax/names.h"
#include "engine/pattern/harmony.h"

#include <ctype.h>

static bool ends_word(const char *text) {
    return word_length(text) == 0 && *text != '#';
}

size_t note_token_read(Store *store, const char *text, uint32_t offset, Value *colour,
                       Failure *failure) {
    const char *name = text + 1;
    int64_t note;
    ChordSymbol chord;
    int as_note = (int)note_read(name, &note), as_chord = (int)chord_symbol_read(name, &chord);
    bool is_note = as_note > 0 && ends_word(name + as_note);
    bool is_chord = as_chord > 0 && ends_word(name + as_chord);
    bool is_capital = isupper((unsigned char)*name);
    if (is_note && !is_capital) {
        *colour = value_int(MIDI_HOME + note);
        return 1 + (size_t)as_note;
    }
    // Whoever writes C4 or C5 more likely means an octave than a suspended or a power chord.
    bool has_octave = is_note && as_note >= as_chord && strchr("0123458", name[as_note - 1]);
    if (is_chord && is_capital && !has_octave) {
        *colour = store_text(store, name, (size_t)as_chord);
        return 1 + (size_t)as_chord;
    }
    int length = is_note ? as_note : (int)word_length(name);
    SourceSpan at = {offset, 1 + (uint32_t)length};
    if (is_note)
        failure_set(failure, at,
                    "a note starts with a small letter, as in #%c%.*s; for a chord of this name, "
                    "write '%.*s'",
                    tolower((unsigned char)*name), length - 1, name + 1, length, name);
    else
        failure_set(failure, at,
                    "'%.*s' is neither a note, such as #fs4, nor a chord with a capital, such as "
                    "#Am7; text goes in single quotes, and a name's value in #{…}",
                    length, name);
    return 0;
}
