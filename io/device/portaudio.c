// Every system of sound but JACK, through PortAudio.
#include "io/device/connection.h"
#include "io/device/device.h"
#include "io/names.h"
#include "io/quiet.h"

#include <math.h>
#include <portaudio.h>
#include <strings.h>

#if __has_include(<pa_linux_alsa.h>) && defined(__linux__)
#include <pa_linux_alsa.h>
#define HAS_ALSA
#endif

typedef struct {
    Connection connection;
    PaStream *handle;
    int channels;
    double latency;
} PortAudioConnection;

static int fill_buffer(const void *input, void *output, unsigned long count,
                       const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                       void *context) {
    (void)input;
    PortAudioConnection *own = context;
    // The callback's own figure is the better one, where the system gives it.
    double ahead = time->outputBufferDacTime - time->currentTime;
    ahead = ahead > 0 && ahead < 2 * BUFFER_SECONDS_MAX ? ahead : own->latency;
    bool underflow = flags & paOutputUnderflow;
    if (own->channels > 1) {
        connection_fill(context, output, count, ahead, underflow);
        return paContinue;
    }
    enum { PIECE = 2048 };
    float frames[PIECE][2], *mono = output;
    for (size_t done = 0; done < count; done++) {
        if (done % PIECE == 0)
            connection_fill(context, frames[0], MIN_OF(count - done, PIECE),
                            ahead + (double)done / (double)own->connection.rate,
                            underflow && done == 0);
        mono[done] = (frames[done % PIECE][0] + frames[done % PIECE][1]) / 2;
    }
    return paContinue;
}

static void note_finished(void *connection) {
    ((Connection *)connection)->lost = true;
}

// Whoever has started JACK means it to be used, and it holds the card that ALSA would open.
static PaDeviceIndex default_device(void) {
    PaHostApiIndex jack = Pa_HostApiTypeIdToHostApiIndex(paJACK);
    PaDeviceIndex found = jack >= 0 ? Pa_GetHostApiInfo(jack)->defaultOutputDevice : paNoDevice;
    return found != paNoDevice ? found : Pa_GetDefaultOutputDevice();
}

static PaDeviceIndex find_device(const char *name, bool exactly) {
    char *end;
    long number = strtol(name, &end, 10);
    bool by_number = !exactly && end > name && *end == '\0';
    PaDeviceIndex found = paNoDevice;
    for (PaDeviceIndex i = 0; i < Pa_GetDeviceCount(); i++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(i);
        if (info->maxOutputChannels == 0)
            continue;
        if (by_number ? number == i : strcasecmp(info->name, name) == 0)
            return i;
        if (!by_number && !exactly && found == paNoDevice && name_holds(info->name, name))
            found = i;
    }
    return found;
}

static bool succeeded(const Connection *connection, PaError error, Failure *failure) {
    return error == paNoError ||
           failure_set(failure, NOWHERE, "cannot open the sound device '%s': %s", connection->name,
                       Pa_GetErrorText(error));
}

static bool start(Connection *connection, Failure *failure) {
    return succeeded(connection, Pa_StartStream(((PortAudioConnection *)connection)->handle),
                     failure);
}

static void close_stream(Connection *connection) {
    PaStream *handle = ((PortAudioConnection *)connection)->handle;
    if (handle) {
        Pa_AbortStream(handle);
        Pa_CloseStream(handle);
    }
    Pa_Terminate();
    free(connection->name);
    free(connection);
}

static Connection *open_stream(PaDeviceIndex index, const DeviceRequest *request,
                               Failure *failure) {
    static const DeviceDriver driver = {start, close_stream, .silence_seconds_max = 0.5};
    const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
    PortAudioConnection *own = NEW(PortAudioConnection, 1);
    Connection *connection = &own->connection;
    *connection = (Connection){&driver, strdup(info->name),
                               request->rate > 0 ? request->rate : llround(info->defaultSampleRate),
                               .buffer = request->buffer, request->channels};
    own->channels = MIN_OF(info->maxOutputChannels, (int)request->channels);
    if (request->channels > 2 && (size_t)own->channels < request->channels) {
        failure_set(failure, NOWHERE, "the sound device '%s' has %d channels, not %zu", info->name,
                    own->channels, request->channels);
        close_stream(connection);
        return NULL;
    }
    PaStreamParameters output = {index, own->channels, paFloat32, request->buffer, NULL};
    PaError error = Pa_OpenStream(&own->handle, NULL, &output, (double)connection->rate,
                                  paFramesPerBufferUnspecified, paNoFlag, fill_buffer, own);
    if (!succeeded(connection, error, failure)) {
        own->handle = NULL;
        close_stream(connection);
        return NULL;
    }
    own->latency = Pa_GetStreamInfo(own->handle)->outputLatency;
    Pa_SetStreamFinishedCallback(own->handle, note_finished);
#ifdef HAS_ALSA
    // If the user may not have that priority, the thread runs without.
    if (Pa_GetHostApiInfo(info->hostApi)->type == paALSA)
        PaAlsa_EnableRealtimeScheduling(own->handle, true);
#endif
    return connection;
}

static bool initialise(Failure *failure) {
    quiet_alsa();
    PaError error = Pa_Initialize();
    return error == paNoError ||
           failure_set(failure, NOWHERE, "cannot use sound devices: %s", Pa_GetErrorText(error));
}

Connection *portaudio_connection_open(const DeviceRequest *request, Failure *failure) {
    if (!initialise(failure))
        return NULL;
    const char *name = request->name;
    PaDeviceIndex index = name ? find_device(name, request->exactly) : default_device();
    const PaDeviceInfo *info = index == paNoDevice ? NULL : Pa_GetDeviceInfo(index);
    if (info && Pa_GetHostApiInfo(info->hostApi)->type != paJACK)
        return open_stream(index, request, failure);
    char *client = info ? strdup(info->name) : NULL;
    Pa_Terminate();
    Connection *connection =
        client ? jack_connection_open(client, request->channels, failure) : NULL;
    if (!client && name)
        failure_set(failure, NOWHERE,
                    "there is no sound device '%s'; `petrichor devices` lists them", name);
    else if (!client)
        failure_set(failure, NOWHERE,
                    "there is no sound device; `petrichor render FILE -o OUT.wav` makes a "
                    "file instead, and `play --dirt` plays through SuperDirt");
    free(client);
    return connection;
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
