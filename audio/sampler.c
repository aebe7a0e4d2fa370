#include "audio/sampler.h"

#include "audio/voices/idle_controls.h"

#include <stdatomic.h>
#include <stdio.h>

// A pattern can make up names without end, and nobody reads more messages than this.
enum { MESSAGES_MAX = 256 };

struct OpenedBanks {
    Strings folders;
    Banks *banks;
    OpenedBanks *next;
};

bool is_first_mention(KeySet *said, const char *message) {
    size_t before = said->keys.count;
    return before < MESSAGES_MAX && key_set_add(said, message, strlen(message)) == before;
}

static bool same_strings(const Strings *a, const Strings *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (strcmp(a->items[i], b->items[i]) != 0)
            return false;
    return a->count == b->count;
}

Banks *sampler_open_folders(Sampler *sampler, const Strings *folders, Failure *failure) {
    for (const OpenedBanks *opened = sampler->opened; opened; opened = opened->next)
        if (same_strings(&opened->folders, folders))
            return opened->banks;
    Banks *banks =
        banks_open((const char *const *)folders->items, folders->count, sampler->decoder, failure);
    if (!banks)
        return NULL;
    OpenedBanks *opened = NEW(OpenedBanks, 1);
    *opened = (OpenedBanks){strings_copy(folders), banks, sampler->opened};
    while (!atomic_compare_exchange_weak(&sampler->opened, &opened->next, opened))
        continue;
    return banks;
}

bool sampler_use_folders(Sampler *sampler, const Strings *folders, Failure *failure) {
    Banks *banks = sampler_open_folders(sampler, folders, failure);
    if (banks)
        sampler->banks = banks;
    return banks != NULL;
}

void sampler_change_folders(Sampler *sampler, const Strings *folders) {
    Failure failure = {0};
    if (!sampler_use_folders(sampler, folders, &failure) &&
        is_first_mention(&sampler->said, failure.message))
        diagnose(sampler->diagnostics, SEVERITY_WARNING, NOWHERE,
                 "%s; the sounds stay as they were", failure.message);
}

void sampler_close(Sampler *sampler) {
    for (OpenedBanks *opened; (opened = sampler->opened); free(opened)) {
        sampler->opened = opened->next;
        banks_close(opened->banks);
        strings_free(&opened->folders);
    }
    key_set_free(&sampler->said);
}

void sampler_report(Sampler *sampler) {
    Text warning = {0};
    while (banks_next_warning(sampler->banks, &warning))
        diagnose(sampler->diagnostics, SEVERITY_WARNING, NOWHERE, "%s", text_string(&warning));
    VEC_FREE(warning);
}

static bool is_first_of_kind(Sampler *sampler, const char *kind, const char *name) {
    char key[2 * FAILURE_MESSAGE_MAX];
    snprintf(key, sizeof key, "%s %.*s", kind, FAILURE_MESSAGE_MAX, name);
    return is_first_mention(&sampler->said, key);
}

static void name_lacking(Sampler *sampler, const Onset *onset, const char *control) {
    if (is_first_of_kind(sampler, "control", control))
        diagnose(sampler->diagnostics, SEVERITY_WARNING, onset->at,
                 "the sampler has no '%s', and plays without it; --dirt sends it on", control);
}

static void name_idle_controls(Sampler *sampler, const Onset *onset, const Sample *sample) {
    EACH_CONTROL (id, onset->controls) {
        const char *needed = control_lacks(id, onset->controls, sample);
        if (needed && is_first_of_kind(sampler, "idle", control_name(id)))
            diagnose(sampler->diagnostics, SEVERITY_WARNING, onset->at,
                     "`%s` does nothing without %s", control_name(id), needed);
    }
}

static void name_missing(Sampler *sampler, const Onset *onset, const char *name,
                         SoundStatus status) {
    if (!is_first_of_kind(sampler, "sound", name))
        return;
    sampler_report(sampler);
    Text message = {0};
    const SoundJournal *journal = sampler->journal;
    if (status == SOUND_UNKNOWN && journal && !journal->recording && journal->entries.count > 0)
        text_format(&message, "there was no sound named '%s' when the set was played", name);
    else if (status == SOUND_UNKNOWN)
        banks_explain_unknown(sampler->banks, name, &message);
    else if (status == SOUND_NEEDS_FONT)
        text_format(&message, "without its SoundFont, '%s' is left out", name);
    else
        text_format(&message, "the sound '%s' has no file that can be played", name);
    diagnose(sampler->diagnostics,
             status == SOUND_NEEDS_FONT ? SEVERITY_WARNING : sampler->unknown_sound, onset->at,
             "%s", message.items);
    VEC_FREE(message);
}

typedef struct {
    const Onset *onset;
    bool wait;
    bool plays; // else its sound is only being fetched
} SoundUse;

static SoundStatus ask(Sampler *sampler, SoundUse use, SoundRequest request,
                       const Sample **sample) {
    SoundJournal *journal = sampler->journal;
    const JournalEntry *was =
        journal && !journal->recording
            ? journal_find(journal, request, use.onset->song, use.onset->origin)
            : NULL;
    if (was && (was->sample || was->origin >= FROM_NOWHERE)) {
        *sample = was->sample;
        return was->sample                   ? SOUND_READY
               : was->origin == FROM_NOWHERE ? SOUND_UNKNOWN
                                             : SOUND_BROKEN;
    }
    Banks *banks = was && was->banks ? was->banks : sampler->banks;
    SoundStatus status = (use.wait ? banks_load : banks_request)(banks, request, sample);
    if (journal && journal->recording && use.plays && status != SOUND_LOADING)
        journal_note(journal, request, use.onset->song, use.onset->origin, status,
                     status == SOUND_READY ? *sample : NULL);
    return status;
}

// `bank('tr909')` makes `bd` mean `tr909_bd`. A piece that was written for a drum machine which is
// not here still plays, on the plain sounds.
static SoundStatus ask_banks(Sampler *sampler, SoundUse use, SoundRequest request,
                             const Sample **sample) {
    const Onset *onset = use.onset;
    const char *bank = controls_text(onset->controls, CONTROL_BANK, NULL);
    if (!bank)
        return ask(sampler, use, request, sample);
    char name[FAILURE_MESSAGE_MAX];
    snprintf(name, sizeof name, "%s_%s", bank, request.name);
    SoundRequest in_bank = request;
    in_bank.name = name;
    SoundStatus status = ask(sampler, use, in_bank, sample);
    if (status != SOUND_UNKNOWN && status != SOUND_NEEDS_FONT)
        return status;
    status = ask(sampler, use, request, sample);
    if (status == SOUND_READY && is_first_of_kind(sampler, "bank", name))
        diagnose(sampler->diagnostics, SEVERITY_WARNING, onset->at,
                 "no sample folder has a bank '%s' with '%s' in it, so the plain '%s' plays", bank,
                 request.name, request.name);
    return status;
}

static CueResult find_sample(Sampler *sampler, SoundUse use, const Sample **sample) {
    const Onset *onset = use.onset;
    SoundRequest request = note_sound(onset->controls);
    if (!request.name || controls_go_elsewhere(onset->controls))
        return CUE_SILENT;
    request.by_pitch = !controls_have(onset->controls, CONTROL_N) &&
                       (controls_have(onset->controls, CONTROL_NOTE) ||
                        controls_have(onset->controls, CONTROL_MIDINOTE) ||
                        controls_have(onset->controls, CONTROL_FREQ));
    SoundStatus status = ask_banks(sampler, use, request, sample);
    if (status == SOUND_READY || status == SOUND_LOADING)
        return status == SOUND_READY ? CUE_MADE : CUE_LOADING;
    name_missing(sampler, onset, request.name, status);
    return status == SOUND_NEEDS_FONT ? CUE_SILENT : CUE_MISSING;
}

bool sampler_prepare(Sampler *sampler, const Onset *onset, bool wait) {
    const Sample *sample;
    return find_sample(sampler, (SoundUse){onset, wait, false}, &sample) != CUE_LOADING;
}

static void name_empty_slice(Sampler *sampler, const Onset *onset) {
    double begin = control_value(onset->controls, CONTROL_BEGIN);
    if (begin == control_value(onset->controls, CONTROL_END) &&
        is_first_of_kind(sampler, "slice", ""))
        diagnose(sampler->diagnostics, SEVERITY_WARNING, onset->at,
                 "`begin` and `end` are both %g, so this note is not heard: they are shares of the "
                 "sample, from 0 at its start to 1 at its end",
                 begin);
}

CueResult sampler_cue(Sampler *sampler, const Onset *onset, bool wait, Cue *cue) {
    const Sample *sample;
    CueResult result = find_sample(sampler, (SoundUse){onset, wait, true}, &sample);
    if (result != CUE_MADE)
        return result;
    for (size_t i = 0; i < onset->controls->custom_count; i++)
        name_lacking(sampler, onset, onset->controls->custom[i].name);
    if (controls_have(onset->controls, CONTROL_LIMITERTYPE))
        name_lacking(sampler, onset, control_name(CONTROL_LIMITERTYPE));
    name_idle_controls(sampler, onset, sample);
    *cue = (Cue){CUE_NOTE, onset->voice, note_frame(onset, sampler->rate), onset->origin,
                 .id = onset->id};
    if (note_make(&cue->note, onset, sample, sampler->rate))
        return CUE_MADE;
    name_empty_slice(sampler, onset);
    return CUE_SILENT;
}

Cue sampler_glide(const Sampler *sampler, const Onset *onset) {
    return (Cue){CUE_GLIDE,     onset->voice, note_frame(onset, sampler->rate),
                 onset->origin, onset->id,    .tone = note_tone(onset->controls)};
}
