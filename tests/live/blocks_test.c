#include "dsl/blocks.h"
#include "support/offline_set.h"
#include "support/unit.h"

#define BLOCK(at, text) assert_true(offline_send(set, at, "eval --block", text))
#define BAD_BLOCK(text, reason)                                                                    \
    do {                                                                                           \
        assert_false(offline_send(set, "0", "eval --block", text));                                \
        assert_non_null(strstr(text_string(&set->said), reason));                                  \
    } while (0)

static Text text_of(const char *string) {
    Text text = {0};
    text_add(&text, string);
    return text;
}

static void assert_merges(const char *piece, const char *block, const char *expected) {
    Text old = text_of(piece), added = text_of(block), merged = {0}, messages = {0};
    block_merge(&old, &added, NULL, &merged, &messages);
    assert_string_equal(text_string(&messages), "");
    assert_string_equal(text_string(&merged), expected);
    VEC_FREE(old);
    VEC_FREE(added);
    VEC_FREE(merged);
}

TEST(each_statement_takes_the_place_of_its_name) {
    assert_merges("!cps 1\nlet a = 1 // one\n// drums\nplay a = s(\"bd\")\n  .fast(a)\nplay b = x",
                  "\xEF\xBB\xBFplay a = y\r\n!bpm 90\r\nlet c = 2",
                  "!bpm 90\r\nlet a = 1 // one\n// drums\nplay a = y\r\nplay b = x\nlet c = 2\n");
    assert_merges("for i in 0..3 {\nlet k = i\nplay v{i} = x\n}\nlet k = 1\nall(rev)\nall(rev)\n",
                  "for i in 0..1 { play v{ i } = y }\nall(fast(2))",
                  "for i in 0..1 { play v{ i } = y }\nlet k = 1\nall(fast(2))\n");
    assert_merges("mix a = x\nmix orbit 1 = x\nmix orbit 2 = x\n!samples 'a'\n",
                  "mix orbit 2 = y\n!samples 'b'\n!samples 'a'",
                  "mix a = x\nmix orbit 1 = x\nmix orbit 2 = y\n!samples 'a'\n!samples 'b'\n");
    assert_merges("// mine\ns(\"bd\")", "s(\"sd\")", "// mine\nplay main = s(\"sd\")\n");
}

TEST(a_net_is_replaced_whole_but_for_the_voices_among_its_lines) {
    const char *piece = "#petri a\n!grid 1\np : 1\nplay v = a\np -[ t ]-> p\n#petri b\nq : 1\n";
    assert_merges(piece, "#petri a\nr : 2", "#petri a\nr : 2\nplay v = a\n#petri b\nq : 1\n");
    assert_merges(piece, "#petri a\n!grid 2",
                  "#petri a\n!grid 2\np : 1\nplay v = a\np -[ t ]-> p\n#petri b\nq : 1\n");
    assert_merges("play v = x\n#petri b\nq : 1", "#petri c\nr : 1\nlet z = 1",
                  "play v = x\n#petri b\nq : 1\n#petri c\nr : 1\nlet z = 1\n");
    assert_merges("!grid 1\np : 1\n", "q : 1", "!grid 1\nq : 1\n");
    assert_merges("#petri a\n!grid 1\np : 1\n", "!grid 2", "#petri a\n!grid 2\np : 1\n");
}

TEST(the_rest_plays_on) {
    OfflineSet *set = offline_open("#petri a\n!grid 1\np : 1\np -[ t : one ]-> q -[ u : two ]-> p\n"
                                   "#petri b\n!grid 1\nring r(1, 1) : bd\n");
    BAD_BLOCK("ring r(1, 1) : sd", "say which net");
    BAD_BLOCK("play x = s(\"bd\"", "<block>:");
    BAD_BLOCK("// nothing", "no statement");
    BAD_BLOCK("play x = nope", "nope");
    BLOCK("1", "let n = 2\nplay x = b.emits().ply(n)");
    assert_true(offline_send(set, "2", "eval --block --net b", "ring r(1, 1) : sd"));
    BLOCK("3", "let n = 1");
    HEARD("a", 0, 4, "0:one 1:two 2:one 3:two");
    HEARD("b", 0, 4, "0:bd");
    HEARD("x", 0, 4, "1:bd 1.5:bd 2:sd 2.5:sd 3:sd");
    offline_close(set);
}

TEST(undo_and_redo_walk_the_texts) {
    OfflineSet *set = offline_open("play v = s(\"a\")");
    REFUSED("0", "undo", "nothing to undo");
    BLOCK("1", "play v = s(\"b\")");
    assert_true(offline_edit(set, "2", "play v = s(\"c\")"));
    assert_true(offline_edit(set, "2", "play v = s(\"c\")"));
    assert_true(offline_act(set, "3", "undo"));
    assert_true(offline_act(set, "4", "undo"));
    assert_true(offline_act(set, "5", "redo"));
    BLOCK("6", "play v = s(\"d\")");
    REFUSED("7", "redo", "nothing to redo");
    assert_true(offline_act(set, "7", "undo"));
    HEARD("v", 0, 8, "0:a 1:b 2:c 3:b 4:a 5:b 6:d 7:b");
    for (int i = 0; i < 2 * UNDO_STEPS_MAX; i++)
        BLOCK("8", i % 2 ? "let n = 1" : "let n = 2");
    assert_int_equal(set->state.revisions.to_undo.count, UNDO_STEPS_MAX);
    offline_close(set);
}

TEST(a_block_brings_back_only_its_own_voices) {
    OfflineSet *set = offline_open("play a = s(\"a\")\nplay b = s(\"b\")");
    assert_true(offline_act(set, "1", "stop a"));
    BLOCK("2", "play b = s(\"c\")");
    BLOCK("3", "play a = s(\"a\")");
    assert_true(offline_act(set, "4", "hush"));
    BLOCK("5", "let n = 1");
    BLOCK("6", "play b = s(\"b\")");
    assert_true(offline_act(set, "7", "unmute"));
    HEARD("a", 0, 8, "0:a 3:a 7:a");
    HEARD("b", 0, 8, "0:b 1:b 2:c 3:c 6:b 7:b");
    offline_close(set);
}

// The cursor is at the `|`.
static void assert_around(const char *marked, const char *expected) {
    uint32_t cursor = (uint32_t)strcspn(marked, "|");
    Text buffer = {0}, block = {0};
    text_format(&buffer, "%.*s%s", (int)cursor, marked, marked + cursor + 1);
    block_around(&buffer, cursor, &block);
    assert_string_equal(text_string(&block), expected);
    VEC_FREE(buffer);
    VEC_FREE(block);
}

TEST(the_block_under_the_cursor) {
    assert_around("let a = 1\n\nlet b = 2\n// c|\nplay v = x\n \r\nlet d = 3",
                  "let b = 2\nplay v = x\n");
    assert_around("let a = 1\n|\nlet b = 2\n", "");
    assert_around("let a = 1\n\nlet b = 2|", "let b = 2\n");
    assert_around("for i in 0..1 {\nplay a{i} = x\n\n|play b{i} = x\n}\n\nlet c = 1",
                  "for i in 0..1 {\nplay a{i} = x\n\nplay b{i} = x\n}\n");
    assert_around("#petri a\n!grid 1\n\n|p : 1\n\nplay v = a\np -[ t ]-> p\n\nq -[ \n\n#petri b\n",
                  "#petri a\n!grid 1\np : 1\np -[ t ]-> p\n");
    assert_around("!grid 1\n\np :| 1\n", "#petri\n!grid 1\np : 1\n");
    assert_around("let a = 1\n|play v = s(\n", "let a = 1\nplay v = s(\n");
    const char *const halves[] = {"play x = s(",     "play x = s(\"bd", "play x = y.", "let x =",
                                  "for i in 0..3 {", "a -[ t",          "let t = [1,", "a : #1,"};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        Text buffer = {0};
        text_format(&buffer, "%s\n\nplay v =| f(1)\n\n%s", halves[i], halves[i]);
        assert_around(buffer.items, "play v = f(1)\n");
        VEC_FREE(buffer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_statement_takes_the_place_of_its_name),
        cmocka_unit_test(a_net_is_replaced_whole_but_for_the_voices_among_its_lines),
        cmocka_unit_test(the_rest_plays_on),
        cmocka_unit_test(undo_and_redo_walk_the_texts),
        cmocka_unit_test(a_block_brings_back_only_its_own_voices),
        cmocka_unit_test(the_block_under_the_cursor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
