// Follows a net's kept rules through a performance. Each rule with a bound has a timer in the
// state, so whether the rules can still be kept depends on the state alone.
#pragma once
#include "engine/net/state.h"

// What the rules make of a state, given the firings that led to it. A bit stands for each rule.
typedef struct {
    uint32_t broken;
    uint32_t met; // the `AG EF f` rules whose f is true here
} Observation;

// Whether a formula with no temporal operator is true of a state that those firings led to.
bool state_satisfies(const State *state, Binder *binder, const Formula *formula,
                     const Firing *fired, size_t fired_count);

// Call it on arriving in each state of a net that has a controller. It starts and stops the timers.
Observation monitor_observe(State *state, Binder *binder, const Firing *fired, size_t fired_count);
// The same for staying in a dead state for ever, which misses every deadline that is still open.
Observation monitor_observe_end(State *state, Binder *binder);

// Whether the rules can be kept from this state, as far as the controller and the stepper know.
bool monitor_is_winning(const State *state, Stepper *stepper);
