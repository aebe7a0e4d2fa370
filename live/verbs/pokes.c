// The verbs that move tokens.
#include "analysis/words/run_text.h"
#include "dsl/load.h"
#include "live/verbs/verb.h"

static bool find_net(const VerbCall *call, const char *name, uint32_t *net) {
    Nearest nearest = {.wanted = name};
    VEC_EACH (other, call->piece->nets)
        nearest_offer(&nearest, (*other)->name);
    return (*net = piece_find_net(call->piece, name)) != NO_INDEX ||
           verb_unknown_name(call, "net", &nearest);
}

bool verb_find_node(const VerbCall *call, Poke *poke) {
    const Piece *piece = call->piece;
    const char *name = call->command->operands.items[0],
               *what = poke->kind == POKE_FIRE ? "transition" : "place";
    Nearest nearest = {.wanted = name};
    uint32_t only = NO_INDEX;
    if (call->command->net && !find_net(call, call->command->net, &only))
        return false;
    poke->net = NO_INDEX;
    for (uint32_t n = 0; n < piece->nets.count; n++) {
        const Net *net = piece->nets.items[n];
        const KeySet *names = poke->kind == POKE_FIRE ? &net->transition_names : &net->place_names;
        if (only != NO_INDEX && n != only)
            continue;
        uint32_t node = key_set_find(names, name, strlen(name));
        if (node != NO_INDEX && poke->net != NO_INDEX)
            return message_error(call->messages,
                                 "both `%s` and `%s` have a %s `%s`: say which with --net",
                                 piece->nets.items[poke->net]->name, net->name, what, name);
        if (node != NO_INDEX) {
            poke->net = n;
            poke->node = node;
        }
        for (size_t i = 0; poke->net == NO_INDEX && i < names->keys.count; i++)
            nearest_offer(&nearest, names->keys.items[i].bytes);
    }
    return poke->net != NO_INDEX || verb_unknown_name(call, what, &nearest);
}

// A colour is read as a place's would be, except that a bare number or word needs no marks.
static Piece *load_colour(const char *word, Text *messages) {
    bool is_number = rat_valid(rat_parse(word, strlen(word))),
         is_word = !is_number && !strpbrk(word, "#'\"(");
    Text text = {0};
    text_format(&text, is_number ? "p : (%s)" : is_word ? "p : '%s'" : "p : %s", word);
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(text.items, text.count, (LoadOptions){0}, &diagnostics);
    if (!piece || piece->nets.items[0]->places[0].initial_count != 1) {
        message_error(messages, "`%s` is not one colour, such as 60, 'lead' or \"bd sd\"%s%s", word,
                      piece ? "" : ": ", piece ? "" : diagnostics.list.items[0].message);
        piece_free(piece);
        piece = NULL;
    }
    diagnostics_free(&diagnostics);
    VEC_FREE(text);
    return piece;
}

static bool apply(const VerbCall *call, Poke poke) {
    Failure failure = {0};
    const State *state = NULL;
    uint32_t index = 0;
    if (handover_poke(call->update->handover, poke, &failure, &state, &index))
        return true;
    if (failure.failed)
        return message_error(call->messages, "%s", failure.message);
    const Transition *transition = &state->net->transitions[index];
    Text obstacles = {0};
    write_obstacles(&obstacles, transition,
                    (Supply){&state->free, &state->present, state->claimed});
    message_error(call->messages, "`%s` cannot fire: it %s", transition->name,
                  text_string(&obstacles));
    VEC_FREE(obstacles);
    return false;
}

bool verb_reset(const VerbCall *call) {
    const LiveCommand *command = call->command;
    const char *name = command->operands.count > 0 ? command->operands.items[0] : command->net;
    uint32_t only = NO_INDEX;
    if (name && !find_net(call, name, &only))
        return false;
    for (uint32_t n = 0; call->update && n < call->piece->nets.count; n++)
        if (!name || n == only)
            apply(call, (Poke){.kind = POKE_RESET, .net = n});
    return true;
}

bool verb_poke(const VerbCall *call) {
    const LiveCommand *command = call->command;
    Poke poke = {.kind = (PokeKind)command->verb->variant, .count = command->count};
    Piece *colour = NULL;
    if (!verb_find_node(call, &poke) ||
        (command->operands.count > 1 &&
         !(colour = load_colour(command->operands.items[1], call->messages))))
        return false;
    if (colour)
        poke.colour = colour->nets.items[0]->places[0].initial[0].colour;
    bool done = !call->update || apply(call, poke);
    piece_free(colour);
    return done;
}
