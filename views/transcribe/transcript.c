#include "views/transcribe/transcript.h"

#include "dsl/syntax/names.h"
#include "engine/pattern/harmony.h"

#include <ctype.h>

enum { FIRST_DRUM = 35, NET_NAME_MAX = 24 };

// General MIDI's drums from FIRST_DRUM on, and the nearest sound in the kit.
// clang-format off
static const struct {
    const char *name, *sound;
} DRUMS[] = {
    {"low_kick", "bd"}, {"kick", "bd"}, {"side_stick", "rim"}, {"snare", "sd"}, {"clap", "cp"},
    {"electric_snare", "sn"}, {"low_floor_tom", "lt"}, {"hat", "hh"}, {"floor_tom", "lt"},
    {"pedal_hat", "hh"}, {"low_tom", "lt"}, {"open_hat", "oh"}, {"mid_tom", "mt"},
    {"high_mid_tom", "mt"}, {"crash", "cr"}, {"high_tom", "ht"}, {"ride", "rd"}, {"china", "cr"},
    {"ride_bell", "rd"}, {"tambourine", "sh"}, {"splash", "cr"}, {"cowbell", "cb"},
    {"second_crash", "cr"}, {"vibraslap", "sh"}, {"second_ride", "rd"}, {"high_bongo", "ht"},
    {"low_bongo", "mt"}, {"muted_conga", "ht"}, {"high_conga", "mt"}, {"low_conga", "lt"},
    {"high_timbale", "ht"}, {"low_timbale", "mt"}, {"high_agogo", "cb"}, {"low_agogo", "cb"},
    {"cabasa", "sh"}, {"maracas", "sh"}, {"short_whistle", "cb"}, {"long_whistle", "cb"},
    {"short_guiro", "sh"}, {"long_guiro", "sh"}, {"claves", "rim"}, {"high_block", "rim"},
    {"low_block", "rim"}, {"muted_cuica", "ht"}, {"cuica", "mt"}, {"muted_triangle", "hh"},
    {"open_triangle", "rd"}, {"shaker", "sh"},
};

// The kit's sound for each General MIDI program from that one on.
static const struct {
    int program;
    const char *sound;
} INSTRUMENTS[] = {
    {0, "piano"}, {4, "keys"}, {6, "pluck"}, {8, "bell"}, {11, "vibes"}, {12, "marimba"},
    {14, "bell"}, {15, "harp"}, {16, "warm"}, {24, "guitar"}, {32, "fingerbass"}, {38, "bass"},
    {39, "sub"}, {40, "strings"}, {45, "harp"}, {47, "marimba"}, {48, "strings"}, {52, "choir"},
    {55, "lead"}, {72, "tri"}, {80, "square"}, {81, "saw"}, {88, "pad"}, {104, "guitar"},
    {108, "marimba"}, {109, "lead"}, {112, "marimba"},
};
// clang-format on

static bool is_known_drum(int key) {
    return key >= FIRST_DRUM && key < FIRST_DRUM + (int)COUNT_OF(DRUMS);
}

void write_key_name(Text *out, bool of_drums, int key) {
    static const char *const NOTES[OCTAVE] = {"c",  "cs", "d",  "ef", "e",  "f",
                                              "fs", "g",  "af", "a",  "bf", "b"};
    if (!of_drums)
        text_format(out, "%s%d", NOTES[key % OCTAVE], key / OCTAVE);
    else if (is_known_drum(key))
        text_add(out, DRUMS[key - FIRST_DRUM].name);
    else
        text_format(out, "drum%d", key);
}

static const char *sound_of(const MidiPart *part) {
    size_t i = COUNT_OF(INSTRUMENTS) - 1;
    while (INSTRUMENTS[i].program > part->program)
        i--;
    return INSTRUMENTS[i].sound;
}

// False if it was taken already.
static bool take_name(Transcript *transcript, const char *name) {
    size_t known = transcript->names.keys.count;
    return key_set_add(&transcript->names, name, strlen(name)) == known;
}

static void define_drums(Transcript *transcript) {
    bool used[MIDI_KEYS] = {0};
    VEC_EACH (part, transcript->song->parts)
        VEC_EACH (note, part->notes)
            used[note->key] |= part_is_drums(part);
    text_add(transcript->out, "\n// Each drum is a sound, and its key in a MIDI file.\n");
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (!used[key])
            continue;
        Text name = {0};
        write_key_name(&name, true, key);
        take_name(transcript, name.items);
        text_format(transcript->out, "let %s = ('%s', %d)\n", name.items,
                    is_known_drum(key) ? DRUMS[key - FIRST_DRUM].sound : "rim", key);
        VEC_FREE(name);
    }
    text_add(transcript->out, "let hit(drum) = s(drum[0]).drumkey(drum[1])\n");
}

static bool has_drums(const MidiSong *song) {
    VEC_EACH (part, song->parts)
        if (part_is_drums(part))
            return true;
    return false;
}

Transcript transcript_begin(Text *out, const MidiSong *song) {
    static const char *const OURS[] = {"hit", "played", "master", "orbit", "_"};
    Transcript transcript = {.out = out, .song = song};
    for (size_t i = 0; i < COUNT_OF(OURS); i++)
        take_name(&transcript, OURS[i]);
    if (100 % song->bpm.den == 0)
        text_format(out, "!bpm %.10g", (double)song->bpm.num / (double)song->bpm.den);
    else
        text_format(out, "!bpm %s", rat_text(song->bpm).text);
    text_add(out, song->tempo_changes ? "   // other tempos are worked into the times\n" : "\n");
    if (has_drums(song))
        define_drums(&transcript);
    return transcript;
}

// A file does not say how its text is encoded, so only ASCII's letters and digits are kept.
static void name_after_track(Text *name, const Text *track) {
    bool apart = false;
    for (const char *next = text_string(track); *next && name->count < NET_NAME_MAX; next++) {
        unsigned char byte = (unsigned char)*next;
        bool kept = byte < 0x80 && (name->count > 0 ? isalnum(byte) : isalpha(byte));
        if (kept)
            text_format(name, "%s%c", apart && name->count > 0 ? "_" : "", tolower(byte));
        apart = !kept && byte < 0x80;
    }
}

void transcript_begin_net(Transcript *transcript, const MidiPart *part) {
    Text *name = &transcript->net;
    name->count = 0;
    size_t namesakes = 0;
    VEC_EACH (other, transcript->song->parts)
        namesakes += strcmp(text_string(&other->name), text_string(&part->name)) == 0;
    // A track with several channels is named after the whole song.
    if (namesakes == 1)
        name_after_track(name, &part->name);
    if (name->count == 0)
        text_add(name, part_is_drums(part) ? "drums" : sound_of(part));
    size_t stem = name->count;
    for (unsigned twin = 2; !name_is_identifier(name->items) || !take_name(transcript, name->items);
         twin++) {
        name->count = stem;
        text_format(name, "_%u", twin);
    }
    text_format(transcript->out, "\n#petri %s\n!timing timed\n", name->items);
}

void transcript_end_net(Transcript *transcript, const MidiPart *part) {
    const char *name = transcript->net.items;
    text_format(transcript->out, "\nplay %s = %s.emits()", name, name);
    if (!part_is_drums(part))
        text_format(transcript->out, ".s(\"%s\")", sound_of(part));
    text_add(transcript->out, "\n");
}

void transcript_free(Transcript *transcript) {
    key_set_free(&transcript->names);
    VEC_FREE(transcript->net);
}
