#include "app/live/set_log.h"

#include "app/command.h"
#include "app/terminal.h"
#include "live/render/score.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <strings.h>
#include <unistd.h>

static void write_ending(Text *out, int64_t frames, int64_t fade_from, int64_t fade_frames) {
    text_format(out,
                "{\"frames\":%" PRId64 ",\"fade_from\":%" PRId64 ",\"fade_frames\":%" PRId64 "}\n",
                frames, fade_from, fade_frames);
}

static bool is_on_disk(const SetLog *log) {
    return log->file.temporary_path;
}

static bool replace_ending(const SetLog *log, const Text *text) {
    int descriptor = log->file.descriptor;
    if (!is_on_disk(log))
        return write_all(descriptor, text->items, text->count);
    return lseek(descriptor, (off_t)log->length, SEEK_SET) >= 0 &&
           write_all(descriptor, text->items, text->count) &&
           ftruncate(descriptor, (off_t)(log->length + text->count)) == 0;
}

// The ending that was there goes back, in the room that it had.
static void fail(SetLog *log, const char *reason) {
    log->failed = true;
    text_format(&log->complaint, "petrichor: error: cannot write %s: %s\n", log->file.shown_path,
                reason);
    Text ending = {0};
    if (log->length > 0)
        write_ending(&ending, log->frames, 0, 0);
    if (is_on_disk(log) && replace_ending(log, &ending) && log->length > 0)
        text_format(&log->complaint, "the set up to then is in %s\n", log->file.temporary_path);
    VEC_FREE(ending);
}

// On a disk each write brings an ending, which the next replaces, so the log is whole at any time.
static void write_so_far(SetLog *log, const char *line, int64_t frames) {
    Text text = {0};
    if (line)
        text_format(&text, "%s\n", line);
    size_t length = text.count;
    if (is_on_disk(log))
        write_ending(&text, frames, 0, 0);
    if (replace_ending(log, &text)) {
        log->length += length;
        log->frames = frames;
    } else {
        fail(log, strerror(errno));
    }
    VEC_FREE(text);
}

static void write_line(SetLog *log, json_t *line) {
    char *text = line ? json_dumps(line, JSON_COMPACT) : NULL;
    if (!log->failed && !text)
        fail(log, "a name or text in the set is not UTF-8");
    if (!log->failed)
        write_so_far(log, text, log->frames);
    free(text);
    json_decref(line);
}

// So that the log finds its samples from any folder.
static json_t *absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    json_t *string = json_string(resolved ? resolved : path);
    free(resolved);
    return string;
}

void set_log_begin(SetLog *log, const Source *source, const Arguments *arguments, int64_t rate,
                   int64_t start, Rat end) {
    log->rate = rate;
    log->frames = 1;
    json_t *options = json_array();
    VEC_EACH (given, arguments->options) {
        const char *name = given->option->name;
        if (strcmp(name, "-D") == 0 || strcmp(name, "--cps") == 0)
            json_array_append_new(options, json_pack("[ss]", name, given->value));
        else if (strcmp(name, "--samples") == 0)
            json_array_append_new(options, json_pack("[so]", name, absolute(given->value)));
    }
    write_line(log, json_pack("{si sI sI ss? so? so ss%}", "petrichor_set", SET_LOG_VERSION, "rate",
                              (json_int_t)rate, "start", (json_int_t)start, "end",
                              rat_valid(end) ? rat_text(end).text : NULL, "path",
                              source->path ? absolute(source->path) : NULL, "options", options,
                              "text", text_string(&source->text), source->text.count));
}

void set_log_add(SetLog *log, const Act *act, Rat at, int64_t frame) {
    json_t *words = json_array();
    VEC_EACH (word, act->words)
        json_array_append_new(words, json_string(*word));
    write_line(log, json_pack("{ss sI so ss*}", "at", rat_text(at).text, "frame", (json_int_t)frame,
                              "do", words, "text",
                              act->kind == ACT_EVAL ? text_string(&act->text) : NULL));
}

void set_log_reach(SetLog *log, int64_t frame) {
    if (!log->failed && frame >= log->frames + log->rate)
        write_so_far(log, NULL, frame);
}

bool set_log_finish(SetLog *log, int64_t frames, int64_t fade_from, int64_t fade_frames) {
    Text ending = {0};
    write_ending(&ending, frames, fade_from, fade_frames);
    if (!log->failed && !replace_ending(log, &ending))
        fail(log, strerror(errno));
    VEC_FREE(ending);
    say(stderr, "%s", text_string(&log->complaint));
    Failure failure = {0};
    return !log->failed && (output_commit(&log->file, &failure) || refuse("%s", failure.message));
}

void set_log_free(SetLog *log) {
    output_abandon(&log->file);
    VEC_FREE(log->complaint);
}

bool is_set_log(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".log") == 0;
}

static const char *kept(LoggedSet *set, const char *string) {
    strings_add(&set->strings, string);
    return VEC_LAST(set->strings);
}

static bool read_option(LoggedSet *set, json_t *pair) {
    const char *name, *value;
    if (json_unpack(pair, "[ss]", &name, &value) != 0)
        return false;
    const Option *option = piece_options;
    while (option->name && strcmp(option->name, name) != 0)
        option++;
    if (option->name)
        VEC_PUSH(set->arguments.options, (GivenOption){option, kept(set, value)});
    return option->name;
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
    set->source.path = path ? kept(set, path) : NULL;
    text_add(&set->source.text, text);
    size_t index;
    json_array_foreach(options, index, pair) {
        if (!read_option(set, pair))
            return false;
    }
    return rate >= RATE_MIN && rate <= RATE_MAX && start >= 0 && start < frames_most;
}

static bool read_act(LoggedSet *set, json_t *line) {
    const char *at, *text = "";
    json_int_t frame;
    json_t *list;
    if (json_unpack(line, "{ss sI so s?s}", "at", &at, "frame", &frame, "do", &list, "text",
                    &text) != 0)
        return false;
    VEC(const char *) words = {0};
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
        VEC_PUSH(words, json_string_value(json_array_get(list, i)));
    LoggedAct logged = {.at = rat_parse(at, strlen(at)), .frame = frame};
    bool understood =
        act_parse(&logged.act, words.items, words.count) && logged.act.kind < ACT_STATUS;
    text_add(&logged.act.text, text);
    VEC_PUSH(set->acts, logged);
    VEC_FREE(words);
    return understood && rat_valid(logged.at) && frame >= 0;
}

static bool read_line(LoggedSet *set, json_t *line) {
    json_int_t frames, fade_from, fade_frames;
    if (set->rate == 0)
        return read_header(set, line);
    if (json_unpack(line, "{sI sI sI}", "frames", &frames, "fade_from", &fade_from, "fade_frames",
                    &fade_frames) != 0)
        return read_act(set, line);
    set->frames = frames;
    set->fade_from = fade_from;
    set->fade_frames = fade_frames;
    return fade_from >= 0 && fade_frames >= 0;
}

bool logged_set_read(LoggedSet *set, const char *path) {
    *set = (LoggedSet){.source.name = path};
    Text log = {0};
    bool fine = read_whole_file(path, &log);
    const char *at =
        text_string(&log) + (strncmp(text_string(&log), "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    for (size_t number = 1; fine && *at; number++) {
        size_t length = strcspn(at, "\n");
        json_error_t error;
        json_t *line = json_loadb(at, length, 0, &error);
        if (json_integer_value(json_object_get(line, "petrichor_set")) > SET_LOG_VERSION)
            fine = refuse("%s was written by a later Petrichor than this one", path);
        else if (strspn(at, " \t\r") < length && !(line && read_line(set, line)))
            fine = refuse("%s:%zu: this is not a line of a log that `play --record` wrote%s%s",
                          path, number, line ? "" : ": ", line ? "" : error.text);
        json_decref(line);
        at += length + (at[length] == '\n');
    }
    VEC_FREE(log);
    fine = fine && (set->rate > 0 || refuse("%s is empty", path));
    return fine && (set->frames > 0 ||
                    refuse("%s lacks its last line, which says how long the set was", path));
}

void logged_set_free(LoggedSet *set) {
    VEC_EACH (logged, set->acts)
        act_free(&logged->act);
    VEC_FREE(set->acts);
    VEC_FREE(set->arguments.options);
    source_close(&set->source);
    strings_free(&set->strings);
}
