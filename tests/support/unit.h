// cmocka, with the headers that it expects before it, and a seeded source of test data.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/base/rat.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define assert_rat(actual, expected_text) assert_string_equal(rat_text(actual).text, expected_text)

// The next number from 0 to `bound` - 1.
int random_below(uint64_t *seed, int bound);
// One of the strings.
#define PICK(seed, ...)                                                                            \
    ((const char *[]){__VA_ARGS__})[random_below(                                                  \
        seed, (int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))]
