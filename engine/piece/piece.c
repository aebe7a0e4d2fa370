#include "engine/piece/piece.h"

#include "engine/net/builder.h"
#include "engine/net/controller.h"

Piece *piece_new(void) {
    Piece *piece = NEW(Piece, 1);
    *piece = (Piece){.text = "",
                     .cps = {1, 2},
                     .quantize = RAT_ONE,
                     .end_net = NO_INDEX,
                     .store = store_new(NULL)};
    return piece;
}

void piece_drop_buses(Piece *piece) {
    VEC_EACH (bus, piece->buses)
        VEC_FREE(bus->layers);
    VEC_FREE(piece->buses);
}

void piece_free(Piece *piece) {
    if (!piece)
        return;
    VEC_EACH (net, piece->nets) {
        if (*net)
            controller_free((*net)->controller);
        net_free(*net);
    }
    VEC_FREE(piece->nets);
    VEC_FREE(piece->voices);
    piece_drop_buses(piece);
    VEC_FREE(piece->checks);
    VEC_FREE(piece->midi_routes);
    VEC_FREE(piece->sample_folders);
    store_free(piece->store);
    arena_free(&piece->arena);
    free(piece);
}

void piece_add_blank_net(Piece *piece) {
    assert(piece->nets.count == 0);
    NetBuilder *builder = builder_new(piece->store, "net", NOWHERE);
    builder_rules(builder)->has_final = true;
    VEC_PUSH(piece->nets, builder_finish(builder));
    piece->nets.items[0]->piece = piece;
}

bool net_has_input(const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].input)
            return true;
    return false;
}

bool net_makes_sound(const Net *net) {
    bool sounds = false;
    for (uint32_t t = 0; t < net->transition_count; t++)
        sounds |= net->transitions[t].settings.emit != NULL;
    for (const Place *place = net->places; place < net->places + net->place_count; place++)
        for (uint32_t i = 0; i < place->initial_runs; i++)
            sounds |= value_is(place->initial[i].colour, VALUE_PATTERN);
    return sounds;
}

bool piece_makes_sound(const Piece *piece) {
    bool sounds = piece->has_play_lines;
    VEC_EACH (net, piece->nets)
        sounds |= net_makes_sound(*net);
    return sounds;
}

uint32_t piece_find_net(const Piece *piece, const char *name) {
    for (uint32_t i = 0; i < piece->nets.count; i++)
        if (strcmp(piece->nets.items[i]->name, name) == 0)
            return i;
    return NO_INDEX;
}

uint32_t piece_find_voice(const Piece *piece, const char *name) {
    for (uint32_t i = 0; i < piece->voices.count; i++)
        if (strcmp(piece->voices.items[i].name, name) == 0)
            return i;
    return NO_INDEX;
}
