#include "audio/desk/strip.h"

#include "audio/effects/send.h"

void strip_set(Strip *strip, const BusSettings *settings, bool at_once) {
    for (size_t index = 0; index < BUS_EFFECTS; index++) {
        bool on = (settings->on >> index) & 1;
        size_t size = sizeof settings->of[index];
        // An effect that is switched fades in or out whole, with its controls standing still.
        if (on)
            memcpy(strip->target.of[index], settings->of[index], size);
        if (on && (at_once || strip->wet_to[index] == 0)) {
            memcpy(strip->older.of[index], settings->of[index], size);
            memcpy(strip->newest.of[index], settings->of[index], size);
        }
        if (at_once)
            strip->wet_to[index] = on;
    }
    strip->target.on = settings->on;
    if (at_once)
        strip->running = settings->on;
}

void strip_advance(Strip *strip) {
    if ((strip->running | strip->target.on) == 0)
        return;
    strip->oldest = strip->older;
    strip->older = strip->newest;
    strip->newest = strip->target;
    strip->running = 0;
    for (size_t index = 0; index < BUS_EFFECTS; index++) {
        float wet = strip->wet_from[index] = strip->wet_to[index];
        wet += (strip->target.on >> index) & 1 ? 0.25F : -0.25F;
        strip->wet_to[index] = fminf(fmaxf(wet, 0), 1);
        strip->running |= (unsigned)(strip->wet_from[index] + strip->wet_to[index] > 0) << index;
    }
}

static size_t effect_memory_size(const BusEffect *effect, double rate) {
    return (effect->state_size + 15) / 16 * 16 +
           2 * sizeof(float) * effect_history_frames(effect, rate);
}

size_t strip_memory_size(double rate) {
    size_t size = 0;
    for (size_t index = 0; index < BUS_EFFECTS; index++)
        size += effect_memory_size(bus_effects[index], rate);
    return size;
}

size_t strip_gain_count(void) {
    size_t count = 0;
    for (size_t index = 0; index < BUS_EFFECTS; index++)
        count += bus_effects[index]->has_gains;
    return count;
}

// The fade is on the way in as well as on the way out, so that a delay or a resonance neither
// starts on a step nor stops on one.
static void run_fading(const BusEffect *effect, void *state, const EffectBlock *block, float from,
                       float to, Row sides[2]) {
    Row wet[2], share;
    for (size_t n = 0; n < BLOCK_FRAMES; n++) {
        float done = from + (to - from) * (float)n / BLOCK_FRAMES;
        share.at[n] = done * done * (3 - 2 * done);
        wet[0].at[n] = sides[0].at[n] * share.at[n];
        wet[1].at[n] = sides[1].at[n] * share.at[n];
    }
    effect->process(state, block, wet);
    for (size_t side = 0; side < 2; side++)
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            sides[side].at[n] += share.at[n] * (wet[side].at[n] - share.at[n] * sides[side].at[n]);
}

void strip_run(const Strip *strip, StripMemory *memory, EffectBlock block, Row sides[2]) {
    unsigned starting = strip->running & ~memory->running;
    memory->running = strip->running;
    if (strip->running == 0)
        return;
    for (size_t side = 0; side < 2; side++)
        for (size_t n = 0; n < BLOCK_FRAMES; n++)
            sides[side].at[n] = send_cleaned(sides[side].at[n]);
    char *state = memory->memory;
    for (size_t index = 0; index < BUS_EFFECTS; index++) {
        const BusEffect *effect = bus_effects[index];
        size_t size = effect_memory_size(effect, block.rate);
        float from = strip->wet_from[index], to = strip->wet_to[index];
        block.oldest = strip->oldest.of[index];
        block.older = strip->older.of[index];
        block.newest = strip->newest.of[index];
        if ((starting >> index) & 1)
            memset(state, 0, size);
        if (from == 1 && to == 1)
            effect->process(state, &block, sides);
        else if (from > 0 || to > 0)
            run_fading(effect, state, &block, from, to, sides);
        state += size;
        block.gains += effect->has_gains;
    }
}
