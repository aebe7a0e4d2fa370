// A value alone takes the plain path, so it must come out as it does among others.
#include "io/files/quantise.h"
#include "support/unit.h"

#include <math.h>

enum { COUNT = 40003, FIRST_PLACE = 77 };

static float values[COUNT];
static int32_t together[COUNT];

static void fill(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        float sign = random_below(&seed, 2) ? 1 : -1, some = (float)random_below(&seed, 1 << 24);
        const float kinds[] = {some * 0x1p-24F, some * 0x1p-36F, 0,
                               1 - (float)random_below(&seed, 2000) * 0x1p-24F, some * 0x1p-23F};
        values[i] = i % 997 == 0 ? NAN : sign * kinds[i / 50 % 5];
    }
}

TEST(sixteen_bits_are_the_same_alone) {
    fill();
    size_t clipped = quantise_16(values, together, COUNT, FIRST_PLACE);
    for (size_t i = 0; i < COUNT; i++) {
        int32_t alone;
        clipped -= quantise_16(values + i, &alone, 1, FIRST_PLACE + i);
        assert_int_equal(together[i], alone);
    }
    assert_int_equal(clipped, 0);
}

TEST(twenty_four_bits_are_the_same_alone) {
    fill();
    size_t clipped = quantise_24(values, together, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        int32_t alone;
        clipped -= quantise_24(values + i, &alone, 1);
        assert_int_equal(together[i], alone);
    }
    assert_int_equal(clipped, 0);
}

TEST(packing_keeps_the_top_bytes_least_first) {
    int32_t narrow[] = {0x01020000, -0x10000}, wide[] = {0x01020300, -0x100};
    assert_int_equal(pack_16(narrow, 2), 4);
    assert_memory_equal(narrow, "\2\1\xff\xff", 4);
    assert_int_equal(pack_24(wide, 2), 6);
    assert_memory_equal(wide, "\3\2\1\xff\xff\xff", 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bits_are_the_same_alone),
        cmocka_unit_test(twenty_four_bits_are_the_same_alone),
        cmocka_unit_test(packing_keeps_the_top_bytes_least_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
