#include "app/output.h"

#include "app/terminal.h"
#include "io/files/overwrite.h"
#include "system/output_file.h"

static bool names_piece(const char *path) {
    return is_one_of(path_ending(path), ".petri");
}

static bool spares_pieces(const char *path, Text *messages) {
    char *real_path = realpath(path, NULL);
    bool is_piece = real_path && (names_piece(path) || names_piece(real_path));
    free(real_path);
    return !is_piece || message_error(messages,
                                      "%s is a piece already, and only `convert --force` replaces "
                                      "one: choose another name",
                                      path);
}

bool write_output(const char *path, const Source *source, bool replace_piece, const void *bytes,
                  size_t length) {
    if (strcmp(path, "-") == 0)
        return fwrite(bytes, 1, length, stdout) == length;
    Failure failure = {0};
    Text messages = {0};
    bool written = may_overwrite(path, source, &messages) &&
                   (replace_piece || spares_pieces(path, &messages)) &&
                   (output_write_whole(path, bytes, length, &failure) ||
                    message_failure(&messages, NULL, &failure));
    print_messages(&messages);
    return written;
}
