#include "app/command.h"

static Arguments no_arguments(const Command *command) {
    return (Arguments){.name = command->name,
                       .has_help = true,
                       .known = {command->options, command->reads_piece ? piece_options : NULL}};
}

const Option *command_option(const Command *command, size_t index) {
    Arguments arguments = no_arguments(command);
    return option_at(arguments.known, index);
}

static void print_help_entry(const Option *entry) {
    enum { HELP_COLUMN = 24 };
    say(stdout, "  %s %-*s %s\n", entry->name, HELP_COLUMN - (int)strlen(entry->name),
        entry->value ? entry->value : "", entry->help);
}

void command_print_help(const Command *command) {
    say(stdout, "usage: petrichor %s%s%s\n\n%s\n\n", command->name, command->operands ? " " : "",
        command->operands ? command->operands : "", command->summary);
    const Option *option = command->subcommands;
    for (; option && option->name; option++)
        print_help_entry(option);
    say(stdout, "%s", option ? "\n" : "");
    for (size_t i = 0; (option = command_option(command, i)); i++)
        print_help_entry(option);
    say(stdout, "%sexample: %s\n", command_option(command, 0) ? "\n" : "", command->example);
}

ExitStatus command_run(const Command *command, int count, char **words) {
    Text messages = {0};
    Arguments arguments = no_arguments(command);
    arguments.messages = &messages;
    ExitStatus status = EXIT_FINE;
    if (!arguments_read(&arguments, count, (const char *const *)words))
        status = EXIT_BAD_INPUT;
    else if (arguments.wants_help)
        command_print_help(command);
    else
        status = command->run(&arguments);
    print_messages(&messages);
    arguments_free(&arguments);
    return status;
}
