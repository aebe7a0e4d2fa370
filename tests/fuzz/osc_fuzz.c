// Packets for `--listen`. The player is finishing, so they are understood but not acted on.
#include "app/live/backstage.h"
#include "app/live/remote.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static LiveStage *stage;
    static const Arguments arguments;
    if (!stage) {
        Source source = {.name = "input"};
        text_add(&source.text, "let k = 1\na : {k}\na -[ t : bd ]-> a\n");
        source_load(&source, &arguments, NULL, 0);
        Edition *edition = edition_from(&source);
        stage = stage_open(edition, &arguments, NULL,
                           (Position){.tempo = tempo_map(48000, RAT_ONE, RAT_ZERO, 0),
                                      .floor = RAT_ZERO,
                                      .paused = true});
        stage_begin_closing(stage);
        edition_release(edition);
    }
    uint8_t *packet = memory_copied(bytes, size, 1);
    osc_dispatch(stage, packet, size);
    free(packet);
    return 0;
}
