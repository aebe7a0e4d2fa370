#include "audio/midi/file.h"

#include "audio/midi/keyboard.h"
#include "audio/schedule/tempo_pattern.h"

#include <math.h>

enum {
    TICKS_PER_CYCLE = 4 * MIDI_TICKS_PER_QUARTER,
    WAIT_MAX = 0x0FFFFFFF,
    TEMPO_MAX = 0xFFFFFF, // microseconds a quarter
    TRACKS_MAX = 0x7FFF,
    META = 0xFF,
    META_NAME = 0x03,
    META_END = 0x2F,
    META_TEMPO = 0x51,
    META_METRE = 0x58,
};

typedef struct {
    Bytes *bytes;
    size_t start;
    uint32_t tick, written_tick;
} MidiTrack;

static void put_number(Bytes *bytes, uint32_t number, int width) {
    while (width-- > 0)
        VEC_PUSH(*bytes, (uint8_t)(number >> (8 * width)));
}

static void put_variable(Bytes *bytes, uint32_t number) {
    for (int shift = 21; shift > 0; shift -= 7)
        if (number >> shift)
            VEC_PUSH(*bytes, (uint8_t)(number >> shift | 0x80));
    VEC_PUSH(*bytes, (uint8_t)(number & 0x7F));
}

static void put_message(void *context, const uint8_t *message, size_t length) {
    MidiTrack *track = context;
    put_variable(track->bytes, track->tick - track->written_tick);
    track->written_tick = track->tick;
    VEC_APPEND(*track->bytes, message, length);
}

static void put_meta(MidiTrack *track, uint8_t kind, const void *data, size_t length) {
    put_message(track, (const uint8_t[]){META, kind}, 2);
    put_variable(track->bytes, (uint32_t)length);
    VEC_APPEND(*track->bytes, (const uint8_t *)data, length);
}

static MidiTrack begin_track(Bytes *bytes) {
    VEC_APPEND(*bytes, "MTrk\0\0\0\0", 8);
    return (MidiTrack){.bytes = bytes, .start = bytes->count};
}

static void end_track(MidiTrack *track, uint32_t last_tick) {
    track->tick = MAX_OF(track->tick, last_tick);
    put_meta(track, META_END, "", 0);
    size_t length = track->bytes->count - track->start;
    for (size_t i = 0; i < 4; i++)
        track->bytes->items[track->start - 1 - i] = (uint8_t)(length >> (8 * i));
}

static uint32_t tick_at(double cycles) {
    return (uint32_t)lround(fmin(fmax(cycles * TICKS_PER_CYCLE, 0), WAIT_MAX - 1));
}

// Each voice has a channel of its own, while they last.
static int channel_of_voice(size_t voice) {
    int channel = (int)(voice % (MIDI_CHANNELS - 1));
    return channel + (channel >= MIDI_DRUM_CHANNEL);
}

bool midi_score_add(MidiScore *score, MidiNote note, Failure *failure) {
    if (score->events.count == MIDI_FILE_EVENTS_MAX)
        return failure_set(failure, NOWHERE, "a MIDI track holds at most %d events",
                           MIDI_FILE_EVENTS_MAX);
    MidiEvent midi =
        midi_event_from(note.controls, note.cycles / note.cps, channel_of_voice(note.voice));
    midi_event_fade(&midi, note.faded);
    double begin = note.begin + midi.shift * note.cps;
    uint32_t first = tick_at(begin), last = tick_at(begin + midi.length * note.cps);
    uint32_t number = (uint32_t)score->events.count;
    VEC_PUSH(score->events, midi);
    VEC_PUSH(score->edges, (MidiEdge){first, true, number});
    VEC_PUSH(score->edges, (MidiEdge){MAX_OF(last, first + 1), false, number});
    return true;
}

void midi_score_free(MidiScore *score) {
    VEC_FREE(score->events);
    VEC_FREE(score->edges);
}

bool midi_tempi_add(MidiTempi *tempi, double cycle, double cps, Failure *failure) {
    double microseconds = round(1e6 / (4 * cps));
    if (!(microseconds >= 1 && microseconds <= TEMPO_MAX))
        return failure_set(failure, NOWHERE, "a MIDI file cannot state a tempo of %g bpm",
                           BPM_PER_CPS * cps);
    MidiTempo tempo = {tick_at(cycle), (uint32_t)microseconds};
    if (tempi->count > 0 && VEC_LAST(*tempi).tick == tempo.tick)
        tempi->count--;
    if (tempi->count == 0 || VEC_LAST(*tempi).microseconds != tempo.microseconds)
        VEC_PUSH(*tempi, tempo);
    return true;
}

static bool gather_tempi(Performance *performance, Span span, MidiTempi *tempi, Failure *failure) {
    const Piece *piece = performance_piece(performance);
    TempoMap map = tempo_map(1, piece->cps, span.begin, 0);
    TempoSteps steps = {0};
    bool fine = midi_tempi_add(tempi, 0, rat_to_double(piece->cps), failure);
    if (piece_has_tempo_pattern(piece))
        tempo_follow(&map, &steps, span.begin);
    for (Rat at = span.begin; fine && map.steps && rat_less(at, span.end);
         at = tempo_next_step(at)) {
        tempo_skip_to(&map, performance, tempo_next_step(at));
        fine = midi_tempi_add(tempi, rat_to_double(at) - rat_to_double(span.begin),
                              rat_to_double(tempo_cps_at(&map, at)), failure);
    }
    VEC_FREE(steps.maps);
    return fine;
}

static bool gather(Performance *performance, size_t voice, Span span, const MidiTempi *tempi,
                   MidiScore *score, Failure *failure) {
    double cps = rat_to_double(performance_piece(performance)->cps);
    const MidiTempo *tempo = tempi->items;
    for (Span step = {.end = span.begin}; rat_less(step.end, span.end);) {
        step = (Span){step.end, rat_min(rat_int(rat_floor(step.end) + 1), span.end)};
        Budget budget = {.steps_left = QUERY_STEPS_MAX};
        EventList events = performance_onsets(performance, voice, step, &budget);
        if (budget.failure.failed) {
            *failure = budget.failure;
            return false;
        }
        VEC_EACH (event, events) {
            ControlSet controls;
            controls_read(event->value, &controls);
            double begin = rat_to_double(event->whole.begin);
            MidiNote note = {&controls, begin - rat_to_double(span.begin),
                             rat_to_double(event->whole.end) - begin, cps, .voice = voice};
            while (tempo < &VEC_LAST(*tempi) && tempo[1].tick <= tick_at(note.begin))
                tempo++;
            if (piece_has_tempo_pattern(performance_piece(performance)))
                note.cps = 1e6 / 4 / tempo->microseconds;
            if (!midi_score_add(score, note, failure))
                return false;
        }
    }
    return true;
}

// At one tick, notes end before others start.
static int compare_edges(const void *a, const void *b) {
    const MidiEdge *left = a, *right = b;
    if (left->tick != right->tick)
        return COMPARE(left->tick, right->tick);
    return left->starts != right->starts ? COMPARE(left->starts, right->starts)
                                         : COMPARE(left->event, right->event);
}

static void put_notes(MidiTrack *track, MidiScore *score) {
    Keyboard *keyboard = NEW(Keyboard, 1);
    keyboard->send = put_message;
    keyboard->context = track;
    int programs[MIDI_CHANNELS];
    for (size_t i = 0; i < MIDI_CHANNELS; i++)
        programs[i] = MIDI_NONE;
    VEC_SORT(score->edges, compare_edges);
    VEC_EACH (edge, score->edges) {
        const MidiEvent *event = &score->events.items[edge->event];
        track->tick = edge->tick;
        if (!edge->starts) {
            keyboard_end(keyboard, event);
            continue;
        }
        if (event->program != MIDI_NONE && event->program != programs[event->channel]) {
            programs[event->channel] = event->program;
            const uint8_t change[] = {(uint8_t)(MIDI_PROGRAM_CHANGE | event->channel),
                                      (uint8_t)event->program};
            put_message(track, change, sizeof change);
        }
        keyboard_start(keyboard, event, edge->tick);
    }
    free(keyboard);
}

static bool fits(double cycles, Failure *failure) {
    return cycles <= MIDI_FILE_CYCLES_MAX ||
           failure_set(failure, NOWHERE, "a MIDI file holds at most %d cycles",
                       MIDI_FILE_CYCLES_MAX);
}

bool midi_file_begin(Bytes *bytes, size_t voices, const MidiTempi *tempi, double cycles,
                     Failure *failure) {
    const uint32_t header_length = 6, parallel_tracks = 1;
    if (!fits(cycles, failure))
        return false;
    if (voices >= TRACKS_MAX)
        return failure_set(failure, NOWHERE, "a MIDI file holds at most %d voices", TRACKS_MAX - 1);
    VEC_APPEND(*bytes, "MThd", 4);
    put_number(bytes, header_length, 4);
    put_number(bytes, parallel_tracks, 2);
    put_number(bytes, (uint32_t)voices + 1, 2);
    put_number(bytes, MIDI_TICKS_PER_QUARTER, 2);

    MidiTrack track = begin_track(bytes);
    const uint8_t four_four[] = {4, 2, 24, 8};
    put_meta(&track, META_METRE, four_four, sizeof four_four);
    VEC_EACH (tempo, *tempi) {
        uint32_t time = tempo->microseconds;
        const uint8_t speed[] = {(uint8_t)(time >> 16), (uint8_t)(time >> 8), (uint8_t)time};
        track.tick = tempo->tick;
        put_meta(&track, META_TEMPO, speed, sizeof speed);
    }
    end_track(&track, tick_at(cycles));
    return true;
}

void midi_file_add_track(Bytes *bytes, const char *name, MidiScore *score, double cycles) {
    MidiTrack track = begin_track(bytes);
    put_meta(&track, META_NAME, name, strlen(name));
    put_notes(&track, score);
    end_track(&track, tick_at(cycles));
}

bool midi_file_make(const Piece *piece, Span span, Bytes *bytes, Failure *failure) {
    double cycles = rat_to_double(span.end) - rat_to_double(span.begin);
    Performance *performance = performance_new(piece);
    MidiTempi tempi = {0};
    bool fine = fits(cycles, failure) && performance_seek(performance, span.begin, failure) &&
                gather_tempi(performance, span, &tempi, failure) &&
                midi_file_begin(bytes, piece->voices.count, &tempi, cycles, failure);
    for (size_t voice = 0; voice < piece->voices.count && fine; voice++) {
        MidiScore score = {0};
        if ((fine = gather(performance, voice, span, &tempi, &score, failure)))
            midi_file_add_track(bytes, piece->voices.items[voice].name, &score, cycles);
        midi_score_free(&score);
    }
    VEC_FREE(tempi);
    performance_free(performance);
    return fine;
}
