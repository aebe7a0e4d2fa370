#include "io/backends.h"

Outputs *outputs_open(const OutputSettings *settings, const Strings *folders, Failure *failure) {
    OutputContext opening = {settings, folders, .outputs = outputs_new()};
    *outputs_offsets(opening.outputs) = settings->offsets;
    bool opened = true;
#define OPEN(name, ...) opened = opened && name##_output_open(&opening, failure);
    OUTPUT_BACKENDS(OPEN)
#define OPEN_LEADER(name, ...) opened = opened && name##_leader_open(&opening, failure);
    LEADER_BACKENDS(OPEN_LEADER)
    // Even after a failure, since the clock is what closes the device.
    Clock *clock = NULL;
#define CHOOSE(name, ...) clock = clock ? clock : name##_clock_open(&opening);
    CLOCK_BACKENDS(CHOOSE)
    outputs_set_clock(opening.outputs, clock);
    if (opened)
        return opening.outputs;
    outputs_close(opening.outputs);
    return NULL;
}
