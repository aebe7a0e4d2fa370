// MIDI files. Whatever is read must become a piece that loads.
#include "dsl/load.h"
#include "fuzz/fuzz.h"
#include "views/transcribe/transcribe.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    MidiSong song;
    Failure failure = {0};
    bool read = midi_file_read(bytes, size, &song, &failure);
    for (unsigned order = 0; read && order <= 2; order += 2) {
        Text text = {0};
        if (order == 0)
            transcribe_notes(&text, &song);
        else
            transcribe_style(&text, &song, order);
        Diagnostics diagnostics = {0};
        Piece *piece = load_piece(text.items, text.count, (LoadOptions){0}, &diagnostics);
        if (!piece)
            abort();
        piece_free(piece);
        diagnostics_free(&diagnostics);
        VEC_FREE(text);
    }
    midi_song_free(&song);
    return 0;
}
