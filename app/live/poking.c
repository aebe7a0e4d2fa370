#include "app/live/poking.h"

#include "analysis/words/run_text.h"
#include "app/terminal.h"
#include "dsl/load.h"

#include <ctype.h>

bool complain_of_name(const char *what, const Nearest *nearest) {
    if (nearest->best)
        complain("there is no %s `%s`; did you mean `%s`?", what, nearest->wanted, nearest->best);
    else
        complain("there is no %s `%s`", what, nearest->wanted);
    return false;
}

static bool find_net(const Piece *piece, const char *name, uint32_t *net) {
    Nearest nearest = {.wanted = name};
    VEC_EACH (other, piece->nets)
        nearest_offer(&nearest, (*other)->name);
    return (*net = piece_find_net(piece, name)) != NO_INDEX || complain_of_name("net", &nearest);
}

static bool find_node(const Piece *piece, const Act *act, Poke *poke) {
    const char *name = act->operands.items[0],
               *what = act->kind == ACT_FIRE ? "transition" : "place";
    Nearest nearest = {.wanted = name};
    uint32_t only = NO_INDEX;
    if (act->net && !find_net(piece, act->net, &only))
        return false;
    poke->net = NO_INDEX;
    for (uint32_t n = 0; n < piece->nets.count; n++) {
        const Net *net = piece->nets.items[n];
        const KeySet *names = act->kind == ACT_FIRE ? &net->transition_names : &net->place_names;
        if (only != NO_INDEX && n != only)
            continue;
        uint32_t node = key_set_find(names, name, strlen(name));
        if (node != NO_INDEX && poke->net != NO_INDEX)
            return refuse("both `%s` and `%s` have a %s `%s`: say which with --net",
                          piece->nets.items[poke->net]->name, net->name, what, name);
        if (node != NO_INDEX) {
            poke->net = n;
            poke->node = node;
        }
        for (size_t i = 0; poke->net == NO_INDEX && i < names->keys.count; i++)
            nearest_offer(&nearest, names->keys.items[i].bytes);
    }
    return poke->net != NO_INDEX || complain_of_name(what, &nearest);
}

// A colour is read as a place's would be, except that a bare number or word needs no marks.
static Piece *load_colour(const char *word) {
    bool is_number = rat_valid(rat_parse(word, strlen(word))),
         is_word = !is_number && !strpbrk(word, "#'\"(");
    Text text = {0};
    text_format(&text, is_number ? "p : (%s)" : is_word ? "p : '%s'" : "p : %s", word);
    Diagnostics diagnostics = {0};
    Piece *piece = load_piece(text.items, text.count, (LoadOptions){0}, &diagnostics);
    if (!piece || piece->nets.items[0]->places[0].initial_count != 1) {
        complain("`%s` is not one colour, such as 60, 'lead' or \"bd sd\"%s%s", word,
                 piece ? "" : ": ", piece ? "" : diagnostics.list.items[0].message);
        piece_free(piece);
        piece = NULL;
    }
    diagnostics_free(&diagnostics);
    VEC_FREE(text);
    return piece;
}

static bool apply(Handover *handover, Poke poke) {
    Failure failure = {0};
    const State *state = NULL;
    uint32_t index = 0;
    if (handover_poke(handover, poke, &failure, &state, &index))
        return true;
    if (failure.failed)
        return refuse("%s", failure.message);
    const Transition *transition = &state->net->transitions[index];
    Text obstacles = {0};
    write_obstacles(&obstacles, transition,
                    (Supply){&state->free, &state->present, state->claimed});
    complain("`%s` cannot fire: it %s", transition->name, text_string(&obstacles));
    VEC_FREE(obstacles);
    return false;
}

static bool reset(const Piece *piece, Handover *handover, const Act *act) {
    const char *name = act->operands.count > 0 ? act->operands.items[0] : act->net;
    uint32_t only = NO_INDEX;
    if (name && !find_net(piece, name, &only))
        return false;
    for (uint32_t n = 0; handover && n < piece->nets.count; n++)
        if (!name || n == only)
            apply(handover, (Poke){.kind = POKE_RESET, .net = n});
    return true;
}

// With no handover it only checks.
static bool poke_or_check(const Piece *piece, Handover *handover, const Act *act) {
    static const PokeKind kinds[] = {[ACT_INJECT] = POKE_INJECT,
                                     [ACT_REMOVE] = POKE_REMOVE,
                                     [ACT_CLEAR] = POKE_CLEAR,
                                     [ACT_FIRE] = POKE_FIRE,
                                     [ACT_GOTO] = POKE_GOTO};
    if (act->kind == ACT_RESET)
        return reset(piece, handover, act);
    Poke poke = {.kind = kinds[act->kind], .count = act->count};
    Piece *colour = NULL;
    if (!find_node(piece, act, &poke) ||
        (act->operands.count > 1 && !(colour = load_colour(act->operands.items[1]))))
        return false;
    if (colour)
        poke.colour = colour->nets.items[0]->places[0].initial[0].colour;
    bool done = !handover || apply(handover, poke);
    piece_free(colour);
    return done;
}

bool poke_as_asked(Handover *handover, const Act *act) {
    return poke_or_check(handover->piece, handover, act);
}

bool poke_is_meaningful(const Piece *piece, const Act *act) {
    return poke_or_check(piece, NULL, act);
}
