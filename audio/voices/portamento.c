#include "audio/voices/portamento.h"

#include "engine/base/memory.h"

float portamento_step(Portamento *portamento, uint32_t voice, int64_t frame, float pitch) {
    size_t slot = voice % PORTAMENTO_VOICES;
    PlayedChord *latest = &portamento->voices[slot].latest,
                *before = &portamento->voices[slot].before;
    if (portamento->voices[slot].voice != voice)
        latest->count = 0;
    if (portamento->voices[slot].frame != frame || latest->count == 0) {
        *before = *latest;
        latest->count = 0;
    }
    portamento->voices[slot].voice = voice;
    portamento->voices[slot].frame = frame;
    uint32_t place = latest->count;
    if (place < PORTAMENTO_CHORD)
        latest->pitches[latest->count++] = pitch;
    return before->count == 0 ? pitch : before->pitches[MIN_OF(place, before->count - 1)];
}
