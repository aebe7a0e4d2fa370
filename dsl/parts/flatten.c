// Makes one ordinary transition of each joint, with all the arcs and settings of its members.
#include "dsl/parts/assembly.h"
#include "engine/pattern/functions.h"

typedef struct {
    Assembly *assembly;
    uint32_t *first_count; // for each instance, where its transitions start in `joint_counts`
    uint32_t *joint_counts;
    KeySet names;
    VEC(Expr) emits;
} Flattening;

static uint32_t *joints_with(const Flattening *flattening, FusionMember member) {
    assert(member.transition <
           leaf_of(flattening->assembly, member.instance)->net->transition_count);
    return &flattening->joint_counts[flattening->first_count[member.instance] + member.transition];
}

static void count_joints(Flattening *flattening) {
    const Assembly *assembly = flattening->assembly;
    uint32_t total = 0;
    flattening->first_count = NEW(uint32_t, assembly->instances.count);
    for (uint32_t i = 0; i < assembly->instances.count; i++) {
        flattening->first_count[i] = total;
        total += leaf_of(assembly, i)->net->transition_count;
    }
    flattening->joint_counts = NEW(uint32_t, total);
    VEC_EACH (joint, assembly->joints)
        for (uint32_t i = 0; i < joint->member_count; i++)
            ++*joints_with(flattening, joint->members[i]);
}

static bool sounds(const Expr *emit) {
    return emit && (emit->kind != EXPR_CONSTANT || !value_is_black(emit->constant));
}

// The member that tells this joint from others best; among equals, the one that does most.
static FusionMember namesake(const Flattening *flattening, const Fusion *joint) {
    assert(joint->member_count > 0);
    FusionMember best = joint->members[0];
    int64_t best_score = INT64_MIN;
    for (uint32_t i = 0; i < joint->member_count; i++) {
        const Transition *own = transition_of(flattening->assembly, joint->members[i]);
        int64_t score = -4 * (int64_t)*joints_with(flattening, joint->members[i]) +
                        2 * sounds(own->settings.emit) + (own->first_arc[ARC_KINDS] > 0);
        if (score > best_score) {
            best = joint->members[i];
            best_score = score;
        }
    }
    return best;
}

static uint32_t add_transition(Flattening *flattening, const Fusion *joint) {
    Assembly *assembly = flattening->assembly;
    FusionMember member = namesake(flattening, joint);
    const Transition *own = transition_of(assembly, member);
    Text *name = &assembly->draft->name;
    name->count = 0;
    text_format(name, "%s.%s", assembly->instances.items[member.instance].name, own->name);
    size_t stem = name->count;
    for (unsigned twin = 2; key_set_find(&flattening->names, name->items, name->count) != NO_INDEX;
         twin++) {
        if (!load_spend(assembly->loader, assembly->at, 4))
            return NO_INDEX;
        name->count = stem;
        text_format(name, "-%u", twin);
    }
    key_set_add(&flattening->names, name->items, name->count);
    budget_spend(&assembly->loader->budget, (int64_t)name->count / 4);
    return draft_transition(assembly->loader, assembly->draft, name->items, own->at);
}

static Expr with_slots_moved(Loader *loader, const Expr *expr, uint32_t offset) {
    Expr moved = *expr;
    if (expr->kind == EXPR_SLOT)
        moved.slot += offset;
    Expr *operands = ARENA_NEW(&loader->piece->arena, Expr, expr->operand_count);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        operands[i] = with_slots_moved(loader, &expr->operands[i], offset);
    moved.operands = operands;
    return moved;
}

// Each member keeps its own variables, after those of the members before it.
static const Expr *moved(Loader *loader, const Expr *expr, uint32_t offset) {
    if (!expr || offset == 0 || expr->kind == EXPR_CONSTANT)
        return expr;
    return expr_kept(loader, with_slots_moved(loader, expr, offset));
}

static void combine(Loader *loader, const Expr **field, const Expr *added, Expr node) {
    if (!*field || !added) {
        *field = *field ? *field : added;
        return;
    }
    Expr operands[] = {**field, *added}, both;
    node.at = added->at;
    if (fold(loader, node, operands, 2, &both))
        *field = expr_kept(loader, both);
}

static void agree(Loader *loader, const Expr **field, const Expr *added, const char *what) {
    if (added && *field && !expr_same(*field, added))
        load_error(loader, added->at,
                   "this fires together with a transition that has a different %s; keep one", what);
    *field = *field ? *field : added;
}

static void take_longer(Loader *loader, const Expr **field, const Expr *added) {
    if (!added || !*field || added->kind != EXPR_CONSTANT || (*field)->kind != EXPR_CONSTANT)
        agree(loader, field, added, "duration");
    else if (value_compare((*field)->constant, added->constant) < 0)
        *field = added;
}

static void merge_settings(Flattening *flattening, Settings *into, const Transition *member,
                           uint32_t offset) {
    Loader *loader = flattening->assembly->loader;
    const Settings *own = &member->settings;
    combine(loader, &into->guard, moved(loader, own->guard, offset), (Expr){.kind = EXPR_AND});
    combine(loader, &into->weight, moved(loader, own->weight, offset),
            (Expr){.kind = EXPR_OPERATOR, .op = OP_MUL});
    take_longer(loader, &into->duration, moved(loader, own->duration, offset));
    agree(loader, &into->delay, moved(loader, own->delay, offset), "delay");
    agree(loader, &into->transform, moved(loader, own->transform, offset), "combinator");
    if (into->combinator == COMBINE_DEFAULT)
        into->combinator = own->combinator;
    else if (own->combinator != COMBINE_DEFAULT && own->combinator != into->combinator)
        load_error(loader, member->at,
                   "this fires together with a transition that has a different combinator; keep "
                   "one");
    into->priority += own->priority;
    into->overlap |= own->overlap;
    if (sounds(own->emit))
        VEC_PUSH(flattening->emits, *moved(loader, own->emit, offset));
}

static bool add_member(Flattening *flattening, uint32_t transition, FusionMember member) {
    Assembly *assembly = flattening->assembly;
    Loader *loader = assembly->loader;
    const Transition *own = transition_of(assembly, member);
    TransitionDraft *draft = &assembly->draft->transitions.items[transition];
    uint32_t offset = (uint32_t)draft->variables.count;
    if (offset + own->settings.slot_count > VARIABLES_MAX)
        return load_limit(loader, assembly->at, VARIABLES_MAX, "variables in one transition");
    for (uint32_t i = 0; i < own->settings.slot_count; i++)
        VEC_PUSH(draft->variables, (Variable){.name_in_part = own->settings.slot_names[i]});
    merge_settings(flattening, builder_edit_settings(assembly->draft->builder, transition), own,
                   offset);
    for (uint32_t i = 0; i < own->first_arc[ARC_KINDS]; i++) {
        Arc arc = own->arcs[i];
        arc.place = assembly->instances.items[member.instance].places[arc.place];
        arc.weight += arc.kind == ARC_COUNT ? offset : 0;
        arc.colour = moved(loader, arc.colour, offset);
        draft_arc(loader, assembly->draft, transition, arc);
    }
    return load_spend(loader, assembly->at, 8 * (int64_t)own->settings.slot_count);
}

static bool flatten_joint(Flattening *flattening, const Fusion *joint) {
    Assembly *assembly = flattening->assembly;
    uint32_t transition = add_transition(flattening, joint);
    if (transition == NO_INDEX)
        return false;
    Settings *settings = builder_edit_settings(assembly->draft->builder, transition);
    flattening->emits.count = 0;
    if (sounds(settings->emit))
        VEC_PUSH(flattening->emits, *settings->emit);
    for (uint32_t i = 0; i < joint->member_count; i++)
        if (!add_member(flattening, transition, joint->members[i]))
            return false;
    if (flattening->emits.count == 0)
        return true;
    Expr emit = flattening->emits.items[0];
    Expr stack = {.kind = EXPR_CALL, .at = emit.at, .function = function_find("stack")};
    bool done =
        flattening->emits.count == 1 ||
        fold(assembly->loader, stack, flattening->emits.items, flattening->emits.count, &emit);
    settings->emit = expr_kept(assembly->loader, emit);
    return done;
}

bool flatten_joints(Assembly *assembly) {
    Flattening flattening = {.assembly = assembly};
    count_joints(&flattening);
    bool done = true;
    for (size_t i = 0; done && i < assembly->joints.count; i++)
        done = flatten_joint(&flattening, &assembly->joints.items[i]);
    free(flattening.first_count);
    free(flattening.joint_counts);
    key_set_free(&flattening.names);
    VEC_FREE(flattening.emits);
    return done;
}
