// A stereo reverb for a send. Blocks and parameters are treated as in delay.h.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define REVERB_DEFAULT_SIZE 0.5

typedef struct Reverb Reverb;

Reverb *reverb_create(double rate);
void reverb_free(Reverb *reverb);
// From 0, a small room, to 1, a vast hall.
void reverb_set_size(Reverb *reverb, double size);
// How long that size takes to fall by 60 dB.
double reverb_decay_seconds(double size);
// Adds the reverberation alone to `out`.
void reverb_process(Reverb *reverb, const float *const send[2], float *const out[2], size_t frames);
// While this is false and the send is silent, reverb_process need not be called.
bool reverb_is_ringing(const Reverb *reverb);
