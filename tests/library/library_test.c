#include "engine/base/text.h"
#include "library/petrichor.h"
#include "support/unit.h"

#include <locale.h>
#include <sndfile.h>
#include <unistd.h>

#define CYCLE(n) ((PetrichorTime){n, 1})
#define OPTIONS(...) ((const char *[]){__VA_ARGS__, NULL})
#define FIRST SOURCE_ROOT "/examples/first.petri"

static void assert_says(char *messages, const char *part) {
    assert_non_null(messages);
    if (!strstr(messages, part))
        fail_msg("`%s` is not in: %s", part, messages);
    free(messages);
}

static bool note_event(void *context, const PetrichorEvent *event) {
    Text *out = context;
    text_format(out, "%s %s",
                rat_text((Rat){event->begin.numerator, event->begin.denominator}).text,
                event->voice);
    for (const PetrichorControl *control = event->controls;
         control < event->controls + event->control_count; control++) {
        if (control->text)
            text_format(out, " %s=%s", control->name, control->text);
        else
            text_format(out, " %s=%g", control->name, control->number);
    }
    text_add(out, "; ");
    return out->count < 50;
}

TEST(a_used_file_is_read_once_and_serves_checks_and_performances) {
    char path[] = "/tmp/petrichor-used-XXXXXX";
    static const char USED[] = "let k = 7\n";
    int file = mkstemp(path);
    assert_int_equal(write(file, USED, strlen(USED)), strlen(USED));
    close(file);
    Text text = {0}, heard = {0};
    text_format(&text, "use '%s'\np : {k}\np -[ t ]-> p\n!check AG tokens(p) == 7\nplay a = n(k)\n",
                path);
    PetrichorPiece *piece = petrichor_load(NULL, text.items, NULL, NULL);
    unlink(path);
    assert_non_null(piece);
    assert_true(petrichor_events(piece, CYCLE(0), CYCLE(1), note_event, &heard, NULL));
    assert_string_equal(heard.items, "0 a n=7; ");
    assert_int_equal(petrichor_check(piece, NULL, NULL, NULL), 0);
    PetrichorPerformance *performance = petrichor_perform(piece, 48000, 0, NULL);
    assert_non_null(performance);
    assert_true(petrichor_send(performance, OPTIONS("eval", "--block"), "play b = n(k)", NULL));
    petrichor_performance_free(performance);
    petrichor_free(piece);
    VEC_FREE(text);
    VEC_FREE(heard);
}

TEST(events_come_in_order_until_the_visitor_stops) {
    char *messages;
    PetrichorPiece *piece =
        petrichor_load(NULL, "let k = 1\nplay a = s(\"bd*2\").n(k)\nplay b = s(\"~ hh ~\")\n",
                       OPTIONS("-D", "k=7", "--cps=3/4"), &messages);
    assert_null(messages);
    assert_true(petrichor_cycles_per_second(piece) == 0.75);
    Text heard = {0};
    assert_true(petrichor_events(piece, (PetrichorTime){2, 8}, CYCLE(1000000000), note_event,
                                 &heard, NULL));
    assert_string_equal(heard.items, "1/3 b s=hh; 1/2 a s=bd n=7; 1 a s=bd n=7; 4/3 b s=hh; ");
    assert_false(
        petrichor_events(piece, (PetrichorTime){1, 0}, CYCLE(1), note_event, &heard, &messages));
    assert_says(messages, "denominators");
    VEC_FREE(heard);
    petrichor_free(piece);
}

TEST(a_coloured_model_can_be_neither_listed_nor_rendered) {
    char *messages;
    PetrichorPiece *model = petrichor_load(
        NULL, "<pnml><net type='symmetricnet'><place id='p'/></net></pnml>", NULL, NULL);
    assert_false(petrichor_events(model, CYCLE(0), CYCLE(1), note_event, NULL, &messages));
    assert_says(messages, "but no run");
    assert_null(petrichor_renderer(model, CYCLE(0), CYCLE(1), 48000, &messages));
    assert_says(messages, "but no run");
    petrichor_free(model);
}

TEST(errors_come_back_as_messages) {
    char *messages;
    assert_null(petrichor_load("song.petri", "a -[ t ]->> b", NULL, &messages));
    assert_says(messages, "song.petri:1:");
    assert_null(petrichor_load(SOURCE_ROOT "/absent.petri", NULL, NULL, &messages));
    assert_says(messages, "cannot read");
    assert_null(petrichor_load(NULL, "s(\"bd\")", OPTIONS("--sample", "x"), &messages));
    assert_says(messages, "--samples");
    assert_null(petrichor_load(NULL, NULL, NULL, NULL));

    PetrichorPiece *piece = petrichor_load(NULL, "s(\"bdd\")", NULL, NULL);
    assert_null(petrichor_renderer(piece, CYCLE(0), CYCLE(1), 0, &messages));
    assert_says(messages, "rate");
    PetrichorRenderer *renderer = petrichor_renderer(piece, CYCLE(0), CYCLE(1), 48000, NULL);
    float frames[2 * 64];
    assert_int_equal(petrichor_render(renderer, frames, 64, &messages), -1);
    assert_says(messages, "bdd");
    petrichor_renderer_free(renderer);
    petrichor_free(piece);
}

TEST(blocks_of_any_size_are_what_render_writes) {
    char path[] = "/tmp/petrichor-library-XXXXXX.wav";
    close(mkstemps(path, sizeof ".wav" - 1));
    Text command = {0};
    text_format(&command, "\"$PETRICHOR\" render '%s' --from 1 --cycles 1 --format float -o %s",
                FIRST, path);
    assert_int_equal(system(command.items), 0);
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    unlink(path);
    size_t room = (size_t)info.frames + 100000;
    float *written = NEW(float, 2 * room), *pulled = NEW(float, 2 * room);
    assert_int_equal(sf_readf_float(file, written, info.frames), info.frames);

    PetrichorPiece *piece = petrichor_load(FIRST, NULL, NULL, NULL);
    PetrichorRenderer *renderer = petrichor_renderer(piece, CYCLE(1), CYCLE(2), 48000, NULL);
    uint64_t seed = 1;
    int64_t total = 0;
    for (int64_t asked = 0, given = 0; given == asked; total += given) {
        asked = 1 + random_below(&seed, random_below(&seed, 4) ? 300 : 40000);
        assert_true(total <= info.frames);
        given = petrichor_render(renderer, pulled + 2 * total, (size_t)asked, NULL);
    }
    assert_int_equal(total, info.frames);
    assert_memory_equal(pulled, written, 2 * (size_t)total * sizeof(float));
    petrichor_renderer_free(renderer);
    petrichor_free(piece);
    sf_close(file);
    free(written);
    free(pulled);
    VEC_FREE(command);
}

TEST(a_check_gives_the_programs_verdict_and_document) {
    char *json, *messages;
    PetrichorPiece *piece =
        petrichor_load(NULL, "let k = 1\na : {k}\na -[ t ]-> b", OPTIONS("-Dk=4"), NULL);
    assert_int_equal(petrichor_check(piece, NULL, NULL, NULL), PETRICHOR_FAULT);
    assert_int_equal(petrichor_check(piece, OPTIONS("--count", "--under", "orders"), &json, NULL),
                     PETRICHOR_FINE);
    assert_says(json, "\"markings\": 5");
    assert_int_equal(petrichor_check(piece, OPTIONS("--ctl", "EF tokens(b) = 4"), &json, NULL),
                     PETRICHOR_FINE);
    assert_says(json, "\"holds\": true");
    assert_int_equal(petrichor_check(piece, OPTIONS("--ctl", "EF marked(c)"), &json, &messages),
                     PETRICHOR_BAD_INPUT);
    assert_null(json);
    assert_says(messages, "`c`");
    petrichor_free(piece);
}

// Makes a locale with a decimal comma in the folder, and takes it up. False where that cannot be.
static bool use_decimal_comma(const char *folder) {
    Text command = {0};
    text_format(&command,
                "cd %s && printf 'CHARMAP\\n<U0000>..<U007F> \\\\x00\\nEND CHARMAP\\n' >map && "
                "printf 'LC_NUMERIC\\ndecimal_point \",\"\\ngrouping -1\\nEND LC_NUMERIC\\n' | "
                "localedef -c -f ./map ./comma 2>/dev/null",
                folder);
    bool ran = system(command.items) != -1;
    VEC_FREE(command);
    setenv("LOCPATH", folder, true);
    return ran && setlocale(LC_NUMERIC, "comma");
}

TEST(the_hosts_decimal_comma_is_its_own) {
    char folder[] = "/tmp/petrichor-library-XXXXXX", removal[sizeof folder + sizeof "rm -r "];
    bool has_comma = use_decimal_comma(mkdtemp(folder));
    snprintf(removal, sizeof removal, "rm -r %s", folder);
    assert_int_equal(system(removal), 0);
    if (!has_comma)
        skip();
    PetrichorPiece *piece = petrichor_load(NULL, "play v = s(0.5).gain(0.5)", NULL, NULL);
    Text heard = {0};
    assert_true(petrichor_events(piece, CYCLE(0), CYCLE(1), note_event, &heard, NULL));
    text_format(&heard, "%g", 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(heard.items, "0 v s=0.5 gain=0,5; 0,5");
    VEC_FREE(heard);
    petrichor_free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_used_file_is_read_once_and_serves_checks_and_performances),
        cmocka_unit_test(events_come_in_order_until_the_visitor_stops),
        cmocka_unit_test(a_coloured_model_can_be_neither_listed_nor_rendered),
        cmocka_unit_test(errors_come_back_as_messages),
        cmocka_unit_test(blocks_of_any_size_are_what_render_writes),
        cmocka_unit_test(a_check_gives_the_programs_verdict_and_document),
        cmocka_unit_test(the_hosts_decimal_comma_is_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
