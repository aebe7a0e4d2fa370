// A request is answered from what is already known, under a lock that is only ever held briefly.
// What is missing is fetched a step at a time under a second lock: the bank is found, its files are
// tried as far as the index asked for, and the sound is read or made.
#include "audio/banks/banks.h"

#include "audio/banks/folder.h"
#include "audio/banks/storage.h"
#include "engine/base/key_set.h"

#include <math.h>
#include <pthread.h>

// More sounds than this waiting for the loader are asked for again later.
enum { WISHES_MAX = 256 };

typedef struct {
    const char *path; // NULL in the kit
    Sample *sample;
    bool broken;
} Slot;

// Changed only under both locks, so either is enough to read it.
typedef struct {
    const char *name;
    bool searched;
    const char *nearest; // for an unknown name
    time_t missed_at;    // likewise
    const KitSound *kit;
    const Folder *folder;
    Names files;
    size_t files_tried;
    VEC(Slot) slots; // the playable files so far; or the kit's variants, times its zones
} Bank;

typedef struct {
    Bank *bank;
    double n, note;
    bool again; // the name was unknown, but a bank may have been added since
} Wish;

struct Banks {
    const SoundDecoder *decoder;
    Folders folders;
    size_t named_count; // any folder after these is an installed Dirt-Samples
    Names all_names;    // once an unknown name or a listing has needed them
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
    if (folders_open(&banks->folders, folders, folder_count, &banks->named_count, failure))
        return banks;
    banks_close(banks);
    return NULL;
}

static void bank_free(Bank *bank) {
    VEC_EACH (slot, bank->slots) {
        free(slot->sample);
    }
    VEC_FREE(bank->slots);
    VEC_FREE(bank->files);
    free(bank);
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
    }
    VEC_EACH (warning, banks->warnings) {
        free(*warning);
    }
    VEC_FREE(banks->banks);
    folders_close(&banks->folders);
    VEC_FREE(banks->all_names);
    VEC_FREE(banks->warnings);
    VEC_FREE(banks->wishes);
    key_set_free(&banks->names);
    pthread_cond_destroy(&banks->wished);
    pthread_mutex_destroy(&banks->lock);
    pthread_mutex_destroy(&banks->fetch_lock);
    free(banks);
}

static Bank *bank_named(Banks *banks, const char *name) {
    pthread_mutex_lock(&banks->lock);
    uint32_t number = key_set_add(&banks->names, name, strlen(name));
    if (number == banks->banks.count) {
        VEC_PUSH(banks->banks, NEW(Bank, 1));
        VEC_LAST(banks->banks)->name = banks->names.keys.items[number].bytes;
    }
    Bank *bank = banks->banks.items[number];
    pthread_mutex_unlock(&banks->lock);
    return bank;
}

static Wish wish_for(Banks *banks, SoundRequest request) {
    return (Wish){bank_named(banks, request.name), isfinite(request.n) ? request.n : 0,
                  .note = isfinite(request.note) ? request.note : 0};
}

static size_t wrapped(double n, size_t count) {
    if (n >= 0 && n < (double)count)
        return (size_t)n;
    double index = fmod(trunc(n), (double)count);
    return (size_t)(index < 0 ? index + (double)count : index);
}

// NULL while it cannot be told yet, and when there is none.
static Slot *slot_for(Wish wish) {
    const Bank *bank = wish.bank;
    if (bank->kit) {
        double note = wish.note + (bank->kit->family == KIT_OSCILLATOR ? wish.n : 0);
        size_t variant = wrapped(wish.n, bank->kit->variants);
        return &bank->slots.items[variant * KIT_ZONES + kit_zone(bank->kit, note)];
    }
    bool reached = wish.n > -1 && wish.n < (double)bank->slots.count;
    if (bank->slots.count == 0 || (!reached && bank->files_tried < bank->files.count))
        return NULL;
    return &bank->slots.items[wrapped(wish.n, bank->slots.count)];
}

static SoundStatus status_of(Wish wish, const Sample **sample) {
    const Slot *slot = slot_for(wish);
    *sample = slot ? slot->sample : NULL;
    if (slot)
        return slot->sample ? SOUND_READY : slot->broken ? SOUND_BROKEN : SOUND_LOADING;
    if (!wish.bank->searched || wish.bank->files_tried < wish.bank->files.count)
        return SOUND_LOADING;
    return wish.bank->folder ? SOUND_BROKEN : SOUND_UNKNOWN;
}

static Names all_names(Banks *banks) {
    if (banks->all_names.count == 0) {
        VEC_EACH (folder, banks->folders) {
            folder_bank_names(folder, &banks->all_names);
        }
        for (size_t i = 0; i < kit_count(); i++)
            VEC_PUSH(banks->all_names, kit_sound(i)->name);
    }
    return banks->all_names;
}

static const char *nearest_name(Banks *banks, const char *name) {
    Nearest nearest = {.wanted = name};
    Names names = all_names(banks);
    VEC_EACH (candidate, names) {
        if (strcmp(*candidate, name) != 0)
            nearest_offer(&nearest, *candidate);
    }
    return nearest.best;
}

static void search(Banks *banks, Bank *bank, bool suggest) {
    Bank found = {
        .name = bank->name, .searched = true, .nearest = bank->nearest, .missed_at = time(NULL)};
    const KitSound *kit = kit_find(bank->name);
    // What happens to be installed must not change a piece's notes: Dirt's `bass` is not in tune.
    size_t count = kit && kit->family != KIT_DRUM ? banks->named_count : banks->folders.count;
    for (size_t i = 0; i < count && !found.folder; i++) {
        folder_bank_files(&banks->folders.items[i], bank->name, &found.files);
        if (found.files.count > 0)
            found.folder = &banks->folders.items[i];
    }
    found.kit = found.folder ? NULL : kit;
    for (size_t i = 0; found.kit && i < found.kit->variants * KIT_ZONES; i++)
        VEC_PUSH(found.slots, (Slot){0});
    if (suggest && !found.folder && !found.kit)
        found.nearest = nearest_name(banks, bank->name);
    pthread_mutex_lock(&banks->lock);
    *bank = found;
    pthread_mutex_unlock(&banks->lock);
}

static void warn_skipped(Banks *banks, const char *path, const Failure *failure) {
    Text warning = {0};
    text_format(&warning, "skipped the sample '%s': %s", path, failure->message);
    VEC_PUSH(banks->warnings, warning.items);
}

static void try_next_file(Banks *banks, Bank *bank) {
    const char *path = bank->files.items[bank->files_tried];
    Failure failure = {0};
    bool playable = sample_file_is_playable(banks->decoder, path, &failure);
    pthread_mutex_lock(&banks->lock);
    bank->files_tried++;
    if (playable)
        VEC_PUSH(bank->slots, (Slot){.path = path});
    else
        warn_skipped(banks, path, &failure);
    pthread_mutex_unlock(&banks->lock);
}

static void fill(Banks *banks, const Bank *bank, Slot *slot) {
    Failure failure = {0};
    size_t index = (size_t)(slot - bank->slots.items);
    Sample *sample = bank->kit ? sample_from_kit(bank->kit, index / KIT_ZONES, index % KIT_ZONES)
                               : sample_from_file(banks->decoder, slot->path, &failure);
    pthread_mutex_lock(&banks->lock);
    slot->sample = sample;
    slot->broken = !sample;
    if (!sample)
        warn_skipped(banks, slot->path, &failure);
    pthread_mutex_unlock(&banks->lock);
}

static SoundStatus fetch(Banks *banks, Wish wish, const Sample **sample) {
    pthread_mutex_lock(&banks->fetch_lock);
    SoundStatus status;
    while ((status = status_of(wish, sample)) == SOUND_LOADING) {
        Slot *slot = slot_for(wish);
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

static void search_again(Banks *banks, Bank *bank) {
    pthread_mutex_lock(&banks->fetch_lock);
    VEC_EACH (folder, banks->folders)
        folder_refresh(folder);
    if (!bank->folder)
        search(banks, bank, false);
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
            search_again(banks, wish.bank);
        const Sample *sample;
        fetch(banks, wish, &sample);
        pthread_mutex_lock(&banks->lock);
    }
    pthread_mutex_unlock(&banks->lock);
    return NULL;
}

static void hand_to_loader(Banks *banks, Wish wish) {
    VEC_EACH (waiting, banks->wishes) {
        if (waiting->bank == wish.bank && waiting->n == wish.n && waiting->note == wish.note)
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

static void visit_bank(Banks *banks, Bank *bank, void (*visit)(void *, const BankInfo *),
                       void *context) {
    if (bank->kit) {
        visit(context,
              &(BankInfo){bank->name, NULL, bank->kit->description, bank->kit->variants, NULL});
        return;
    }
    while (bank->files_tried < bank->files.count)
        try_next_file(banks, bank);
    Names files = {0};
    VEC_EACH (slot, bank->slots) {
        VEC_PUSH(files, slot->path);
    }
    if (files.count > 0)
        visit(context, &(BankInfo){bank->name, bank->folder->path, NULL, files.count, files.items});
    VEC_FREE(files);
}

// Visits those of `names` that resolve to `folder`, or to the kit if that is NULL.
static void list_names(Banks *banks, Names names, const Folder *folder, const char *glob,
                       void (*visit)(void *, const BankInfo *), void *context) {
    const Bank *previous = NULL;
    VEC_EACH (name, names) {
        if (!glob_matches(glob, *name))
            continue;
        Bank *bank = bank_named(banks, *name);
        if (!bank->searched)
            search(banks, bank, false);
        if (bank != previous && bank->folder == folder)
            visit_bank(banks, bank, visit, context);
        previous = bank;
    }
}

void banks_list(Banks *banks, const char *glob, void (*visit)(void *context, const BankInfo *bank),
                void *context) {
    pthread_mutex_lock(&banks->fetch_lock);
    Names names = {0};
    VEC_EACH (folder, banks->folders) {
        folder_bank_names(folder, &names);
        list_names(banks, names, folder, glob, visit, context);
        names.count = 0;
    }
    for (size_t i = 0; i < kit_count(); i++)
        VEC_PUSH(names, kit_sound(i)->name);
    list_names(banks, names, NULL, glob, visit, context);
    VEC_FREE(names);
    pthread_mutex_unlock(&banks->fetch_lock);
}
