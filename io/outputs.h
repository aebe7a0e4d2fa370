// Opens the devices, sockets and ports that a performance is played through.
#pragma once
#include "io/device/device.h"
#include "live/outputs/outputs.h"

typedef struct {
    bool sampler;
    const char *device; // these four are as in DeviceSettings
    double buffer;
    size_t channels;
    bool tapped;
    const char *dirt;       // an address, "" for the default, or NULL for no SuperDirt
    double latency;         // seconds by which OSC is sent ahead; until then it can be taken back
    VEC(const char *) midi; // ports, as for midi_port_open
    bool midi_clock;
    const char *midi_sync; // the port whose clock leads, or NULL
    bool link;
    double cps; // for a Link session that has no tempo yet
    Offsets offsets;
    // The value of one of the options in backends.h: "" if it takes none, NULL if it was not given.
    const char *(*option)(const void *options, const char *name);
    const void *options;
} OutputSettings;

// `folders` are the piece's sample folders. Free it with outputs_close. NULL on failure.
Outputs *outputs_open(const OutputSettings *settings, const Strings *folders, Failure *failure);
