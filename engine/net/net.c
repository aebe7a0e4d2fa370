#include "engine/net/net.h"

const char *combinator_name(Combinator combinator) {
    static const char *const names[COMBINE_TRANSFORM + 1] = {
        [COMBINE_CARRY] = "carry",     [COMBINE_BLACK] = "black",
        [COMBINE_SWAP] = "swap",       [COMBINE_STACK] = "stack",
        [COMBINE_CAT] = "cat",         [COMBINE_FASTCAT] = "fastcat",
        [COMBINE_REV] = "rev",         [COMBINE_PALINDROME] = "palindrome",
        [COMBINE_DEGRADE] = "degrade", [COMBINE_FAST2] = "fast2",
        [COMBINE_SLOW2] = "slow2",     [COMBINE_SUM] = "sum",
        [COMBINE_INC] = "inc",         [COMBINE_COUNT] = "count",
    };
    return names[combinator];
}

bool net_has_choices(const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].input)
            return true;
    return net->rules.conflict == CONFLICT_RANDOM;
}

uint32_t net_find_place(const Net *net, const char *name) {
    return key_set_find(&net->place_names, name, strlen(name));
}

uint32_t net_find_transition(const Net *net, const char *name) {
    return key_set_find(&net->transition_names, name, strlen(name));
}

static bool is_spelling_of(const char *spelling, const char *name) {
    for (; *name && (*spelling == *name || (*spelling == ' ' && *name == '_')); name++)
        spelling++;
    return !*name && !*spelling;
}

uint32_t net_find_alias(const Net *net, bool of_place, const char *alias) {
    uint32_t respelt = NO_INDEX;
    for (uint32_t i = 0; i < (of_place ? net->place_count : net->transition_count); i++) {
        const char *own = of_place ? net->places[i].alias : net->transitions[i].alias;
        const char *name = of_place ? net->places[i].name : net->transitions[i].name;
        if (own && strcmp(own, alias) == 0)
            return i;
        if (own && net->rules.model && (is_spelling_of(alias, name) || is_spelling_of(alias, own)))
            respelt = i;
    }
    return respelt;
}

void net_free(Net *net) {
    if (!net)
        return;
    key_set_free(&net->place_names);
    key_set_free(&net->transition_names);
    free((void *)net->places);
    free((void *)net->transitions);
    arena_free(&net->arena);
    free(net);
}
