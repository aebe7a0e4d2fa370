// ML's types and their unification. Whether an inscription is one token or a multiset, and which
// field a selector means, can be read only from types.
#pragma once
#include "engine/base/arena.h"
#include "engine/base/text.h"

typedef enum {
    TYPE_VARIABLE, // with labels, a record of which only those fields are known
    TYPE_NAMED,    // two are the same only if they are one object
    TYPE_LIST,
    TYPE_OPTION,
    TYPE_FUNCTION,
    TYPE_TUPLE,
    TYPE_RECORD,
} TypeKind;

typedef struct Type Type;
struct Type {
    TypeKind kind;
    const char *name;
    Type **items;
    const char **labels; // a record's are in alphabetical order
    size_t count;
    bool is_multiset; // a list that was written as a multiset
    Type *link;       // what a variable has been found to be
    unsigned level;   // of the `let` that a variable belongs to
    Type *copy;       // while instantiating
};

typedef struct {
    Arena *arena;
    unsigned level;
    VEC(Type *) linked; // by the unification in progress
    VEC(Type *) copied;
    int64_t steps_left; // types can double in size with each declaration
} Types;

Type *type_variable(Types *types);
Type *type_named(Types *types, const char *name);
// Copies the items.
Type *type_new(Types *types, TypeKind kind, Type *const *items, size_t count);
Type *type_multiset(Types *types, Type *item);
Type *type_function(Types *types, Type *from, Type *to);
// Sorts the fields. If `is_open`, there may be others, and it may be a tuple. NULL if a label
// repeats.
Type *type_record(Types *types, const char *const *labels, Type *const *items, size_t count,
                  bool is_open);

Type *type_resolved(Type *type);
// The field's position in a record or tuple, or -1.
int type_find_field(const Type *type, const char *label);

// Changes nothing if they cannot be made the same.
bool types_unify(Types *types, Type *a, Type *b);
// Makes the variables of levels deeper than the present one stand for any type. False if one is a
// record whose fields are not all known.
bool type_generalise(Types *types, Type *type);
Type *type_instance(Types *types, Type *type);

void type_write(Text *out, Type *type);
void types_free(Types *types);
