#include "app/live/set_render.h"

#include "app/progress.h"
#include "app/terminal.h"
#include "live/render/replay.h"

ExitStatus render_set_log(const Arguments *arguments, const RenderSettings *asked) {
    static const char *const fixed[] = {"--cycles", "--from", "--rate", "--loop",
                                        "--trace",  "--cps",  "-D",     "-e"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (argument(arguments, fixed[i]))
            return complain("a log is rendered as it was played, so %s does not apply", fixed[i]);
    const char *path = arguments->operands.items[0];
    Text log = {0}, messages = {0};
    LoggedSet set = {0};
    Replay replay;
    bool written = read_whole_file(path, &log) && logged_set_parse(&set, path, &log, &messages);
    VEC_FREE(log);
    VEC_EACH (given, arguments->options)
        if (strcmp(given->option->name, "--samples") == 0)
            strings_add(&set.options.sample_folders, given->value);
    if ((written = written && replay_open(&replay, &set, &messages))) {
        RenderSettings settings = *asked;
        settings.format.rate = set.rate;
        written = render_with_progress(&replay.sounds, &replay.score, settings, &messages);
        replay_close(&replay);
    }
    print_messages(&messages);
    logged_set_free(&set);
    return written ? EXIT_FINE : EXIT_BAD_INPUT;
}
