// The sampler, on a sound device.
#include "engine/piece/built_in_folder.h"
#include "io/backends.h"
#include "io/files/sound_decoder.h"
#include "live/outputs/sampler_output.h"

bool wants_built_in_kit(const Strings *folders) {
    VEC_EACH (folder, *folders)
        if (strcmp(*folder, BUILT_IN_FOLDER) == 0)
            return true;
    return false;
}

bool sampler_output_open(OutputContext *opening, Failure *failure) {
    const OutputSettings *settings = opening->settings;
    if (!settings->sampler && !(settings->dirt && wants_built_in_kit(opening->folders)))
        return true;
    DeviceSettings wanted = {settings->device, settings->buffer, MAX_OF(settings->channels, 2),
                             settings->tapped};
    // Where it would only fill in for SuperDirt, the music can do without a device.
    Device *device = opening->device =
        device_open(&wanted, settings->sampler ? failure : &(Failure){0});
    if (!device)
        return !settings->sampler;
    return sampler_output_add(opening->outputs, device_stream(device), (double)device_rate(device),
                              &sound_file_decoder, opening->folders, failure);
}
