// Packets for `--listen`. The player is finishing, so they are understood but not acted on.
#include "app/live/remote.h"
#include "fuzz/fuzz.h"
#include "io/files/sound_decoder.h"
#include "live/outputs/sampler_output.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static Player *player;
    static const SourceOptions options;
    if (!player) {
        Source source = {.name = "input"};
        text_add(&source.text, "let k = 1\na : {k}\na -[ t : bd ]-> a\n");
        source_compile(&source, NULL, &(Text){0});
        Version *version = version_from(&source);
        Outputs *outputs = outputs_for_stream(stream_new(48000, 2, true, false), 48000,
                                              &sound_file_decoder, &(Strings){0}, &(Failure){0});
        player = player_open((PlayerSettings){outputs, version, &options, .end = RAT_INVALID});
        player_stop(player);
        version_release(version);
    }
    uint8_t *packet = memory_copied(bytes, size, 1);
    osc_dispatch(player, packet, size);
    free(packet);
    return 0;
}
