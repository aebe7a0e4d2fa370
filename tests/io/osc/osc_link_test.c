// Sends to a socket of its own, under a wall clock that it can step.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include "io/osc/osc_link.h"
#include "support/near.h"
#include "system/clock.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static time_t wall_step;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *now) {
    int (*real)(clockid_t, struct timespec *) = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? wall_step : 0;
    return result;
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 2208988800.0 + (double)now.tv_nsec / 1e9;
}

TEST(a_bundle_keeps_its_lead_when_the_wall_clock_is_stepped) {
    int receiver = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof own;
    assert_int_equal(bind(receiver, (struct sockaddr *)&own, size), 0);
    assert_int_equal(getsockname(receiver, (struct sockaddr *)&own, &size), 0);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(own.sin_port));
    OscLink *link = osc_link_open(address, NULL, &(Failure){0});
    assert_non_null(link);
    const time_t steps[] = {0, 3600, -86400};
    for (size_t i = 0; i < 3; i++) {
        wall_step = steps[i];
        double before = wall_seconds();
        osc_link_send_at(link, "/beat", lo_message_new(), monotonic_seconds() + 10);
        double after = wall_seconds();
        uint32_t words[16];
        assert_true(recv(receiver, words, sizeof words, 0) > 16);
        double timetag = ntohl(words[2]) + ntohl(words[3]) / 0x1p32;
        assert_near(timetag, (before + after) / 2 + 10, after - before + 0.002);
    }
    osc_link_close(link);
    close(receiver);
}

TEST(an_address_without_a_usable_port_is_refused) {
    const char *const addresses[] = {"127.0.0.1", "127.0.0.1:", "127.0.0.1:0", "127.0.0.1:x",
                                     "70000"};
    for (size_t i = 0; i < 5; i++) {
        Failure failure = {0};
        assert_null(osc_link_open(addresses[i], NULL, &failure));
        assert_non_null(strstr(failure.message, "HOST:PORT"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bundle_keeps_its_lead_when_the_wall_clock_is_stepped),
        cmocka_unit_test(an_address_without_a_usable_port_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
