#include "app/song_conversion.h"

#include "app/output.h"
#include "app/source.h"
#include "dsl/load.h"
#include "dsl/models/model.h"
#include "strudel/strudel.h"
#include "system/file.h"

#include <sys/stat.h>

static const char *ending_of(const char *path) {
    const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
    return dot ? dot : "";
}

bool input_is_song(const Arguments *arguments, const char *output) {
    if (arguments->operands.count != 1 || argument(arguments, "-e"))
        return false;
    const char *path = arguments->operands.items[0], *ending = ending_of(path);
    if (is_one_of(ending, ".strudel .str .js .mjs"))
        return true;
    if (!is_one_of(ending_of(output), ".petri") || (*ending && !is_one_of(ending, ".txt")))
        return false;
    // Only a plain file can be read twice.
    struct stat status;
    Text text = {0};
    bool is_song = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                   file_read(path, &text, &(Failure){0}) &&
                   !is_model_text(NULL, text_string(&text), text.count);
    VEC_FREE(text);
    return is_song;
}

ExitStatus convert_song(const Arguments *arguments, const char *output) {
    if (is_one_of(ending_of(output), ".pnml .xml .cpn .strudel .js"))
        return complain("a song converts to .petri, so `%s` has the wrong ending", output);
    if (argument(arguments, "-D"))
        return complain("-D replaces a piece's `let`, so convert the song first");
    Source song = {.name = arguments->operands.items[0], .path = arguments->operands.items[0]};
    Text piece = {0}, messages = {0};
    Diagnostics diagnostics = {0};
    SongOutcome outcome =
        read_whole_file(song.path, &song.text)
            ? strudel_translate(text_string(&song.text), song.text.count, &piece, &diagnostics)
            : SONG_REFUSED;
    message_diagnostics(&messages, &song, &diagnostics);
    print_messages(&messages);
    // The output may not replace a sample that the piece names.
    if (outcome != SONG_REFUSED)
        song.piece = load_piece(piece.items, piece.count, (LoadOptions){0}, &diagnostics);
    diagnostics_free(&diagnostics);
    bool written = song.piece && write_output(output, &song, argument(arguments, "--force"),
                                              piece.items, piece.count);
    if (written && outcome == SONG_PARTLY_TRANSLATED)
        warn("the rest is converted; look for NOT TRANSLATED in the piece");
    VEC_FREE(piece);
    source_close(&song);
    return !written ? EXIT_BAD_INPUT : outcome == SONG_TRANSLATED ? EXIT_FINE : EXIT_FAULT;
}
