#include "live/set_log.h"

#include "dsl/messages.h"
#include "live/command_parser.h"
#include "live/render/score.h"

#include <inttypes.h>
#include <jansson.h>
#include <strings.h>

static void write_line(SetLog *log, json_t *line) {
    char *text = line ? json_dumps(line, JSON_COMPACT) : NULL;
    log->broken |= !text;
    if (!log->broken)
        text_format(&log->lines, "%s\n", text);
    free(text);
    json_decref(line);
}

static json_t *located(const SetLog *log, const char *path) {
    char *kept = log->locate(path);
    json_t *string = json_string(kept);
    free(kept);
    return string;
}

void set_log_begin(SetLog *log, const Source *source, const SourceOptions *options, int64_t rate,
                   int64_t start, Rat end) {
    json_t *pairs = json_array();
    VEC_EACH (definition, options->definitions)
        json_array_append_new(pairs, json_pack("[ss]", "-D", *definition));
    if (options->cps.num > 0)
        json_array_append_new(pairs, json_pack("[ss]", "--cps", rat_text(options->cps).text));
    VEC_EACH (folder, options->sample_folders)
        json_array_append_new(pairs, json_pack("[so]", "--samples", located(log, *folder)));
    write_line(log, json_pack("{si sI sI ss? so? so ss%}", "petrichor_set", SET_LOG_VERSION, "rate",
                              (json_int_t)rate, "start", (json_int_t)start, "end",
                              rat_valid(end) ? rat_text(end).text : NULL, "path",
                              source->path ? located(log, source->path) : NULL, "options", pairs,
                              "text", text_string(&source->text), source->text.count));
}

void set_log_add(SetLog *log, const LiveCommand *command, Rat at, int64_t frame) {
    json_t *words = json_array();
    VEC_EACH (word, command->words)
        json_array_append_new(words, json_string(*word));
    const char *text = command_is(command, VERB_BRINGS_TEXT) ? text_string(&command->text) : NULL;
    write_line(log, json_pack("{ss sI so so* ss*}", "at", rat_text(at).text, "frame",
                              (json_int_t)frame, "do", words, "path",
                              command->path ? located(log, command->path) : NULL, "text", text));
}

void set_log_write_ending(Text *out, SetEnding ending) {
    text_format(out,
                "{\"frames\":%" PRId64 ",\"fade_from\":%" PRId64 ",\"fade_frames\":%" PRId64 "}\n",
                ending.frames, ending.fade_from, ending.fade_frames);
}

bool is_set_log(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".log") == 0;
}

static bool read_option(SourceOptions *options, json_t *pair) {
    const char *name, *value;
    if (json_unpack(pair, "[ss]", &name, &value) != 0)
        return false;
    if (strcmp(name, "--cps") == 0)
        return (options->cps = rat_parse(value, strlen(value))).num > 0;
    bool defines = strcmp(name, "-D") == 0;
    strings_add(defines ? &options->definitions : &options->sample_folders, value);
    return defines || strcmp(name, "--samples") == 0;
}

static bool read_header(LoggedSet *set, json_t *line) {
    // A century.
    const json_int_t frames_most = INT64_C(1) << 50;
    json_int_t rate, start;
    json_t *options, *pair;
    const char *text, *path = json_string_value(json_object_get(line, "path")),
                      *end = json_string_value(json_object_get(line, "end"));
    if (json_unpack(line, "{sI sI so ss}", "rate", &rate, "start", &start, "options", &options,
                    "text", &text) != 0)
        return false;
    set->rate = rate;
    set->start = start;
    set->end = end ? rat_parse(end, strlen(end)) : RAT_INVALID;
    set->source.path = set->path = path ? strdup(path) : NULL;
    text_add(&set->source.text, text);
    size_t index;
    json_array_foreach(options, index, pair) {
        if (!read_option(&set->options, pair))
            return false;
    }
    return rate >= RATE_MIN && rate <= RATE_MAX && start >= 0 && start < frames_most;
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
    const char *path = json_string_value(json_object_get(line, "path"));
    if (path && !logged.command.path)
        logged.command.path = strdup(path);
    text_add(&logged.command.text, text);
    VEC_PUSH(set->commands, logged);
    VEC_FREE(words);
    return understood && rat_valid(logged.at) && frame >= 0;
}

static bool read_line(LoggedSet *set, json_t *line, Text *messages) {
    json_int_t frames, fade_from, fade_frames;
    if (set->rate == 0)
        return read_header(set, line);
    if (json_unpack(line, "{sI sI sI}", "frames", &frames, "fade_from", &fade_from, "fade_frames",
                    &fade_frames) != 0)
        return read_command(set, line, messages);
    set->ending = (SetEnding){frames, fade_from, fade_frames};
    return fade_from >= 0 && fade_frames >= 0;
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
            fine = message_error(
                messages, "%s:%zu: this is not a line of a log that `play --record` wrote%s%s",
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
    free(set->path);
}
