#include "io/files/fluidsynth.h"

#include "system/late_library.h"

#include <fluidsynth.h>
#include <pthread.h>

// clang-format off
#define FLUIDSYNTH_NAMES(X) \
    X(fluid_set_log_function) X(fluid_audio_driver_register) X(fluid_is_soundfont) \
    X(new_fluid_settings) X(delete_fluid_settings) X(fluid_settings_setint) \
    X(fluid_settings_setnum) X(new_fluid_synth) X(delete_fluid_synth) X(fluid_synth_sfload) \
    X(fluid_synth_get_sfont_by_id) X(fluid_sfont_iteration_start) X(fluid_sfont_iteration_next) \
    X(fluid_preset_get_name) X(fluid_preset_get_banknum) X(fluid_preset_get_num) \
    X(fluid_synth_program_select) X(fluid_synth_noteon) X(fluid_synth_all_notes_off) \
    X(fluid_synth_all_sounds_off) X(fluid_synth_write_float)
// clang-format on

static struct { FLUIDSYNTH_NAMES(LATE_MEMBER) } late;
static Failure loading;

enum { VELOCITY = 100, LAYERS_MAX = 32 };
// Brings the usual General MIDI fonts to about the level of the kit.
#define FONT_GAIN 3.0

typedef struct {
    fluid_settings_t *settings;
    fluid_synth_t *synth;
    int id;
    const FontPreset *selected;
} FluidFont;

static void load_library(void) {
    const LateSymbol symbols[] = {FLUIDSYNTH_NAMES(LATE_SYMBOL)};
    if (!late_library_open(FLUIDSYNTH_LIBRARY, symbols, COUNT_OF(symbols), "FluidSynth", &loading))
        return;
    for (int level = 0; level < LAST_LOG_LEVEL; level++)
        late.fluid_set_log_function(level, NULL, NULL);
    // With no drivers, making its settings does not look for sound devices.
    late.fluid_audio_driver_register((const char *[]){NULL});
}

static void close_font(void *context) {
    FluidFont *font = context;
    late.delete_fluid_synth(font->synth);
    late.delete_fluid_settings(font->settings);
    free(font);
}

static FluidFont *new_synth(void) {
    FluidFont *font = NEW(FluidFont, 1);
    fluid_settings_t *settings = font->settings = late.new_fluid_settings();
    late.fluid_settings_setnum(settings, "synth.sample-rate", FONT_RATE);
    late.fluid_settings_setnum(settings, "synth.gain", FONT_GAIN);
    late.fluid_settings_setint(settings, "synth.polyphony", LAYERS_MAX);
    late.fluid_settings_setint(settings, "synth.reverb.active", 0);
    late.fluid_settings_setint(settings, "synth.chorus.active", 0);
    late.fluid_settings_setint(settings, "synth.lock-memory", 0);
    // A large font then costs only the memory of the preset being recorded.
    late.fluid_settings_setint(settings, "synth.dynamic-sample-loading", 1);
    font->synth = late.new_fluid_synth(settings);
    return font;
}

static int compare_presets(const void *first, const void *second) {
    const FontPreset *a = first, *b = second;
    return a->bank != b->bank ? COMPARE(a->bank, b->bank) : COMPARE(a->program, b->program);
}

static void *open_font(const char *path, FontPresets *presets, Failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (loading.failed || !late.fluid_is_soundfont(path)) {
        failure_set(failure, NOWHERE, "%s", loading.failed ? loading.message : "it is not one");
        return NULL;
    }
    FluidFont *font = new_synth();
    font->id = font->synth ? late.fluid_synth_sfload(font->synth, path, 0) : FLUID_FAILED;
    if (font->id == FLUID_FAILED) {
        failure_set(failure, NOWHERE, "it is damaged or cut short");
        close_font(font);
        return NULL;
    }
    fluid_sfont_t *loaded = late.fluid_synth_get_sfont_by_id(font->synth, font->id);
    late.fluid_sfont_iteration_start(loaded);
    for (fluid_preset_t *next; (next = late.fluid_sfont_iteration_next(loaded));) {
        FontPreset preset = {.bank = late.fluid_preset_get_banknum(next),
                             .program = late.fluid_preset_get_num(next)};
        snprintf(preset.name, sizeof preset.name, "%s", late.fluid_preset_get_name(next));
        VEC_PUSH(*presets, preset);
    }
    VEC_SORT(*presets, compare_presets);
    return font;
}

static void read_frames(void *font, float *frames, size_t count) {
    late.fluid_synth_write_float(((FluidFont *)font)->synth, (int)count, frames, 0, 2, frames, 1,
                                 2);
}

static void press_key(void *context, const FontPreset *preset, int key) {
    FluidFont *font = context;
    float last[2 * FONT_BLOCK_FRAMES];
    late.fluid_synth_all_sounds_off(font->synth, 0);
    read_frames(font, last, FONT_BLOCK_FRAMES);
    if (font->selected != preset)
        late.fluid_synth_program_select(font->synth, 0, font->id, preset->bank, preset->program);
    font->selected = preset;
    late.fluid_synth_noteon(font->synth, 0, key, VELOCITY);
}

static void release_key(void *font) {
    late.fluid_synth_all_notes_off(((FluidFont *)font)->synth, 0);
}

const FontPlayer fluidsynth_player = {open_font, press_key, release_key, read_frames, close_font};
