#include "analysis/space/packed_layout.h"

static uint8_t width_for(int64_t largest) {
    return (uint8_t)(64 - __builtin_clzll((uint64_t)largest | 1));
}

static void share_spare_bits(Field *fields, size_t count, unsigned spare, uint8_t widest) {
    for (uint8_t width = widest; width-- > 1;)
        for (size_t i = 0; i < count; i++)
            if (fields[i].width == width && (unsigned)(widest - width) <= spare) {
                spare -= (unsigned)(widest - width);
                fields[i].width = widest;
            }
    uint8_t shift = 0;
    for (size_t i = 0; i < count; i++) {
        fields[i].shift = shift;
        shift = (uint8_t)(shift + fields[i].width);
    }
}

PackedLayout layout_for(const int64_t *largest, uint32_t place_count) {
    PackedLayout layout = {NEW(Field, place_count + 1), place_count, 0};
    uint8_t widest = 1;
    for (uint32_t p = 0; p < place_count; p++) {
        layout.fields[p].width = width_for(largest[p]);
        widest = MAX_OF(widest, layout.fields[p].width);
    }
    uint32_t p = 0;
    do {
        uint32_t first = p;
        unsigned used = 0;
        for (; p < place_count && used + layout.fields[p].width <= 64; p++) {
            layout.fields[p].word = layout.words;
            used += layout.fields[p].width;
        }
        share_spare_bits(layout.fields + first, p - first, 64 - used, widest);
        layout.words++;
    } while (p < place_count);
    return layout;
}

void layout_pack(const PackedLayout *layout, const int64_t *counts, uint64_t *words) {
    memset(words, 0, layout->words * sizeof *words);
    for (uint32_t p = 0; p < layout->place_count; p++)
        words[layout->fields[p].word] |= (uint64_t)counts[p] << layout->fields[p].shift;
}

void layout_unpack(const PackedLayout *layout, const uint64_t *words, int64_t *counts) {
    for (uint32_t p = 0; p < layout->place_count; p++)
        counts[p] = field_read(layout->fields[p], words);
}

// A marking is much like the one before it, so only the fields that differ are read.
__int128 layout_extremes(const PackedLayout *layout, const uint64_t *markings, size_t count,
                         int64_t *least, int64_t *most) {
    uint32_t *owners = NEW(uint32_t, (size_t)layout->words * 64);
    __int128 total = 0;
    for (uint32_t p = 0; p < layout->place_count; p++) {
        Field field = layout->fields[p];
        for (size_t bit = field.shift; bit < (size_t)field.shift + field.width; bit++)
            owners[(size_t)field.word * 64 + bit] = p;
        total += least[p] = most[p] = field_read(field, markings);
    }
    __int128 largest = total;
    for (size_t i = 1; i < count; i++) {
        const uint64_t *now = markings + i * layout->words, *before = now - layout->words;
        for (size_t word = 0; word < layout->words; word++)
            for (uint64_t differs = now[word] ^ before[word]; differs;) {
                uint32_t p = owners[word * 64 + (size_t)__builtin_ctzll(differs)];
                Field field = layout->fields[p];
                int64_t tokens = field_read(field, now);
                total += tokens - field_read(field, before);
                least[p] = MIN_OF(least[p], tokens);
                most[p] = MAX_OF(most[p], tokens);
                differs &= ~(field_largest(field) << field.shift);
            }
        largest = MAX_OF(largest, total);
    }
    free(owners);
    return largest;
}

// Neighbouring fields that move together.
typedef struct {
    Field from, to;
    uint64_t mask;
} FieldMove;

typedef VEC(FieldMove) FieldMoves;

static FieldMoves shifts_between(const PackedLayout *from, const PackedLayout *to) {
    FieldMoves shifts = {0};
    for (uint32_t p = 0; p < from->place_count; p++) {
        Field old = from->fields[p], new = to->fields[p];
        uint64_t mask = field_largest(old) & field_largest(new);
        FieldMove *last = shifts.count > 0 ? &VEC_LAST(shifts) : NULL;
        if (last && last->from.word == old.word &&
            last->to.word == new.word &&old.shift - last->from.shift == new.shift - last->to.shift)
            last->mask |= mask << (old.shift - last->from.shift);
        else
            VEC_PUSH(shifts, (FieldMove){old, new, mask});
    }
    return shifts;
}

void layout_convert(const PackedLayout *from, const PackedLayout *to, uint64_t *markings,
                    size_t count) {
    FieldMoves shifts = shifts_between(from, to);
    uint64_t *old = NEW(uint64_t, from->words);
    for (size_t done = 0; done < count; done++) {
        size_t i = to->words > from->words ? count - 1 - done : done;
        memcpy(old, markings + i * from->words, from->words * sizeof *old);
        uint64_t *new = markings + i * to->words, word = 0;
        uint32_t filling = 0;
        VEC_EACH (shift, shifts) {
            if (shift->to.word != filling) {
                new[filling++] = word;
                word = 0;
            }
            word |= (old[shift->from.word] >> shift->from.shift & shift->mask) << shift->to.shift;
        }
        new[filling] = word;
    }
    free(old);
    VEC_FREE(shifts);
}
