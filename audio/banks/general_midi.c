#include "audio/banks/general_midi.h"

#include "engine/base/memory.h"

#include <unistd.h>

// clang-format off
static const char *const NAMES[] = {
    "gm_piano", "gm_bright_acoustic_piano", "gm_electric_grand_piano", "gm_honky_tonk_piano",
    "gm_epiano1", "gm_epiano2", "gm_harpsichord", "gm_clavinet", "gm_celesta", "gm_glockenspiel",
    "gm_music_box", "gm_vibraphone", "gm_marimba", "gm_xylophone", "gm_tubular_bells",
    "gm_dulcimer", "gm_drawbar_organ", "gm_percussive_organ", "gm_rock_organ", "gm_church_organ",
    "gm_reed_organ", "gm_accordion", "gm_harmonica", "gm_bandoneon", "gm_acoustic_guitar_nylon",
    "gm_acoustic_guitar_steel", "gm_electric_guitar_jazz", "gm_electric_guitar_clean",
    "gm_electric_guitar_muted", "gm_overdriven_guitar", "gm_distortion_guitar",
    "gm_guitar_harmonics", "gm_acoustic_bass", "gm_electric_bass_finger", "gm_electric_bass_pick",
    "gm_fretless_bass", "gm_slap_bass_1", "gm_slap_bass_2", "gm_synth_bass_1", "gm_synth_bass_2",
    "gm_violin", "gm_viola", "gm_cello", "gm_contrabass", "gm_tremolo_strings",
    "gm_pizzicato_strings", "gm_orchestral_harp", "gm_timpani", "gm_string_ensemble_1",
    "gm_string_ensemble_2", "gm_synth_strings_1", "gm_synth_strings_2", "gm_choir_aahs",
    "gm_voice_oohs", "gm_synth_choir", "gm_orchestra_hit", "gm_trumpet", "gm_trombone", "gm_tuba",
    "gm_muted_trumpet", "gm_french_horn", "gm_brass_section", "gm_synth_brass_1",
    "gm_synth_brass_2", "gm_soprano_sax", "gm_alto_sax", "gm_tenor_sax", "gm_baritone_sax",
    "gm_oboe", "gm_english_horn", "gm_bassoon", "gm_clarinet", "gm_piccolo", "gm_flute",
    "gm_recorder", "gm_pan_flute", "gm_blown_bottle", "gm_shakuhachi", "gm_whistle", "gm_ocarina",
    "gm_lead_1_square", "gm_lead_2_sawtooth", "gm_lead_3_calliope", "gm_lead_4_chiff",
    "gm_lead_5_charang", "gm_lead_6_voice", "gm_lead_7_fifths", "gm_lead_8_bass_lead",
    "gm_pad_new_age", "gm_pad_warm", "gm_pad_poly", "gm_pad_choir", "gm_pad_bowed",
    "gm_pad_metallic", "gm_pad_halo", "gm_pad_sweep", "gm_fx_rain", "gm_fx_soundtrack",
    "gm_fx_crystal", "gm_fx_atmosphere", "gm_fx_brightness", "gm_fx_goblins", "gm_fx_echoes",
    "gm_fx_sci_fi", "gm_sitar", "gm_banjo", "gm_shamisen", "gm_koto", "gm_kalimba", "gm_bagpipe",
    "gm_fiddle", "gm_shanai", "gm_tinkle_bell", "gm_agogo", "gm_steel_drums", "gm_woodblock",
    "gm_taiko_drum", "gm_melodic_tom", "gm_synth_drum", "gm_reverse_cymbal", "gm_guitar_fret_noise",
    "gm_breath_noise", "gm_seashore", "gm_bird_tweet", "gm_telephone", "gm_helicopter",
    "gm_applause", "gm_gunshot",
};
// clang-format on
_Static_assert(COUNT_OF(NAMES) == GM_PROGRAMS, "a name for each program");

const char *gm_name(int program) {
    return NAMES[program];
}

int gm_program(const char *name) {
    for (int program = 0; program < GM_PROGRAMS; program++)
        if (strcmp(NAMES[program], name) == 0)
            return program;
    return -1;
}

const char *gm_font_path(void) {
    static const char *const places[] = {
        "/usr/share/sounds/sf2/default-GM.sf2",       "/usr/share/sounds/sf3/default-GM.sf3",
        "/usr/share/soundfonts/default.sf2",          "/usr/share/soundfonts/FluidR3_GM.sf2",
        "/opt/homebrew/share/soundfonts/default.sf2", "/usr/local/share/soundfonts/default.sf2",
    };
    const char *named = getenv("PETRICHOR_SOUNDFONT");
    if (named)
        return *named ? named : NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    return NULL;
}
