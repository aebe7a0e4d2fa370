// A cache of a typed net's firing rule. Each multiset that a place comes to hold is given a number,
// so a marking is one number for each place. A transition's bindings depend only on the numbers of
// the places that it tests, and what a binding does to a place depends only on that place's number.
// So the rule itself is asked only once about each combination.
#pragma once
#include "engine/net/binding.h"

typedef struct Contents Contents;

// What a binding does to one place.
typedef struct {
    uint32_t place;
    uint32_t change; // the same number wherever it does the same
} ContentChange;

// The changes of one binding after another, each binding's ended by one whose place is NO_INDEX.
typedef struct {
    const ContentChange *items;
    size_t count;
} Changes;

// The net has no open places and no precedence.
Contents *contents_new(const Net *net, Store *store);
void contents_free(Contents *contents);

// Fills in a number for each place of a marking, whose places need not be sorted.
void contents_number(Contents *contents, const Marking *marking, uint32_t *numbers);
// Valid until the next call on `contents`.
const Marking *contents_marking(Contents *contents, const uint32_t *numbers);
int64_t contents_count(const Contents *contents, uint32_t place, uint32_t number);

// In the order of binding_each, valid until the next call of this. NULL items mean a failure.
Changes contents_bindings(Contents *contents, uint32_t transition, const uint32_t *numbers);
const Failure *contents_failure(const Contents *contents);
// The place's number after the change.
uint32_t contents_changed(Contents *contents, ContentChange change, uint32_t number);

size_t contents_bytes(const Contents *contents);
