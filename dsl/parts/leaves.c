// Runs a part's statements, which gives a small net of its own and the ports of its transitions.
#include "dsl/parts/assembly.h"

void run_ports(Loader *loader, Draft *draft, const Statement *statement) {
    PartDraft *part = draft->part;
    uint32_t *count = &part->counts[statement->ports.right];
    VEC_EACH (each, statement->ports.names) {
        const char *name = lower_name(loader, each, &draft->name);
        size_t known = part->names.keys.count;
        if (!name)
            continue;
        if (*count == PORTS_MAX)
            load_limit(loader, each->at, PORTS_MAX, "ports on one side of a part");
        else if (key_set_add(&part->names, name, strlen(name)) < known)
            load_error(loader, each->at, "this part already has a port '%s'; rename one", name);
        else
            part->numbers[known] = (uint8_t)((statement->ports.right ? PORTS_MAX : 0) + (*count)++);
    }
}

void put_on_port(Loader *loader, const Syntax *port) {
    Draft *draft = loader->context.draft;
    if (!draft->part) {
        load_error(loader, port->at, "only a transition inside a part can be on a port");
        return;
    }
    const char *name = lower_name(loader, port, &draft->name);
    if (!name)
        return;
    uint32_t index = key_set_find(&draft->part->names, name, strlen(name));
    if (index != NO_INDEX) {
        draft->transitions.items[loader->context.transition].ports |=
            UINT64_C(1) << draft->part->numbers[index];
        return;
    }
    Nearest nearest = {.wanted = name};
    VEC_EACH (key, draft->part->names.keys)
        nearest_offer(&nearest, key->bytes);
    load_error(loader, port->at, "this part has no port '%s'%s", name,
               suggest(&nearest, "; declare it above, with left or right").text);
}

Definition *enter_part(Loader *loader, const Statement *part, const Value *arguments) {
    Definition *parameters = NEW(Definition, part->part.parameters.count), *scope = NULL;
    for (size_t i = 0; i < part->part.parameters.count; i++) {
        // As loop variables, they are named in messages.
        parameters[i] = definition_of_value(&part->part.parameters.items[i], ROLE_LOOP,
                                            expr_constant(loader, arguments[i], NOWHERE), scope);
        scope = &parameters[i];
    }
    loader->context = (Context){.scope = scope, .statement_scope = scope};
    return parameters;
}

static Leaf build_leaf(Assembly *assembly, const Statement *part, const Value *arguments) {
    Loader *loader = assembly->loader;
    Context around = loader->context;
    Definition *parameters = enter_part(loader, part, arguments);
    PartDraft ports = {0};
    Draft draft = draft_new(loader, part->name.symbol->name, part->name.at);
    draft.part = &ports;
    builder_rules(draft.builder)->grid = builder_rules(assembly->draft->builder)->grid;
    Block body = *part->part.body;
    body.outlives = false;
    run_block(loader, &draft, &body);
    uint64_t *sets = ARENA_NEW(&assembly->arena, uint64_t, draft.transitions.count);
    for (size_t i = 0; i < draft.transitions.count; i++)
        sets[i] = draft.transitions.items[i].ports;
    Leaf leaf = {draft_finish(loader, &draft), ports.counts[0], ports.counts[1], sets};
    key_set_free(&ports.names);
    free(parameters);
    loader->context = around;
    return leaf;
}

uint32_t leaf_for(Assembly *assembly, const Statement *part, const Value *arguments) {
    enum { STEPS_FOR_A_NET = 400 }; // which bounds the memory of many small ones
    Bytes key = {0};
    VEC_APPEND(key, &part, sizeof part);
    for (size_t i = 0; i < part->part.parameters.count; i++) {
        Value identity = value_identity(arguments[i]);
        VEC_APPEND(key, &identity, sizeof identity);
    }
    uint32_t index = key_set_add(&assembly->leaf_keys, key.items, key.count);
    VEC_FREE(key);
    if (index < assembly->leaves.count)
        return index;
    VEC_PUSH(assembly->leaves, build_leaf(assembly, part, arguments));
    return load_spend(assembly->loader, part->name.at, STEPS_FOR_A_NET) ? index : NO_INDEX;
}
