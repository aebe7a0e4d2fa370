#include "app/help/help.h"

// For inside single quotes, which every shell here can leave and enter again. Zsh's `_arguments`
// needs more to be escaped.
static void write_quoted(Text *out, const char *text, const char *escaped) {
    for (; *text; text++) {
        if (*text == '\'')
            text_add(out, "'\\''");
        else
            text_format(out, strchr(escaped, *text) ? "\\%c" : "%c", *text);
    }
}

static void write_names(Text *out, const Option *entries) {
    for (; entries && entries->name; entries++)
        text_format(out, " %s", entries->name);
}

void write_bash_completions(Text *out, const Command *const *commands) {
    text_add(out, "_petrichor() {\n    local word=${COMP_WORDS[COMP_CWORD]} options= names=\n"
                  "    case $COMP_CWORD:${COMP_WORDS[1]} in\n    1:*) names='");
    for (const Command *const *command = commands; *command; command++)
        text_format(out, " %s", (*command)->name);
    text_add(out, "' options='--help --version' ;;\n");
    for (; *commands; commands++) {
        text_format(out, "    *:%s) options='--help", (*commands)->name);
        write_names(out, (*commands)->options);
        write_names(out, (*commands)->reads_piece ? piece_options : NULL);
        text_add(out, "'; ((COMP_CWORD > 2)) || names='");
        write_names(out, (*commands)->subcommands);
        text_add(out, "' ;;\n");
    }
    text_add(out, "    esac\n    [[ $word == -* ]] && names=$options\n"
                  "    COMPREPLY=($(compgen -W \"$names\" -- \"$word\"))\n}\n"
                  "complete -o default -F _petrichor petrichor\n");
}

void write_zsh_completions(Text *out, const Command *const *commands) {
    text_add(out, "#compdef petrichor\nif ((CURRENT == 2)); then\n    local -a choices=(");
    for (const Command *const *command = commands; *command; command++) {
        text_format(out, "\n        '%s:", (*command)->name);
        write_quoted(out, (*command)->summary, "");
        text_add(out, "'");
    }
    text_add(out, ")\n    _describe command choices\n    return\nfi\n"
                  "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (; *commands; commands++) {
        text_format(out, "%s) _arguments", (*commands)->name);
        const Option *option;
        for (size_t i = 0; (option = command_option(*commands, i)); i++) {
            text_format(out, " \\\n    '*%s[", option->name);
            write_quoted(out, option->help, "[]:\\");
            text_add(out, option->value && option->value[0] != '[' ? "]:value:_files'" : "]'");
        }
        if ((*commands)->subcommands) {
            text_add(out, " \\\n    '1:command:(");
            write_names(out, (*commands)->subcommands);
            text_add(out, ")'");
        }
        text_add(out, " '*:file:_files' ;;\n");
    }
    text_add(out, "esac\n");
}

static void write_fish_help(Text *out, const char *help) {
    text_add(out, " -d '");
    write_quoted(out, help, "\\");
    text_add(out, "'\n");
}

void write_fish_completions(Text *out, const Command *const *commands) {
    static const char within[] = "complete -c petrichor -n '__fish_seen_subcommand_from";
    for (; *commands; commands++) {
        const char *name = (*commands)->name;
        text_format(out, "complete -c petrichor -n __fish_use_subcommand -f -a %s", name);
        write_fish_help(out, (*commands)->summary);
        const Option *option = (*commands)->subcommands;
        for (; option && option->name; option++) {
            text_format(out, "%s %s' -a %s", within, name, option->name);
            write_fish_help(out, option->help);
        }
        for (size_t i = 0; (option = command_option(*commands, i)); i++) {
            bool is_long = option->name[1] == '-';
            text_format(out, "%s %s' -%c %s%s", within, name, is_long ? 'l' : 's',
                        option->name + 1 + is_long,
                        option->value && option->value[0] != '[' ? " -r" : "");
            write_fish_help(out, option->help);
        }
    }
}
