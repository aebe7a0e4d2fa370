#include "live/command.h"

void command_write(Text *out, const LiveCommand *command) {
    VEC_EACH (word, command->words)
        text_format(out, "%s%s", word == command->words.items ? "" : " ", *word);
}

void command_keep_hush(LiveCommand *command) {
    if (!command->keeps_hush)
        strings_add(&command->words, KEEPS_HUSH);
    command->keeps_hush = true;
}

void command_free(LiveCommand *command) {
    strings_free(&command->words);
    VEC_FREE(command->operands);
    VEC_FREE(command->text);
    free(command->path);
    VEC_FREE(command->whole);
    free(command->whole_path);
    used_files_free(&command->files);
    used_files_free(&command->whole_files);
    version_release(command->compiled);
    *command = (LiveCommand){0};
}
