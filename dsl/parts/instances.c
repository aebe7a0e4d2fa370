// Works out a wiring expression: names each use of a part, gives it its places, and lays the wires.
#include "dsl/parts/assembly.h"

typedef VEC(PortEnd) PortEnds;

// The ports that the parts put together so far leave open.
typedef struct {
    PortEnds left, right;
} Bounded;

// An instance is named: the parts around it, its own name, then the turns that repeat it.
typedef struct {
    Assembly *assembly;
    const char *prefix, *suffix;
} Naming;

static bool assemble(Naming naming, const Wiring *wiring, Bounded *result);

static void bounded_free(Bounded *parts) {
    VEC_FREE(parts->left);
    VEC_FREE(parts->right);
}

static bool add_places(Assembly *assembly, Instance *instance, SourceSpan at) {
    Loader *loader = assembly->loader;
    Draft *draft = assembly->draft;
    const Net *net = assembly->leaves.items[instance->leaf].net;
    uint32_t *places = ARENA_NEW(&assembly->arena, uint32_t, net->place_count);
    instance->places = places;
    for (uint32_t i = 0; i < net->place_count; i++) {
        const Place *own = &net->places[i];
        draft->name.count = 0;
        text_format(&draft->name, "%s.%s", instance->name, own->name);
        places[i] = draft_place(loader, draft, draft->name.items, own->at);
        if (!load_spend(loader, at, (int64_t)draft->name.count / 4 + own->initial_runs * 8) ||
            !draft_declare(loader, draft, places[i], own->at))
            return false;
        Place *place = builder_edit_place(draft->builder, places[i]);
        place->capacity = own->capacity;
        place->instance = places[0] + 1;
        for (uint32_t j = 0; j < own->initial_runs; j++)
            builder_add_tokens(draft->builder, places[i], own->initial[j].colour,
                               own->initial[j].count);
    }
    return true;
}

static bool add_instance(Assembly *assembly, const char *name, uint32_t index, SourceSpan at,
                         Bounded *result) {
    Loader *loader = assembly->loader;
    const Leaf *leaf = &assembly->leaves.items[index];
    size_t known = assembly->instance_names.keys.count;
    if (key_set_add(&assembly->instance_names, name, strlen(name)) < known &&
        leaf->net->place_count > 0)
        return load_error(loader, at,
                          "two parts are named '%s'; add 'as NAME' to one, or repeat it with '* 2'",
                          name);
    uint32_t number = (uint32_t)assembly->instances.count;
    Instance instance = {arena_format(&assembly->arena, "%s", name), index, NULL};
    if (!add_places(assembly, &instance, at))
        return false;
    VEC_PUSH(assembly->instances, instance);
    VEC_PUSH(assembly->first_end, (uint32_t)assembly->far_ends.count);
    for (uint32_t i = 0; i < leaf->left_count + leaf->right_count; i++)
        VEC_PUSH(assembly->far_ends, (PortEnd){NO_INDEX, 0});
    for (uint32_t i = 0; i < leaf->left_count; i++)
        VEC_PUSH(result->left, (PortEnd){number, i});
    for (uint32_t i = 0; i < leaf->right_count; i++)
        VEC_PUSH(result->right, (PortEnd){number, PORTS_MAX + i});
    return load_spend(loader, at, 40 + 2 * (leaf->left_count + leaf->right_count));
}

static const Statement *find_part(Loader *loader, const Wiring *use) {
    const Symbol *symbol = use->part.symbol;
    const Statement *part = symbol->part;
    if (!part) {
        Nearest nearest = {.wanted = symbol->name};
        VEC_EACH (each, loader->parser.symbols)
            if ((*each)->part)
                nearest_offer(&nearest, (*each)->name);
        load_error(loader, use->part.at, "there is no part '%s'%s", symbol->name,
                   suggest(&nearest, "; define it with part NAME { … }").text);
        return NULL;
    }
    size_t wanted = part->part.parameters.count;
    if (part->value.kind == SYNTAX_BROKEN)
        return NULL;
    if (use->arguments.count == wanted)
        return part;
    load_error(loader, use->part.at, "the part '%s' takes %zu argument%s, not %zu", symbol->name,
               wanted, wanted == 1 ? "" : "s", use->arguments.count);
    return NULL;
}

static bool write_instance_name(Naming naming, const Wiring *use, Text *name) {
    Text buffer = {0};
    const char *own = syntax_given(&use->label)
                          ? lower_name(naming.assembly->loader, &use->label, &buffer)
                          : use->part.symbol->name;
    if (own)
        text_format(name, "%s%s%s", naming.prefix, own,
                    use->label.kind == SYNTAX_TEMPLATE ? "" : naming.suffix);
    VEC_FREE(buffer);
    if (name->count > NAME_LENGTH_MAX)
        return load_error(naming.assembly->loader, use->at,
                          "parts within parts make this name longer than %d bytes, which is the "
                          "limit; is '%s' made of itself?",
                          NAME_LENGTH_MAX, use->part.symbol->name);
    return own != NULL;
}

static bool assemble_composite(Assembly *assembly, const Statement *part, const Value *arguments,
                               Text *name, Bounded *result) {
    Loader *loader = assembly->loader;
    Context around = loader->context;
    Definition *parameters = enter_part(loader, part, arguments);
    text_add(name, ".");
    bool done = assemble((Naming){assembly, name->items, ""}, part->part.wiring, result);
    free(parameters);
    loader->context = around;
    return done;
}

static bool assemble_use(Naming naming, const Wiring *use, Bounded *result) {
    Assembly *assembly = naming.assembly;
    const Statement *part = find_part(assembly->loader, use);
    Value *arguments = NEW(Value, use->arguments.count);
    Text name = {0};
    bool done = part && write_instance_name(naming, use, &name);
    for (size_t i = 0; i < use->arguments.count; i++)
        done &= lower_value(assembly->loader, &use->arguments.items[i], &arguments[i]);
    if (done && part->part.wiring) {
        done = assemble_composite(assembly, part, arguments, &name, result);
    } else if (done) {
        uint32_t leaf = leaf_for(assembly, part, arguments);
        done = leaf != NO_INDEX && add_instance(assembly, name.items, leaf, use->at, result);
    }
    VEC_FREE(name);
    free(arguments);
    return done;
}

static bool lay_wires(Assembly *assembly, const PortEnds *right, const PortEnds *left,
                      SourceSpan at) {
    if (right->count != left->count)
        return load_error(assembly->loader, at,
                          "this has %zu left port%s, but they are joined to %zu right port%s; the "
                          "two sides must match",
                          left->count, left->count == 1 ? "" : "s", right->count,
                          right->count == 1 ? "" : "s");
    for (size_t i = 0; i < left->count; i++) {
        *far_end(assembly, left->items[i]) = right->items[i];
        *far_end(assembly, right->items[i]) = left->items[i];
    }
    return true;
}

// Several wirings in series or side by side, as they are added one by one.
typedef struct {
    Naming naming;
    const Wiring *wiring;
    Bounded *whole;
    size_t count;
    bool failed;
} PartGroup;

static void add_to_group(PartGroup *group, Naming naming, const Wiring *item) {
    Bounded next = {0}, *whole = group->whole;
    group->failed |= !assemble(naming, item, &next);
    if (!group->failed && group->wiring->kind == WIRING_SERIES && group->count > 0) {
        group->failed = !lay_wires(naming.assembly, &whole->right, &next.left, item->at);
        VEC_ASSIGN(whole->right, next.right);
    } else {
        VEC_APPEND(whole->left, next.left.items, next.left.count);
        VEC_APPEND(whole->right, next.right.items, next.right.count);
    }
    group->count++;
    bounded_free(&next);
}

static void add_turn(Loader *loader, void *context, Value value) {
    PartGroup *group = context;
    (void)loader;
    if (group->failed)
        return;
    const Loop *loop = group->wiring->loop;
    int64_t number = loop->values.kind == SYNTAX_RANGE ? value.num : (int64_t)group->count;
    Text suffix = {0};
    text_format(&suffix, "%s.%s", group->naming.suffix, rat_text(rat_int(number)).text);
    Naming naming = group->naming;
    naming.suffix = suffix.items;
    add_to_group(group, naming, group->wiring->items.items);
    VEC_FREE(suffix);
}

static bool assemble_group(Naming naming, const Wiring *wiring, Bounded *result) {
    Loader *loader = naming.assembly->loader;
    PartGroup group = {.naming = naming, .wiring = wiring, .whole = result};
    if (wiring->loop)
        group.failed |= !run_loop(loader, wiring->loop, false, add_turn, &group);
    for (size_t i = 0; !wiring->loop && i < wiring->items.count; i++)
        add_to_group(&group, naming, &wiring->items.items[i]);
    if (!group.failed && group.count == 0)
        group.failed = !load_error(loader, wiring->at, "this repeats a part no times at all");
    if (!group.failed && wiring->kind == WIRING_LOOP) {
        group.failed = !lay_wires(naming.assembly, &result->right, &result->left, wiring->at);
        result->left.count = result->right.count = 0;
    }
    return !group.failed;
}

static bool assemble(Naming naming, const Wiring *wiring, Bounded *result) {
    enum { STACK_OF_A_PART = 4 }; // in levels of expression
    Loader *loader = naming.assembly->loader;
    if (loader->depth >= LOAD_DEPTH_MAX)
        return load_limit(loader, wiring->at, LOAD_DEPTH_MAX / STACK_OF_A_PART,
                          "levels of parts within parts");
    loader->depth += STACK_OF_A_PART;
    bool done =
        load_spend(loader, wiring->at, 1 + (int64_t)strlen(naming.prefix) / 4) &&
        (wiring->kind == WIRING_PART ? assemble_use : assemble_group)(naming, wiring, result);
    loader->depth -= STACK_OF_A_PART;
    return done;
}

bool assemble_wiring(Assembly *assembly, const Wiring *wiring) {
    Bounded whole = {0};
    bool done = assemble((Naming){assembly, "", ""}, wiring, &whole);
    bounded_free(&whole);
    return done;
}
