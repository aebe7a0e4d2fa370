// Reads every version of the log that has been released.
#include "live/set_log.h"

#include "audio/mix/mixer.h"
#include "live/command_parser.h"
#include "live/render/score.h"
#include "live/used_files_json.h"

#include <jansson.h>

bool is_set_log(const char *path) {
    return is_one_of(path_ending(path), ".log");
}

static char *copy_of(const json_t *line, const char *key) {
    const char *string = json_string_value(json_object_get(line, key));
    return string ? strdup(string) : NULL;
}

static bool read_option(SourceOptions *options, json_t *pair) {
    const char *name, *value;
    if (json_unpack(pair, "[ss]", &name, &value) != 0)
        return false;
    if (strcmp(name, "--cps") == 0)
        return (options->cps = rat_parse(value, strlen(value))).num > 0;
    if (strcmp(name, "--seed") == 0) {
        Rat seed = rat_parse(value, strlen(value));
        options->seed = seed.num;
        return (options->reseeds = seed.den == 1);
    }
    bool defines = strcmp(name, "-D") == 0;
    strings_add(defines ? &options->definitions : &options->sample_folders, value);
    return defines || strcmp(name, "--samples") == 0;
}

static bool read_header(LoggedSet *set, json_t *line) {
    // A century.
    const json_int_t frames_most = INT64_C(1) << 50;
    json_int_t rate, start;
    json_t *options, *pair;
    const char *text, *end = json_string_value(json_object_get(line, "end"));
    if (json_unpack(line, "{sI sI so ss}", "rate", &rate, "start", &start, "options", &options,
                    "text", &text) != 0)
        return false;
    set->rate = rate;
    set->start = start;
    set->end = end ? rat_parse(end, strlen(end)) : RAT_INVALID;
    set->source.path = set->path = copy_of(line, "path");
    set->folder = copy_of(line, "folder");
    text_add(&set->source.text, text);
    size_t index;
    json_array_foreach(options, index, pair) {
        if (!read_option(&set->options, pair))
            return false;
    }
    const json_t *given = json_object_get(line, "channels");
    json_int_t channels = given ? json_integer_value(given) : 2;
    set->channels = (size_t)channels;
    return used_files_from_json(&set->source.used, json_object_get(line, "files")) &&
           channels >= 2 && channels <= CHANNELS_MAX && channels % 2 == 0 && rate >= RATE_MIN &&
           rate <= RATE_MAX && start >= 0 && start < frames_most;
}

static bool read_command(LoggedSet *set, json_t *line, Text *messages) {
    const char *at, *text = "";
    json_int_t frame;
    json_t *list;
    if (json_unpack(line, "{ss sI so s?s}", "at", &at, "frame", &frame, "do", &list, "text",
                    &text) != 0)
        return false;
    VEC(const char *) words = {0};
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
        VEC_PUSH(words, json_string_value(json_array_get(list, i)));
    LoggedCommand logged = {.at = rat_parse(at, strlen(at)), .frame = frame};
    bool understood = command_parse(&logged.command, words.items, words.count, messages) &&
                      !command_is(&logged.command, VERB_UNLOGGED);
    if (!logged.command.path)
        logged.command.path = copy_of(line, "path");
    text_add(&logged.command.text, text);
    understood &= used_files_from_json(&logged.command.files, json_object_get(line, "files"));
    VEC_PUSH(set->commands, logged);
    VEC_FREE(words);
    return understood && rat_valid(logged.at) && frame >= 0;
}

static bool read_sound(LoggedSet *set, json_t *line, Text *messages) {
    (void)messages;
    JournalEntry entry = {.request.by_pitch = json_object_get(line, "note")};
    const char *from, *hash = "";
    char *after_hash;
    json_int_t frame;
    if (json_unpack(line, "{ss s?F s?F s?i sI ss s?s s?s}", "sound", &entry.request.name, "n",
                    &entry.request.n, "note", &entry.request.note, "root", &entry.root, "frame",
                    &frame, "from", &from, "path", &entry.path, "hash", &hash) != 0)
        return false;
    while (entry.origin < SOUND_ORIGINS && strcmp(SOUND_ORIGIN_NAMES[entry.origin], from) != 0)
        entry.origin++;
    entry.frame = frame;
    entry.song = (uint32_t)json_integer_value(json_object_get(line, "song"));
    entry.hash = strtoull(hash, &after_hash, 16);
    enum { ROOT_MOST = 128 };
    if (entry.origin == SOUND_ORIGINS || *after_hash || entry.root < -ROOT_MOST ||
        entry.root > ROOT_MOST)
        return false;
    journal_add(&set->sounds, entry);
    return true;
}

static bool read_ending(LoggedSet *set, json_t *line, Text *messages) {
    (void)messages;
    json_int_t frames, fade_from, fade_frames;
    if (json_unpack(line, "{sI sI sI}", "frames", &frames, "fade_from", &fade_from, "fade_frames",
                    &fade_frames) != 0)
        return false;
    set->ending = (SetEnding){frames, fade_from, fade_frames};
    return fade_from >= 0 && fade_frames >= 0;
}

// After the first, a line's kind is told by a key that only that kind has.
static const struct {
    const char *key;
    bool (*read)(LoggedSet *set, json_t *line, Text *messages);
} LINE_KINDS[] = {{"do", read_command}, {"sound", read_sound}, {"frames", read_ending}};

static bool read_line(LoggedSet *set, json_t *line, Text *messages) {
    if (set->rate == 0)
        return read_header(set, line);
    for (size_t i = 0; i < COUNT_OF(LINE_KINDS); i++)
        if (json_object_get(line, LINE_KINDS[i].key))
            return LINE_KINDS[i].read(set, line, messages);
    return json_is_true(json_object_get(line, "optional"));
}

bool logged_set_parse(LoggedSet *set, const char *name, const Text *log, Text *messages) {
    *set = (LoggedSet){.source.name = name};
    bool fine = true;
    const char *at = text_string(log) + (strncmp(text_string(log), "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    for (size_t number = 1; fine && *at; number++) {
        size_t length = strcspn(at, "\n");
        json_error_t error;
        json_t *line = json_loadb(at, length, 0, &error);
        if (json_integer_value(json_object_get(line, "petrichor_set")) > SET_LOG_VERSION)
            fine =
                message_error(messages, "%s was written by a later Petrichor than this one", name);
        else if (strspn(at, " \t\r") < length && !(line && read_line(set, line, messages)))
            fine = message_error(messages,
                                 "%s:%zu: this line is damaged, or is from a later Petrichor%s%s",
                                 name, number, line ? "" : ": ", line ? "" : error.text);
        json_decref(line);
        at += length + (at[length] == '\n');
    }
    fine = fine && (set->rate > 0 || message_error(messages, "%s is empty", name));
    return fine && (set->ending.frames > 0 ||
                    message_error(messages,
                                  "%s lacks its last line, which says how long the set was", name));
}

void logged_set_free(LoggedSet *set) {
    VEC_EACH (logged, set->commands)
        command_free(&logged->command);
    VEC_FREE(set->commands);
    source_options_free(&set->options);
    source_close(&set->source);
    journal_free(&set->sounds);
    free(set->folder);
    free(set->path);
}
