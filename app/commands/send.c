#include "app/live/socket.h"
#include "app/source.h"
#include "live/command_parser.h"
#include "live/verbs.h"
#include "system/file.h"
#include "system/path.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_word(Text *request, const char *word) {
    text_append(request, word, strlen(word) + 1);
}

static bool build_request(const Arguments *arguments, Text *request) {
    VEC(const char *) words = {0};
    VEC_ASSIGN(words, arguments->operands);
    bool evaluates = words.count > 0 && is_one_of(words.items[0], "eval next");
    const char *inline_text = argument(arguments, "-e"),
               *file = evaluates && words.count == 2 ? words.items[--words.count] : NULL;
    VEC_EACH (given, arguments->options) {
        const Option *option = given->option;
        if (strcmp(option->name, "--socket") != 0 && strcmp(option->name, "-e") != 0)
            VEC_APPEND(words, ((const char *[]){option->name, given->value}),
                       option->value ? 2 : 1);
    }
    struct stat found;
    char *path = file && strcmp(file, "-") != 0 ? path_absolute(file) : NULL;
    // What is not a plain file, such as <(…), has no folder of its own for samples to be in.
    if (path && stat(path, &found) == 0 && S_ISREG(found.st_mode) && !glob_matches("/dev/*", path))
        VEC_APPEND(words, ((const char *[]){PATH_OPTION, path}), 2);
    LiveCommand command;
    Text text = {0};
    bool fine =
        command_parse(&command, words.items, words.count, arguments->messages) &&
        ((!!file + !!inline_text == evaluates) ||
         refuse("usage: petrichor send eval FILE, eval - or eval -e TEXT; and so for `next`"));
    VEC_EACH (word, words) {
        fine = fine && (**word || refuse("a name or value cannot be empty"));
        add_word(request, *word);
    }
    add_word(request, "");
    fine = fine && (!file || read_whole_file(file, &text));
    text_add(&text, inline_text ? inline_text : "");
    text_append(request, text_string(&text), text.count);
    fine = fine && (request->count <= REQUEST_BYTES_MAX ||
                    refuse("the text is over %d MB, which is the limit", REQUEST_BYTES_MAX >> 20));
    command_free(&command);
    free(path);
    VEC_FREE(words);
    VEC_FREE(text);
    return fine;
}

// The player has already made what it says safe for a terminal.
static ExitStatus relay_answer(int descriptor) {
    char chunk[1 << 14];
    if (read(descriptor, chunk, 1) != 1)
        return complain("the player finished before it answered");
    bool done = chunk[0] == '0';
    FILE *stream = done ? stdout : stderr;
    for (ssize_t count; (count = read(descriptor, chunk, sizeof chunk)) > 0;)
        if (fwrite(chunk, 1, (size_t)count, stream) != (size_t)count || fflush(stream) != 0)
            break;
    return done ? EXIT_FINE : EXIT_BAD_INPUT;
}

static ExitStatus run_send(const Arguments *arguments) {
    if (arguments->operands.count == 0)
        return complain("`send` needs something to send; `petrichor send --help` lists what");
    Text request = {0};
    ExitStatus status = EXIT_BAD_INPUT;
    int descriptor = build_request(arguments, &request)
                         ? socket_connect(argument(arguments, "--socket"), arguments->messages)
                         : -1;
    if (descriptor >= 0) {
        write_all(descriptor, request.items, request.count);
        shutdown(descriptor, SHUT_WR);
        status = relay_answer(descriptor);
        close(descriptor);
    }
    VEC_FREE(request);
    return status;
}

#define VERB_HELP(name, operands, help, ...) {name, operands, help},

const Command send_command = {
    .name = "send",
    .operands = "COMMAND [OPERANDS] [OPTIONS]",
    .summary = "Poke, edit or ask a running `play`",
    .example = "petrichor send goto chorus --at 8",
    .subcommands = (const Option[]){LIVE_VERBS(VERB_HELP){0}},
    .options =
        (const Option[]){
            {"--at", "CYCLES", "wait for the next multiple of this many cycles"},
            {"--now", NULL, "do not wait for the piece's `!quantize`"},
            {"--block", NULL, "replace only the voices, lets, nets and directives in the text"},
            {"--fade", "CYCLES", "cross to the next song, or take voices in or out, gradually"},
            {"--over", "CYCLES", "change the tempo gradually"},
            {"--in", "CYCLES", "steer to arrive just so long after the next bar line"},
            {"--net", "NAME", "which net, where several have that place or transition"},
            {"--count", "N", "how many tokens (1)"},
            {"-e", "TEXT", "the text to evaluate, in place of FILE"},
            {"--json", NULL, "status as JSON"},
            SOCKET_OPTION,
            {0}},
    .run = run_send,
};
