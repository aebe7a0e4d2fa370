// Follows a net's kept rules through a performance. Each rule with a bound has a timer in the
// state, so whether the rules can still be kept depends on the state alone.
#pragma once
#include "engine/net/state.h"

// What the rules make of a state, given the firings that led to it. A bit stands for each rule.
typedef struct {
    uint32_t broken;
    uint32_t met; // the `AG EF f` rules whose f is true here
} Observation;

// Whether a formula with no temporal operator is true of a state that no firing has led to.
bool state_satisfies(const State *state, Binder *binder, const Formula *formula);

// These are for a net that has a controller, and start and stop the timers. The first is for a
// state that no firing has led to.
Observation monitor_observe(State *state, Binder *binder);
// As state_advance, watching the time that passes and whatever lands.
Observation monitor_advance(State *state, Stepper *stepper, Rat instant);
// Takes a state whose round has just ended on to its next round, watching all that comes between.
// Something must have fired, or be under way.
Observation monitor_move_on(State *state, Stepper *stepper, const Firing *fired,
                            size_t fired_count);
// Staying in a dead state for ever misses every deadline that is still open.
Observation monitor_observe_end(State *state, Binder *binder);

// Whether the rules can be kept from this state, as far as the controller and the stepper know.
bool monitor_is_winning(const State *state, Stepper *stepper);
