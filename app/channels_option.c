#include "app/channels_option.h"

#include "app/terminal.h"
#include "audio/mix/mixer.h"

bool read_channels(const Arguments *arguments, size_t *channels) {
    int64_t count = (int64_t)*channels;
    if (!argument_integer(arguments, "--channels", 2, CHANNELS_MAX, &count))
        return false;
    *channels = (size_t)count;
    return count % 2 == 0 || refuse("--channels takes an even number, since each orbit is stereo");
}
