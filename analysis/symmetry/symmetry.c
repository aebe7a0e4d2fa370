#include "analysis/symmetry/symmetry.h"

#include "engine/base/union_find.h"

// Every marking is compared with its image under each permutation that is kept.
enum { PERMUTATIONS_WANTED = 128, SHIFTS_MAX = 4000000 };

static Permutation permutation_at(const Symmetry *symmetry, size_t number) {
    const Key *key = &symmetry->permutations.keys.items[number];
    return (Permutation){(const void *)key->bytes, key->length / sizeof(Shift)};
}

void symmetry_add(Symmetry *symmetry, const uint32_t *sources, uint32_t place_count) {
    VEC(Shift) shifts = {0};
    for (uint32_t p = 0; p < place_count; p++)
        if (sources[p] != p)
            VEC_PUSH(shifts, (Shift){p, sources[p]});
    if (shifts.count > 0)
        key_set_add(&symmetry->permutations, shifts.items, shifts.count * sizeof(Shift));
    if (!symmetry->scratch)
        symmetry->scratch = NEW(int64_t, place_count);
    VEC_FREE(shifts);
}

void symmetry_free(Symmetry *symmetry) {
    key_set_free(&symmetry->permutations);
    free(symmetry->scratch);
}

static uint32_t *written_out(Permutation permutation, uint32_t place_count) {
    uint32_t *sources = sets_new(place_count);
    VEC_EACH (shift, permutation)
        sources[shift->place] = shift->source;
    return sources;
}

// The conjugate does to other places what `a` does: from exchanging neighbours come all exchanges.
static void add_product(Symmetry *symmetry, size_t a, size_t b, bool conjugate, uint32_t places) {
    uint32_t *first = written_out(permutation_at(symmetry, a), places),
             *second = written_out(permutation_at(symmetry, b), places),
             *product = NEW(uint32_t, places);
    for (uint32_t p = 0; p < places; p++)
        product[conjugate ? second[p] : p] = second[first[p]];
    symmetry_add(symmetry, product, places);
    free(first);
    free(second);
    free(product);
}

void symmetry_widen(Symmetry *symmetry, uint32_t place_count) {
    const size_t *count = &symmetry->permutations.keys.count, generators = *count;
    size_t affordable = SHIFTS_MAX / (place_count + 1);
    size_t most = MIN_OF(affordable, MAX_OF(PERMUTATIONS_WANTED, place_count));
    bool whole = symmetry->order <= (double)most;
    most = whole ? most : MIN_OF(most, PERMUTATIONS_WANTED);
    for (size_t i = 0; i < *count; i++)
        for (size_t j = 0; j <= generators && *count < most; j++)
            add_product(symmetry, i, j < generators ? j : i, !whole && j < generators, place_count);
}

static bool improves(Permutation permutation, const int64_t *counts) {
    VEC_EACH (shift, permutation)
        if (counts[shift->source] != counts[shift->place])
            return counts[shift->source] > counts[shift->place];
    return false;
}

static void permute(Permutation permutation, int64_t *values, int64_t *scratch) {
    for (size_t i = 0; i < permutation.count; i++)
        scratch[i] = values[permutation.items[i].source];
    for (size_t i = 0; i < permutation.count; i++)
        values[permutation.items[i].place] = scratch[i];
}

// Climbs in dictionary order while any permutation helps. Passes go up and down in turn, so that
// exchanges of neighbours carry a copy all the way in either direction.
void symmetry_represent(Symmetry *symmetry, int64_t *counts, int64_t *companion) {
    size_t count = symmetry->permutations.keys.count;
    symmetry->markings++;
    for (bool improved = true, down = false; improved; down = !down) {
        improved = false;
        for (size_t i = 0; i < count; i++) {
            Permutation permutation = permutation_at(symmetry, down ? count - 1 - i : i);
            if (!improves(permutation, counts))
                continue;
            improved = true;
            symmetry->swaps++;
            permute(permutation, counts, symmetry->scratch);
            if (companion)
                permute(permutation, companion, symmetry->scratch);
        }
    }
}
