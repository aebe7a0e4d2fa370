#include "engine/pattern/functions.h"

#include "app/command.h"

static const char INTRODUCTION[] =
    "# Functions\n\n"
    "`petrichor functions --markdown` writes this page, and `petrichor functions NAME` shows one\n"
    "entry. [Patterns](patterns.md) explains how functions are called and combined. An argument "
    "in\n"
    "square brackets may be left out, unless it is a pair; `…` stands for any number.\n\n"
    "The examples of nets use these:\n\n"
    "```petri\n"
    "#petri drums\n"
    "ring kick(4, 16) : bd\n"
    "ring hat(11, 16) : hh\n\n"
    "#petri song\n"
    "!timing timed\n"
    "verse : \"bd ~ sd ~\"\n"
    "verse -[ speak @1 ]-> chorus -[ sing @1 ]-> verse\n\n"
    "#petri build\n"
    "!grid 1/4\n"
    "!final 8*tension\n"
    "calm : 8\n"
    "tension : 0 ^8\n"
    "calm -[ rise ]-> tension\n\n"
    "#petri tune\n"
    "!grid 1/4\n"
    "notes : #60, #64, #67\n"
    "notes -[ next ]-> notes\n"
    "```\n";

static void write_names(Text *out, const Function *function, const char *quote) {
    text_add(out, quote);
    function_write_signature(out, function);
    text_add(out, quote);
    for (size_t i = 0; function_alias(function, i); i++)
        text_format(out, ", %s%s%s", quote, function_alias(function, i), quote);
}

static void write_row(Text *out, const Function *function, bool starts_topic) {
    if (starts_topic)
        text_format(out, "\n## %s\n\n| Function | What it does | Example |\n|---|---|---|\n",
                    function_topic(function));
    text_add(out, "| ");
    write_names(out, function, "`");
    text_format(out, " | %s | `%s` |\n", function_help(function), function_example(function));
}

static void write_entry(Text *out, const Function *function) {
    write_names(out, function, "");
    text_format(out, "\n    %s\n    %s\n", function_help(function), function_example(function));
}

static void write_all(Text *out, bool markdown) {
    text_add(out, markdown ? INTRODUCTION : "");
    for (size_t i = 0; i < function_count(); i++) {
        const Function *function = function_at(i);
        bool starts_topic =
            i == 0 || function_topic(function) != function_topic(function_at(i - 1));
        if (markdown) {
            write_row(out, function, starts_topic);
            continue;
        }
        if (starts_topic)
            text_format(out, "%s== %s ==\n\n", i > 0 ? "\n" : "", function_topic(function));
        write_entry(out, function);
    }
}

static ExitStatus run_functions(const Arguments *arguments) {
    VEC_EACH (name, arguments->operands)
        if (!function_find(*name))
            return complain("there is no function `%s`%s", *name,
                            did_you_mean(function_nearest(*name), '`', "").text);
    Text out = {0};
    VEC_EACH (name, arguments->operands)
        write_entry(&out, function_find(*name));
    if (arguments->operands.count == 0)
        write_all(&out, argument(arguments, "--markdown") != NULL);
    say(stdout, "%s", text_string(&out));
    VEC_FREE(out);
    return EXIT_FINE;
}

const Command functions_command = {
    .name = "functions",
    .operands = "[NAME…]",
    .summary = "List the functions and controls that patterns are made with",
    .example = "petrichor functions every jux",
    .options = (const Option[]){{"--markdown", NULL, "write them all as the reference page"}, {0}},
    .run = run_functions,
};
