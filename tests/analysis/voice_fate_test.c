// Which voices can never sound, or fall silent for good.
#include "analysis/voice_fate.h"
#include "support/random_piece.h"
#include "support/unit.h"

static const char SONG[] = "#petri song\n!timing timed\n!conflict random\nintro : 1\n"
                           "intro -[ begin @2 ]-> verse -[ again @1 ]-> verse\n"
                           "verse -[ leave @1 ]-> jam -[ on @1 ]-> jam\n"
                           "2*intro -[ never ]-> lost\n";

// Of the first voice.
static VoiceFate fate_in(const char *nets, const char *voices) {
    Text text = {0};
    text_format(&text, "%s%s", nets, voices);
    Piece *piece = piece_from(text.items);
    Performance *performance = performance_new(piece);
    VoiceFate *fates = voice_fates(performance, (Effort){.markings = 2000}, false), fate = fates[0];
    free(fates);
    performance_free(performance);
    piece_free(piece);
    VEC_FREE(text);
    return fate;
}

TEST(a_voice_that_can_never_sound) {
    assert_int_equal(fate_in(SONG, "play v = \"bd*4\".mask(song.gate('lost'))").sounds, ANSWER_NO);
    assert_int_equal(fate_in(SONG, "play v = song.only('never').firings()").sounds, ANSWER_NO);
    assert_int_equal(fate_in("", "play v = \"bd ~\".mask(\"f t\")").sounds, ANSWER_NO);
    assert_int_equal(fate_in(SONG, "play v = \"bd\".mask(song.gate('jam'))").sounds, ANSWER_YES);
}

TEST(a_voice_that_falls_silent_while_another_goes_on) {
    VoiceFate fate = fate_in(SONG, "play v = \"bd*4\".mask(song.gate('intro'))\nplay w = \"hh\"");
    assert_int_equal(fate.falls_silent, ANSWER_YES);
    assert_int_equal(fate.always_so, ANSWER_YES);
    assert_rat(fate.silent_from, "7/4");
    fate = fate_in(SONG, "play v = \"bd\".mask(song.gate('verse'))\nplay w = \"hh\"");
    assert_int_equal(fate.falls_silent, ANSWER_YES);
    assert_int_equal(fate.always_so, ANSWER_NO);
    assert_int_equal(fate_in(SONG, "play v = \"bd\"\nplay w = \"hh\"").falls_silent, ANSWER_NO);
}

TEST(the_end_of_a_piece_is_no_silence) {
    const char *once =
        "#petri a\n!timing timed\n!final z\np : 1\np -[ t @2 : bd ]-> q -[ u @2 : sd ]-> z\n";
    const char *first = "play v = a.only('t').emits()\n";
    Text voices = {0};
    text_format(&voices, "%splay w = a.emits()\n", first);
    assert_int_equal(fate_in(once, voices.items).falls_silent, ANSWER_NO);
    text_add(&voices, "play x = \"hh\"\n");
    assert_int_equal(fate_in(once, voices.items).falls_silent, ANSWER_YES);
    text_add(&voices, "!end a\n");
    assert_int_equal(fate_in(once, voices.items).falls_silent, ANSWER_NO);
    VEC_FREE(voices);
}

TEST(what_never_repeats_is_unknown) {
    VoiceFate fate = fate_in("", "play v = \"bd*4\".degrade()");
    assert_int_equal(fate.sounds, ANSWER_YES);
    assert_int_equal(fate.falls_silent, ANSWER_UNKNOWN);
    assert_non_null(strstr(fate.reason, "does not repeat"));
    assert_int_equal(fate_in("", "play v = \"bd\".mask(cc(1))").sounds, ANSWER_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_voice_that_can_never_sound),
        cmocka_unit_test(a_voice_that_falls_silent_while_another_goes_on),
        cmocka_unit_test(the_end_of_a_piece_is_no_silence),
        cmocka_unit_test(what_never_repeats_is_unknown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
