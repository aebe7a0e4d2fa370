// A request is answered from what is already known, under a lock that is only ever held briefly.
// What is missing is fetched a step at a time under a second lock: the bank is found, its files are
// tried as far as the index asked for, and the sound is read or made.
#include "audio/banks/banks.h"

#include "audio/banks/bank.h"
#include "audio/banks/storage.h"
#include "system/clock.h"

#include <math.h>
#include <pthread.h>

// More sounds than this waiting for the loader are asked for again later.
enum { WISHES_MAX = 256 };
// How often a file that is being played is looked at, to see whether it has been saved again.
#define CHECK_SECONDS 0.25

typedef struct {
    Bank *bank; // changed only under both locks, so either is enough to read it
    SoundRequest request;
    bool again; // it has been answered, but the folders or the file may have changed since
} Wish;

struct Banks {
    const SoundDecoder *decoder;
    Catalogue catalogue;
    VEC(Sample *) replaced; // notes may still be reading them
    pthread_mutex_t fetch_lock;

    pthread_mutex_t lock;
    KeySet names;
    VEC(Bank *) banks; // numbered as their names are
    VEC(char *) warnings;
    size_t warnings_given;
    VEC(Wish) wishes;
    pthread_cond_t wished;
    pthread_t loader;
    bool loader_started, closing;
};

Banks *banks_open(const char *const *folders, size_t folder_count, const SoundDecoder *decoder,
                  Failure *failure) {
    Banks *banks = NEW(Banks, 1);
    banks->decoder = decoder;
    pthread_mutex_init(&banks->fetch_lock, NULL);
    pthread_mutex_init(&banks->lock, NULL);
    pthread_cond_init(&banks->wished, NULL);
    if (catalogue_open(&banks->catalogue, folders, folder_count, decoder->fonts, failure))
        return banks;
    banks_close(banks);
    return NULL;
}

void banks_close(Banks *banks) {
    if (!banks)
        return;
    pthread_mutex_lock(&banks->lock);
    banks->closing = true;
    pthread_cond_signal(&banks->wished);
    pthread_mutex_unlock(&banks->lock);
    if (banks->loader_started)
        pthread_join(banks->loader, NULL);
    VEC_EACH (bank, banks->banks) {
        bank_free(*bank);
        free(*bank);
    }
    VEC_EACH (sample, banks->replaced) {
        free(*sample);
    }
    VEC_EACH (warning, banks->warnings) {
        free(*warning);
    }
    VEC_FREE(banks->banks);
    VEC_FREE(banks->replaced);
    catalogue_close(&banks->catalogue);
    VEC_FREE(banks->warnings);
    VEC_FREE(banks->wishes);
    key_set_free(&banks->names);
    pthread_cond_destroy(&banks->wished);
    pthread_mutex_destroy(&banks->lock);
    pthread_mutex_destroy(&banks->fetch_lock);
    free(banks);
}

static Bank *bank_with_key(Banks *banks, const char *key, size_t length) {
    pthread_mutex_lock(&banks->lock);
    uint32_t number = key_set_add(&banks->names, key, length);
    if (number == banks->banks.count) {
        VEC_PUSH(banks->banks, NEW(Bank, 1));
        VEC_LAST(banks->banks)->name = banks->names.keys.items[number].bytes;
    }
    Bank *bank = banks->banks.items[number];
    pthread_mutex_unlock(&banks->lock);
    return bank;
}

static Bank *bank_named(Banks *banks, const char *name) {
    return bank_with_key(banks, name, strlen(name));
}

static Wish wish_for(Banks *banks, SoundRequest request) {
    Bank *bank = bank_named(banks, request.name);
    request.name = NULL; // a wish outlives it
    request.n = isfinite(request.n) ? request.n : 0;
    request.note = isfinite(request.note) ? request.note : 0;
    return (Wish){.bank = bank, .request = request};
}

static SoundStatus status_of(Wish wish, const Sample **sample) {
    const Bank *bank = wish.bank;
    const SoundSlot *slot = bank_slot(bank, wish.request);
    *sample = slot ? slot->sample : NULL;
    if (slot)
        return slot->sample ? SOUND_READY : slot->broken ? SOUND_BROKEN : SOUND_LOADING;
    if (!bank->searched || bank->files_tried < bank->source.files.count)
        return SOUND_LOADING;
    return bank->source.folder       ? SOUND_BROKEN
           : bank->source.needs_font ? SOUND_NEEDS_FONT
                                     : SOUND_UNKNOWN;
}

static void search(Banks *banks, Bank *bank, bool suggest) {
    Catalogue *catalogue = &banks->catalogue;
    Bank found = bank_from(bank->name, catalogue_find(catalogue, bank->name));
    found.nearest = suggest && !bank_is_found(&found.source)
                        ? catalogue_nearest(catalogue, bank->name)
                        : bank->nearest;
    pthread_mutex_lock(&banks->lock);
    *bank = found;
    VEC_APPEND(banks->warnings, catalogue->problems.items, catalogue->problems.count);
    catalogue->problems.count = 0;
    pthread_mutex_unlock(&banks->lock);
}

static void warn_skipped(Banks *banks, const char *path, const Failure *failure) {
    Text warning = {0};
    text_format(&warning, "skipped the sample '%s': %s", path, failure->message);
    VEC_PUSH(banks->warnings, warning.items);
}

static void try_next_file(Banks *banks, Bank *bank) {
    const char *path = bank->source.files.items[bank->files_tried];
    Failure failure = {0};
    bool playable = sample_file_is_playable(banks->decoder, path, &failure);
    pthread_mutex_lock(&banks->lock);
    bank->files_tried++;
    if (playable)
        bank_add_file(bank, path);
    else
        warn_skipped(banks, path, &failure);
    pthread_mutex_unlock(&banks->lock);
}

// A file that has been saved again and cannot be read leaves the slot with its old sound.
static void fill(Banks *banks, const Bank *bank, SoundSlot *slot) {
    Failure failure = {0};
    uint64_t stamp = slot->path ? file_stamp(slot->path) : 0;
    Sample *sample = bank_make(bank, slot, banks->decoder, &failure);
    if (sample && slot->sample)
        VEC_PUSH(banks->replaced, slot->sample);
    pthread_mutex_lock(&banks->lock);
    slot->sample = sample ? sample : slot->sample;
    slot->broken = !slot->sample;
    slot->stamp = stamp;
    if (!sample)
        warn_skipped(banks, slot->path, &failure);
    pthread_mutex_unlock(&banks->lock);
}

static SoundStatus fetch(Banks *banks, Wish wish, const Sample **sample) {
    pthread_mutex_lock(&banks->fetch_lock);
    SoundStatus status;
    while ((status = status_of(wish, sample)) == SOUND_LOADING) {
        SoundSlot *slot = bank_slot(wish.bank, wish.request);
        if (slot)
            fill(banks, wish.bank, slot);
        else if (wish.bank->searched)
            try_next_file(banks, wish.bank);
        else
            search(banks, wish.bank, true);
    }
    pthread_mutex_unlock(&banks->fetch_lock);
    return status;
}

SoundStatus banks_load(Banks *banks, SoundRequest request, const Sample **sample) {
    Wish wish = wish_for(banks, request);
    pthread_mutex_lock(&banks->lock);
    SoundStatus status = status_of(wish, sample);
    pthread_mutex_unlock(&banks->lock);
    return status == SOUND_LOADING ? fetch(banks, wish, sample) : status;
}

SoundStatus banks_load_file(Banks *banks, const char *path, int root, const Sample **sample) {
    // No name has a zero byte in it.
    Text key = {0};
    text_append(&key, path, strlen(path) + 1);
    text_format(&key, "%d", root);
    Bank *bank = bank_with_key(banks, key.items, key.count);
    VEC_FREE(key);
    pthread_mutex_lock(&banks->fetch_lock);
    if (bank->slots.count == 0)
        VEC_PUSH(bank->slots, (SoundSlot){.path = bank->name, .root = root});
    pthread_mutex_unlock(&banks->fetch_lock);
    return fetch(banks, (Wish){.bank = bank}, sample);
}

static void look_again(Banks *banks, Wish wish) {
    pthread_mutex_lock(&banks->fetch_lock);
    SoundSlot *slot = bank_slot(wish.bank, wish.request);
    if (!bank_is_found(&wish.bank->source)) {
        catalogue_refresh(&banks->catalogue);
        search(banks, wish.bank, false);
    } else if (slot && slot->path && slot->stamp != file_stamp(slot->path)) {
        fill(banks, wish.bank, slot);
    }
    pthread_mutex_unlock(&banks->fetch_lock);
}

static void *run_loader(void *context) {
    Banks *banks = context;
    pthread_mutex_lock(&banks->lock);
    while (!banks->closing) {
        if (banks->wishes.count == 0) {
            pthread_cond_wait(&banks->wished, &banks->lock);
            continue;
        }
        Wish wish = banks->wishes.items[0];
        memmove(banks->wishes.items, banks->wishes.items + 1, --banks->wishes.count * sizeof wish);
        pthread_mutex_unlock(&banks->lock);
        if (wish.again)
            look_again(banks, wish);
        const Sample *sample;
        fetch(banks, wish, &sample);
        pthread_mutex_lock(&banks->lock);
    }
    pthread_mutex_unlock(&banks->lock);
    return NULL;
}

static void hand_to_loader(Banks *banks, Wish wish) {
    VEC_EACH (waiting, banks->wishes) {
        if (waiting->bank == wish.bank && waiting->request.n == wish.request.n &&
            waiting->request.note == wish.request.note &&
            waiting->request.by_pitch == wish.request.by_pitch)
            return;
    }
    if (banks->wishes.count < WISHES_MAX)
        VEC_PUSH(banks->wishes, wish);
    if (!banks->loader_started)
        banks->loader_started = pthread_create(&banks->loader, NULL, run_loader, banks) == 0;
    pthread_cond_signal(&banks->wished);
}

SoundStatus banks_request(Banks *banks, SoundRequest request, const Sample **sample) {
    Wish wish = wish_for(banks, request);
    pthread_mutex_lock(&banks->lock);
    SoundStatus status = status_of(wish, sample);
    wish.again = status == SOUND_UNKNOWN && wish.bank->missed_at != time(NULL);
    SoundSlot *slot = status == SOUND_LOADING ? NULL : bank_slot(wish.bank, wish.request);
    if (slot && slot->path && monotonic_seconds() > slot->checked_at + CHECK_SECONDS) {
        slot->checked_at = monotonic_seconds();
        wish.again = true;
    }
    if (status == SOUND_LOADING || wish.again)
        hand_to_loader(banks, wish);
    pthread_mutex_unlock(&banks->lock);
    return status;
}

void banks_explain_unknown(Banks *banks, const char *name, Text *message) {
    const Bank *bank = bank_named(banks, name);
    pthread_mutex_lock(&banks->lock);
    text_format(message, "there is no sound named '%s'", name);
    if (bank->nearest)
        text_format(message, "; did you mean '%s'?", bank->nearest);
    else
        text_add(message, "; `petrichor samples` lists those there are");
    pthread_mutex_unlock(&banks->lock);
}

bool banks_next_warning(Banks *banks, Text *warning) {
    pthread_mutex_lock(&banks->lock);
    bool any = banks->warnings_given < banks->warnings.count;
    if (any) {
        warning->count = 0;
        text_add(warning, banks->warnings.items[banks->warnings_given++]);
    }
    pthread_mutex_unlock(&banks->lock);
    return any;
}

typedef struct {
    Banks *banks;
    const char *glob;
    void (*visit)(void *context, const BankInfo *bank);
    void *context;
    const Bank *previous;
    size_t count;
} BankListing;

static void visit_bank(BankListing *listing, Bank *bank) {
    const BankSource *source = &bank->source;
    while (bank->files_tried < source->files.count)
        try_next_file(listing->banks, bank);
    Names files = {0};
    Arena paths = {0};
    BankInfo info = {.name = bank->name,
                     .description = bank->named_by_pitch ? "named by pitch" : NULL};
    if (source->kit) {
        info.description = source->kit->description;
        info.count = source->kit->variants;
    } else if (source->font) {
        info.folder = source->font->path;
        for (size_t i = 0; i < source->preset_count; i++)
            VEC_PUSH(files, arena_format(&paths, "%s/%s", info.folder, source->presets[i].name));
    } else if (source->folder) {
        info.folder = source->folder->path;
        VEC_EACH (slot, bank->slots)
            VEC_PUSH(files, slot->path);
    }
    info.files = files.items;
    info.count += files.count;
    if (info.count > 0)
        listing->visit(listing->context, &info);
    listing->count += info.count > 0;
    VEC_FREE(files);
    arena_free(&paths);
}

static Bank *searched_bank(Banks *banks, const char *name, bool suggest) {
    Bank *bank = bank_named(banks, name);
    if (!bank->searched)
        search(banks, bank, suggest);
    return bank;
}

// A name is listed under the folder or font that it is played from.
static void list_name(void *context, const char *name, const char *path) {
    BankListing *listing = context;
    bool is_general_midi = path && strcmp(path, GENERAL_MIDI_PATH) == 0;
    if (!glob_matches(listing->glob, name) || (is_general_midi && strcmp(listing->glob, "*") == 0))
        return;
    Bank *bank = searched_bank(listing->banks, name, false);
    const BankSource *source = &bank->source;
    const char *played = source->folder ? source->folder->path
                         : source->font ? source->font->path
                                        : NULL;
    if (bank != listing->previous && (played == path || (is_general_midi && source->font)))
        visit_bank(listing, bank);
    listing->previous = played == path ? bank : NULL;
}

void banks_list(Banks *banks, const char *glob, void (*visit)(void *context, const BankInfo *bank),
                void *context) {
    BankListing listing = {banks, glob, visit, .context = context};
    pthread_mutex_lock(&banks->fetch_lock);
    catalogue_each(&banks->catalogue, list_name, &listing);
    // A bank may answer to more names than the one that it is listed by.
    if (listing.count == 0 && !strchr(glob, '*'))
        visit_bank(&listing, searched_bank(banks, glob, true));
    pthread_mutex_unlock(&banks->fetch_lock);
}
