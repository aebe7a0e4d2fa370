#include "audio/desk/bus_effect.h"

#include "audio/schedule/onset.h"

const BusEffect *const bus_effects[BUS_EFFECTS] = {
#define EFFECT(name) &name##_effect,
#include "audio/desk/effect_table.h"
#undef EFFECT
};

size_t effect_history_frames(const BusEffect *effect, double rate) {
    size_t frames = effect->history_seconds > 0;
    while ((double)frames < effect->history_seconds * rate)
        frames *= 2;
    return frames;
}

void bus_settings_from(BusSettings *settings, const ControlSet *controls) {
    *settings = (BusSettings){0};
    for (size_t index = 0; index < BUS_EFFECTS; index++) {
        const BusEffect *effect = bus_effects[index];
        for (size_t i = 0; i < effect->control_count; i++) {
            ControlId id = effect->controls[i];
            assert(control_is(id, CONTROL_FOR_DESK));
            settings->on |= (unsigned)controls_have(controls, id) << index;
            if (control_type(id) != CONTROL_TAKES_TEXT)
                settings->of[index][i] = (float)control_value(controls, id);
        }
    }
}

bool bus_settings_equal(const BusSettings *a, const BusSettings *b) {
    bool equal = a->on == b->on;
    for (size_t index = 0; index < BUS_EFFECTS; index++)
        for (size_t i = 0; i < EFFECT_CONTROLS_MAX; i++)
            equal &= a->of[index][i] == b->of[index][i];
    return equal;
}
