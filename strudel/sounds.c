// Our nearest sound to one that Strudel downloads, judged by its name.
#include "audio/banks/general_midi.h"
#include "samples/kit.h"
#include "strudel/translator.h"

#include <ctype.h>

// The first row with one of its words anywhere in the name wins.
static const struct {
    const char *words, *sound;
} likenesses[] = {
    {"bassdrum kick 808bd", "bd"},
    {"snare", "sn"},
    {"clap snap", "cp"},
    {"ohh openh 808oh", "oh"},
    {"hat hh 808hc", "hh"},
    {"crash cymbal gong 808cy", "cr"},
    {"ride", "rd"},
    {"cowbell agogo", "cb"},
    {"shaker tambourine cabasa maraca", "sh"},
    {"tom conga bongo cajon tabla darbuka", "mt"},
    {"break amen", "break"},
    {"crackle noise wind", "pink"},
    {"piano steinway kawai", "piano"},
    {"rhodes", "keys"},
    {"guitar gtr", "guitar"},
    {"harpsichord", "gm_harpsichord"},
    {"harp", "harp"},
    {"pluck", "pluck"},
    {"sax", "gm_tenor_sax"},
    {"organ", "gm_church_organ"},
    {"wt_", "wt_basic"},
    {"saw", "saw"},
    {"square", "square"},
};
static const char *const families[] = {"bass", "bell", "pad", "choir", "strings", "lead", "sine"};

static bool has_one_of(const char *name, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        for (const char *at = name; *at; at++)
            if (strncmp(at, words, length) == 0)
                return true;
    }
    return false;
}

// The instrument that the name's first word names, as in `recorder_bass_sus`.
static const char *general_midi_like(const char *name) {
    name += strncmp(name, "gm_", 3) == 0 ? 3 : 0;
    size_t length = strcspn(name, "_0123456789");
    for (int program = 0; length > 3 && program < GM_PROGRAMS; program++) {
        const char *known = gm_name(program) + 3;
        if (strncmp(known, name, length) == 0 && (known[length] == '_' || !known[length]))
            return gm_name(program);
    }
    return NULL;
}

const char *nearest_sound(const char *name, bool is_pitched) {
    if (kit_find(name) || gm_program(name) >= 0)
        return name;
    char lower[64] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    // A drum machine's sounds are named as in `tr909_bd`.
    const char *last_word = strrchr(lower, '_') ? strrchr(lower, '_') + 1 : lower;
    const KitSound *kit = kit_find(last_word);
    if (kit && (kit->family == KIT_DRUM || last_word == lower))
        return kit->name;
    if (strcmp(last_word, "tb") == 0)
        return "sh";
    for (size_t i = 0; i < COUNT_OF(likenesses); i++)
        if (has_one_of(lower, likenesses[i].words))
            return likenesses[i].sound;
    const char *instrument = general_midi_like(lower);
    for (size_t i = 0; !instrument && i < COUNT_OF(families); i++)
        if (strstr(lower, families[i]))
            instrument = families[i];
    return instrument ? instrument : is_pitched ? "keys" : "rim";
}
