// The colours that a place may hold or a variable may stand for.
#pragma once
#include "engine/value/functional.h"

typedef enum {
    SET_UNIT, // only the black token
    SET_BOOL,
    SET_INTEGER,
    SET_TEXT,
    SET_VARIANTS, // an enumeration, or a union
    SET_PRODUCT,
    SET_RECORD,
    SET_LIST,
    SET_SUBSET,
} ColourSetKind;

// Trying each of more colours than this in every marking is as hopeless as trying all integers.
enum { COLOUR_SET_SIZE_MAX = 100000 };

typedef struct ColourSet ColourSet;
struct ColourSet {
    ColourSetKind kind;
    const char *name;
    int64_t least, most;           // an integer, or the length of a text or list
    unsigned char lowest, highest; // a text's bytes
    const ColourSet *const *parts; // for variants, NULL where one carries nothing
    uint32_t part_count;
    const uint32_t *declared_fields; // a record's parts, in the order that it was declared with
    Value labels;                    // a tuple of texts: one for each field or variant
    Value
        predicate; // a subset's function, or the list of its colours, which are then listed at once
    bool restricted; // expressions of the right type can still fall outside it
    unsigned depth;  // of the sets within it
    Value ranks;     // each member and then its position, sorted by member
    Value members;   // kept by colour_set_members
};

// For a colour of the right type. False on a failure too, which is then in the budget.
bool colour_set_contains(Evaluator *evaluator, const ColourSet *set, Value colour);

// A list of all its colours, in the order of its declaration; BLACK if they are too many, or on a
// failure. The set keeps the answer, so this is only for the piece's own store, while it loads.
Value colour_set_members(Evaluator *evaluator, const ColourSet *set);

// Its position among the members, which must have been listed; -1 if it is none of them.
int64_t colour_set_position(const ColourSet *set, Value colour);

// `content` is ignored if that variant carries nothing.
Value colour_set_variant(Store *store, const ColourSet *set, uint32_t index, Value content);
