#include "io/device/device.h"

#include "io/names.h"
#include "io/quiet.h"
#include "system/clock.h"
#include "system/prefault.h"

#include <math.h>
#include <portaudio.h>
#include <pthread.h>
#include <stdatomic.h>
#include <strings.h>

#if __has_include(<pa_linux_alsa.h>) && defined(__linux__)
#include <pa_linux_alsa.h>
#define HAS_ALSA
#endif

// Far longer than any device's buffer.
#define SILENCE_SECONDS_MAX 2.0
// An idle PulseAudio sink can take two seconds to start.
#define WAKING_SECONDS_MAX 4.0
#define CLOSING_SECONDS_MAX 1.0

struct Device {
    PaStream *handle;
    Stream *stream;
    char *name;
    int64_t rate;
    int channels;
    double buffer, latency;
    int64_t frames_given;
    _Atomic double origin;
    _Atomic int64_t underflows;
    int64_t last_pulled;
    double started_at, last_checked, silent_seconds;
    atomic_bool closing, closed;
};

// For a JACK port with no latency, PortAudio's unsigned sum comes to about a day.
static bool is_likely_latency(double seconds) {
    return seconds > 0 && seconds < SILENCE_SECONDS_MAX;
}

// PortAudio's figure for the whole stream is a period short under JACK, and does not allow for a
// period that is split between callbacks. The callback's own is right, where there is one. Reading
// the monotonic clock is no system call.
static void note_time(Device *device, const PaStreamCallbackTimeInfo *time, size_t count) {
    double ahead = time->outputBufferDacTime - time->currentTime;
    device->origin = monotonic_seconds() + (is_likely_latency(ahead) ? ahead : device->latency) -
                     (double)device->frames_given / (double)device->rate;
    device->frames_given += (int64_t)count;
}

// Not inlined, so that the pages are those below the callback's own frame.
__attribute__((noinline)) static void prefault_stack(void) {
    char stack[32 << 10] = "";
    memory_prefault(stack, sizeof stack);
}

static int fill_buffer(const void *input, void *output, unsigned long count,
                       const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                       void *context) {
    (void)input;
    Device *device = context;
    if (device->closing) {
        memset(output, 0, count * (size_t)device->channels * sizeof(float));
        return paContinue;
    }
    if (device->frames_given == 0)
        prefault_stack();
    // An underflow is counted after the time is noted, so that whoever sees it finds the new time.
    bool underflow = device->frames_given > 0 && flags & paOutputUnderflow;
    note_time(device, time, count);
    device->underflows += underflow;
    if (device->channels == 2) {
        stream_pull(device->stream, output, count);
        return paContinue;
    }
    enum { PIECE = 2048 };
    float frames[PIECE][2], *mono = output;
    for (size_t done = 0; done < count; done++) {
        if (done % PIECE == 0)
            stream_pull(device->stream, frames[0], MIN_OF(count - done, PIECE));
        mono[done] = (frames[done % PIECE][0] + frames[done % PIECE][1]) / 2;
    }
    return paContinue;
}

// Whoever has started JACK means it to be used, and it holds the card that ALSA would open.
static PaDeviceIndex default_device(void) {
    PaHostApiIndex jack = Pa_HostApiTypeIdToHostApiIndex(paJACK);
    PaDeviceIndex found = jack >= 0 ? Pa_GetHostApiInfo(jack)->defaultOutputDevice : paNoDevice;
    return found != paNoDevice ? found : Pa_GetDefaultOutputDevice();
}

static PaDeviceIndex find_device(const char *name) {
    char *end;
    long number = strtol(name, &end, 10);
    bool by_number = end > name && *end == '\0';
    PaDeviceIndex found = paNoDevice;
    for (PaDeviceIndex i = 0; i < Pa_GetDeviceCount(); i++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(i);
        if (info->maxOutputChannels == 0)
            continue;
        if (by_number ? number == i : strcasecmp(info->name, name) == 0)
            return i;
        if (!by_number && found == paNoDevice && name_holds(info->name, name))
            found = i;
    }
    return found;
}

static bool start(Device *device, const DeviceSettings *settings, Failure *failure) {
    const char *name = settings->name;
    PaDeviceIndex index = name ? find_device(name) : default_device();
    if (index == paNoDevice && name)
        return failure_set(failure, NOWHERE,
                           "there is no sound device '%s'; `petrichor devices` lists them", name);
    if (index == paNoDevice)
        return failure_set(failure, NOWHERE,
                           "there is no sound device; `petrichor render FILE -o OUT.wav` makes a "
                           "file instead, and `play --dirt` plays through SuperDirt");
    const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
    device->name = strdup(info->name);
    device->rate = llround(info->defaultSampleRate);
    device->channels = MIN_OF(info->maxOutputChannels, 2);
    device->stream = stream_new((double)device->rate, true, settings->tapped);
    PaHostApiTypeId system = Pa_GetHostApiInfo(info->hostApi)->type;
    if (system != paJACK)
        device->buffer = settings->buffer > 0 ? settings->buffer : BUFFER_SECONDS_DEFAULT;
    stream_expect_burst(device->stream, (int64_t)(device->buffer * info->defaultSampleRate));
    PaStreamParameters output = {index, device->channels, paFloat32, device->buffer, NULL};
    PaError error = Pa_OpenStream(&device->handle, NULL, &output, info->defaultSampleRate,
                                  paFramesPerBufferUnspecified, paNoFlag, fill_buffer, device);
    if (error == paNoError) {
        double latency = Pa_GetStreamInfo(device->handle)->outputLatency;
        device->latency = is_likely_latency(latency) ? latency : 0;
#ifdef HAS_ALSA
        // If the user may not have that priority, the thread runs without.
        if (system == paALSA)
            PaAlsa_EnableRealtimeScheduling(device->handle, true);
#endif
        program_prefault();
        error = Pa_StartStream(device->handle);
    }
    if (error != paNoError)
        return failure_set(failure, NOWHERE, "cannot open the sound device '%s': %s", info->name,
                           Pa_GetErrorText(error));
    device->last_checked = device->started_at = monotonic_seconds();
    return true;
}

static bool initialise(Failure *failure) {
    quiet_alsa();
    PaError error = Pa_Initialize();
    return error == paNoError ||
           failure_set(failure, NOWHERE, "cannot use sound devices: %s", Pa_GetErrorText(error));
}

static void device_free(Device *device) {
    if (device->stream)
        stream_free(device->stream);
    free(device->name);
    free(device);
}

Device *device_open(const DeviceSettings *settings, Failure *failure) {
    Device *device = NEW(Device, 1);
    device->origin = NAN;
    int quiet = quiet_begin();
    bool initialised = initialise(failure);
    bool started = initialised && start(device, settings, failure);
    if (initialised && !started)
        Pa_Terminate();
    quiet_end(quiet);
    if (started)
        return device;
    device_free(device);
    return NULL;
}

static void *shut_down(void *context) {
    Device *device = context;
    Pa_AbortStream(device->handle);
    Pa_CloseStream(device->handle);
    Pa_Terminate();
    device->closed = true;
    return NULL;
}

// PortAudio waits for ever for a server that is gone. So another thread does the waiting, and if it
// does not come back, the device is left to it until the process ends.
void device_close(Device *device) {
    int quiet = quiet_begin();
    device->closing = true;
    pthread_t closer;
    if (pthread_create(&closer, NULL, shut_down, device) == 0) {
        bool dead = device->silent_seconds > SILENCE_SECONDS_MAX;
        double deadline = monotonic_seconds() + (dead ? 0 : CLOSING_SECONDS_MAX);
        while (!device->closed && monotonic_seconds() < deadline)
            sleep_seconds(0.002);
        if (device->closed) {
            pthread_join(closer, NULL);
            device_free(device);
        } else {
            pthread_detach(closer);
        }
    }
    quiet_end(quiet);
}

Stream *device_stream(const Device *device) {
    return device->stream;
}

const char *device_name(const Device *device) {
    return device->name;
}

int64_t device_rate(const Device *device) {
    return device->rate;
}

double device_origin(const Device *device) {
    return device->origin;
}

double device_buffer(const Device *device) {
    return device->buffer;
}

int64_t device_underflows(const Device *device) {
    return device->underflows;
}

double device_load(const Device *device) {
    return Pa_GetStreamCpuLoad(device->handle);
}

bool device_is_alive(Device *device, double now) {
    // A long gap between two checks means that this whole process was stopped, not the device.
    const double gap_counted_max = 0.1;
    int64_t pulled = stream_status(device->stream).pulled;
    device->silent_seconds += fmin(now - device->last_checked, gap_counted_max);
    if (pulled != device->last_pulled)
        device->silent_seconds = 0;
    device->last_pulled = pulled;
    device->last_checked = now;
    return device->silent_seconds <= SILENCE_SECONDS_MAX ||
           now < device->started_at + WAKING_SECONDS_MAX;
}

bool devices_list(void (*visit)(void *context, const DeviceInfo *device), void *context,
                  Failure *failure) {
    int quiet = quiet_begin();
    bool initialised = initialise(failure);
    for (PaDeviceIndex i = 0; initialised && i < Pa_GetDeviceCount(); i++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(i);
        if (info->maxOutputChannels > 0)
            visit(context, &(DeviceInfo){i, info->name, Pa_GetHostApiInfo(info->hostApi)->name,
                                         info->maxOutputChannels, info->defaultSampleRate,
                                         i == default_device()});
    }
    if (initialised)
        Pa_Terminate();
    quiet_end(quiet);
    return initialised;
}
