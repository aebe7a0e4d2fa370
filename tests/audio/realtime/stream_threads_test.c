#include "audio/realtime/stream.h"
#include "support/notes.h"
#include "support/unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { FRAMES = 24000, BUFFER = 200, LEAD = 3000 };

typedef struct {
    Stream *stream;
    _Atomic int64_t scheduled; // so that this stand-in for a device never outruns the scheduler
} Rig;

static void *play(void *context) {
    Rig *rig = context;
    float frames[BUFFER][2];
    for (int64_t done = 0; done < FRAMES; done += BUFFER) {
        // Relaxed, so that only the stream's own rings order the two threads.
        while (atomic_load_explicit(&rig->scheduled, memory_order_relaxed) < done + LEAD / 2)
            sched_yield();
        stream_pull(rig->stream, frames[0], BUFFER);
    }
    return NULL;
}

static void send_between(Stream *stream, const Medley *medley, int64_t begin, int64_t end) {
    VEC_EACH (cue, medley->cues) {
        cue->origin = cue->frame;
        if (cue->frame >= begin && cue->frame < end)
            stream_send(stream, cue);
    }
}

TEST(what_is_played_through_retractions_is_what_threads_render) {
    static float played[FRAMES][2], rendered[FRAMES][2];
    Medley medley;
    medley_make(&medley, 6, 300, FRAMES, true);
    Rig rig = {.stream = stream_new(TEST_RATE, 2, true, true)};
    pthread_t device;
    assert_int_equal(pthread_create(&device, NULL, play, &rig), 0);
    for (size_t tapped = 0; tapped < FRAMES; sched_yield()) {
        int64_t pulled = stream_status(rig.stream).pulled;
        if (pulled + LEAD > rig.scheduled) {
            // From a frame that the device may well have passed by the time that it hears of it.
            stream_send(rig.stream, &(Cue){.kind = CUE_RETRACT, .frame = pulled});
            send_between(rig.stream, &medley, pulled, pulled + LEAD);
            stream_commit(rig.stream);
            atomic_store_explicit(&rig.scheduled, pulled + LEAD, memory_order_relaxed);
        }
        tapped += stream_read_tap(rig.stream, played[tapped], FRAMES - tapped);
    }
    pthread_join(device, NULL);

    MixerSettings settings = test_mixer_settings();
    settings.limited = true;
    settings.threads = 4;
    Mixer *mixer = mixer_new(settings);
    VEC_EACH (cue, medley.cues)
        mixer_add(mixer, cue);
    mixer_pull(mixer, rendered[0], FRAMES);
    assert_true(rendered[FRAMES / 2][0] != 0);
    assert_memory_equal(played, rendered, sizeof played);
    mixer_free(mixer);
    stream_free(rig.stream);
    medley_free(&medley);
}

TEST(the_safe_frame_is_the_first_that_the_next_callback_leaves_alone) {
    Medley medley;
    medley_make(&medley, 1, 1, 1, false);
    Cue note = medley.cues.items[0];
    Stream *stream = stream_new(TEST_RATE, 2, true, false);
    float frames[37][2];
    stream_pull(stream, *frames, COUNT_OF(frames));
    for (int64_t round = 1; round <= BLOCK_FRAMES; round++) {
        int64_t safe = stream_status(stream).safe_frame;
        stream_pull(stream, *frames, COUNT_OF(frames));
        for (note.frame = safe - 1; note.frame <= safe; note.frame++)
            stream_send(stream, &note);
        stream_pull(stream, *frames, COUNT_OF(frames));
        assert_int_equal(stream_status(stream).late, round);
    }
    stream_free(stream);
    medley_free(&medley);
}

// Sends that many notes for a second on, and then a hush for just after they start.
static void hush_after_a_flood(size_t notes, bool in_one_batch, int64_t dropped) {
    Sample sample = test_constant(TEST_RATE, 0.001F);
    Cue note;
    assert_true(test_note(&note, &sample, TEST_RATE, &(ControlSet){0}));
    Stream *stream = stream_new(TEST_RATE, 2, true, false);
    if (in_one_batch)
        stream_send(stream, &(Cue){.kind = CUE_RETRACT});
    for (size_t i = 0; i < notes; i++) {
        stream_send(stream, &note);
        if (!in_one_batch && i % 1000 == 0)
            stream_pull(stream, (float[2]){0}, 1);
    }
    stream_send(stream, &(Cue){.kind = CUE_HUSH, .frame = TEST_RATE + BUFFER});
    float frames[BUFFER][2], loudest = 0;
    while (stream_status(stream).pulled < TEST_RATE * 11 / 10) {
        stream_commit(stream);
        stream_pull(stream, *frames, BUFFER);
        loudest = MAX_OF(loudest, frames[0][0]);
    }
    assert_true(loudest > 0);
    assert_true(frames[0][0] == 0);
    assert_int_equal(stream_status(stream).dropped, dropped);
    stream_free(stream);
    test_sample_free(&sample);
}

TEST(a_batch_that_overfills_the_ring_arrives_whole_with_its_hush) {
    hush_after_a_flood(5000, true, 0);
}

TEST(a_full_queue_turns_away_notes_but_not_a_hush) {
    hush_after_a_flood(17000, false, 17000 - 16384);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_that_overfills_the_ring_arrives_whole_with_its_hush),
        cmocka_unit_test(a_full_queue_turns_away_notes_but_not_a_hush),
        cmocka_unit_test(the_safe_frame_is_the_first_that_the_next_callback_leaves_alone),
        cmocka_unit_test(what_is_played_through_retractions_is_what_threads_render),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
