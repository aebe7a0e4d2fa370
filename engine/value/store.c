#include "engine/value/store.h"

#include "engine/base/hash.h"
#include "engine/base/key_set.h"

typedef struct {
    uint64_t key;
    Object *object;
} StoreSlot;

struct Store {
    const Store *parent;
    StoreSlot *slots;
    size_t slot_count, object_count;
    size_t bytes, bytes_after_sweep, sweeps;
    uint8_t level;
};

// What an object would be made of. `key` tells apart twins that differ only in source spans.
typedef struct {
    ValueKind kind;
    unsigned op;
    const void *content;
    size_t count, bytes;
    SourceSpan at;
    uint64_t key;
} ObjectKey;

enum { FIRST_SLOTS = 8, UNCROWDED_BYTES = 64 << 10 };

Store *store_new(const Store *parent) {
    assert(!parent || parent->level < UINT8_MAX);
    Store *store = NEW(Store, 1);
    store->parent = parent;
    store->level = parent ? (uint8_t)(parent->level + 1) : 0;
    store->slot_count = FIRST_SLOTS;
    store->slots = NEW(StoreSlot, FIRST_SLOTS);
    return store;
}

void store_free(Store *store) {
    if (!store)
        return;
    for (size_t i = 0; i < store->slot_count; i++)
        free(store->slots[i].object);
    free(store->slots);
    free(store);
}

static bool made_from(const Object *object, const ObjectKey *recipe) {
    return object->kind == recipe->kind && object->op == recipe->op &&
           object->count == recipe->count && object->at.offset == recipe->at.offset &&
           object->at.length == recipe->at.length &&
           (recipe->bytes == 0 || memcmp(object->items, recipe->content, recipe->bytes) == 0);
}

static const Object *find(const Store *store, const ObjectKey *recipe) {
    for (; store; store = store->parent) {
        size_t mask = store->slot_count - 1;
        for (size_t at = recipe->key & mask; store->slots[at].object; at = (at + 1) & mask)
            if (store->slots[at].key == recipe->key && made_from(store->slots[at].object, recipe))
                return store->slots[at].object;
    }
    return NULL;
}

static void place(Store *store, StoreSlot slot) {
    size_t mask = store->slot_count - 1, at = slot.key & mask;
    while (store->slots[at].object)
        at = (at + 1) & mask;
    store->slots[at] = slot;
}

static void rehash(Store *store, size_t slot_count) {
    StoreSlot *old = store->slots;
    size_t old_count = store->slot_count;
    store->slots = NEW(StoreSlot, slot_count);
    store->slot_count = slot_count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].object)
            place(store, old[i]);
    free(old);
}

static size_t footprint(const Object *object) {
    return sizeof *object + 2 * sizeof(StoreSlot) +
           object->count * (object->kind == VALUE_TEXT ? 1 : sizeof(Value));
}

static Object *add(Store *store, const ObjectKey *recipe) {
    Object *object = memory_resized(NULL, 1, sizeof *object + recipe->bytes + 1);
    *object = (Object){.identity = object,
                       .at = recipe->at,
                       .count = (uint32_t)recipe->count,
                       .size = 1,
                       .depth = 1,
                       .op = (uint16_t)recipe->op,
                       .kind = (uint8_t)recipe->kind,
                       .level = store->level};
    if (recipe->bytes > 0)
        memcpy(object->items, recipe->content, recipe->bytes);
    ((char *)object->items)[recipe->bytes] = '\0';
    if (++store->object_count * 2 > store->slot_count)
        rehash(store, store->slot_count * 2);
    place(store, (StoreSlot){recipe->key, object});
    store->bytes += footprint(object);
    return object;
}

Value store_text(Store *store, const char *bytes, size_t length) {
    ObjectKey recipe = {VALUE_TEXT, 0, bytes, length, length, NOWHERE, hash_bytes(bytes, length)};
    const Object *found = find(store, &recipe);
    if (found)
        return value_object(found);
    Object *object = add(store, &recipe);
    object->hash = recipe.key;
    return value_object(object);
}

Value store_string(Store *store, const char *string) {
    return store_text(store, string, strlen(string));
}

static const Object *twin_without_spans(Store *store, const Object *object) {
    Value *items = NEW(Value, object->count);
    for (uint32_t i = 0; i < object->count; i++)
        items[i] = value_identity(object->items[i]);
    Value twin = store_object(store, object->kind, object->op, items, object->count, NOWHERE,
                              value_identity(object->derived));
    free(items);
    return twin.object;
}

Value store_object(Store *store, ValueKind kind, unsigned op, const Value *items, size_t count,
                   SourceSpan at, Value derived) {
    assert(kind > VALUE_TEXT && op <= UINT16_MAX);
    ObjectKey recipe = {kind, op, items, count, count * sizeof *items, at.length > 0 ? at : NOWHERE,
                        0};
    recipe.key =
        hash_mix(hash_bytes(items, recipe.bytes) + op, (uint64_t)recipe.at.offset << 8 | kind);
    const Object *found = find(store, &recipe);
    if (found)
        return value_object(found);
    Object *object = add(store, &recipe);
    object->derived = derived;
    object->hash = hash_mix(0, (uint64_t)op << 8 | kind);
    bool has_spans = at.length > 0;
    for (size_t i = 0; i < count; i++) {
        object->hash = hash_mix(object->hash, value_hash(items[i]));
        if (!value_is_object(items[i]))
            continue;
        const Object *item = items[i].object;
        assert(item->level <= store->level); // or it would be freed before what holds it
        has_spans |= item->identity != item;
        object->size = (uint32_t)MIN_OF((uint64_t)object->size + item->size, UINT32_MAX);
        object->depth = (uint16_t)MAX_OF(object->depth, MIN_OF(item->depth + 1, UINT16_MAX));
    }
    if (has_spans)
        object->identity = twin_without_spans(store, object);
    return value_object(object);
}

Value store_tuple(Store *store, const Value *items, size_t count) {
    return store_object(store, VALUE_TUPLE, 0, items, count, NOWHERE, BLACK);
}

// Objects share their parts, so each is copied once however often it is reached.
typedef struct {
    Store *store;
    KeySet seen;
    VEC(Value) copies;
} Adoption;

static Value adopt(Adoption *adoption, Value value) {
    if (!value_is_object(value))
        return value;
    const Object *object = value.object;
    if (object->kind == VALUE_TEXT)
        return store_text(adoption->store, value_string(value), object->count);
    uint32_t index = key_set_add(&adoption->seen, &value, sizeof value);
    if (index < adoption->copies.count)
        return adoption->copies.items[index];
    VEC_PUSH(adoption->copies, BLACK);
    Value *items = NEW(Value, object->count);
    for (uint32_t i = 0; i < object->count; i++)
        items[i] = adopt(adoption, object->items[i]);
    Value derived = adopt(adoption, object->derived);
    Value copy = store_object(adoption->store, object->kind, object->op, items, object->count,
                              object->at, derived);
    free(items);
    return adoption->copies.items[index] = copy;
}

Value store_adopt(Store *store, Value value) {
    Adoption adoption = {.store = store};
    Value copy = adopt(&adoption, value);
    key_set_free(&adoption.seen);
    VEC_FREE(adoption.copies);
    return copy;
}

void store_visit_texts(const Store *store, void (*visit)(void *context, const char *text),
                       void *context) {
    for (size_t i = 0; i < store->slot_count; i++) {
        const Object *object = store->slots[i].object;
        if (object && object->kind == VALUE_TEXT && !memchr(object->items, 0, object->count))
            visit(context, (const char *)object->items);
    }
}

size_t store_bytes(const Store *store) {
    return store->bytes;
}

bool store_is_crowded(const Store *store) {
    return store->bytes > 2 * store->bytes_after_sweep + UNCROWDED_BYTES;
}

void store_mark(Store *store, Value value) {
    if (!value_is_object(value) || value.object->level != store->level || value.object->marked)
        return;
    Object *object = (Object *)value.object;
    object->marked = true;
    store_mark(store, value_identity(value));
    store_mark(store, object->derived);
    for (uint32_t i = 0; object->kind != VALUE_TEXT && i < object->count; i++)
        store_mark(store, object->items[i]);
}

size_t store_sweeps(const Store *store) {
    return store->sweeps;
}

void store_sweep(Store *store) {
    store->sweeps++;
    for (size_t i = 0; i < store->slot_count; i++) {
        Object *object = store->slots[i].object;
        if (object && object->marked) {
            object->marked = false;
        } else if (object) {
            store->bytes -= footprint(object);
            store->object_count--;
            free(object);
            store->slots[i].object = NULL;
        }
    }
    assert((store->bytes == 0) == (store->object_count == 0));
    store->bytes_after_sweep = store->bytes;
    rehash(store, store->slot_count);
}
