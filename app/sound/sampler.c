#include "app/sound/sampler.h"

#include "app/terminal.h"

// A pattern can make up names without end, and nobody reads more messages than this.
enum { MESSAGES_MAX = 256 };

bool is_news(KeySet *said, const char *message) {
    size_t before = said->keys.count;
    return before < MESSAGES_MAX && key_set_add(said, message, strlen(message)) == before;
}

static bool use_folders(Sampler *sampler, const Source *source, Failure *failure) {
    Text folders = {0};
    VEC_EACH (folder, source->sample_folders)
        text_append(&folders, *folder, strlen(*folder) + 1);
    VEC_EACH (library, sampler->libraries) {
        if (library->folders.count == folders.count &&
            memcmp(text_string(&library->folders), text_string(&folders), folders.count) == 0) {
            sampler->banks = library->banks;
            VEC_FREE(folders);
            return true;
        }
    }
    Banks *banks = banks_open((const char *const *)source->sample_folders.items,
                              source->sample_folders.count, failure);
    if (!banks) {
        VEC_FREE(folders);
        return false;
    }
    sampler->banks = banks;
    VEC_PUSH(sampler->libraries, (Library){folders, banks});
    return true;
}

bool sampler_open(Sampler *sampler, const Source *source, double rate, Severity unknown_sound) {
    Failure failure = {0};
    *sampler = (Sampler){.source = source, .rate = rate, .unknown_sound = unknown_sound};
    if (!use_folders(sampler, source, &failure))
        complain("%s", failure.message);
    return !failure.failed;
}

void sampler_set_source(Sampler *sampler, const Source *source) {
    Failure failure = {0};
    sampler->source = source;
    if (source && !use_folders(sampler, source, &failure) &&
        is_news(&sampler->said, failure.message))
        warn("%s; the sounds stay as they were", failure.message);
}

void sampler_close(Sampler *sampler) {
    VEC_EACH (library, sampler->libraries) {
        banks_close(library->banks);
        VEC_FREE(library->folders);
    }
    VEC_FREE(sampler->libraries);
    key_set_free(&sampler->said);
}

void sampler_report(Sampler *sampler) {
    Text warning = {0};
    while (banks_next_warning(sampler->banks, &warning))
        warn("%s", text_string(&warning));
    VEC_FREE(warning);
}

static void report(const Sampler *sampler, Severity severity, SourceSpan at, Text *message) {
    if (sampler->source)
        source_report(sampler->source, severity, at, message->items);
    else if (severity == SEVERITY_ERROR)
        complain("%s", message->items);
    else
        warn("%s", message->items);
    VEC_FREE(*message);
}

static bool is_news_of(Sampler *sampler, const char *kind, const char *name) {
    char key[FAILURE_MESSAGE_MAX];
    snprintf(key, sizeof key, "%s %s", kind, name);
    return is_news(&sampler->said, key);
}

static void name_lacking(Sampler *sampler, const Onset *onset, const char *control) {
    if (!is_news_of(sampler, "control", control))
        return;
    Text message = {0};
    text_format(&message, "the sampler has no '%s', and plays without it; --dirt sends it on",
                control);
    report(sampler, SEVERITY_WARNING, onset->at, &message);
}

static void name_missing(Sampler *sampler, const Onset *onset, const char *name,
                         SoundStatus status) {
    if (!is_news_of(sampler, "sound", name))
        return;
    sampler_report(sampler);
    Text message = {0};
    if (status == SOUND_UNKNOWN)
        banks_explain_unknown(sampler->banks, name, &message);
    else
        text_format(&message, "the sound '%s' has no file that can be played", name);
    report(sampler, sampler->unknown_sound, onset->at, &message);
}

static CueResult find_sample(Sampler *sampler, const Onset *onset, bool wait,
                             const Sample **sample) {
    SoundRequest request = note_sound(onset->controls);
    if (!request.name || controls_go_elsewhere(onset->controls))
        return CUE_SILENT;
    SoundStatus status = (wait ? banks_load : banks_request)(sampler->banks, request, sample);
    if (status == SOUND_READY || status == SOUND_LOADING)
        return status == SOUND_READY ? CUE_MADE : CUE_LOADING;
    name_missing(sampler, onset, request.name, status);
    return CUE_MISSING;
}

bool sampler_prepare(Sampler *sampler, const Onset *onset, bool wait) {
    const Sample *sample;
    return find_sample(sampler, onset, wait, &sample) != CUE_LOADING;
}

CueResult sampler_cue(Sampler *sampler, const Onset *onset, bool wait, Cue *cue) {
    const Sample *sample;
    CueResult result = find_sample(sampler, onset, wait, &sample);
    if (result != CUE_MADE)
        return result;
    for (size_t i = 0; i < onset->controls->custom_count; i++)
        name_lacking(sampler, onset, onset->controls->custom[i].name);
    if (controls_have(onset->controls, CONTROL_LIMITERTYPE))
        name_lacking(sampler, onset, control_name(CONTROL_LIMITERTYPE));
    *cue = (Cue){CUE_NOTE, onset->voice, note_frame(onset, sampler->rate), onset->origin,
                 .id = onset->id};
    return note_make(&cue->note, onset, sample, sampler->rate) ? CUE_MADE : CUE_SILENT;
}

Cue sampler_glide(const Sampler *sampler, const Onset *onset) {
    return (Cue){CUE_GLIDE,     onset->voice, note_frame(onset, sampler->rate),
                 onset->origin, onset->id,    .tone = note_tone(onset->controls)};
}
