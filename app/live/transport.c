#include "app/live/transport.h"

static Onset renumbered(const Transport *transport, const Onset *onset) {
    Onset copy = *onset;
    const char *name = transport_source(transport)->piece->voices.items[onset->voice].name;
    copy.voice = key_set_add(transport->voice_names, name, strlen(name));
    return copy;
}

static void pass_onset(void *context, const Onset *onset) {
    const Transport *transport = context;
    Onset copy = renumbered(transport, onset);
    bool audible =
        onset->voice >= transport->audible.count || transport->audible.items[onset->voice];
    if (audible && onset->origin >= transport->first_frame)
        transport->sink.onset(transport->sink.context, &copy);
}

static void pass_glide(void *context, const Onset *onset) {
    const Transport *transport = context;
    Onset copy = renumbered(transport, onset);
    transport->sink.glide(transport->sink.context, &copy);
}

static void play_generation(Transport *transport, Generation generation, bool needs_past) {
    // Long notes follow patterns of the piece that started them.
    if (transport->lineage.count > 0 && VEC_LAST(transport->lineage).edition != generation.edition)
        sequencer_free(&transport->sequencer);
    lineage_add(&transport->lineage, generation, needs_past);
    performance_set_knobs(generation.performance, transport->knobs);
    transport->sequencer.performance = generation.performance;
}

void transport_open(Transport *transport, Edition *edition, int64_t rate, int64_t frame, Rat end,
                    KeySet *voice_names, OnsetSink sink) {
    const Piece *piece = edition->source.piece;
    *transport =
        (Transport){.sequencer = {.next = RAT_ZERO, .end = end, .steps_max = LIVE_STEPS_MAX},
                    .tempo = tempo_map(rate, piece->cps, RAT_ZERO, frame),
                    .floor = RAT_ZERO,
                    .voice_names = voice_names,
                    .sink = sink};
    play_generation(transport, (Generation){edition, performance_new(piece)}, false);
}

void transport_close(Transport *transport) {
    sequencer_free(&transport->sequencer);
    lineage_free(&transport->lineage);
    VEC_FREE(transport->audible);
}

void transport_advance(Transport *transport, Rat until) {
    OnsetSink filter = {transport, pass_onset, transport->sink.glide ? pass_glide : NULL, NULL,
                        NULL};
    if (!transport->paused)
        sequencer_advance(&transport->sequencer, &transport->tempo, until, &filter);
}

void transport_take(Transport *transport, Change *change, int64_t frame) {
    transport_advance(transport, change->at);
    if (change->hushes && transport->sink.hush)
        transport->sink.hush(transport->sink.context, frame);
    bool jumps = rat_valid(change->seek_to);
    transport->floor = transport->sequencer.next = jumps ? change->seek_to : change->at;
    if (jumps || transport->paused) {
        sequencer_free(&transport->sequencer);
        transport->tempo = tempo_map(transport->tempo.rate, change->cps, transport->floor, frame);
    } else if (!rat_equal(change->cps, transport->tempo.cps)) {
        transport->tempo = tempo_changed(&transport->tempo, change->at, change->cps);
    }
    transport->paused = change->paused;
    VEC_ASSIGN(transport->audible, change->audible);
    memcpy(transport->knobs, change->knobs, sizeof transport->knobs);
    if (change->next.performance)
        play_generation(transport, change->next, change->needs_past);
    change->next.performance = NULL;
}

void change_free(Change *change) {
    performance_free(change->next.performance);
    VEC_FREE(change->audible);
}
