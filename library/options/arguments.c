#include "library/options/arguments.h"

#include "dsl/messages.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

const Option *option_at(const Option *const tables[2], size_t index) {
    for (size_t i = 0; i < 2; i++)
        for (const Option *option = tables[i]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

// Finds the option that a word names, and any value joined to it: `--rate=44100`, `-Dn=5`.
static const Option *find_option(const Arguments *arguments, const char *word,
                                 const char **joined) {
    Nearest nearest = {.wanted = word};
    const Option *option;
    for (size_t i = 0; (option = option_at(arguments->known, i)); i++) {
        size_t length = strlen(option->name);
        nearest_offer(&nearest, option->name);
        if (strncmp(word, option->name, length) != 0)
            continue;
        bool is_short = length == 2;
        *joined = word[length] == '\0' ? NULL : word + length + !is_short;
        if (!*joined || (option->value && (is_short || word[length] == '=')))
            return option;
    }
    Text hint = {0};
    if (nearest.best)
        text_format(&hint, "; did you mean %s?", nearest.best);
    else if (arguments->has_help)
        text_format(&hint, "; `petrichor %s --help` lists them", arguments->name);
    message_error(arguments->messages, "`%s` has no option %s%s", arguments->name, word,
                  text_string(&hint));
    VEC_FREE(hint);
    return NULL;
}

static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

// An optional value is an address or a number, which keeps `--dirt song.petri` a file.
static bool suits_optional_value(const char *word) {
    return word[0] != '-' && (strchr(word, ':') || word[strspn(word, "0123456789.")] == '\0');
}

static bool read_option(Arguments *arguments, const char *const *words, int count, int *at) {
    const char *value = NULL;
    const Option *option = find_option(arguments, words[*at], &value);
    if (!option)
        return false;
    bool optional = option->value && option->value[0] == '[';
    if (option->value && !value && *at + 1 < count &&
        (!optional || suits_optional_value(words[*at + 1])))
        value = words[++*at];
    if (option->value && !value && !optional)
        return message_error(arguments->messages, "%s needs a value: %s %s", option->name,
                             option->name, option->value);
    VEC_PUSH(arguments->options, (GivenOption){option, value ? value : ""});
    return true;
}

bool arguments_read(Arguments *arguments, int count, const char *const *words) {
    assert(arguments->name && arguments->messages);
    bool understood = true, only_operands = false;
    for (int at = 0; understood && !arguments->wants_help && at < count; at++) {
        if (only_operands || !is_option(words[at]))
            VEC_PUSH(arguments->operands, words[at]);
        else if (strcmp(words[at], "--") == 0)
            only_operands = true;
        else if (asks_for_help(words[at]))
            arguments->wants_help = true;
        else
            understood = read_option(arguments, words, count, &at);
    }
    return understood;
}

void arguments_free(Arguments *arguments) {
    VEC_FREE(arguments->options);
    VEC_FREE(arguments->operands);
}

const char *argument(const Arguments *arguments, const char *name) {
    for (size_t i = arguments->options.count; i-- > 0;)
        if (strcmp(arguments->options.items[i].option->name, name) == 0)
            return arguments->options.items[i].value;
    return NULL;
}

static bool read_number(const Arguments *arguments, const char *name, bool positive, Rat *result) {
    const char *text = argument(arguments, name);
    if (!text)
        return true;
    Rat number = rat_parse(text, strlen(text));
    if (!rat_valid(number) || (positive && number.num <= 0))
        return message_error(arguments->messages,
                             "%s takes a number%s, such as 4, 1/8 or 0.5, not `%s`", name,
                             positive ? " above zero" : "", text);
    *result = number;
    return true;
}

bool argument_number(const Arguments *arguments, const char *name, Rat *result) {
    return read_number(arguments, name, false, result);
}

bool argument_positive(const Arguments *arguments, const char *name, Rat *result) {
    return read_number(arguments, name, true, result);
}

bool argument_integer(const Arguments *arguments, const char *name, int64_t least, int64_t most,
                      int64_t *result) {
    const char *text = argument(arguments, name);
    if (!text)
        return true;
    Rat number = rat_parse(text, strlen(text));
    if (number.den != 1 || number.num < least || number.num > most)
        return message_error(arguments->messages,
                             "%s takes a whole number from %" PRId64 " to %" PRId64 ", not `%s`",
                             name, least, most, text);
    *result = number.num;
    return true;
}

bool argument_choice(const Arguments *arguments, const char *name, const char *const *choices,
                     int *result) {
    const char *text = argument(arguments, name);
    if (!text)
        return true;
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *result = i;
            return true;
        }
    }
    Text list = {0};
    for (int i = 0; choices[i]; i++)
        text_format(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    message_error(arguments->messages, "%s takes %s, not `%s`", name, text_string(&list), text);
    VEC_FREE(list);
    return false;
}

bool argument_span(const Arguments *arguments, Span *span) {
    Rat cycles = RAT_ONE;
    span->begin = RAT_ZERO;
    if (!argument_number(arguments, "--from", &span->begin) ||
        !argument_number(arguments, "--cycles", &cycles))
        return false;
    span->end = rat_add(span->begin, cycles);
    if (cycles.num < 0)
        return message_error(arguments->messages, "--cycles cannot be negative");
    return rat_valid(span->end) ||
           message_error(arguments->messages, "--from plus --cycles is too large to keep exactly");
}
