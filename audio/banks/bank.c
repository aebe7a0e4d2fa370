#include "audio/banks/bank.h"

#include "audio/banks/storage.h"
#include "audio/banks/wavetable.h"

#include <math.h>

// Files that all have one pitch, such as `kick_C1_soft` and `kick_C1_hard`, are not an instrument.
static bool are_named_by_pitch(Names files) {
    int first = 0, pitch;
    bool differ = false;
    for (size_t i = 0; i < files.count; i++) {
        if (!pitch_in_file_name(files.items[i], &pitch))
            return false;
        first = i == 0 ? pitch : first;
        differ |= pitch != first;
    }
    return differ;
}

Bank bank_from(const char *name, BankSource source) {
    Bank bank = {.name = name, .searched = true, .missed_at = time(NULL), .source = source};
    bank.named_by_pitch =
        source.folder && !source.folder->is_dirt && are_named_by_pitch(source.files);
    size_t count = source.kit ? source.kit->variants * KIT_ZONES : source.preset_count * FONT_KEYS;
    if (count > 0)
        bank.slots = (SoundSlots){NEW(SoundSlot, count), count, count};
    return bank;
}

static void free_slots(SoundSlots *slots) {
    VEC_EACH (slot, *slots)
        free(slot->sample);
    VEC_FREE(*slots);
}

void bank_free(Bank *bank) {
    free_slots(&bank->slots);
    free_slots(&bank->tuned);
    VEC_FREE(bank->source.files);
}

void bank_add_file(Bank *bank, const char *path) {
    SoundSlot slot = {.path = path};
    VEC_PUSH(bank->slots, slot);
    if (bank->named_by_pitch && pitch_in_file_name(path, &slot.root))
        VEC_PUSH(bank->tuned, slot);
}

static size_t wrapped(double n, size_t count) {
    if (n >= 0 && n < (double)count)
        return (size_t)n;
    double index = fmod(trunc(n), (double)count);
    return (size_t)(index < 0 ? index + (double)count : index);
}

// Of two as near, the higher, since a sample bears being slowed better than being hurried.
static SoundSlot *nearest_in_pitch(SoundSlots slots, double note) {
    SoundSlot *nearest = slots.items;
    VEC_EACH (slot, slots) {
        double gain = fabs(nearest->root - note) - fabs(slot->root - note);
        if (gain > 0 || (gain == 0 && slot->root > nearest->root))
            nearest = slot;
    }
    return nearest;
}

SoundSlot *bank_slot(const Bank *bank, SoundRequest request) {
    const BankSource *source = &bank->source;
    if (source->kit) {
        size_t variant = wrapped(request.n, source->kit->variants);
        return &bank->slots.items[variant * KIT_ZONES + kit_zone(source->kit, request.note)];
    }
    if (source->font) {
        size_t preset = wrapped(request.n, source->preset_count);
        int key = soundfont_key(&source->presets[preset], request.note);
        return &bank->slots.items[preset * FONT_KEYS + (size_t)key];
    }
    bool by_pitch = request.by_pitch && bank->named_by_pitch;
    bool reached = !by_pitch && request.n > -1 && request.n < (double)bank->slots.count;
    if (bank->slots.count == 0 || (!reached && bank->files_tried < source->files.count))
        return NULL;
    return by_pitch ? nearest_in_pitch(bank->tuned, request.note)
                    : &bank->slots.items[wrapped(request.n, bank->slots.count)];
}

Sample *bank_make(const Bank *bank, const SoundSlot *slot, const SoundDecoder *decoder,
                  Failure *failure) {
    if (slot->path) {
        Sample *file = sample_from_file(decoder, slot->path, slot->root, failure);
        return file && names_wavetables(bank->name) ? wavetable_from_file(file, failure) : file;
    }
    const BankSource *source = &bank->source;
    size_t index = (size_t)(slot - bank->slots.items);
    return source->kit ? sample_from_kit(source->kit, index / KIT_ZONES, index % KIT_ZONES)
                       : soundfont_record(source->font, &source->presets[index / FONT_KEYS],
                                          (int)(index % FONT_KEYS));
}
