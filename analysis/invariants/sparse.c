#include "analysis/invariants/sparse.h"

#include "engine/base/key_set.h"
#include "engine/base/rat.h"

// Arithmetic on a GMP number costs about as much as this many on machine words.
enum { LARGE_COST = 16 };

uint32_t sparse_find(const Sparse *vector, uint32_t index) {
    uint32_t at = (uint32_t)FIRST_NOT_BEFORE(i, 0, vector->count, vector->items[i].index < index);
    return at < vector->count && vector->items[at].index == index ? at : vector->count;
}

void sparse_get(const Sparse *vector, uint32_t position, mpz_t value) {
    if (vector->large)
        mpz_set(value, vector->large[position]);
    else
        mpz_set_si(value, vector->items[position].value);
}

static uint32_t index_at(const Sparse *vector, uint32_t position) {
    return position < vector->count ? vector->items[position].index : NO_INDEX;
}

// False on overflow.
static bool cancel_in_words(const Sparse *a, const Sparse *b, uint32_t index, Sparse *sum) {
    int64_t in_a = a->items[sparse_find(a, index)].value;
    int64_t in_b = b->items[sparse_find(b, index)].value;
    int64_t shared = rat_gcd(in_a, llabs(in_b)), divisor = 0;
    int64_t times_a = llabs(in_b) / shared, times_b = (in_b > 0 ? -in_a : in_a) / shared;
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t next = MIN_OF(index_at(a, i), index_at(b, j));
        __int128 value = 0;
        if (index_at(a, i) == next)
            value += (__int128)times_a * a->items[i++].value;
        if (index_at(b, j) == next)
            value += (__int128)times_b * b->items[j++].value;
        if (value > INT64_MAX || value < -INT64_MAX)
            return false;
        if (value != 0)
            sum->items[sum->count++] = (SparseEntry){next, (int64_t)value};
        if (value != 0 && divisor != 1)
            divisor = rat_gcd(divisor, llabs((int64_t)value));
    }
    for (uint32_t i = 0; divisor > 1 && i < sum->count; i++)
        sum->items[i].value /= divisor;
    return true;
}

static void free_large(Sparse *vector) {
    for (uint32_t i = 0; vector->large && i < vector->count; i++)
        mpz_clear(vector->large[i]);
    free(vector->large);
    vector->large = NULL;
}

static void reduce_large(Sparse *vector, const mpz_t divisor) {
    bool fits = true;
    for (uint32_t i = 0; i < vector->count; i++) {
        mpz_divexact(vector->large[i], vector->large[i], divisor);
        fits &= mpz_sizeinbase(vector->large[i], 2) < 64;
    }
    if (!fits)
        return;
    for (uint32_t i = 0; i < vector->count; i++)
        vector->items[i].value = mpz_get_si(vector->large[i]);
    free_large(vector);
}

static void cancel_in_large(const Sparse *a, const Sparse *b, uint32_t index, Sparse *sum) {
    mpz_t times_a, times_b, term, value, divisor;
    mpz_inits(times_a, times_b, term, value, divisor, NULL);
    sparse_get(b, sparse_find(b, index), times_a);
    sparse_get(a, sparse_find(a, index), times_b);
    if (mpz_sgn(times_a) > 0)
        mpz_neg(times_b, times_b);
    mpz_abs(times_a, times_a);
    sum->count = 0;
    sum->large = NEW(mpz_t, (size_t)a->count + b->count);
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t next = MIN_OF(index_at(a, i), index_at(b, j));
        mpz_set_ui(value, 0);
        if (index_at(a, i) == next) {
            sparse_get(a, i++, term);
            mpz_addmul(value, term, times_a);
        }
        if (index_at(b, j) == next) {
            sparse_get(b, j++, term);
            mpz_addmul(value, term, times_b);
        }
        if (mpz_sgn(value) == 0)
            continue;
        mpz_gcd(divisor, divisor, value);
        mpz_init_set(sum->large[sum->count], value);
        sum->items[sum->count++] = (SparseEntry){next, mpz_sgn(value)};
    }
    reduce_large(sum, divisor);
    mpz_clears(times_a, times_b, term, value, divisor, NULL);
}

Sparse sparse_cancel(const Sparse *a, const Sparse *b, uint32_t index) {
    assert(sparse_find(a, index) < a->count && sparse_find(b, index) < b->count);
    Sparse sum = {.items = memory_resized(NULL, (size_t)a->count + b->count, sizeof(SparseEntry))};
    if (a->large || b->large || !cancel_in_words(a, b, index, &sum))
        cancel_in_large(a, b, index, &sum);
    assert(sparse_find(&sum, index) == sum.count);
    return sum;
}

int64_t sparse_cost(const Sparse *vector) {
    int64_t cost = vector->count;
    for (uint32_t i = 0; vector->large && i < vector->count; i++)
        cost += LARGE_COST + (int64_t)mpz_size(vector->large[i]);
    return cost;
}

void sparse_free(Sparse *vector) {
    free_large(vector);
    free(vector->items);
    *vector = (Sparse){0};
}
