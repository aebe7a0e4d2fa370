#include "io/midi/output.h"

#include "audio/midi/keyboard.h"
#include "io/midi/port.h"
#include "system/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { PULSES_PER_CYCLE = 96, CLOCK_PULSE = 0xF8, CLOCK_START = 0xFA, CLOCK_STOP = 0xFC };

// A follower that is out by this many pulses or fewer is put right without being stopped.
enum { PULSES_MENDED_MAX = 12 };

// A note ends this early, so that it is over before one that follows it exactly.
static const double END_EARLY_SECONDS = 0.0005;
// JACK sends on its next period, and drops what is unsent when the port closes.
static const double DRAIN_SECONDS = 0.1;
// RtMidi waits for ever for room once the JACK server has gone.
static const double CLOSE_SECONDS_MAX = 1;

typedef enum { CUE_PULSE, CUE_END, CUE_START } CueKind;

typedef struct {
    double due;
    int64_t number; // an event's origin, or a pulse's count from cycle 0
    CueKind kind;
    uint64_t serial;
    MidiEvent event;
} Cue;

struct MidiOutput {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    VEC(Cue) cues; // a heap
    uint64_t serial;
    bool hushed, closing;

    pthread_t thread;
    atomic_bool finished;
    // Only the thread touches these, and without the lock, so a stuck port holds up nothing else.
    MidiPort *port;
    Keyboard keyboard;
    bool clock_running;
    int64_t last_pulse;
};

// As pthread_cond_timedwait wants it.
static struct timespec wall_time_in(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    seconds += 1e-9 * (double)now.tv_nsec;
    return (struct timespec){now.tv_sec + (time_t)seconds,
                             (long)((seconds - floor(seconds)) * 1e9)};
}

static bool comes_before(const Cue *a, const Cue *b) {
    if (a->due != b->due)
        return a->due < b->due;
    return a->kind != b->kind ? a->kind < b->kind : a->serial < b->serial;
}

static void heap_add(MidiOutput *output, Cue cue) {
    VEC_PUSH(output->cues, cue);
    Cue *cues = output->cues.items;
    size_t place = output->cues.count - 1;
    for (; place > 0 && comes_before(&cue, &cues[(place - 1) / 2]); place = (place - 1) / 2)
        cues[place] = cues[(place - 1) / 2];
    cues[place] = cue;
}

static Cue heap_take(MidiOutput *output) {
    Cue *cues = output->cues.items;
    size_t count = --output->cues.count, place = 0;
    Cue first = cues[0], last = cues[count];
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && comes_before(&cues[child + 1], &cues[child]);
        if (!comes_before(&cues[child], &last))
            break;
        cues[place] = cues[child];
    }
    cues[place] = last;
    return first;
}

// Drops the cues of the kinds in a bit set whose numbers are `first` or more.
static void heap_drop(MidiOutput *output, unsigned kinds, int64_t first) {
    size_t count = output->cues.count;
    output->cues.count = 0;
    for (size_t i = 0; i < count; i++) {
        Cue cue = output->cues.items[i];
        if (!(kinds >> cue.kind & 1) || cue.number < first)
            heap_add(output, cue);
    }
}

static void send_to_port(void *port, const uint8_t *bytes, size_t length) {
    midi_port_send(port, bytes, length);
}

static void send_byte(MidiOutput *output, uint8_t byte) {
    midi_port_send(output->port, &byte, 1);
}

// Followers find the bar by counting pulses. So a few that come twice or out of turn, as when the
// device's clock slips, are put right. After a jump to another part of the bar, followers are
// stopped until the next downbeat.
static void send_pulse(MidiOutput *output, int64_t pulse) {
    int64_t missed = pulse - output->last_pulse - 1;
    if (output->clock_running && llabs(missed) <= PULSES_MENDED_MAX) {
        for (; output->last_pulse < pulse; output->last_pulse++)
            send_byte(output, CLOCK_PULSE);
        return;
    }
    if (output->clock_running && missed % PULSES_PER_CYCLE != 0) {
        send_byte(output, CLOCK_STOP);
        output->clock_running = false;
    }
    if (!output->clock_running && pulse % PULSES_PER_CYCLE == 0) {
        send_byte(output, CLOCK_START);
        output->clock_running = true;
    }
    send_byte(output, CLOCK_PULSE);
    output->last_pulse = pulse;
}

static void perform(MidiOutput *output, const Cue *cue) {
    if (cue->kind == CUE_START)
        keyboard_start(&output->keyboard, &cue->event, cue->due);
    else if (cue->kind == CUE_END)
        keyboard_end(&output->keyboard, &cue->event);
    else
        send_pulse(output, cue->number);
}

// Holding the lock, which it lets go of while it sends or waits.
static void step(MidiOutput *output) {
    double wait = output->cues.count > 0 ? output->cues.items[0].due - monotonic_seconds() : 1;
    if (output->hushed) {
        output->hushed = false;
        pthread_mutex_unlock(&output->lock);
        keyboard_release_all(&output->keyboard);
        pthread_mutex_lock(&output->lock);
    } else if (wait > 0) {
        struct timespec until = wall_time_in(fmin(wait, 1));
        pthread_cond_timedwait(&output->changed, &output->lock, &until);
    } else {
        Cue cue = heap_take(output);
        if (cue.kind == CUE_START && cue.event.key != MIDI_NONE) {
            Cue end = cue;
            end.kind = CUE_END;
            end.due += fmax(cue.event.length - END_EARLY_SECONDS, cue.event.length / 2);
            heap_add(output, end);
        }
        pthread_mutex_unlock(&output->lock);
        perform(output, &cue);
        pthread_mutex_lock(&output->lock);
    }
}

static void *run(void *context) {
    MidiOutput *output = context;
    pthread_mutex_lock(&output->lock);
    while (!output->closing)
        step(output);
    pthread_mutex_unlock(&output->lock);
    keyboard_release_all(&output->keyboard);
    if (output->clock_running)
        send_byte(output, CLOCK_STOP);
    sleep_seconds(DRAIN_SECONDS);
    output->finished = true;
    return NULL;
}

static void output_free(MidiOutput *output) {
    midi_port_close(output->port, MIDI_OUTPUT);
    pthread_cond_destroy(&output->changed);
    pthread_mutex_destroy(&output->lock);
    VEC_FREE(output->cues);
    free(output);
}

MidiOutput *midi_output_open(const char *port, Failure *failure) {
    MidiPort *opened = midi_port_open(MIDI_OUTPUT, port, failure);
    if (!opened)
        return NULL;
    MidiOutput *output = NEW(MidiOutput, 1);
    output->keyboard.context = output->port = opened;
    output->keyboard.send = send_to_port;
    pthread_mutex_init(&output->lock, NULL);
    pthread_cond_init(&output->changed, NULL);
    if (pthread_create(&output->thread, NULL, run, output) == 0)
        return output;
    output_free(output);
    failure_set(failure, NOWHERE, "cannot start a thread for MIDI");
    return NULL;
}

static void unlock_and_wake(MidiOutput *output) {
    pthread_cond_signal(&output->changed);
    pthread_mutex_unlock(&output->lock);
}

void midi_output_close(MidiOutput *output) {
    if (!output)
        return;
    pthread_mutex_lock(&output->lock);
    output->closing = true;
    unlock_and_wake(output);
    for (double limit = monotonic_seconds() + CLOSE_SECONDS_MAX;
         !output->finished && monotonic_seconds() < limit;)
        sleep_seconds(DRAIN_SECONDS / 10);
    if (!output->finished) {
        pthread_detach(output->thread); // it still uses the output, which must be left to it
        return;
    }
    pthread_join(output->thread, NULL);
    output_free(output);
}

static bool enqueue(MidiOutput *output, Cue cue) {
    pthread_mutex_lock(&output->lock);
    bool fits = output->cues.count < MIDI_WAITING_MAX && isfinite(cue.due);
    cue.serial = output->serial++;
    if (fits)
        heap_add(output, cue);
    unlock_and_wake(output);
    return fits;
}

bool midi_output_play(MidiOutput *output, const MidiEvent *event, int64_t origin, double time) {
    return enqueue(output, (Cue){time + event->shift, origin, CUE_START, .event = *event});
}

void midi_output_clock(MidiOutput *output, Span span, double time, double cps) {
    int64_t end = rat_ceil(rat_mul(span.end, rat_int(PULSES_PER_CYCLE)));
    Rat first = rat_mul(span.begin, rat_int(PULSES_PER_CYCLE));
    for (int64_t pulse = rat_ceil(first); pulse < end; pulse++) {
        double due = time + ((double)pulse - rat_to_double(first)) / PULSES_PER_CYCLE / cps;
        if (!enqueue(output, (Cue){.due = due, .number = pulse, .kind = CUE_PULSE}))
            return;
    }
}

static void cancel(MidiOutput *output, CueKind kind, int64_t first) {
    pthread_mutex_lock(&output->lock);
    heap_drop(output, 1U << kind, first);
    unlock_and_wake(output);
}

void midi_output_cancel(MidiOutput *output, int64_t origin) {
    cancel(output, CUE_START, origin);
}

void midi_output_cancel_clock(MidiOutput *output, Rat cycle) {
    cancel(output, CUE_PULSE, rat_ceil(rat_mul(cycle, rat_int(PULSES_PER_CYCLE))));
}

void midi_output_hush(MidiOutput *output) {
    pthread_mutex_lock(&output->lock);
    heap_drop(output, 1 << CUE_START | 1 << CUE_END, INT64_MIN);
    output->hushed = true;
    unlock_and_wake(output);
}
