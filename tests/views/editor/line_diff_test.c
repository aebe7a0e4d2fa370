#include "support/unit.h"
#include "views/editor/line_diff.h"

// Where the first "bd" at or after `from` in `playing` is in `edited`, or -1.
static long follow(const char *playing, size_t from, const char *edited) {
    Buffer a = {0}, b = {0};
    buffer_replace(&a, NOWHERE, playing, strlen(playing));
    buffer_replace(&b, NOWHERE, edited, strlen(edited));
    LineDiff diff = line_diff_between(&a, &b);
    SourceSpan at = {(uint32_t)(strstr(playing + from, "bd") - playing), 2};
    at = line_diff_follow(&diff, &a, &b, at);
    line_diff_free(&diff);
    buffer_free(&a);
    buffer_free(&b);
    return at.length > 0 ? (long)at.offset : -1;
}

TEST(a_step_moves_with_its_text) {
    assert_int_equal(follow("a bd c", 0, "a bd c"), 2);
    assert_int_equal(follow("a bd c", 0, "a bd ccc"), 2);
    assert_int_equal(follow("a bd c", 0, "aaa bd c"), 4);
    assert_int_equal(follow("a\n bd\nc", 0, "x\r\ny\r\n bd\r\nz"), 7);
}

TEST(like_lines_keep_their_order) {
    assert_int_equal(follow("a\nbd\nbd\nc", 0, "xx\nbd\n\nbd\nz"), 3);
    assert_int_equal(follow("a\nbd\nbd\nc", 4, "xx\nbd\n\nbd\nz"), 7);
    assert_int_equal(follow("a\nbd\nbd\nc", 4, "xx\nbd\nz"), -1);
}

TEST(a_changed_step_is_dark) {
    assert_int_equal(follow("a bd c", 0, "a sd c"), -1);
    assert_int_equal(follow("a bd c", 0, ""), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_step_moves_with_its_text),
                                       cmocka_unit_test(like_lines_keep_their_order),
                                       cmocka_unit_test(a_changed_step_is_dark)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
