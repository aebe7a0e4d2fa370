#include "live/deck.h"

uint32_t voice_number(KeySet *voice_names, const char *name, uint32_t song) {
    if (song == 0)
        return key_set_add(voice_names, name, strlen(name));
    Text label = {0};
    text_format(&label, "%s-%u", name, song + 1);
    uint32_t number = key_set_add(voice_names, label.items, label.count);
    VEC_FREE(label);
    return number;
}

// In the order of the text, which decides between notes that start together.
void routing_number_voices(VoiceRouting *routing, const Piece *piece, KeySet *voice_names) {
    routing->numbers.count = 0;
    VEC_EACH (voice, piece->voices)
        VEC_PUSH(routing->numbers, voice_number(voice_names, voice->name, routing->song));
}

void routing_free(VoiceRouting *routing) {
    VEC_FREE(routing->audible);
    VEC_FREE(routing->numbers);
}

static void drop(Decks *decks, size_t index) {
    Deck *deck = &decks->items[index];
    sequencer_free(&deck->sequencer);
    history_free(&deck->history);
    routing_free(&deck->routing);
    memmove(deck, deck + 1, (--decks->count - index) * sizeof *deck);
}

void decks_add(Decks *decks, Deck deck) {
    assert(rat_valid(deck.sequencer.end));
    if (decks->count == DECKS_MAX)
        drop(decks, 0);
    VEC_PUSH(*decks, deck);
}

void decks_drop_finished(Decks *decks, Rat cycle) {
    for (size_t i = decks->count; i-- > 0;)
        if (!rat_less(rat_add(cycle, decks->items[i].offset), decks->items[i].sequencer.end))
            drop(decks, i);
}

void decks_free(Decks *decks) {
    while (decks->count > 0)
        drop(decks, decks->count - 1);
    VEC_FREE(*decks);
}
