#include "audio/midi/reader.h"

#include "audio/midi/event.h"
#include "audio/midi/file.h"

#include <math.h>

enum {
    CHUNK_HEAD = 8,
    RIFF_HEAD = 20, // of a .rmi file, before the MIDI file that it wraps
    STATUS_BIT = 0x80,
    CHANNEL_PRESSURE = 0xD0,
    PITCH_BEND = 0xE0,
    SYSTEM_EXCLUSIVE = 0xF0,
    SYSTEM_ESCAPE = 0xF7,
    META = 0xFF,
    META_TRACK_NAME = 0x03,
    META_END_OF_TRACK = 0x2F,
    META_TEMPO = 0x51,
    SUSTAIN_PEDAL = 64,
    CENTRE = 64,
    SECOND = 1000000, // in microseconds
    TRACK_NAME_MAX = 100,
};

typedef struct {
    int64_t tick;
    int64_t beat; // microseconds
    size_t order;
    int64_t song_tick;
} TempoChange;

// The notes of one key that are down, oldest first, as a list through `next_down`.
typedef struct {
    uint32_t first, last; // numbers of notes in their part, counted from 1
} KeysDown;

typedef struct {
    uint32_t part; // counted from 1; 0 until the channel has a note in this track
    KeysDown keys[MIDI_KEYS];
    Indices next_down;
} ChannelNotes;

typedef struct {
    const uint8_t *bytes;
    size_t at, end;
    Failure *failure;
    MidiSong *song;
    int64_t ticks_per_beat, tick;
    bool counts_seconds; // SMPTE time, in which the tempo has no say
    size_t note_count;
    VEC(TempoChange) tempos;
    int programs[MIDI_CHANNELS];
    // For the track at hand:
    Text name;
    ChannelNotes channels[MIDI_CHANNELS];
} MidiReader;

#define REFUSE(reader, offset, ...)                                                                \
    failure_set((reader)->failure, (SourceSpan){(uint32_t)(offset), 1}, __VA_ARGS__)

static bool can_take(MidiReader *reader, size_t count) {
    return !reader->failure->failed &&
           (count <= reader->end - reader->at ||
            REFUSE(reader, reader->end, "the data stops in the middle; is the file cut short?"));
}

static uint32_t take_number(MidiReader *reader, size_t size) {
    uint32_t number = 0;
    for (; size > 0 && can_take(reader, size); size--)
        number = number << 8 | reader->bytes[reader->at++];
    return number;
}

static uint32_t take_variable_number(MidiReader *reader) {
    uint32_t number = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t byte = take_number(reader, 1);
        number = number << 7 | (byte & ~(uint32_t)STATUS_BIT);
        if (byte < STATUS_BIT)
            return number;
    }
    return REFUSE(reader, reader->at - 4, "a time or a length goes on for more than four bytes");
}

static uint8_t take_data(MidiReader *reader) {
    uint32_t byte = take_number(reader, 1);
    if (byte >= STATUS_BIT)
        return REFUSE(reader, reader->at - 1, "a message holds %u, and 127 is the most", byte);
    return (uint8_t)byte;
}

static void press_key(MidiReader *reader, int channel, uint8_t key, uint8_t velocity) {
    MidiSong *song = reader->song;
    ChannelNotes *own = &reader->channels[channel];
    if (++reader->note_count > MIDI_READ_NOTES_MAX)
        REFUSE(reader, reader->at - 2, "there are more than %d notes, which is the limit",
               MIDI_READ_NOTES_MAX);
    if (own->part == 0 && song->parts.count == MIDI_READ_PARTS_MAX)
        REFUSE(reader, reader->at - 2, "more than %d tracks and channels play, which is the limit",
               MIDI_READ_PARTS_MAX);
    if (reader->failure->failed)
        return;
    if (own->part == 0) {
        VEC_PUSH(song->parts, (MidiPart){.channel = channel, .program = reader->programs[channel]});
        own->part = (uint32_t)song->parts.count;
    }
    MidiPart *part = &song->parts.items[own->part - 1];
    if (part->program != reader->programs[channel])
        song->skipped |= MIDI_SKIPPED_PROGRAMS;
    VEC_PUSH(part->notes, (TrackNote){.start = reader->tick, .key = key, .velocity = velocity});
    VEC_PUSH(own->next_down, 0);
    KeysDown *down = &own->keys[key];
    *(down->first ? &own->next_down.items[down->last - 1] : &down->first) =
        (uint32_t)part->notes.count;
    down->last = (uint32_t)part->notes.count;
}

// Of notes that overlap on one key, the oldest ends first.
static void release_key(MidiReader *reader, int channel, int key) {
    ChannelNotes *own = &reader->channels[channel];
    uint32_t oldest = own->keys[key].first;
    if (oldest == 0)
        return;
    TrackNote *note = &reader->song->parts.items[own->part - 1].notes.items[oldest - 1];
    note->length = reader->tick - note->start;
    own->keys[key].first = own->next_down.items[oldest - 1];
}

static void read_channel_message(MidiReader *reader, uint32_t status) {
    int kind = (int)status & 0xF0, channel = (int)status & 0x0F;
    uint8_t first = take_data(reader);
    uint8_t second =
        kind == MIDI_PROGRAM_CHANGE || kind == CHANNEL_PRESSURE ? 0 : take_data(reader);
    if (kind == MIDI_NOTE_ON && second > 0)
        press_key(reader, channel, first, second);
    else if (kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF)
        release_key(reader, channel, first);
    else if (kind == MIDI_PROGRAM_CHANGE)
        reader->programs[channel] = first;
    else if (kind == PITCH_BEND && second != CENTRE)
        reader->song->skipped |= MIDI_SKIPPED_BEND;
    else if (kind == MIDI_CONTROL_CHANGE && first == SUSTAIN_PEDAL)
        reader->song->skipped |= second >= CENTRE ? MIDI_SKIPPED_PEDAL : 0;
    else if (kind == MIDI_CONTROL_CHANGE)
        reader->song->skipped |= MIDI_SKIPPED_CONTROLLERS;
}

static void read_tempo(MidiReader *reader, uint32_t length) {
    size_t start = reader->at;
    uint32_t beat = length == 3 ? take_number(reader, length) : 0;
    if (beat == 0)
        REFUSE(reader, start, "a tempo must be three bytes long, and not zero");
    else if (reader->tempos.count > MIDI_READ_TEMPOS_MAX)
        REFUSE(reader, start, "the tempo is set more than %d times, which is the limit",
               MIDI_READ_TEMPOS_MAX);
    else if (!reader->counts_seconds)
        VEC_PUSH(reader->tempos,
                 (TempoChange){.tick = reader->tick, .beat = beat, .order = reader->tempos.count});
}

// `type` is that of a meta event, or else none of those.
static void read_long_message(MidiReader *reader, uint32_t type) {
    uint32_t length = take_variable_number(reader);
    if (!can_take(reader, length))
        return;
    size_t next = type == META_END_OF_TRACK ? reader->end : reader->at + length;
    if (type == META_TEMPO)
        read_tempo(reader, length);
    if (type == META_TRACK_NAME && reader->name.count == 0)
        text_append(&reader->name, (const char *)reader->bytes + reader->at,
                    MIN_OF(length, TRACK_NAME_MAX));
    reader->at = next;
}

static void finish_track(MidiReader *reader) {
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        ChannelNotes *own = &reader->channels[channel];
        if (own->part == 0)
            continue;
        for (int key = 0; key < MIDI_KEYS; key++)
            while (own->keys[key].first)
                release_key(reader, channel, key);
        text_add(&reader->song->parts.items[own->part - 1].name, text_string(&reader->name));
        VEC_FREE(own->next_down);
        *own = (ChannelNotes){0};
    }
    VEC_FREE(reader->name);
}

static void read_track(MidiReader *reader) {
    // By the standard a meta event ends running status, but some programs carry it across.
    uint32_t running = 0;
    for (reader->tick = 0; reader->at < reader->end && !reader->failure->failed;) {
        reader->tick += take_variable_number(reader);
        if (!can_take(reader, 1))
            break;
        uint32_t status = reader->bytes[reader->at] < STATUS_BIT ? running : take_number(reader, 1);
        if (status == 0)
            REFUSE(reader, reader->at, "the first message of a track does not say what it is");
        else if (status < SYSTEM_EXCLUSIVE)
            read_channel_message(reader, running = status);
        else if (status == META)
            read_long_message(reader, take_number(reader, 1));
        else if (status == SYSTEM_EXCLUSIVE || status == SYSTEM_ESCAPE)
            read_long_message(reader, status);
        else
            REFUSE(reader, reader->at - 1, "a MIDI file has no message 0x%X", status);
    }
    finish_track(reader);
}

static void read_division(MidiReader *reader) {
    enum { DROP_FRAME_RATE = 29, DROP_FRAME_SECOND = 1001000 };
    uint32_t division = take_number(reader, 2), frames = 256 - (division >> 8);
    reader->counts_seconds = division >> 15;
    bool drops = reader->counts_seconds && frames == DROP_FRAME_RATE;
    reader->ticks_per_beat =
        reader->counts_seconds ? (frames + drops) * (division & 0xFF) : division;
    VEC_PUSH(reader->tempos, (TempoChange){.beat = drops                    ? DROP_FRAME_SECOND
                                                   : reader->counts_seconds ? SECOND
                                                                            : SECOND / 2});
    if (reader->ticks_per_beat == 0)
        REFUSE(reader, reader->at - 2, "a beat has no ticks");
}

// Limits the reader to the chunk that starts here. True if it has that name.
static bool enter_chunk(MidiReader *reader, size_t size, const char *name) {
    reader->end = size;
    bool named = can_take(reader, CHUNK_HEAD) && memcmp(reader->bytes + reader->at, name, 4) == 0;
    take_number(reader, 4);
    uint32_t length = take_number(reader, 4);
    reader->end = can_take(reader, length) ? reader->at + length : reader->at;
    return named;
}

static void read_chunks(MidiReader *reader, size_t size) {
    enter_chunk(reader, size, "MThd");
    uint32_t type = take_number(reader, 2);
    if (type > 1)
        REFUSE(reader, reader->at - 2, "this file is of type %u; save it as type 0 or 1", type);
    uint32_t tracks = take_number(reader, 2);
    read_division(reader);
    while (tracks > 0 && !reader->failure->failed) {
        reader->at = reader->end;
        if (enter_chunk(reader, size, "MTrk")) {
            read_track(reader);
            tracks--;
        }
    }
}

static int by_tick(const void *left, const void *right) {
    const TempoChange *a = left, *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->order, b->order);
}

static int by_beat(const void *left, const void *right) {
    return COMPARE(((const TempoChange *)left)->beat, ((const TempoChange *)right)->beat);
}

// The length of beat that holds for the most ticks before `end`.
static int64_t main_beat(MidiReader *reader, int64_t end) {
    VEC(TempoChange) stretches = {0}; // `tick` is how long each lasts
    VEC_EACH (tempo, reader->tempos) {
        int64_t until = tempo < &VEC_LAST(reader->tempos) ? MIN_OF(tempo[1].tick, end) : end;
        if (until > tempo->tick)
            VEC_PUSH(stretches, (TempoChange){.tick = until - tempo->tick, .beat = tempo->beat});
    }
    VEC_SORT(stretches, by_beat);
    TempoChange best = {0};
    VEC_EACH (stretch, stretches) {
        if (stretch > stretches.items && stretch[-1].beat == stretch->beat)
            stretch->tick += stretch[-1].tick;
        best = stretch->tick > best.tick ? *stretch : best;
    }
    reader->song->tempo_changes = best.tick < end;
    VEC_FREE(stretches);
    return best.beat;
}

// A file's tempo is rounded to microseconds, so the number that was typed is looked for first.
static Rat bpm_of(int64_t beat) {
    const int64_t minute = INT64_C(60) * SECOND;
    for (int64_t scale = 1; scale <= 100; scale *= 10) {
        int64_t scaled = (minute * scale + beat / 2) / beat;
        if (llabs(minute * scale - beat * scaled) < scaled)
            return rat_make(scaled, scale);
    }
    return rat_make(minute, beat);
}

typedef struct {
    const TempoChange *tempos;
    size_t count;
    int64_t beat, scale; // the main beat, and the song's ticks to one of the file's
} FileTempos;

// Far beyond the limit on length, and far below overflow.
static const double SONG_TICKS_MAX = 1e15;

static double ticks_since(const FileTempos *map, const TempoChange *tempo, int64_t tick) {
    return (double)(tick - tempo->tick) * (double)map->scale *
           ((double)tempo->beat / (double)map->beat);
}

static int64_t song_tick(const FileTempos *map, int64_t tick) {
    size_t later = FIRST_NOT_BEFORE(i, 1, map->count, map->tempos[i].tick <= tick);
    const TempoChange *tempo = &map->tempos[later - 1];
    return tempo->song_tick + llround(fmin(ticks_since(map, tempo, tick), SONG_TICKS_MAX));
}

static FileTempos map_tempos(MidiReader *reader) {
    int64_t end = 1;
    VEC_EACH (part, reader->song->parts)
        VEC_EACH (note, part->notes)
            end = MAX_OF(end, note->start + MAX_OF(note->length, 1));
    VEC_SORT(reader->tempos, by_tick);
    FileTempos map = {reader->tempos.items, reader->tempos.count, main_beat(reader, end),
                      (MIDI_TICKS_PER_QUARTER - 1) / reader->ticks_per_beat + 1};
    double elapsed = 0;
    for (size_t i = 1; i < map.count; i++) {
        elapsed += ticks_since(&map, &map.tempos[i - 1], map.tempos[i].tick);
        reader->tempos.items[i].song_tick = llround(fmin(elapsed, SONG_TICKS_MAX));
    }
    return map;
}

static int by_start(const void *left, const void *right) {
    const TrackNote *a = left, *b = right;
    return a->start != b->start     ? COMPARE(a->start, b->start)
           : a->key != b->key       ? COMPARE(a->key, b->key)
           : a->length != b->length ? COMPARE(a->length, b->length)
                                    : COMPARE(a->velocity, b->velocity);
}

static void time_part(MidiReader *reader, const FileTempos *map, MidiPart *part) {
    int64_t cycle = reader->song->ticks_per_cycle;
    VEC_EACH (note, part->notes) {
        int64_t end = song_tick(map, note->start + note->length);
        note->start = song_tick(map, note->start);
        // Drum machines often lift a key on the tick that they press it.
        note->length = MAX_OF(end - note->start, map->scale);
        if (end > MIDI_FILE_CYCLES_MAX * cycle)
            failure_set(reader->failure, NOWHERE,
                        "it lasts more than %d cycles, which is the limit", MIDI_FILE_CYCLES_MAX);
    }
    VEC_SORT(part->notes, by_start);
    for (size_t i = 0, first = 0; i < part->notes.count; i++) {
        first = part->notes.items[i].start == part->notes.items[first].start ? first : i;
        part->chord_size = MAX_OF(part->chord_size, i - first + 1);
    }
    if (part->chord_size > MIDI_READ_CHORD_MAX)
        failure_set(reader->failure, NOWHERE,
                    "more than %d notes start together on one channel, which is the limit",
                    MIDI_READ_CHORD_MAX);
}

static bool has_header_at(const uint8_t *bytes, size_t size, size_t offset) {
    return size >= offset + 4 && memcmp(bytes + offset, "MThd", 4) == 0;
}

bool midi_file_is_recognised(const uint8_t *bytes, size_t size) {
    return has_header_at(bytes, size, 0) ||
           (has_header_at(bytes, size, RIFF_HEAD) && memcmp(bytes, "RIFF", 4) == 0);
}

bool midi_file_read(const uint8_t *bytes, size_t size, MidiSong *song, Failure *failure) {
    *song = (MidiSong){0};
    MidiReader reader = {.bytes = bytes, .failure = failure, .song = song};
    if (!midi_file_is_recognised(bytes, size))
        return REFUSE(&reader, 0, "this is no MIDI file, as it does not start with `MThd`");
    reader.at = has_header_at(bytes, size, 0) ? 0 : RIFF_HEAD;
    read_chunks(&reader, size);
    if (!failure->failed && song->parts.count == 0)
        failure_set(failure, NOWHERE, "it has no notes");
    if (!failure->failed) {
        FileTempos map = map_tempos(&reader);
        song->bpm = bpm_of(map.beat);
        song->ticks_per_cycle = 4 * reader.ticks_per_beat * map.scale;
        VEC_EACH (part, song->parts)
            time_part(&reader, &map, part);
    }
    VEC_FREE(reader.tempos);
    return !failure->failed;
}

void midi_song_free(MidiSong *song) {
    VEC_EACH (part, song->parts) {
        VEC_FREE(part->name);
        VEC_FREE(part->notes);
    }
    VEC_FREE(song->parts);
}
