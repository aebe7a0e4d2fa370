#include "io/files/overwrite.h"

#include "audio/banks/named_files.h"
#include "dsl/messages.h"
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

// A command reads only the samples that it plays, but the piece needs the others too.
static void add_samples_to_inputs(const Source *source) {
    Catalogue catalogue;
    const Strings *folders = &source->sample_folders;
    catalogue_open(&catalogue, (const char *const *)folders->items, folders->count, NULL,
                   &(Failure){0});
    Names files = files_named_by(&catalogue, source->piece);
    VEC_EACH (file, files)
        inputs_add_path(*file);
    VEC_FREE(files);
    catalogue_close(&catalogue);
}

bool may_overwrite(const char *path, const Source *source, Text *messages) {
    char *real_path = is_regular_file(path) ? realpath(path, NULL) : NULL;
    if (!real_path)
        return true;
    add_samples_to_inputs(source);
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
