#include "app/help/help.h"
#include "app/web/web.h"
#include "command_list.h"
#include "engine/base/exhaustion.h"
#include "system/subprocess.h"

#include <errno.h>
#include <signal.h>

#define DECLARE(name) extern const Command name##_command;
#define ADDRESS(name) &name##_command,
COMMAND_LIST(DECLARE)
static const Command *const commands[] = {COMMAND_LIST(ADDRESS) NULL};

static void print_overview(FILE *stream) {
    say(stream, "Petrichor " PETRICHOR_SUMMARY ".\n\n"
                "usage: petrichor COMMAND [ARGUMENTS]\n\n");
    for (const Command *const *command = commands; *command; command++)
        say(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    say(stream,
        "\n`petrichor COMMAND --help` lists a command's options. `petrichor help --man`, --bash,\n"
        "--zsh and --fish write the manual page and completions.\n");
}

// False if the word asks for none of them.
static bool print_description(const char *word) {
    Text out = {0};
    if (strcmp(word, "--man") == 0)
        write_manual(&out, commands, PETRICHOR_VERSION);
    else if (strcmp(word, "--bash") == 0)
        write_bash_completions(&out, commands);
    else if (strcmp(word, "--zsh") == 0)
        write_zsh_completions(&out, commands);
    else if (strcmp(word, "--fish") == 0)
        write_fish_completions(&out, commands);
    fputs(text_string(&out), stdout);
    bool printed = out.count > 0;
    VEC_FREE(out);
    return printed;
}

static const Command *find_command(const char *name) {
    Nearest nearest = {.wanted = name};
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    complain("there is no command `%s`%s", name,
             did_you_mean(nearest.best, '`', "; `petrichor --help` lists them").text);
    return NULL;
}

static ExitStatus dispatch(int count, char **words) {
    if (count == 0) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0) {
        say(stdout, "petrichor %s\n", PETRICHOR_VERSION);
        return EXIT_FINE;
    }
    if (count == 2 && strcmp(words[0], SUBPROCESS_WORD) == 0 && web_run_subprocess(words[1]))
        return EXIT_FINE;
    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && count == 1) {
        print_overview(stdout);
        return EXIT_FINE;
    }
    if (help && print_description(words[1]))
        return EXIT_FINE;
    const Command *command = find_command(words[help]);
    if (!command)
        return EXIT_BAD_INPUT;
    if (!help)
        return command_run(command, count - 1, words + 1);
    command_print_help(command);
    return EXIT_FINE;
}

static void end_for_lack_of_memory(void) {
    fputs("petrichor: error: out of memory\n", stderr);
    _Exit(EXIT_BAD_INPUT);
}

int main(int count, char **words) {
    on_memory_exhausted(end_for_lack_of_memory);
    // A closed pipe or a file-size limit is then a write that fails, which every writer handles.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    ExitStatus status = dispatch(count - 1, words + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    // `petrichor events … | head` is no cause for a message.
    if (errno != EPIPE)
        complain("cannot write the output: %s", strerror(errno));
    return EXIT_BAD_INPUT;
}
