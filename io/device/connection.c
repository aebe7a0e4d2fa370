#include "io/device/connection.h"

#include "system/clock.h"
#include "system/prefault.h"

enum { DETACHED, ATTACHED, PULLING };

// The load is a mean over about this long.
#define LOAD_SECONDS 0.25

void connection_attach(Connection *connection, Playback *playback, int64_t joins_at) {
    assert(connection->state == DETACHED);
    connection->playback = playback;
    connection->joins_at = joins_at;
    connection->state = ATTACHED;
}

void connection_detach(Connection *connection) {
    for (int seen = ATTACHED;
         !atomic_compare_exchange_strong(&connection->state, &seen, DETACHED) && seen == PULLING;
         seen = ATTACHED)
        sleep_seconds(0.001);
}

// Not inlined, so that the pages are those below the callback's own frame.
__attribute__((noinline)) static void prefault_stack(void) {
    char stack[32 << 10] = "";
    memory_prefault(stack, sizeof stack);
}

// Reading the monotonic clock is no system call.
void connection_fill(Connection *connection, float *frames, size_t count, double ahead,
                     bool underflow) {
    double began = monotonic_seconds(), rate = (double)connection->rate;
    int64_t first = connection->frames;
    if (first == 0)
        prefault_stack();
    connection->origin = began + ahead - (double)first / rate;
    connection->frames += (int64_t)count;
    int seen = ATTACHED;
    bool attached = atomic_compare_exchange_strong(&connection->state, &seen, PULLING);
    size_t silent =
        attached ? MIN_OF((size_t)MAX_OF(connection->joins_at - first, 0), count) : count;
    memset(frames, 0, connection->channels * silent * sizeof *frames);
    if (silent < count) {
        Playback *playback = connection->playback;
        playback->origin = began + ahead - (double)(playback->frames - (int64_t)silent) / rate;
        // After the time, so that whoever sees the underflow finds the new time.
        playback->underflows += underflow && playback->frames > 0;
        playback->frames += (int64_t)(count - silent);
        stream_pull(playback->stream, frames + connection->channels * silent, count - silent);
        double seconds = (double)count / rate, load = playback->load;
        playback->load =
            load + (monotonic_seconds() - began - load * seconds) / (LOAD_SECONDS + seconds);
    }
    if (attached)
        connection->state = ATTACHED;
}
