#include "live/set_log.h"

#include "live/used_files_json.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

const char *const SOUND_ORIGIN_NAMES[SOUND_ORIGINS] = {[FROM_FILE] = "file",
                                                       [FROM_FONT] = "font",
                                                       [FROM_KIT] = "built-in",
                                                       [FROM_NOWHERE] = "nowhere",
                                                       [FROM_BROKEN_FILE] = "broken"};

static void write_line(SetLog *log, json_t *line) {
    char *text = line ? json_dumps(line, JSON_COMPACT) : NULL;
    log->broken |= !text;
    if (!log->broken)
        text_format(&log->lines, "%s\n", text);
    free(text);
    json_decref(line);
}

static json_t *located(const SetLog *log, const char *path) {
    char *kept = log->locate(log->folder, path);
    json_t *string = json_string(kept);
    free(kept);
    return string;
}

// One that is not UTF-8 keeps its extension, which is what tells a take from a later render.
static json_t *name_of(const char *path) {
    const char *slash = strrchr(path, '/'), *dot = strrchr(path, '.');
    json_t *name = json_string(slash ? slash + 1 : path);
    return name || !dot ? name : json_string(dot);
}

void set_log_begin(SetLog *log, const Source *source, const SourceOptions *options, int64_t rate,
                   int64_t start, Rat end) {
    json_t *pairs = json_array();
    VEC_EACH (definition, options->definitions)
        json_array_append_new(pairs, json_pack("[ss]", "-D", *definition));
    if (options->cps.num > 0)
        json_array_append_new(pairs, json_pack("[ss]", "--cps", rat_text(options->cps).text));
    if (options->reseeds)
        json_array_append_new(pairs,
                              json_pack("[ss]", "--seed", rat_text(rat_int(options->seed)).text));
    VEC_EACH (folder, options->sample_folders)
        json_array_append_new(pairs, json_pack("[so]", "--samples", located(log, *folder)));
    write_line(log, json_pack("{si so? sI so* sI ss? so* so? so ss% so*}", "petrichor_set",
                              SET_LOG_VERSION, "recording",
                              log->recording ? name_of(log->recording) : NULL, "rate",
                              (json_int_t)rate, "channels",
                              log->channels > 2 ? json_integer((json_int_t)log->channels) : NULL,
                              "start", (json_int_t)start, "end",
                              rat_valid(end) ? rat_text(end).text : NULL, "folder",
                              log->folder ? json_string(log->folder) : NULL, "path",
                              source->path ? located(log, source->path) : NULL, "options", pairs,
                              "text", text_string(&source->text), source->text.count, "files",
                              used_files_to_json(&source->used)));
}

void set_log_add(SetLog *log, const LiveCommand *command, Rat at, int64_t frame) {
    json_t *words = json_array();
    VEC_EACH (word, command->words)
        json_array_append_new(words, json_string(*word));
    const char *text = command_is(command, VERB_BRINGS_TEXT) ? text_string(&command->text) : NULL;
    write_line(log, json_pack("{ss sI so so* ss* so*}", "at", rat_text(at).text, "frame",
                              (json_int_t)frame, "do", words, "path",
                              command->path ? located(log, command->path) : NULL, "text", text,
                              "files", used_files_to_json(&command->files)));
}

// A name or path that is not UTF-8 is left out. The hash can still find the file.
void set_log_add_sound(SetLog *log, const JournalEntry *entry) {
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, entry->hash);
    const SoundRequest *request = &entry->request;
    bool is_file = entry->origin == FROM_FILE, by_pitch = is_file && request->by_pitch;
    json_t *line = json_pack(
        "{ss so* so* so* so* sI ss so* ss*}", "sound", request->name, "song",
        entry->song ? json_integer(entry->song) : NULL, "n", is_file ? json_real(request->n) : NULL,
        "note", by_pitch ? json_real(request->note) : NULL, "root",
        entry->root ? json_integer(entry->root) : NULL, "frame", (json_int_t)entry->frame, "from",
        SOUND_ORIGIN_NAMES[entry->origin], "path", entry->path ? located(log, entry->path) : NULL,
        "hash", entry->path ? hash : NULL);
    if (line)
        write_line(log, line);
}

void set_log_write_ending(Text *out, SetEnding ending) {
    text_format(out,
                "{\"frames\":%" PRId64 ",\"fade_from\":%" PRId64 ",\"fade_frames\":%" PRId64 "}\n",
                ending.frames, ending.fade_from, ending.fade_frames);
}
