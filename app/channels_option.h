// --channels, for the commands that make sound.
#pragma once
#include "app/command.h"

#define CHANNELS_OPTION                                                                            \
    { "--channels", "N", "give the orbits their own pairs of outputs, in turn (2)" }

// Leaves `channels` alone if the option was not given.
bool read_channels(const Arguments *arguments, size_t *channels);
