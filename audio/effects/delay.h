// A stereo echo for a send. Like every effect here it takes planar blocks of any size, gives the
// same output however they are cut, allocates only when created, and accepts any parameter.
// How it follows its parameters never depends on what it hears, so stems add up to the mix.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define DELAY_SECONDS_MAX 4.0
#define DELAY_FEEDBACK_MAX 0.98

typedef struct Delay Delay;

Delay *delay_create(double rate);
void delay_free(Delay *delay);
void delay_prefault(Delay *delay);
// Echo k is the send × feedback^(k − 1). A new time is cross-faded to, so that it does not click.
void delay_set(Delay *delay, double seconds, double feedback);
// Adds the echoes alone to `out`.
void delay_process(Delay *delay, const float *const send[2], float *const out[2], size_t frames);
// Whether echoes are still to come.
bool delay_is_ringing(const Delay *delay);
// While this is true and the send is silent, delay_process need not be called.
bool delay_is_idle(const Delay *delay);
