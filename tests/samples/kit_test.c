#include "samples/kit.h"
#include "support/near.h"

#include <complex.h>
#include <math.h>

static double level_at(const Wave *wave, size_t frame) {
    return wave->frames[frame % wave->count * wave->channels];
}

static double peak_of(const Wave *wave) {
    double peak = 0;
    for (size_t i = 0; i < wave->count * wave->channels; i++) {
        assert_true(isfinite(wave->frames[i]));
        peak = fmax(peak, fabsf(wave->frames[i]));
    }
    return peak;
}

static double decibels_over(const Wave *wave, size_t frames) {
    double energy = 0;
    for (size_t i = 0; i < frames; i++)
        energy += pow(i < wave->count || wave->loops ? level_at(wave, i) : 0, 2);
    return 10 * log10(energy / (double)frames);
}

// The amplitude near one frequency, over the first `frames`, through a Hann window.
static double amplitude(const Wave *wave, double hertz, size_t frames) {
    double complex sum = 0, tone = 1, window = 1;
    double complex tone_step = cexp(-2 * M_PI * I * hertz / wave->rate);
    double complex window_step = cexp(2 * M_PI * I / (double)frames);
    for (size_t i = 0; i < frames; i++) {
        sum += level_at(wave, i) * (1 - creal(window)) * tone;
        tone *= tone_step;
        window *= window_step;
    }
    return 2 * cabs(sum) / (double)frames;
}

static void check_clean(const KitSound *sound, size_t variant, size_t zone) {
    Wave wave = kit_make(sound, variant, zone);
    double sum = 0, steepest = 0, peak = peak_of(&wave);
    for (size_t i = 0; i < wave.count; i++) {
        sum += level_at(&wave, i);
        if (i > 0)
            steepest = fmax(steepest, fabs(level_at(&wave, i) - level_at(&wave, i - 1)));
    }
    double first = level_at(&wave, 0), last = level_at(&wave, wave.count - 1);
    bool joins = wave.loops ? fabs(first - last) <= 1.001 * steepest : first == 0 && last == 0;
    if (peak > 1 || peak < 0.05 || fabs(sum) / (double)wave.count > 1e-3 || !joins)
        fail_msg("%s:%zu in zone %zu: peak %g, DC %g, ends %g and %g", sound->name, variant, zone,
                 peak, sum / (double)wave.count, first, last);
    free(wave.frames);
}

TEST(every_sound_is_in_range_and_free_of_dc_and_clicks) {
    for (size_t i = 0; i < kit_count(); i++) {
        const KitSound *sound = kit_sound(i);
        for (size_t variant = 0; variant < sound->variants && sound->make; variant++) {
            check_clean(sound, variant, KIT_MIDDLE_C_ZONE);
            if (kit_zone(sound, 1000) != KIT_MIDDLE_C_ZONE) {
                check_clean(sound, variant, kit_zone(sound, -1000));
                check_clean(sound, variant, kit_zone(sound, 1000));
            }
        }
    }
}

TEST(drums_have_several_variants_that_differ_and_are_alike_in_level) {
    const char *names[] = {"bd", "sd", "sn", "hh", "oh", "cp", "rim",
                           "lt", "mt", "ht", "cr", "rd", "cb", "sh"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const KitSound *sound = kit_find(names[i]);
        assert_true(sound->variants >= 3);
        Wave first = kit_make(sound, 0, KIT_MIDDLE_C_ZONE);
        for (size_t variant = 1; variant < sound->variants; variant++) {
            Wave other = kit_make(sound, variant, KIT_MIDDLE_C_ZONE);
            assert_memory_not_equal(first.frames, other.frames, 1000 * sizeof(float));
            assert_near(decibels_over(&first, 4800), decibels_over(&other, 4800), 3);
            free(other.frames);
        }
        free(first.frames);
    }
}

TEST(a_sound_is_the_same_every_time) {
    Wave first = kit_make(kit_find("cp"), 0, KIT_MIDDLE_C_ZONE);
    Wave second = kit_make(kit_find("cp"), 0, KIT_MIDDLE_C_ZONE);
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.frames, second.frames, first.count * sizeof(float));
    free(first.frames);
    free(second.frames);
}

static void check_tuning(const KitSound *sound, size_t variant, double note) {
    Wave wave = kit_make(sound, variant, kit_zone(sound, note));
    size_t frames = (size_t)(30 * wave.rate / MIDDLE_C_HERTZ);
    // A pad's players beat against each other; only over whole loops do they stand apart.
    if (wave.channels == 2)
        frames = 2 * wave.count;
    double flat = amplitude(&wave, MIDDLE_C_HERTZ * exp2(-4.0 / 1200), frames);
    double tuned = amplitude(&wave, MIDDLE_C_HERTZ, frames);
    double sharp = amplitude(&wave, MIDDLE_C_HERTZ * exp2(4.0 / 1200), frames);
    if (tuned < 0.02 || tuned <= flat || tuned <= sharp)
        fail_msg("%s:%zu at note %g: %g, %g, %g", sound->name, variant, note, flat, tuned, sharp);
    free(wave.frames);
}

TEST(pitched_sounds_are_within_two_cents_of_middle_c_in_every_octave) {
    const char *names[] = {"keys", "pluck", "bass", "pad", "lead", "reese", "drone"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (size_t variant = 0; variant < kit_find(names[i])->variants; variant++)
            for (int note = -24; note <= 24; note += 12)
                check_tuning(kit_find(names[i]), variant, note);
}

static double band_energy(const Wave *wave, double hertz) {
    double energy = 0;
    for (int i = 0; i < 100; i++)
        energy += pow(amplitude(wave, hertz + 3 * i, 1 << 15), 2);
    return 10 * log10(energy);
}

TEST(noises_fall_by_0_3_and_6_db_an_octave) {
    for (size_t colour = 0; colour < 3; colour++) {
        Wave wave = kit_make(kit_find("noise"), colour, KIT_MIDDLE_C_ZONE);
        double slope = (band_energy(&wave, 850) - band_energy(&wave, 7850)) / 3;
        assert_near(slope, 3 * (double)colour, 0.7);
        free(wave.frames);
    }
}

TEST(a_riser_rises_and_a_fall_falls) {
    for (size_t variant = 0; variant < kit_find("riser")->variants; variant++) {
        Wave wave = kit_make(kit_find("riser"), variant, KIT_MIDDLE_C_ZONE), end = wave;
        end.frames += 2 * (wave.count - 24000);
        double rise = decibels_over(&end, 24000) - decibels_over(&wave, 24000);
        assert_true(variant == 3 ? rise < -20 : rise > 20);
        free(wave.frames);
    }
}

TEST(a_break_has_its_snare_on_the_fifth_of_sixteen_steps) {
    for (size_t variant = 0; variant < kit_find("break")->variants; variant++) {
        Wave wave = kit_make(kit_find("break"), variant, KIT_MIDDLE_C_ZONE);
        Wave before = wave, after = wave;
        before.frames += wave.count / 4 - 480;
        after.frames += wave.count / 4;
        assert_true(decibels_over(&after, 480) > decibels_over(&before, 480) + 10);
        free(wave.frames);
    }
}

TEST(the_sides_of_a_wide_pad_are_nearly_unrelated) {
    Wave wave = kit_make(kit_find("widepad"), 0, KIT_MIDDLE_C_ZONE);
    double product = 0, energy = 0;
    for (size_t i = 0; i < wave.count; i++) {
        product += wave.frames[2 * i] * wave.frames[2 * i + 1];
        energy += wave.frames[2 * i] * wave.frames[2 * i];
    }
    assert_near(product / energy, 0.1, 0.1);
    free(wave.frames);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_riser_rises_and_a_fall_falls),
        cmocka_unit_test(a_break_has_its_snare_on_the_fifth_of_sixteen_steps),
        cmocka_unit_test(the_sides_of_a_wide_pad_are_nearly_unrelated),
        cmocka_unit_test(every_sound_is_in_range_and_free_of_dc_and_clicks),
        cmocka_unit_test(drums_have_several_variants_that_differ_and_are_alike_in_level),
        cmocka_unit_test(a_sound_is_the_same_every_time),
        cmocka_unit_test(pitched_sounds_are_within_two_cents_of_middle_c_in_every_octave),
        cmocka_unit_test(noises_fall_by_0_3_and_6_db_an_octave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
