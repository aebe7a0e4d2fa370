#include "live/command_parser.h"

#include "live/verbs/verb.h"

#include <strings.h>

#define ROW(name, operands, help, run, traits, variant) {name, operands, run, traits, variant},
static const Verb VERBS[] = {LIVE_VERBS(ROW)};

static bool find_verb(LiveCommand *command, const char *word, Text *messages) {
    Nearest nearest = {.wanted = word};
    for (const Verb *verb = VERBS; verb < VERBS + COUNT_OF(VERBS); verb++) {
        command->verb = verb;
        if (strcasecmp(verb->name, word) == 0)
            return true;
        nearest_offer(&nearest, verb->name);
    }
    const char *help = "; `petrichor send --help` lists what it can do";
    return message_error(messages, "a player cannot `%s`%s", word,
                         did_you_mean(nearest.best, '`', help).text);
}

static bool read_length(LiveCommand *command, const char *name, const char *value, Text *messages) {
    enum { CYCLES_MOST = 100000 };
    bool fades = strcmp(name, "--fade") == 0, steers = strcmp(name, "--in") == 0;
    Rat cycles = *(steers ? &command->within : &command->cycles) = rat_parse(value, strlen(value));
    if (steers ? command->verb->run != verb_steer
               : !command_is(command, fades ? VERB_FADES : VERB_RAMPS))
        return message_error(messages, "`%s` does not take %s", command->verb->name, name);
    return (rat_valid(cycles) && cycles.num >= 0 && cycles.den <= CYCLES_MOST &&
            rat_ceil(cycles) <= CYCLES_MOST) ||
           message_error(messages, "%s takes a number of cycles up to %d, such as 4, not `%s`",
                         name, CYCLES_MOST, value);
}

static bool read_option(LiveCommand *command, const char *name, const char *value, Text *messages) {
    Rat number = rat_parse(value, strlen(value));
    if (strcmp(name, "--at") == 0) {
        command->every = number;
        return (rat_valid(number) && number.num >= 0) ||
               message_error(messages, "--at takes a number of cycles, such as 8 or 1/4, not `%s`",
                             value);
    }
    if (strcmp(name, PATH_OPTION) == 0) {
        free(command->path);
        command->path = strdup(value);
        return (*value && command_is(command, VERB_BRINGS_TEXT)) ||
               message_error(messages, PATH_OPTION " names the file that `eval` is given");
    }
    strings_add(&command->words, name);
    strings_add(&command->words, value);
    if (strcmp(name, "--net") == 0) {
        command->net = VEC_LAST(command->words);
        return true;
    }
    if (strcmp(name, "--count") != 0)
        return read_length(command, name, value, messages);
    command->count = number.num;
    return (number.den == 1 && number.num > 0 && number.num <= WEIGHT_MAX) ||
           message_error(messages, "--count takes a whole number from 1 to 2^40, not `%s`", value);
}

// By the usage line, in which `[OPTIONAL]` operands come last and `MANY...` alone.
static bool operands_fit(const LiveCommand *command) {
    // The sender has read the file, and its text comes apart from the words.
    const char *usage = command_is(command, VERB_BRINGS_TEXT) ? "" : command->verb->operands;
    size_t named = *usage ? 1 + (strchr(usage, ' ') != NULL) : 0;
    return command->operands.count + (strchr(usage, '[') != NULL) >= named &&
           (command->operands.count <= named || strstr(usage, "..."));
}

bool command_parse(LiveCommand *command, const char *const *words, size_t count, Text *messages) {
    *command = (LiveCommand){.count = 1, .cycles = RAT_ZERO};
    if (!find_verb(command, count > 0 ? words[0] : "", messages))
        return false;
    strings_add(&command->words, command->verb->name);
    for (size_t i = 1; i < count; i++) {
        bool is_option = strcmp(words[i], "--at") == 0 || strcmp(words[i], "--net") == 0 ||
                         strcmp(words[i], "--count") == 0 || strcmp(words[i], PATH_OPTION) == 0 ||
                         strcmp(words[i], "--fade") == 0 || strcmp(words[i], "--over") == 0 ||
                         strcmp(words[i], "--in") == 0;
        if (is_option &&
            !read_option(command, words[i], i + 1 < count ? words[i + 1] : "", messages))
            return false;
        if (is_option) {
            i++;
        } else if (strcmp(words[i], "--json") == 0) {
            command->json = true;
        } else if (strcmp(words[i], "--now") == 0) {
            command->every = RAT_ZERO;
        } else if (strcmp(words[i], "--block") == 0) {
            if (!command->block && !command_is_edit(command, EDIT_TEXT))
                return message_error(messages, "--block is for `eval`");
            command->block = true;
            strings_add(&command->words, words[i]);
        } else if (strcmp(words[i], KEEPS_HUSH) == 0) {
            command_keep_hush(command);
        } else {
            strings_add(&command->words, words[i]);
            VEC_PUSH(command->operands, VEC_LAST(command->words));
        }
    }
    return operands_fit(command) || message_error(messages, "usage: petrichor send %s %s",
                                                  command->verb->name, command->verb->operands);
}
