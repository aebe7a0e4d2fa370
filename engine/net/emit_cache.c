#include "engine/net/emit_cache.h"

#include "engine/base/hash.h"

enum { CACHED_SLOTS_MAX = 6, CACHE_ENTRIES = 256, BYTES_BEFORE_CACHING = 4096 };

typedef struct {
    const Expr *expr;
    Value slots[CACHED_SLOTS_MAX];
} EmitKey;

struct EmitCache {
    size_t sweeps; // of the store: another may have freed what is here
    struct CachedEmit {
        EmitKey key;
        Value emit;
    } entries[CACHE_ENTRIES];
};

static struct CachedEmit *entry_for(EmitCache *cache, const Store *store, const EmitKey *key) {
    if (cache->sweeps != store_sweeps(store)) {
        memset(cache->entries, 0, sizeof cache->entries);
        cache->sweeps = store_sweeps(store);
    }
    return &cache->entries[hash_bytes(key, sizeof *key) % CACHE_ENTRIES];
}

// Equal colours with other source spans would light other text, so objects must be the same ones.
static bool same_key(const EmitKey *a, const EmitKey *b) {
    for (size_t i = 0; i < CACHED_SLOTS_MAX; i++)
        if (a->slots[i].num != b->slots[i].num || a->slots[i].tag != b->slots[i].tag)
            return false;
    return a->expr == b->expr;
}

bool emit_evaluate(EmitCache **cache, Binder *binder, Value *emit) {
    const Binding *binding = &binder->binding;
    const Settings *settings = &binder->net->transitions[binding->transition].settings;
    Evaluator evaluator = {.store = binder->store, .budget = &binder->budget};
    bool builds = settings->emit->kind == EXPR_CALL || settings->emit->kind == EXPR_APPLY;
    // A small store has built little, and a piece may have thousands of subnets.
    if (!builds || settings->slot_count > CACHED_SLOTS_MAX ||
        (!*cache && store_bytes(binder->store) < BYTES_BEFORE_CACHING))
        return expr_eval(&evaluator, settings->emit, binding->slots, emit);
    if (!*cache)
        *cache = NEW(EmitCache, 1);
    EmitKey key = {.expr = settings->emit};
    for (uint32_t i = 0; i < settings->slot_count; i++)
        key.slots[i] = binding->slots[i];
    struct CachedEmit *entry = entry_for(*cache, binder->store, &key);
    if (same_key(&entry->key, &key)) {
        *emit = entry->emit;
        return true;
    }
    if (!expr_eval(&evaluator, settings->emit, binding->slots, emit))
        return false;
    *entry = (struct CachedEmit){key, *emit};
    return true;
}
