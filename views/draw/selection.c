#include "views/draw/selection.h"

#include <ctype.h>

// A part is a way in, so it is kept small enough to read.
enum { PART_NODES_MAX = 80 };

// The numbers in a name, with what joins them, become one `*`: fork.12 and Msg_3_4 are fork.* and
// Msg_*.
static void write_family_name(Text *out, const char *name) {
    while (*name) {
        if (!isdigit((unsigned char)*name)) {
            text_append(out, name++, 1);
            continue;
        }
        text_add(out, "*");
        while (isdigit((unsigned char)*name) ||
               (*name && strchr("._-,", *name) && isdigit((unsigned char)name[1])))
            name++;
    }
}

static void group(Selection *selection, const Net *net, bool is_place) {
    KeySet names = {0};
    Text name = {0};
    uint32_t *family_of = is_place ? selection->of_place : selection->of_transition;
    uint32_t base = (uint32_t)selection->families.count;
    for (uint32_t i = 0; i < (is_place ? net->place_count : net->transition_count); i++) {
        const char *own = is_place ? net->places[i].name : net->transitions[i].name;
        name.count = 0;
        write_family_name(&name, selection->folded ? own : "");
        family_of[i] =
            base + (selection->folded ? key_set_add(&names, text_string(&name), name.count) : i);
        if (family_of[i] == selection->families.count)
            VEC_PUSH(selection->families, (Family){own, is_place, i, 0});
        Family *family = &selection->families.items[family_of[i]];
        if (++family->count == 2)
            family->name = arena_format(&selection->arena, "%s", text_string(&name));
    }
    VEC_FREE(name);
    key_set_free(&names);
}

// Each family's neighbours, once each.
static Indices *find_neighbours(const Selection *selection, const Net *net, size_t *pair_count) {
    Indices *neighbours = NEW(Indices, selection->families.count);
    KeySet pairs = {0};
    for (uint32_t t = 0; t < net->transition_count; t++) {
        const Transition *transition = &net->transitions[t];
        for (uint32_t i = 0; i < transition->first_arc[ARC_KINDS]; i++) {
            uint32_t ends[2] = {selection->of_place[transition->arcs[i].place],
                                selection->of_transition[t]};
            size_t known = pairs.keys.count;
            if (key_set_add(&pairs, ends, sizeof ends) < known)
                continue;
            VEC_PUSH(neighbours[ends[0]], ends[1]);
            VEC_PUSH(neighbours[ends[1]], ends[0]);
        }
    }
    *pair_count = pairs.keys.count;
    key_set_free(&pairs);
    return neighbours;
}

static uint32_t first_marked(const Selection *selection, const Net *net) {
    for (uint32_t p = 0; p < net->place_count; p++)
        if (net->places[p].initial_count > 0)
            return selection->of_place[p];
    return 0;
}

// Numbers families breadth first from `start`, from 1 up, until there is no more room.
static uint32_t *number_nearest(const Indices *neighbours, size_t count, uint32_t start,
                                size_t nodes_max) {
    uint32_t *numbers = NEW(uint32_t, count), kept = 0;
    Indices queue = {0};
    VEC_PUSH(queue, start);
    size_t links = 0;
    for (size_t next = 0, unseen = 0; kept < nodes_max && links < 2 * nodes_max; next++) {
        while (unseen < count && numbers[unseen] > 0)
            unseen++;
        if (unseen == count)
            break;
        if (next == queue.count)
            VEC_PUSH(queue, (uint32_t)unseen);
        uint32_t family = queue.items[next];
        if (numbers[family] > 0)
            continue;
        numbers[family] = ++kept;
        VEC_EACH (neighbour, neighbours[family])
            links += numbers[*neighbour] > 0;
        VEC_APPEND(queue, neighbours[family].items, neighbours[family].count);
    }
    VEC_FREE(queue);
    return numbers;
}

static void keep_part(Selection *selection, const Net *net, const Indices *neighbours,
                      size_t nodes_max) {
    size_t count = selection->families.count;
    uint32_t *numbers = number_nearest(neighbours, count, first_marked(selection, net),
                                       MIN_OF(nodes_max, PART_NODES_MAX));
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        selection->families.items[kept] = selection->families.items[i];
        numbers[i] = numbers[i] > 0 ? kept++ : NO_INDEX;
    }
    selection->families.count = kept;
    for (uint32_t p = 0; p < net->place_count; p++)
        selection->of_place[p] = numbers[selection->of_place[p]];
    for (uint32_t t = 0; t < net->transition_count; t++)
        selection->of_transition[t] = numbers[selection->of_transition[t]];
    selection->partial = true;
    free(numbers);
}

Selection selection_of(const Net *net, size_t nodes_max) {
    size_t arcs = 0, nodes = (size_t)net->place_count + net->transition_count;
    for (uint32_t t = 0; t < net->transition_count; t++)
        arcs += net->transitions[t].first_arc[ARC_KINDS];
    Selection selection = {.folded = nodes > nodes_max || arcs / LINKS_PER_NODE_MAX > nodes_max};
    selection.of_place = ARENA_NEW(&selection.arena, uint32_t, net->place_count);
    selection.of_transition = ARENA_NEW(&selection.arena, uint32_t, net->transition_count);
    group(&selection, net, true);
    group(&selection, net, false);
    if (!selection.folded)
        return selection;
    size_t count = selection.families.count, pairs;
    Indices *neighbours = find_neighbours(&selection, net, &pairs);
    if (count > nodes_max || 2 * pairs / LINKS_PER_NODE_MAX > nodes_max)
        keep_part(&selection, net, neighbours, nodes_max);
    for (size_t i = 0; i < count; i++)
        VEC_FREE(neighbours[i]);
    free(neighbours);
    return selection;
}

void selection_free(Selection *selection) {
    VEC_FREE(selection->families);
    arena_free(&selection->arena);
}
