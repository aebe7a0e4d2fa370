#include "app/midi/render_midi.h"

#include "app/output.h"
#include "app/terminal.h"
#include "audio/midi/file.h"

bool render_midi(const Source *source, Span span, const char *path) {
    Bytes bytes = {0};
    Failure failure = {0};
    bool made = midi_file_make(source->piece, span, &bytes, &failure);
    if (!made)
        source_report_failure(source, &failure);
    bool written = made && write_output(path, bytes.items, bytes.count);
    if (written)
        say(stderr, "wrote %s: up to cycle %s\n", path, rat_text(span.end).text);
    VEC_FREE(bytes);
    return written;
}
