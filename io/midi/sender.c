#include "io/midi/sender.h"

#include "audio/midi/keyboard.h"
#include "engine/base/heap.h"
#include "io/midi/port.h"
#include "system/clock.h"
#include "system/platform.h"
#include "system/thread.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

// A follower that is out by this many pulses or fewer is put right without being stopped.
enum { PULSES_MENDED_MAX = 12 };

// A note ends this early, so that it is over before one that follows it exactly.
static const double END_EARLY_SECONDS = 0.0005;
// JACK sends on its next period, and drops what is unsent when the port closes.
static const double DRAIN_SECONDS = 0.1;
// RtMidi waits for ever for room once the JACK server has gone.
static const double CLOSE_SECONDS_MAX = 1;

typedef enum { CUE_PULSE, CUE_END, CUE_START } MidiCueKind;

typedef struct {
    double due;
    int64_t number; // an event's origin, or a pulse's count from cycle 0
    MidiCueKind kind;
    uint64_t serial;
    MidiEvent event;
} MidiCue;

struct MidiSender {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    VEC(MidiCue) cues; // a heap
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

static bool comes_before(const MidiCue *a, const MidiCue *b) {
    if (a->due != b->due)
        return a->due < b->due;
    return a->kind != b->kind ? a->kind < b->kind : a->serial < b->serial;
}

// Drops the cues of the kinds in a bit set whose numbers are `first` or more.
static void heap_drop(MidiSender *sender, unsigned kinds, int64_t first) {
    size_t count = sender->cues.count;
    sender->cues.count = 0;
    for (size_t i = 0; i < count; i++) {
        MidiCue cue = sender->cues.items[i];
        if (!(kinds >> cue.kind & 1) || cue.number < first)
            HEAP_PUSH(sender->cues, comes_before, cue);
    }
}

static void send_to_port(void *port, const uint8_t *bytes, size_t length) {
    midi_port_send(port, bytes, length);
}

static void send_byte(MidiSender *sender, uint8_t byte) {
    midi_port_send(sender->port, &byte, 1);
}

// Followers find the bar by counting pulses. So a few that come twice or out of turn, as when the
// device's clock slips, are put right. After a jump to another part of the bar, followers are
// stopped until the next downbeat.
static void send_pulse(MidiSender *sender, int64_t pulse) {
    int64_t missed = pulse - sender->last_pulse - 1;
    if (sender->clock_running && llabs(missed) <= PULSES_MENDED_MAX) {
        for (; sender->last_pulse < pulse; sender->last_pulse++)
            send_byte(sender, MIDI_CLOCK_PULSE);
        return;
    }
    if (sender->clock_running && missed % MIDI_PULSES_PER_CYCLE != 0) {
        send_byte(sender, MIDI_CLOCK_STOP);
        sender->clock_running = false;
    }
    if (!sender->clock_running && pulse % MIDI_PULSES_PER_CYCLE == 0) {
        send_byte(sender, MIDI_CLOCK_START);
        sender->clock_running = true;
    }
    send_byte(sender, MIDI_CLOCK_PULSE);
    sender->last_pulse = pulse;
}

static void perform(MidiSender *sender, const MidiCue *cue) {
    if (cue->kind == CUE_START)
        keyboard_start(&sender->keyboard, &cue->event, cue->due);
    else if (cue->kind == CUE_END)
        keyboard_end(&sender->keyboard, &cue->event);
    else
        send_pulse(sender, cue->number);
}

// Holding the lock, which it lets go of while it sends or waits.
static void step(MidiSender *sender) {
    double wait = sender->cues.count > 0 ? sender->cues.items[0].due - monotonic_seconds() : 1;
    if (sender->hushed) {
        sender->hushed = false;
        pthread_mutex_unlock(&sender->lock);
        keyboard_release_all(&sender->keyboard);
        pthread_mutex_lock(&sender->lock);
    } else if (wait > 0) {
        condition_wait(&sender->changed, &sender->lock, fmin(wait, 1));
    } else {
        MidiCue cue = HEAP_POP(sender->cues, comes_before);
        if (cue.kind == CUE_START && cue.event.key != MIDI_NONE) {
            MidiCue end = cue;
            end.kind = CUE_END;
            end.due += fmax(cue.event.length - END_EARLY_SECONDS, cue.event.length / 2);
            HEAP_PUSH(sender->cues, comes_before, end);
        }
        pthread_mutex_unlock(&sender->lock);
        perform(sender, &cue);
        pthread_mutex_lock(&sender->lock);
    }
}

static void *run(void *context) {
    MidiSender *sender = context;
    pthread_mutex_lock(&sender->lock);
    while (!sender->closing)
        step(sender);
    pthread_mutex_unlock(&sender->lock);
    keyboard_release_all(&sender->keyboard);
    if (sender->clock_running)
        send_byte(sender, MIDI_CLOCK_STOP);
    sleep_seconds(DRAIN_SECONDS);
    sender->finished = true;
    return NULL;
}

static void sender_free(MidiSender *sender) {
    midi_port_close(sender->port);
    pthread_cond_destroy(&sender->changed);
    pthread_mutex_destroy(&sender->lock);
    VEC_FREE(sender->cues);
    free(sender);
}

MidiSender *midi_sender_open(const char *port, Failure *failure) {
    MidiPort *opened = midi_port_open(MIDI_OUTPUT, port, failure);
    if (!opened)
        return NULL;
    MidiSender *sender = NEW(MidiSender, 1);
    sender->keyboard.context = sender->port = opened;
    sender->keyboard.send = send_to_port;
    pthread_mutex_init(&sender->lock, NULL);
    condition_init(&sender->changed);
    sender->thread = thread_start(run, sender);
    return sender;
}

static void unlock_and_wake(MidiSender *sender) {
    pthread_cond_signal(&sender->changed);
    pthread_mutex_unlock(&sender->lock);
}

void midi_sender_close(MidiSender *sender) {
    pthread_mutex_lock(&sender->lock);
    sender->closing = true;
    unlock_and_wake(sender);
    for (double limit = monotonic_seconds() + CLOSE_SECONDS_MAX;
         !sender->finished && monotonic_seconds() < limit;)
        sleep_seconds(DRAIN_SECONDS / 10);
    if (!sender->finished) {
        pthread_detach(sender->thread); // it still uses the sender, which must be left to it
        return;
    }
    pthread_join(sender->thread, NULL);
    sender_free(sender);
}

static bool enqueue(MidiSender *sender, MidiCue cue) {
    pthread_mutex_lock(&sender->lock);
    bool fits = sender->cues.count < MIDI_WAITING_MAX && isfinite(cue.due);
    cue.serial = sender->serial++;
    if (fits)
        HEAP_PUSH(sender->cues, comes_before, cue);
    unlock_and_wake(sender);
    return fits;
}

bool midi_sender_play(MidiSender *sender, const MidiEvent *event, int64_t origin, double time) {
    return enqueue(sender, (MidiCue){time + event->shift, origin, CUE_START, .event = *event});
}

void midi_sender_clock(MidiSender *sender, Span span, double time, double cps) {
    int64_t end = rat_ceil(rat_mul(span.end, rat_int(MIDI_PULSES_PER_CYCLE)));
    Rat first = rat_mul(span.begin, rat_int(MIDI_PULSES_PER_CYCLE));
    for (int64_t pulse = rat_ceil(first); pulse < end; pulse++) {
        double due = time + ((double)pulse - rat_to_double(first)) / MIDI_PULSES_PER_CYCLE / cps;
        if (!enqueue(sender, (MidiCue){.due = due, .number = pulse, .kind = CUE_PULSE}))
            return;
    }
}

static void cancel(MidiSender *sender, MidiCueKind kind, int64_t first) {
    pthread_mutex_lock(&sender->lock);
    heap_drop(sender, 1U << kind, first);
    unlock_and_wake(sender);
}

void midi_sender_cancel(MidiSender *sender, int64_t origin) {
    cancel(sender, CUE_START, origin);
}

void midi_sender_cancel_clock(MidiSender *sender, Rat cycle) {
    cancel(sender, CUE_PULSE, rat_ceil(rat_mul(cycle, rat_int(MIDI_PULSES_PER_CYCLE))));
}

void midi_sender_hush(MidiSender *sender) {
    pthread_mutex_lock(&sender->lock);
    heap_drop(sender, 1 << CUE_START | 1 << CUE_END, INT64_MIN);
    sender->hushed = true;
    unlock_and_wake(sender);
}
