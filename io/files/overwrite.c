#include "io/files/overwrite.h"

#include "audio/banks/banks.h"
#include "dsl/messages.h"
#include "io/files/sound_decoder.h"
#include "io/files/sound_file.h"
#include "system/inputs.h"
#include "system/output_file.h"

#include <jansson.h>
#include <strings.h>

static bool is_regular_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

// NULL unless the file is a set's log. The caller frees it.
static json_t *log_header(const char *path) {
    json_t *header = is_regular_file(path)
                         ? json_load_file(path, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL)
                         : NULL;
    if (json_object_get(header, "petrichor_set"))
        return header;
    json_decref(header);
    return NULL;
}

// Only extensions are compared, since a take and its log may have been renamed together.
static bool is_recording(const char *path) {
    const char *extension = path_ending(path);
    Text log = {0}, wav = {0};
    text_format(&log, "%.*s.log", (int)(extension - path), path);
    text_format(&wav, "%.*s.wav", (int)(extension - path), path);
    json_t *header = log_header(log.items), *named = json_object_get(header, "recording");
    bool recorded = false;
    if (json_is_string(named))
        recorded = strcasecmp(extension, path_ending(json_string_value(named))) == 0;
    else if (header && !named) // Version 1 does not say: it is the WAV, or else any sound file.
        recorded = container_for_path(path, &(Container){0}) &&
                   (strcasecmp(extension, ".wav") == 0 || !is_regular_file(wav.items));
    json_decref(header);
    VEC_FREE(log);
    VEC_FREE(wav);
    return recorded;
}

static bool is_log(const char *path) {
    json_t *header = log_header(path);
    json_decref(header);
    return header != NULL;
}

typedef struct {
    const Source *source;
    const char *path;
    Banks *banks; // opened when first needed
} SampleSearch;

static void add_bank_to_inputs(void *context, const BankInfo *bank) {
    (void)context;
    for (size_t i = 0; bank->files && i < bank->count; i++)
        inputs_add_path(bank->files[i]);
}

static bool starts_a_component(const char *path, const char *name) {
    for (const char *slash = path; *name && (slash = strchr(slash, '/')); slash++)
        if (strncasecmp(slash + 1, name, strlen(name)) == 0)
            return true;
    return false;
}

// Listing a bank opens its files, so only a name that is in the path is looked up. A net's name is
// not taken for a sound's, since a render is often named after it.
static void consider_name(void *context, const char *name) {
    SampleSearch *search = context;
    const Strings *folders = &search->source->sample_folders;
    if (!starts_a_component(search->path, name) ||
        piece_find_net(search->source->piece, name) != NO_INDEX)
        return;
    if (!search->banks)
        search->banks = banks_open((const char *const *)folders->items, folders->count,
                                   &sound_file_decoder, &(Failure){0});
    if (search->banks)
        banks_list(search->banks, name, add_bank_to_inputs, NULL);
}

// A command reads only the samples that it plays, but the piece needs the others too.
static void add_samples_to_inputs(const char *path, const Source *source) {
    SampleSearch search = {source, path, NULL};
    store_visit_texts(source->piece->store, consider_name, &search);
    banks_close(search.banks);
}

bool may_overwrite(const char *path, const Source *source, Text *messages) {
    char *real_path = is_regular_file(path) ? realpath(path, NULL) : NULL;
    if (!real_path)
        return true;
    add_samples_to_inputs(real_path, source);
    const char *kind = is_log(real_path)         ? "the log of a set"
                       : is_recording(real_path) ? "the recording of a set"
                                                 : NULL;
    free(real_path);
    Failure failure = {0};
    if (!output_spares_inputs(path, &failure))
        return message_failure(messages, NULL, &failure);
    return !kind ||
           message_error(messages, "%s is %s, and would be lost: choose another name", path, kind);
}
