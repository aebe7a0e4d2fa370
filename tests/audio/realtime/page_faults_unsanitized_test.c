// The audio callback must find all its memory in place, whatever the first cues ask of it.
// A sanitizer's and an emulator's own pages could not be told from ours.
#include "audio/realtime/stream.h"
#include "support/notes.h"
#include "support/unit.h"

#include <sys/resource.h>

enum { FRAMES = 48000, BUFFER = 256 };

static long faults_so_far(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

static long faults_in_pulls(Stream *stream, const Medley *medley) {
    float frames[BUFFER][2] = {0};
    long faults = 0;
    for (int64_t done = 0; done < FRAMES; done += BUFFER) {
        VEC_EACH (cue, medley->cues)
            if (cue->frame / 32 >= done && cue->frame / 32 < done + BUFFER)
                stream_send(stream, cue);
        stream_commit(stream);
        long before = faults_so_far();
        stream_pull(stream, *frames, BUFFER);
        faults += faults_so_far() - before;
    }
    assert_true(stream_status(stream).notes > 0);
    return faults;
}

TEST(the_callback_touches_no_fresh_page) {
    Medley medley;
    medley_make(&medley, 5, 2000, FRAMES, true);
    // Every effect, on a voice, an orbit and the master.
    ControlSet controls = {0};
    for (size_t i = 0; i < BUS_EFFECTS; i++)
        controls_put(&controls, bus_effects[i]->controls[0], 0.7);
    for (MixTarget target = MIX_VOICE; target <= MIX_MASTER; target++) {
        DeskChange change = {.frame = BUFFER, .target = target, .key = 0};
        bus_settings_from(&change.settings, &controls);
        VEC_PUSH(medley.cues, cue_for_desk(&change));
    }
    // The first stream brings in the code and the stack. It is kept, so that the second is not
    // given its pages.
    Stream *first = stream_new(TEST_RATE, 2, true, true),
           *second = stream_new(TEST_RATE, 2, true, true);
    faults_in_pulls(first, &medley);
    assert_int_equal(faults_in_pulls(second, &medley), 0);
    stream_free(first);
    stream_free(second);
    medley_free(&medley);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_callback_touches_no_fresh_page)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
