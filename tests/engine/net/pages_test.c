// A state that has grown large moves from page to page, and can still be read in any order.
#include "engine/net/pages.h"
#include "engine/piece/performance.h"
#include "support/random_piece.h"
#include "support/unit.h"

enum { PAGES = 300 };

static void collect_nothing(void *context) {
    (void)context;
}

// Each page is four cycles, in which 32 tokens come and 16 go.
static void check_page(Pages *pages, int64_t index) {
    SafePoint safe_point = {collect_nothing, NULL};
    const Page *page = pages_get(pages, index, &UNMETERED, safe_point);
    assert_int_equal(page->firings.count, 16);
    assert_int_equal(page->firings.items[3].emit.num, 63);
    assert_rat(page->next, rat_text(rat_int(4 * index + 4)).text);
    const Cursor *before = pages_cursor_before(pages, index, &UNMETERED, safe_point);
    assert_rat(before->next, rat_text(rat_int(4 * index)).text);
    assert_int_equal(before->state.free.counts[0], 16 * index);
}

TEST(a_backlog_is_not_copied_for_each_page) {
    Piece *piece = piece_from("!timing timed\nfeed q = \"0 1 2 3 4 5 6 7\"\n"
                              "q(x) -[ t @1/4 : (60+x) ]->\n");
    Performance *performance = performance_new(piece);
    const Net *net = piece->nets.items[0];
    Driver driver;
    Pages pages;
    driver_open(&driver, net, piece->store, performance_feeder(performance, 0));
    pages_open(&pages, &driver, (Opening){.cursor = cursor_start(state_initial(net))});
    for (int64_t index = 0; index < PAGES; index++)
        pages_get(&pages, index, &UNMETERED, (SafePoint){collect_nothing, NULL});
    size_t states = 0;
    VEC_EACH (page, pages.cache)
        states += (*page)->end.cursor.state.net != NULL;
    assert_true(pages.cache.count > 4);
    assert_int_equal(states, 1);
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++)
        check_page(&pages, PAGES + 4 - random_below(&seed, i % 2 ? 8 : PAGES + 5));
    pages_close(&pages);
    driver_close(&driver);
    performance_free(performance);
    piece_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_backlog_is_not_copied_for_each_page)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
