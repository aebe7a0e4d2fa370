// Where each place's count lies in a marking that is packed into 64-bit words.
#pragma once
#include "engine/base/memory.h"

// A field lies within one word.
typedef struct {
    uint32_t word;
    uint8_t shift, width;
} Field;

typedef struct {
    Field *fields;
    uint32_t place_count, words;
} PackedLayout;

// In the fewest words that let each place hold its `largest` count. Bits left over go to the
// narrow fields, as those are the next to overflow. The caller frees `fields`.
PackedLayout layout_for(const int64_t *largest, uint32_t place_count);

static inline uint64_t field_largest(Field field) {
    return (UINT64_C(1) << field.width) - 1;
}
static inline int64_t field_read(Field field, const uint64_t *words) {
    return (int64_t)(words[field.word] >> field.shift & field_largest(field));
}

void layout_pack(const PackedLayout *layout, const int64_t *counts, uint64_t *words);
void layout_unpack(const PackedLayout *layout, const uint64_t *words, int64_t *counts);

// Finds each place's fewest and most tokens in one or more markings, and returns the largest total.
__int128 layout_extremes(const PackedLayout *layout, const uint64_t *markings, size_t count,
                         int64_t *least, int64_t *most);

// Rewrites markings where they lie. There must be room for them in either layout, and their counts
// must fit the new one.
void layout_convert(const PackedLayout *from, const PackedLayout *to, uint64_t *markings,
                    size_t count);
