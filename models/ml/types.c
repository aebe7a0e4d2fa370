#include "models/ml/types.h"

#include <limits.h>

#define GENERIC UINT_MAX

// Enough of a type to see what is wrong with it.
enum { WRITTEN_MAX = 120 };

Type *type_new(Types *types, TypeKind kind, Type *const *items, size_t count) {
    Type *type = ARENA_NEW(types->arena, Type, 1);
    *type = (Type){.kind = kind,
                   .items = arena_copy(types->arena, items, count, sizeof *items),
                   .count = count,
                   .level = types->level};
    return type;
}

Type *type_variable(Types *types) {
    return type_new(types, TYPE_VARIABLE, NULL, 0);
}

Type *type_named(Types *types, const char *name) {
    Type *type = type_new(types, TYPE_NAMED, NULL, 0);
    type->name = name;
    return type;
}

Type *type_multiset(Types *types, Type *item) {
    Type *type = type_new(types, TYPE_LIST, &item, 1);
    type->is_multiset = true;
    return type;
}

Type *type_function(Types *types, Type *from, Type *to) {
    return type_new(types, TYPE_FUNCTION, (Type *[]){from, to}, 2);
}

Type *type_record(Types *types, const char *const *labels, Type *const *items, size_t count,
                  bool is_open) {
    Type *type = type_new(types, is_open ? TYPE_VARIABLE : TYPE_RECORD, items, count);
    type->labels = ARENA_NEW(types->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 && strcmp(labels[i], type->labels[at - 1]) < 0; at--) {
            type->labels[at] = type->labels[at - 1];
            type->items[at] = type->items[at - 1];
        }
        if (at > 0 && strcmp(labels[i], type->labels[at - 1]) == 0)
            return NULL;
        type->labels[at] = labels[i];
        type->items[at] = items[i];
    }
    return type;
}

Type *type_resolved(Type *type) {
    while (type->link)
        type = type->link;
    return type;
}

int type_find_field(const Type *type, const char *label) {
    if (type->kind == TYPE_TUPLE) {
        long position = strtol(label, NULL, 10);
        return position >= 1 && (size_t)position <= type->count ? (int)position - 1 : -1;
    }
    for (size_t i = 0; type->labels && i < type->count; i++)
        if (strcmp(type->labels[i], label) == 0)
            return (int)i;
    return -1;
}

// Brings the type's variables out to the variable's level. False if it contains that variable.
static bool can_stand_for(Types *types, const Type *variable, Type *type) {
    type = type_resolved(type);
    if (type == variable || --types->steps_left < 0)
        return false;
    if (type->kind == TYPE_VARIABLE)
        type->level = MIN_OF(type->level, variable->level);
    for (size_t i = 0; i < type->count; i++)
        if (!can_stand_for(types, variable, type->items[i]))
            return false;
    return true;
}

static bool unify(Types *types, Type *a, Type *b);

static bool link_variable(Types *types, Type *variable, Type *type) {
    if (!can_stand_for(types, variable, type))
        return false;
    variable->link = type;
    VEC_PUSH(types->linked, variable);
    for (size_t i = 0; i < variable->count; i++) {
        int field = type_find_field(type, variable->labels[i]);
        if (field < 0 || !unify(types, variable->items[i], type->items[field]))
            return false;
    }
    return true;
}

static bool merge_open_records(Types *types, Type *a, Type *b) {
    const char **labels = ARENA_NEW(types->arena, const char *, a->count + b->count);
    Type **items = ARENA_NEW(types->arena, Type *, a->count + b->count);
    size_t count = 0;
    for (size_t i = 0; i < a->count + b->count; i++) {
        const Type *source = i < a->count ? a : b;
        size_t at = i < a->count ? i : i - a->count;
        if (source == b && type_find_field(a, b->labels[at]) >= 0)
            continue;
        labels[count] = source->labels[at];
        items[count++] = source->items[at];
    }
    Type *merged = type_record(types, labels, items, count, true);
    return link_variable(types, a, merged) && link_variable(types, b, merged);
}

static bool unify(Types *types, Type *a, Type *b) {
    a = type_resolved(a);
    b = type_resolved(b);
    if (a == b)
        return true;
    if (a->kind == TYPE_VARIABLE && b->kind == TYPE_VARIABLE && a->count > 0)
        return b->count > 0 ? merge_open_records(types, a, b) : link_variable(types, b, a);
    if (a->kind == TYPE_VARIABLE || b->kind == TYPE_VARIABLE)
        return a->kind == TYPE_VARIABLE ? link_variable(types, a, b) : link_variable(types, b, a);
    if (a->kind != b->kind || a->kind == TYPE_NAMED || a->count != b->count ||
        --types->steps_left < 0)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if ((a->labels && strcmp(a->labels[i], b->labels[i]) != 0) ||
            !unify(types, a->items[i], b->items[i]))
            return false;
    return true;
}

bool types_unify(Types *types, Type *a, Type *b) {
    types->linked.count = 0;
    if (unify(types, a, b))
        return true;
    VEC_EACH (variable, types->linked)
        (*variable)->link = NULL;
    return false;
}

bool type_generalise(Types *types, Type *type) {
    type = type_resolved(type);
    if (type->kind == TYPE_VARIABLE && type->level > types->level) {
        type->level = GENERIC;
        return type->count == 0;
    }
    for (size_t i = 0; i < type->count; i++)
        if (--types->steps_left < 0 || !type_generalise(types, type->items[i]))
            return false;
    return true;
}

static Type *instantiate(Types *types, Type *type) {
    type = type_resolved(type);
    if (type->copy)
        return type->copy;
    if (type->kind == TYPE_VARIABLE ? type->level != GENERIC : type->count == 0)
        return type;
    Type *copy = type_new(types, type->kind, type->items, type->count);
    copy->labels = type->labels;
    copy->is_multiset = type->is_multiset;
    for (size_t i = 0; i < type->count; i++)
        copy->items[i] = instantiate(types, type->items[i]);
    VEC_PUSH(types->copied, type);
    return type->copy = copy;
}

Type *type_instance(Types *types, Type *type) {
    Type *instance = instantiate(types, type);
    VEC_EACH (original, types->copied)
        (*original)->copy = NULL;
    types->copied.count = 0;
    return instance;
}

static void write_until(Text *out, Type *type, size_t end) {
    type = type_resolved(type);
    if (out->count >= end || type->count == 0) {
        text_add(out, out->count >= end          ? "…"
                      : type->kind == TYPE_NAMED ? type->name
                      : type->kind == TYPE_TUPLE ? "unit"
                                                 : "'a");
        return;
    }
    if (type->kind == TYPE_LIST || type->kind == TYPE_OPTION) {
        write_until(out, type->items[0], end);
        text_add(out, type->kind == TYPE_OPTION ? " option" : type->is_multiset ? " ms" : " list");
        return;
    }
    text_add(out, type->labels ? "{" : "(");
    for (size_t i = 0; i < type->count && out->count < end; i++) {
        if (i > 0)
            text_add(out, type->labels ? ", " : type->kind == TYPE_TUPLE ? " * " : " -> ");
        if (type->labels)
            text_format(out, "%s: ", type->labels[i]);
        write_until(out, type->items[i], end);
    }
    text_add(out, type->kind == TYPE_VARIABLE ? ", ...}" : type->labels ? "}" : ")");
}

void type_write(Text *out, Type *type) {
    write_until(out, type, out->count + WRITTEN_MAX);
}

void types_free(Types *types) {
    VEC_FREE(types->linked);
    VEC_FREE(types->copied);
}
