// Owns objects, and interns them: making the tuple (60, 1/4) twice gives the same object, so
// equality compares pointers.
//
// A store belongs to one thread. It may have a parent that no longer changes, such as the piece's
// store. It then shares the parent's objects, and never frees them.
#pragma once
#include "engine/value/value.h"

typedef struct Store Store;

// Deeper values would overflow the stack of whatever walks them. Whoever builds one refuses it.
enum { VALUE_DEPTH_MAX = 512 };

Store *store_new(const Store *parent);
void store_free(Store *store);

// `items` belong to this store or a parent. `derived` is used only if the object is new.
Value store_object(Store *store, ValueKind kind, unsigned op, const Value *items, size_t count,
                   SourceSpan at, Value derived);
Value store_text(Store *store, const char *bytes, size_t length);
Value store_string(Store *store, const char *string);
Value store_tuple(Store *store, const Value *items, size_t count);
// The same value, rebuilt in this store from any other.
Value store_adopt(Store *store, Value value);

// Visits each text of this store, but not its parents', in no particular order. Those with a zero
// byte in them are data that nobody typed, and are left out.
void store_visit_texts(const Store *store, void (*visit)(void *context, const char *text),
                       void *context);

size_t store_bytes(const Store *store);

// Collection: when a store is crowded, its owner marks every value that it still holds and sweeps.
bool store_is_crowded(const Store *store);
void store_mark(Store *store, Value value);
void store_sweep(Store *store);
// How many there have been.
size_t store_sweeps(const Store *store);
