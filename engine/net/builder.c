#include "engine/net/builder.h"

#include "engine/net/colouring.h"

typedef struct {
    uint32_t transition;
    Arc arc;
} LooseArc;

struct NetBuilder {
    Net *net;
    Store *store;
    VEC(Place) places;
    VEC(TokenRuns) tokens;
    VEC(Transition) transitions;
    VEC(LooseArc) arcs;
};

NetBuilder *builder_new(Store *store, const char *name, SourceSpan at) {
    NetBuilder *builder = NEW(NetBuilder, 1);
    builder->store = store;
    builder->net = NEW(Net, 1);
    *builder->net = (Net){.at = at, .rules = DEFAULT_NET_RULES};
    builder->net->name = arena_format(&builder->net->arena, "%s", name);
    return builder;
}

NetRules *builder_rules(NetBuilder *builder) {
    return &builder->net->rules;
}

uint32_t builder_place(NetBuilder *builder, const char *name, SourceSpan at) {
    KeySet *names = &builder->net->place_names;
    uint32_t index = key_set_add(names, name, strlen(name));
    if (index == builder->places.count) {
        VEC_PUSH(
            builder->places,
            (Place){.name = names->keys.items[index].bytes, .at = at, .capacity = NO_CAPACITY});
        VEC_PUSH(builder->tokens, (TokenRuns){0});
    }
    return index;
}

uint32_t builder_transition(NetBuilder *builder, const char *name, SourceSpan at) {
    uint32_t index = key_set_add(&builder->net->transition_names, name, strlen(name));
    if (index == builder->transitions.count) {
        Value text = store_string(builder->store, name);
        VEC_PUSH(builder->transitions,
                 (Transition){.name = value_string(text), .at = at, .name_value = text});
    }
    return index;
}

const Net *builder_peek(NetBuilder *builder) {
    Net *net = builder->net;
    net->places = builder->places.items;
    net->place_count = (uint32_t)builder->places.count;
    net->transitions = builder->transitions.items;
    net->transition_count = (uint32_t)builder->transitions.count;
    return net;
}

Place *builder_edit_place(NetBuilder *builder, uint32_t place) {
    return &builder->places.items[place];
}

Settings *builder_edit_settings(NetBuilder *builder, uint32_t transition) {
    return &builder->transitions.items[transition].settings;
}

void builder_set_alias(NetBuilder *builder, bool of_place, uint32_t node, const char *alias) {
    *(of_place ? &builder->places.items[node].alias : &builder->transitions.items[node].alias) =
        arena_format(&builder->net->arena, "%s", alias);
}

void builder_add_tokens(NetBuilder *builder, uint32_t place, Value colour, int64_t count) {
    assert(place < builder->places.count && count >= 0);
    TokenRuns *runs = &builder->tokens.items[place];
    if (count == 0)
        return;
    if (runs->count > 0 && value_equal(VEC_LAST(*runs).colour, colour))
        VEC_LAST(*runs).count += count;
    else
        VEC_PUSH(*runs, (TokenRun){colour, count});
    builder->places.items[place].initial_count += count;
}

void builder_add_arc(NetBuilder *builder, uint32_t transition, Arc arc) {
    assert(transition < builder->transitions.count && arc.place < builder->places.count);
    assert(arc.kind < ARC_KINDS && arc.weight >= 0);
    VEC_PUSH(builder->arcs, (LooseArc){transition, arc});
}

// A counting sort by transition and kind, which keeps the order in which arcs were written.
static void group_arcs(NetBuilder *builder) {
    Transition *transitions = builder->transitions.items;
    VEC_EACH (loose, builder->arcs)
        transitions[loose->transition].first_arc[loose->arc.kind]++;
    Arc *next = ARENA_NEW(&builder->net->arena, Arc, builder->arcs.count);
    VEC_EACH (transition, builder->transitions) {
        for (int kind = 0; kind < ARC_KINDS; kind++)
            transition->first_arc[kind + 1] += transition->first_arc[kind];
        transition->arcs = next;
        next += transition->first_arc[ARC_KINDS];
    }
    for (size_t i = builder->arcs.count; i-- > 0;) {
        const LooseArc *loose = &builder->arcs.items[i];
        Transition *transition = &transitions[loose->transition];
        ((Arc *)transition->arcs)[--transition->first_arc[loose->arc.kind]] = loose->arc;
    }
}

// `latest` holds, for each place, the last colourless arc that was kept for it by any transition.
static void merge_repeated_arcs(Transition *transition, Arc **latest) {
    Arc *arcs = (Arc *)transition->arcs, *end = arcs;
    for (int kind = 0; kind < ARC_KINDS; kind++) {
        Arc *start = end;
        ARCS_EACH (arc, transition, kind) {
            Arc *earlier = latest[arc->place];
            if (arc->colour || kind == ARC_COUNT) {
                *end++ = *arc;
            } else if (!earlier || earlier < start) {
                latest[arc->place] = end;
                *end++ = *arc;
            } else if (kind == ARC_INHIBITOR || kind == ARC_RESET) {
                earlier->weight = MIN_OF(earlier->weight, arc->weight);
            } else {
                earlier->weight = MIN_OF(earlier->weight + arc->weight, TOKENS_MAX);
            }
        }
        transition->first_arc[kind] = (uint32_t)(start - arcs);
    }
    transition->first_arc[ARC_KINDS] = (uint32_t)(end - arcs);
}

static int by_priority(const void *left, const void *right) {
    const Transition *a = *(Transition *const *)left, *b = *(Transition *const *)right;
    return a->settings.priority != b->settings.priority
               ? COMPARE(b->settings.priority, a->settings.priority)
               : COMPARE(a, b);
}

static void rank_transitions(NetBuilder *builder) {
    VEC(Transition *) order = {0};
    VEC_EACH (transition, builder->transitions)
        VEC_PUSH(order, transition);
    if (builder->net->rules.conflict == CONFLICT_PRIORITY)
        VEC_SORT(order, by_priority);
    for (uint32_t rank = 0; rank < order.count; rank++)
        order.items[rank]->rank = rank;
    VEC_FREE(order);
}

Net *builder_finish(NetBuilder *builder) {
    Net *net = builder->net;
    for (size_t p = 0; p < builder->places.count; p++) {
        TokenRuns *runs = &builder->tokens.items[p];
        builder->places.items[p].initial = ARENA_COPY_VEC(&net->arena, *runs);
        builder->places.items[p].initial_runs = (uint32_t)runs->count;
        VEC_FREE(*runs);
    }
    group_arcs(builder);
    Arc **latest = NEW(Arc *, builder->places.count);
    VEC_EACH (transition, builder->transitions)
        merge_repeated_arcs(transition, latest);
    free(latest);
    rank_transitions(builder);
    builder_peek(builder);
    net_find_colours(net, true);
    VEC_FREE(builder->tokens);
    VEC_FREE(builder->arcs);
    free(builder);
    return net;
}

void net_set_feed(Net *net, uint32_t place, Value pattern) {
    Place *fed = (Place *)&net->places[place];
    fed->feed = pattern;
    if (!fed->coloured)
        net_find_colours(net, true);
}
