// The tables of back ends. To add one, write its file in io/outputs or io/clocks, and name it here.
// A row may go on with the back end's own options of `play`, as that of `osc` does.
#pragma once
#include "io/outputs.h"
#include "live/outputs/backend.h"

// In the order in which they are offered each onset.
// clang-format off
#define OUTPUT_BACKENDS(X) \
    X(osc, OPTION("--osc", "HOST:PORT", "where voices with an `osc` address go")) \
    X(midi) X(dirt) X(sampler)
// clang-format on
// The first that can keep time does.
#define CLOCK_BACKENDS(X) X(device) X(system)
// Clocks that say where the beat is. The settings ask for one at most.
#define LEADER_BACKENDS(X) X(link) X(midi)

// What back ends are given while they open.
typedef struct {
    const OutputSettings *settings;
    const Strings *folders;
    Outputs *outputs;
    Device *device; // once the sampler has opened one
} OutputContext;

// Whether the piece says `!samples 'built-in'`.
bool wants_built_in_kit(const Strings *folders);

// NAME_output_open adds its output if the settings ask for it. False only on failure.
#define DECLARE(name, ...) bool name##_output_open(OutputContext *opening, Failure *failure);
OUTPUT_BACKENDS(DECLARE)
#undef DECLARE
// NAME_leader_open does the same with outputs_set_leader.
#define DECLARE(name, ...) bool name##_leader_open(OutputContext *opening, Failure *failure);
LEADER_BACKENDS(DECLARE)
#undef DECLARE
// NAME_clock_open returns a new clock, or NULL to leave it to the next.
#define DECLARE(name, ...) Clock *name##_clock_open(const OutputContext *opening);
CLOCK_BACKENDS(DECLARE)
#undef DECLARE
