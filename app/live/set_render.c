#include "app/live/set_render.h"

#include "app/output.h"
#include "app/progress.h"
#include "engine/piece/built_in_folder.h"
#include "io/files/sound_decoder.h"
#include "live/render/replay.h"
#include "live/render/set_midi.h"

#include <unistd.h>

// A path is taken from where the log is, unless it is only found from where the log was written.
static void resolve(char **path, const char *log_path, const char *old_folder) {
    if (!*path || **path == '/' || strcmp(*path, BUILT_IN_FOLDER) == 0)
        return;
    Text here = {0}, there = {0};
    text_format(&here, "%.*s%s", (int)(path_name(log_path) - log_path), log_path, *path);
    text_format(&there, "%s%s", old_folder ? old_folder : "", *path);
    bool stayed = old_folder && access(here.items, F_OK) != 0 && access(there.items, F_OK) == 0;
    free(*path);
    *path = stayed ? there.items : here.items;
    free(stayed ? here.items : there.items);
}

static void resolve_paths(LoggedSet *set, const char *log_path) {
    resolve(&set->path, log_path, set->folder);
    set->source.path = set->path;
    VEC_EACH (folder, set->options.sample_folders)
        resolve(folder, log_path, set->folder);
    VEC_EACH (logged, set->commands)
        resolve(&logged->command.path, log_path, set->folder);
    VEC_EACH (sound, set->sounds.entries)
        resolve(&sound->path, log_path, set->folder);
}

static bool render_midi(LoggedSet *set, const char *path, Text *messages) {
    Bytes bytes = {0};
    bool written = set_midi_make(set, &bytes, messages) &&
                   write_output(path, NULL, false, bytes.items, bytes.count);
    if (written)
        message_format(messages, "wrote %s\n", path);
    VEC_FREE(bytes);
    return written;
}

ExitStatus render_set_log(const Arguments *arguments, const RenderSettings *asked, bool to_midi) {
    static const char *const fixed[] = {"--cycles", "--from", "--rate", "--loop", "--trace",
                                        "--cps",    "--seed", "-D",     "-e"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (argument(arguments, fixed[i]))
            return complain("a log is rendered as it was played, so %s does not apply", fixed[i]);
    const char *path = arguments->operands.items[0];
    Text log = {0}, messages = {0};
    LoggedSet set = {0};
    Replay replay;
    SoundFinder finder = {&sound_file_decoder, .substitutes = argument(arguments, "--substitute")};
    bool written = read_whole_file(path, &log) && logged_set_parse(&set, path, &log, &messages);
    VEC_FREE(log);
    resolve_paths(&set, path);
    VEC_EACH (given, arguments->options)
        if (strcmp(given->option->name, "--samples") == 0)
            strings_add(&set.options.sample_folders, given->value);
    if (to_midi) {
        written = written && render_midi(&set, asked->path, &messages);
    } else if ((written = written && replay_open(&replay, &set, &finder, &messages))) {
        RenderSettings settings = *asked;
        settings.format.rate = set.rate;
        if (settings.format.channels == 0)
            settings.format.channels = set.channels;
        written = render_with_progress(&replay.sounds, &replay.score, settings, &messages);
        replay_close(&replay);
    }
    print_messages(&messages);
    finder_free(&finder);
    logged_set_free(&set);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}
