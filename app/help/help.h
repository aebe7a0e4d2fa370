// The program's description of itself, made from the commands' own tables. Each list of commands
// ends with NULL.
#pragma once
#include "app/command.h"
#include "engine/base/text.h"

#define PETRICHOR_SUMMARY "plays and checks music written as Petri nets"

void write_manual(Text *out, const Command *const *commands, const char *version);
void write_bash_completions(Text *out, const Command *const *commands);
void write_zsh_completions(Text *out, const Command *const *commands);
void write_fish_completions(Text *out, const Command *const *commands);
