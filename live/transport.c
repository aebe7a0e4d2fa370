#include "live/transport.h"

#include "audio/desk/desk_cue.h"

#include <math.h>

// A deck is kept for this long after its end, which may yet be taken back.
enum { DECK_KEPT_SECONDS = 4 };

// The context of the sink that a sequencer is given.
typedef struct {
    const Transport *transport;
    const VoiceRouting *routing;
} Passage;

static void pass_onset(void *context, const Onset *onset) {
    const Transport *transport = ((const Passage *)context)->transport;
    const VoiceRouting *routing = ((const Passage *)context)->routing;
    Onset copy = *onset;
    assert(onset->voice < routing->numbers.count);
    copy.voice = routing->numbers.items[onset->voice];
    copy.song = routing->song;
    bool audible = onset->voice >= routing->audible.count || routing->audible.items[onset->voice];
    // A second change on this frame must not take it back, since nothing could make it again.
    if (transport->seam > 0)
        copy.origin = transport->seam - 1;
    if (audible && onset->origin >= transport->seam)
        transport->sink.onset(transport->sink.context, &copy);
}

// It finds its note by id, so its voice needs no number.
static void pass_glide(void *context, const Onset *onset) {
    const Transport *transport = ((const Passage *)context)->transport;
    transport->sink.glide(transport->sink.context, onset);
}

// The orbits and the master are the song's, and no deck's.
static void pass_desk(void *context, const DeskChange *change) {
    const Transport *transport = ((const Passage *)context)->transport;
    const VoiceRouting *routing = ((const Passage *)context)->routing;
    DeskChange copy = *change;
    if (copy.target == MIX_VOICE)
        copy.index = routing->numbers.items[copy.index];
    if (copy.key != NO_VOICE)
        copy.key = routing->numbers.items[copy.key];
    if (copy.target == MIX_VOICE || routing == &transport->routing)
        transport->sink.desk(transport->sink.context, &copy);
}

static void play_generation(Transport *transport, Generation generation, bool needs_past) {
    History *history = &transport->history;
    Following *following = &transport->sequencer.following;
    // Held notes go on following the piece that started them, which is kept for them.
    if (history->count > 0 && VEC_LAST(*history).version != generation.version) {
        following_pin(following, VEC_LAST(*history).performance);
        VEC_FREE(transport->sequencer.paces);
    }
    if (history->count == GENERATIONS_MAX)
        following_unpin(following, history->items[0].performance);
    history_add(history, generation, needs_past || following_has_pinned(following));
    performance_set_knobs(generation.performance, transport->knobs);
    transport->sequencer.performance = generation.performance;
    routing_number_voices(&transport->routing, generation.version->source.piece,
                          transport->voice_names);
}

void transport_open(Transport *transport, Version *version, int64_t rate, int64_t frame, Rat end,
                    KeySet *voice_names, OnsetSink sink) {
    const Piece *piece = version->source.piece;
    *transport = (Transport){.sequencer = {.next = RAT_ZERO, .end = end},
                             .tempo = tempo_map(rate, piece->cps, RAT_ZERO, frame),
                             .end = end,
                             .floor = RAT_ZERO,
                             .voice_names = voice_names,
                             .sink = sink};
    play_generation(transport, (Generation){version, performance_new(piece)}, false);
    if (piece_has_tempo_pattern(piece))
        tempo_follow(&transport->tempo, &transport->tempo_steps, RAT_ZERO);
}

void transport_close(Transport *transport) {
    sequencer_free(&transport->sequencer);
    history_free(&transport->history);
    routing_free(&transport->routing);
    decks_free(&transport->decks);
    VEC_FREE(transport->tempo_steps.maps);
}

// A voice that plays tick by tick must also play when a longer stretch is asked for at once, as it
// is after every command and in a render.
static int64_t steps_until(const Transport *transport, Rat until) {
    double cycles = fmin(rat_to_double(until) - rat_to_double(transport->sequencer.next), 1);
    double shares =
        cycles / rat_to_double(tempo_cps_at(&transport->tempo, until)) / LIVE_STEPS_SECONDS;
    return (int64_t)fmin(fmax(shares, 1) * LIVE_STEPS_MAX, QUERY_STEPS_MAX);
}

Rat transport_cycle_at(Transport *transport, int64_t frame) {
    return tempo_reach(&transport->tempo, transport->sequencer.performance, frame);
}

static void play(const Transport *transport, Sequencer *sequencer, const VoiceRouting *routing,
                 const TempoMap *tempo, Rat until) {
    OnsetSink filter = {&(Passage){transport, routing}, pass_onset,
                        transport->sink.glide ? pass_glide : NULL,
                        .desk = transport->sink.desk ? pass_desk : NULL};
    sequencer_advance(sequencer, tempo, until, &filter);
}

static TempoMap tempo_of(const Transport *transport, const Deck *deck) {
    TempoMap tempo = transport->tempo;
    tempo.offset = deck->offset;
    return tempo;
}

static void advance_deck(const Transport *transport, Deck *deck, Rat until) {
    const Source *song = transport_source(transport),
                 *own = &VEC_LAST(deck->history).version->source;
    TempoMap tempo = tempo_of(transport, deck);
    deck->sequencer.steps_max = transport->sequencer.steps_max;
    if (transport->switch_source)
        transport->switch_source(transport->sequencer.context, song, own);
    play(transport, &deck->sequencer, &deck->routing, &tempo, rat_add(until, deck->offset));
    if (transport->switch_source)
        transport->switch_source(transport->sequencer.context, own, song);
}

void transport_advance(Transport *transport, Rat until) {
    Sequencer *sequencer = &transport->sequencer;
    Span span = {sequencer->next, rat_less(transport->end, until) ? transport->end : until};
    if (transport->paused)
        return;
    tempo_read(&transport->tempo, sequencer->performance, span);
    sequencer->steps_max = steps_until(transport, until);
    if (transport->will_play && rat_less(span.begin, span.end))
        transport->will_play(sequencer->context, span);
    play(transport, sequencer, &transport->routing, &transport->tempo, until);
    VEC_EACH (deck, transport->decks)
        if (sequencer_has_more(&deck->sequencer))
            advance_deck(transport, deck, span.end);
    if (transport->decks.count > 0) {
        int64_t long_ago = tempo_time_of(&transport->tempo, span.begin).frame -
                           DECK_KEPT_SECONDS * transport->tempo.rate;
        decks_drop_finished(&transport->decks, tempo_cycle_at(&transport->tempo, long_ago));
    }
}

// An event just before the cycle may share its frame. So the sequencer goes back a little further,
// and hands over again whatever falls on that frame.
void transport_take_back(Transport *transport, Rat cycle, int64_t frame) {
    Rat before = rat_sub(tempo_cycle_at(&transport->tempo, frame - 1), (Rat){1, TEMPO_GRID});
    sequencer_rewind(&transport->sequencer, &transport->tempo, cycle);
    transport->sequencer.next = rat_min(cycle, rat_max(before, transport->floor));
    VEC_EACH (deck, transport->decks) {
        TempoMap tempo = tempo_of(transport, deck);
        sequencer_rewind(&deck->sequencer, &tempo, rat_add(cycle, deck->offset));
        deck->sequencer.next = rat_add(transport->sequencer.next, deck->offset);
    }
    transport->seam = frame;
    transport_advance(transport, cycle);
    transport->seam = 0;
}

// Notes are known to their glides by number, so each sequencer has a range of its own.
static Following fresh_following(Transport *transport) {
    enum { ID_BITS = 36 };
    return (Following){.last_id = ++transport->decks_made << ID_BITS};
}

// The song goes on as a deck. Its faders need a moment more than its notes, to close fully.
static void fade_song_out(Transport *transport, Rat at, Rat cycles) {
    Sequencer *song = &transport->sequencer;
    Deck deck = {transport->history,
                 {.performance = song->performance,
                  .next = at,
                  .end = rat_int(rat_ceil(rat_add(at, cycles)) + 1),
                  .following = song->following},
                 transport->routing,
                 RAT_ZERO};
    double begin = rat_to_double(at);
    for (size_t i = 0; i < deck.routing.numbers.count; i++) {
        double from = i < song->fades.count ? fade_position(song->fades.items[i], begin) : 1;
        if (i < deck.routing.audible.count && !deck.routing.audible.items[i])
            from = 1;
        VEC_PUSH(deck.sequencer.fades, (Fade){begin, begin + rat_to_double(cycles), from, 0});
    }
    decks_add(&transport->decks, deck);
    song->following = fresh_following(transport);
    transport->history = (History){0};
    transport->routing = (VoiceRouting){.song = deck.routing.song};
}

static void start_song(Transport *transport, const TransportChange *change) {
    if (change->cycles.num > 0)
        fade_song_out(transport, change->at, change->cycles);
    VEC_EACH (deck, transport->decks)
        deck->offset = rat_add(deck->offset, change->at);
    transport->routing.song++;
    transport->sequencer.end = transport->end = rat_sub(transport->end, change->at);
}

static void play_once(Transport *transport, Generation once) {
    Deck deck = {.sequencer = {.performance = once.performance,
                               .next = RAT_ZERO,
                               .end = RAT_ONE,
                               .following = fresh_following(transport)},
                 .routing.song = transport->routing.song,
                 .offset = rat_negate(transport->floor)};
    history_add(&deck.history, once, false);
    performance_set_knobs(once.performance, transport->knobs);
    routing_number_voices(&deck.routing, once.version->source.piece, transport->voice_names);
    decks_add(&transport->decks, deck);
}

static void take_tempo(Transport *transport, const TransportChange *change, int64_t frame) {
    TempoMap *tempo = &transport->tempo;
    Rat from = transport->floor;
    // While paused, nothing else need have read this far.
    tempo_read(tempo, transport->sequencer.performance, (Span){change->at, change->at});
    // The next song keeps to the beat of the last, to within a frame's fraction.
    FrameTime time = tempo_time_of(tempo, change->at);
    bool jumps = rat_valid(change->seek_to);
    if (transport->paused || (jumps && !change->starts_song))
        time = (FrameTime){frame, 0};
    // A step that has begun is finished, so that a poke moves no later note.
    if (tempo->steps && !jumps && !change->retimes)
        from = rat_make(rat_ceil(rat_mul(from, rat_int(TEMPO_STEPS))), TEMPO_STEPS);
    time = frame_time_after(time, change->nudge * (double)tempo->rate);
    if (jumps || transport->paused || tempo->steps || change->nudge != 0)
        *tempo = tempo_moved(tempo, change->at, transport->floor, time);
    if (change->retimes && !(tempo_is_steady(tempo) && rat_equal(change->cps, tempo->cps)))
        *tempo = tempo_ramped(tempo, transport->floor, change->cps, change->cycles);
    if (change->follows_tempo)
        tempo_follow(tempo, &transport->tempo_steps, rat_max(from, tempo_ramp_end(tempo)));
}

void transport_take(Transport *transport, TransportChange *change, int64_t frame) {
    assert(!rat_less(change->at, transport->floor));
    transport_advance(transport, change->at);
    if (change->hushes && transport->sink.hush)
        transport->sink.hush(transport->sink.context, frame);
    bool jumps = rat_valid(change->seek_to);
    decks_drop_finished(&transport->decks, change->at);
    if (change->starts_song)
        start_song(transport, change);
    else if (jumps || change->hushes)
        decks_free(&transport->decks);
    transport->floor = transport->sequencer.next = jumps ? change->seek_to : change->at;
    if (jumps || transport->paused)
        sequencer_restart(&transport->sequencer);
    for (size_t i = 0; transport->paused && i < transport->decks.count; i++)
        sequencer_restart(&transport->decks.items[i].sequencer);
    take_tempo(transport, change, frame);
    transport->paused = change->paused;
    VEC_ASSIGN(transport->routing.audible, change->audible);
    VEC_ASSIGN(transport->sequencer.fades, change->fades);
    memcpy(transport->knobs, change->knobs, sizeof transport->knobs);
    if (change->next.performance)
        play_generation(transport, change->next, change->needs_past);
    if (change->once.performance)
        play_once(transport, change->once);
    change->next.performance = change->once.performance = NULL;
}

void change_free(TransportChange *change) {
    performance_free(change->next.performance);
    performance_free(change->once.performance);
    VEC_FREE(change->audible);
    VEC_FREE(change->fades);
}
