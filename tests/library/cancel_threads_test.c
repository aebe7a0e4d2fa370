#include "engine/base/text.h"
#include "library/petrichor.h"
#include "support/unit.h"
#include "system/clock.h"
#include "system/thread.h"

// 2^60 markings, so a plain search ends only when it is stopped.
static const char TOGGLES[] =
    "for i in 1..60 { a.{i} : 1\na.{i} -[ t.{i} ]-> b.{i} -[ u.{i} ]-> a.{i} }";
static const char *const COUNT[] = {"--count", "--under", "orders", "--reduce", "none", NULL};

static void *cancel_soon(void *canceller) {
    sleep_seconds(0.05);
    petrichor_cancel(canceller);
    return NULL;
}

TEST(another_thread_stops_a_check_and_the_answer_is_unknown) {
    PetrichorPiece *piece = petrichor_load(NULL, TOGGLES, NULL, NULL);
    PetrichorCanceller *canceller = petrichor_canceller();
    pthread_t thread = thread_start(cancel_soon, canceller);
    // The second check is given a canceller that has been used already.
    for (int i = 0; i < 2; i++) {
        char *json;
        assert_int_equal(petrichor_check_cancellable(piece, COUNT, canceller, &json, NULL),
                         PETRICHOR_UNKNOWN);
        assert_non_null(strstr(json, "interrupted"));
        free(json);
    }
    pthread_join(thread, NULL);
    petrichor_canceller_free(canceller);
    petrichor_free(piece);
}

TEST(a_canceller_that_is_not_used_changes_nothing) {
    PetrichorPiece *piece = petrichor_load(NULL, "a : 1\na -[ t ]-> b", NULL, NULL);
    PetrichorCanceller *canceller = petrichor_canceller();
    char *plain, *cancellable;
    assert_int_equal(petrichor_check(piece, NULL, &plain, NULL), PETRICHOR_FAULT);
    assert_int_equal(petrichor_check_cancellable(piece, NULL, canceller, &cancellable, NULL),
                     PETRICHOR_FAULT);
    assert_string_equal(plain, cancellable);
    free(plain);
    free(cancellable);
    petrichor_canceller_free(canceller);
    petrichor_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_thread_stops_a_check_and_the_answer_is_unknown),
        cmocka_unit_test(a_canceller_that_is_not_used_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
