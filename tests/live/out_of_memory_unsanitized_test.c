// Whichever allocation fails in the background check, the session goes on and checks the next edit.
#include "live/background_check.h"
#include "support/unit.h"

// Two checks, so that one may be settled and the other not.
#define PIECE                                                                                      \
    "!check orders: AG EF marked(p)\np : 300\np -[ t : bd ]-> q\nq -[ u ]-> p\n"                   \
    "#petri band\n!check orders: AG EX marked(*)\nlock : 1\n"                                      \
    "for i in 1..9 {\nidle.{i} : 1\nidle.{i} -[ wake.{i} ]-> ready.{i}\n"                          \
    "ready.{i} + lock -[ solo.{i} ]-> busy.{i} -[ rest.{i} ]-> idle.{i} + lock\n}\n"

// The `refusals` allocations that follow the `granted` ones fail.
static long granted, refusals;

static bool refuses(void) {
    return refusals > 0 && granted-- <= 0 && refusals-- > 0;
}

// NOLINTBEGIN: the linker's --wrap fixes these names.
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return refuses() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return refuses() ? NULL : __real_realloc(block, size);
}
// NOLINTEND

// Returns how many allocations were granted.
static long check_with(Session *session, long grants, long failures) {
    CheckJob job;
    session_outdate_verdicts(session);
    session->messages.count = 0;
    assert_true(check_job_take(session, &job));
    granted = grants, refusals = failures;
    check_job_run(&job);
    refusals = 0;
    check_job_finish(session, &job);
    assert_false(check_job_take(session, &job));
    return grants - granted;
}

TEST(a_check_that_runs_out_of_memory_says_so_and_leaves_the_session_whole) {
    Source source = {.name = "test"};
    SourceOptions options = {0};
    Text said = {0};
    text_add(&source.text, PIECE);
    assert_true(source_compile(&source, NULL, &said));
    Version *version = version_from(&source);
    Session session;
    session_open(&session, NULL, version, &options, NULL, (SessionHost){0});
    long needed = check_with(&session, INT32_MAX, 1);
    Text whole = {0};
    text_add(&whole, text_string(&session.verdict));
    assert_non_null(strstr(whole.items, "marked(p): holds\nAG EX marked(*): holds"));
    for (long grants = 0; grants < needed; grants++) {
        check_with(&session, grants, 1);
        assert_non_null(strstr(text_string(&session.messages), "ran out of memory"));
        assert_non_null(strstr(text_string(&session.verdict), "marked(p): "));
        assert_null(strstr(text_string(&session.verdict), "FAILS"));
        check_with(&session, grants, 2);
        assert_non_null(strstr(text_string(&session.messages), "ran out of memory"));
        assert_non_null(strstr(text_string(&session.verdict), "too little memory"));
    }
    check_with(&session, 0, 0);
    assert_string_equal(text_string(&session.verdict), whole.items);
    session_close(&session);
    version_release(version);
    VEC_FREE(whole);
    VEC_FREE(said);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_that_runs_out_of_memory_says_so_and_leaves_the_session_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
