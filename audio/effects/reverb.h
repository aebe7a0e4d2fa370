// A stereo reverb for a send. Blocks and parameters are treated as in delay.h.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REVERB_DEFAULT_SIZE 0.5

typedef struct Reverb Reverb;

Reverb *reverb_create(double rate);
void reverb_free(Reverb *reverb);
void reverb_prefault(Reverb *reverb);
// From 0, a small room, to 1, a vast hall.
void reverb_set_size(Reverb *reverb, double size);
// How long that size takes to fall by 60 dB.
double reverb_decay_seconds(double size);
// Adds the reverberation alone to `out`. `first_frame` is the block's place in the piece: it makes
// reverbs that woke at different times respond alike, so that stems add up to the mix.
void reverb_process(Reverb *reverb, const float *const send[2], float *const out[2], size_t frames,
                    int64_t first_frame);
bool reverb_is_ringing(const Reverb *reverb);
// While this is true and the send is silent, reverb_process need not be called.
bool reverb_is_idle(const Reverb *reverb);
