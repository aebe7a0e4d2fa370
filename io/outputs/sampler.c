// The sampler, on a sound device.
#include "io/backends.h"
#include "io/files/sound_decoder.h"
#include "live/outputs/sampler_output.h"

bool sampler_output_open(Opening *opening, Failure *failure) {
    const OutputSettings *settings = opening->settings;
    if (!settings->sampler)
        return true;
    Device *device = opening->device = device_open(settings->device, settings->tapped, failure);
    return device &&
           sampler_output_add(opening->outputs, device_stream(device), (double)device_rate(device),
                              &sound_file_decoder, opening->folders, failure);
}
