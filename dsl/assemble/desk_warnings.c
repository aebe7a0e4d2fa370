#include "dsl/assemble/desk_warnings.h"

#include "engine/pattern/control_search.h"
#include "engine/pattern/node.h"
#include "engine/pattern/numbers.h"

#include <math.h>

// How a pattern sets one control. Each is a CONTROL node, or NULL.
typedef struct {
    const Object *any;
    const Object *uneven; // one that another layer of a stack lacks or contradicts
} ControlSetters;

typedef struct {
    ControlId id;
    KeySet seen;
    VEC(ControlSetters) found; // for each pattern seen
} LayerSearch;

static bool sets_control(Value pattern, ControlId id) {
    return node_is(pattern, NODE_CONTROL) && value_is_int(pattern.object->items[1]) &&
           pattern.object->items[1].num == id;
}

// The number that a PURE node holds, or NAN.
static double written_number(Value pattern) {
    Value number;
    return node_is(pattern, NODE_PURE) && number_from(pattern.object->items[0], &number)
               ? value_double(number)
               : NAN;
}

static bool layers_differ(const Object *a, const Object *b) {
    if (!a || !b)
        return a != b;
    return islessgreater(written_number(a->items[0]), written_number(b->items[0]));
}

static ControlSetters find_setters(LayerSearch *search, Value pattern) {
    ControlSetters all = {0};
    if (!value_is(pattern, VALUE_PATTERN))
        return all;
    const Object *node = pattern.object;
    if (node->op == NODE_CONTROL)
        return (ControlSetters){.any = sets_control(pattern, search->id) ? node : NULL};
    size_t index = key_set_add(&search->seen, &pattern, sizeof pattern);
    if (index < search->found.count)
        return search->found.items[index];
    VEC_PUSH(search->found, all);
    for (uint32_t i = 0, layers = 0; i < node->count; i++) {
        bool is_operand = node->op == NODE_COMBINE && i == 1;
        if (!(is_operand || node_takes_values(node, i)) || node_is(node->items[i], NODE_SILENCE))
            continue;
        ControlSetters own = find_setters(search, node->items[i]);
        if (is_operand && own.any && node->items[2].num == ARITHMETIC_SET)
            all = own;
        if (!all.uneven)
            all.uneven = own.uneven;
        if (!all.uneven && node->op == NODE_STACK && layers++ > 0 &&
            layers_differ(all.any, own.any))
            all.uneven = all.any ? all.any : own.any;
        if (!all.any)
            all.any = own.any;
    }
    search->found.items[index] = all;
    return all;
}

typedef struct {
    Loader *loader;
    const Voice *voice;
    KeySet judged; // controls
} VoiceLayers;

static void warn_if_uneven(void *context, ControlUse use) {
    VoiceLayers *layers = context;
    size_t judged = layers->judged.keys.count;
    if (use.id == CONTROL_CUSTOM || !control_is_only_for_desk(use.id) ||
        key_set_add(&layers->judged, &use.id, sizeof use.id) < judged)
        return;
    LayerSearch search = {.id = use.id};
    const Object *uneven = find_setters(&search, layers->voice->pattern).uneven;
    if (uneven)
        load_warning(layers->loader, uneven->at.length > 0 ? uneven->at : layers->voice->at,
                     "`%s` works on the whole voice `%s`, and not on this layer alone; give the "
                     "layer a `play` line of its own%s",
                     use.name, layers->voice->name,
                     use.id == CONTROL_FADER ? ", or use `gain`" : "");
    key_set_free(&search.seen);
    VEC_FREE(search.found);
}

// A bit for each orbit. Whatever is worked out may be any of them.
enum { EVERY_ORBIT = (1 << ORBITS) - 1, ORBIT_VISITS = 1000 };

static unsigned orbits_among(Value values, int *visits_left) {
    double number = written_number(values);
    if (isfinite(number))
        return 1U << ((int)fmod(number, ORBITS) + ORBITS) % ORBITS;
    const Object *node = values.object;
    const NodeType *type = node_types[node->op];
    if (node->op == NODE_PURE || type->yields != YIELDS_SAME || type->traits & TRAIT_NET ||
        --*visits_left < 0)
        return EVERY_ORBIT;
    unsigned orbits = 0;
    for (uint32_t i = 0; i < node->count; i++)
        if (node_takes_values(node, i))
            orbits |= orbits_among(node->items[i], visits_left);
    return orbits;
}

typedef struct {
    KeySet seen;
    VEC(unsigned) found; // for each pattern seen
} OrbitSearch;

// Those that the pattern may name, apart from what its nets emit.
static unsigned orbits_named(OrbitSearch *search, Value pattern) {
    if (!value_is(pattern, VALUE_PATTERN) && !value_is(pattern, VALUE_TRANSFORM))
        return 0;
    const Object *node = pattern.object;
    if (node_is(pattern, NODE_CONTROL))
        return sets_control(pattern, CONTROL_ORBIT)
                   ? orbits_among(node->items[0], &(int){ORBIT_VISITS})
                   : 0;
    if (node_is(pattern, NODE_AS) || node_is(pattern, NODE_COLOURS) ||
        node_is(pattern, NODE_DEFERRED))
        return EVERY_ORBIT;
    size_t index = key_set_add(&search->seen, &pattern, sizeof pattern);
    if (index < search->found.count)
        return search->found.items[index];
    VEC_PUSH(search->found, 0);
    unsigned orbits = 0;
    for (uint32_t i = 0; i < node->count; i++)
        orbits |= orbits_named(search, node->items[i]);
    if (node_is(pattern, NODE_COMBINE) && node->items[2].num != ARITHMETIC_SET &&
        orbits_named(search, node->items[1]) != 0)
        orbits = EVERY_ORBIT;
    search->found.items[index] = orbits;
    return orbits;
}

// Whether its chain of calls gives every note an orbit, so that none is left on the default.
static bool always_sets_orbit(Value pattern) {
    for (; node_is(pattern, NODE_COMBINE); pattern = pattern.object->items[0]) {
        const Value *items = pattern.object->items;
        if (items[2].num == ARITHMETIC_SET && sets_control(items[1], CONTROL_ORBIT) &&
            pattern_is_constant(items[1]))
            return true;
    }
    return false;
}

static unsigned orbits_in_use(const Piece *piece) {
    OrbitSearch search = {0};
    unsigned orbits = 0;
    VEC_EACH (voice, piece->voices)
        orbits |= orbits_named(&search, voice->pattern) | !always_sets_orbit(voice->pattern);
    VEC_EACH (net, piece->nets) {
        for (uint32_t t = 0; *net && t < (*net)->transition_count; t++) {
            const Expr *emit = (*net)->transitions[t].settings.emit;
            if (emit)
                orbits |= emit->kind == EXPR_CONSTANT ? orbits_named(&search, emit->constant)
                                                      : EVERY_ORBIT;
        }
    }
    key_set_free(&search.seen);
    VEC_FREE(search.found);
    return orbits;
}

void warn_of_the_desk(Loader *loader) {
    const Piece *piece = loader->piece;
    unsigned orbits = 0;
    VEC_EACH (bus, piece->buses) {
        if (bus->reads_notes) {
            VoiceLayers layers = {.loader = loader, .voice = &piece->voices.items[bus->index]};
            pattern_each_control(layers.voice->pattern, warn_if_uneven, &layers);
            key_set_free(&layers.judged);
        } else if (bus->target == MIX_ORBIT) {
            orbits = orbits ? orbits : orbits_in_use(piece);
            if (!(orbits >> bus->index & 1))
                load_warning(loader, bus->at,
                             "no voice plays on orbit %u, so this is not heard; put .orbit(%u) on "
                             "a `play` line",
                             bus->index, bus->index);
        }
    }
}
