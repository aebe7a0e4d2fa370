// A Strudel song. Whatever it becomes must load.
#include "dsl/load.h"
#include "fuzz/fuzz.h"
#include "strudel/strudel.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Source song = {.name = "input", .text = fuzz_text(bytes, size)};
    Text piece = {0}, messages = {0};
    Diagnostics diagnostics = {0};
    SongOutcome outcome = strudel_translate(text_string(&song.text), size, &piece, &diagnostics);
    if ((outcome == SONG_TRANSLATED) != (diagnostics.list.count == 0))
        abort();
    message_diagnostics(&messages, &song, &diagnostics);
    if (outcome != SONG_REFUSED) {
        song.piece = load_piece(piece.items, piece.count, (LoadOptions){0}, &diagnostics);
        if (!song.piece)
            abort();
    }
    diagnostics_free(&diagnostics);
    source_close(&song);
    VEC_FREE(piece);
    VEC_FREE(messages);
    return 0;
}
