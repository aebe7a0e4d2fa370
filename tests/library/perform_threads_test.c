// A performance that is pulled, advanced, edited and verified from four threads at once.
#include "engine/base/memory.h"
#include "library/petrichor.h"
#include "support/unit.h"
#include "system/clock.h"
#include "system/thread.h"

#include <stdatomic.h>

// Too many markings for the quick check.
#define PIECE                                                                                      \
    "!cps 4\n!quantize 0\n!check orders: AG EF marked(p)\n"                                        \
    "p : 3000\np -[ t : bd ]-> q\nq -[ u ]-> p\nspare : 0\nplay a = s(\"bd*2\")\n"

static PetrichorPerformance *performance;
static atomic_bool over, sounded;

static void *pull(void *unused) {
    float frames[2 * 96];
    for (; !over; sleep_seconds(0.002)) {
        petrichor_pull(performance, frames, 96);
        sounded = sounded || frames[0] != 0;
    }
    return unused;
}

static void *advance(void *unused) {
    while (petrichor_advance(performance, NULL))
        sleep_seconds(0.002);
    over = true;
    return unused;
}

static void *verify(void *unused) {
    for (; !over; sleep_seconds(0.002))
        petrichor_verify(performance);
    return unused;
}

static bool answers(bool done, const char *const *words, const char *text, const char *wanted) {
    char *reply = NULL;
    assert_int_equal(petrichor_send(performance, words, text, &reply), done);
    bool found = strstr(reply ? reply : "", wanted);
    free(reply);
    return found;
}

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

TEST(a_set_goes_on_through_edits_pokes_and_refusals) {
    PetrichorPiece *piece = petrichor_load(NULL, PIECE, NULL, NULL);
    assert_non_null(piece);
    assert_null(petrichor_perform(piece, 1, 0, NULL));
    performance = petrichor_perform(piece, 48000, PETRICHOR_LOGGED, NULL);
    pthread_t threads[] = {thread_start(pull, NULL), thread_start(advance, NULL),
                           thread_start(verify, NULL)};
    for (int i = 0; i < 10; i++) {
        assert_true(answers(true, WORDS("eval"), PIECE "play b = s(\"hh\")\n", ""));
        assert_true(answers(true, WORDS("inject", "spare"), NULL, ""));
    }
    assert_true(answers(false, WORDS("eval"), "p -[", "the edit is refused"));
    assert_true(answers(false, WORDS("eval"), NULL, "no text"));
    assert_true(answers(false, WORDS("mute", "bb"), NULL, "no voice `bb`"));
    assert_true(answers(true, WORDS("status"), NULL, "10*spare"));
    while (!sounded || !answers(true, WORDS("status"), NULL, ": holds"))
        sleep_seconds(0.01);
    assert_true(answers(true, WORDS("quit"), NULL, ""));
    assert_true(answers(false, WORDS("hush"), NULL, "finishing"));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    char *log = petrichor_log(performance);
    assert_non_null(strstr(log, "[\"inject\",\"spare\"]"));
    assert_non_null(strstr(log, "\"fade_frames\":12000}\n"));
    free(log);
    petrichor_performance_free(performance);
    petrichor_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_goes_on_through_edits_pokes_and_refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
