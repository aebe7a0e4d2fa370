"""Oscillators, FM, wavetables and loops, measured in the rendered sound."""
import unittest

import numpy as np
from scipy import special

from measuring import (MIDDLE_C, SINE_PEAK, VoiceCase, aliasing, between, decibels, level_at,
                       pitch_track, rms, spectrum)
from program import run
from sound import RATE


def harmonics(sound, fundamental, count):
    return np.array([level_at(sound, k * fundamental) for k in range(1, count + 1)])


def detuned(hertz, count, detune):
    return hertz * 2 ** (np.linspace(-detune / 2, detune / 2, count) / 12)


class Oscillators(VoiceCase):
    def test_each_wave_has_its_harmonics_and_its_level(self):
        k = np.arange(1, 41)
        waves = {"sine": (k == 1, -9), "tri": (k % 2 / k**2, -9), "saw": (1 / k, -12),
                 "square": (k % 2 / k, -12)}
        for name, (expected, loudness) in waves.items():
            with self.subTest(name):
                sound = between(self.hear(f's("{name}").freq(300)'), 0.1, 0.9)
                found = harmonics(sound, 300, 40)
                self.near(found / found[0], expected, 1e-3)
                self.near(decibels(rms(sound)), loudness, 0.05)

    def test_freq_takes_the_place_of_note_on_every_kind_of_sound(self):
        for sound in ('s("sine").n(5)', 's("tone")'):
            track = pitch_track(self.hear(f"{sound}.note(7).freq(440)"))
            self.near(track(0.5), 9, 0.01)
        self.assertTrue(np.array_equal(self.hear("freq(440)").round(4),
                                       self.hear("note(9)").round(4)))

    def test_a_pulse_is_as_narrow_as_pw_says(self):
        k = np.arange(1, 21)
        for pw, duty in ((".pw(0)", 0.5), ("", 0.25), (".pw(0.8)", 0.1)):
            found = harmonics(between(self.hear(f's("pulse").freq(200){pw}'), 0.1, 0.9), 200, 20)
            expected = abs(np.sin(np.pi * k * duty)) / k
            self.near(found / found[0], expected / expected[0], 2e-3)

    def test_the_width_sweeps(self):
        sound = self.hear('s("pulse").freq(200).pw("0.4:1:0.8")')
        for at, duty in ((0.25, 0.1), (0.5, 0.3), (0.75, 0.5)):
            low = np.mean(between(sound, at - 0.01, at + 0.01) < 0)
            self.near(min(low, 1 - low), duty, 0.02)

    def test_a_supersaw_is_evenly_detuned_saws_as_loud_as_one(self):
        # With FM, however faint, they are read from tables.
        for extra in ("", ".fm(0.000001)"):
            sound = self.hear(f's("supersaw").freq(500).unison(7).detune(3).spread(0){extra}')
            sound = between(sound, 0.05, 0.95)
            fundamental = 10 ** (-12 / 20) * np.sqrt(3 / 7) * 2 / np.pi
            for hertz in detuned(500, 7, 3):
                self.near(decibels(level_at(sound, hertz) / fundamental), 0, 0.15)
                self.near(decibels(level_at(sound, 7 * hertz) * 7 / fundamental), 0, 0.15)
            self.near(decibels(rms(sound)), -12, 0.3)

    def test_spread_puts_the_copies_to_either_side(self):
        for name in ("supersaw", "square"):
            pattern = f's("{name}").freq(500).unison(5).detune(4)'
            narrow = self.stereo(pattern + ".spread(0)")
            self.assertTrue(np.array_equal(narrow[:, 0], narrow[:, 1]))
            for spread in (0.6, 1):
                wide = between(self.stereo(f"{pattern}.spread({spread})"), 0.05, 0.95)
                middle = level_at(between(narrow[:, 0], 0.05, 0.95), 500)
                found = [[level_at(wide[:, side], hertz) / middle for hertz in detuned(500, 5, 4)]
                         for side in (0, 1)]
                own, other = np.sqrt(1 + spread), np.sqrt(1 - spread)
                self.near(found, [[own, other, 1, own, other], [other, own, 1, other, own]], 0.01)

    def test_saws_up_to_c7_do_not_alias(self):
        for rate in (44100, 48000):
            for note in (12, 20.9, 29, 32.9, 36):
                hertz = MIDDLE_C * 2 ** (note / 12)
                for sound, partials in (("saw", [hertz]), ("pulse", [hertz]),
                                        ("supersaw", detuned(hertz, 5, 0.18))):
                    with self.subTest(rate=rate, note=note, sound=sound):
                        heard = self.hear(f's("{sound}").note({note})', "--rate", rate)
                        self.assertLess(aliasing(heard[2000:42000], partials, rate),
                                        -90 if note == 36 else -70)

    def test_a_saw_that_bends_up_to_c7_neither_aliases_nor_clicks(self):
        for sound in ("saw", "supersaw"):
            heard = self.hear(f's("{sound}").note(36).penv(24).pattack(0.5)')
            for start in np.arange(0.05, 0.9, 0.05):
                hertz, levels = spectrum(between(heard, start, start + 0.05))
                lowest = MIDDLE_C * 2 ** (min(1 + 4 * start, 3))
                self.assertLess(decibels(levels[hertz < 0.7 * lowest].max() / levels.max()), -60)


class Fm(VoiceCase):
    def test_sidebands_are_bessel_values(self):
        for index in (0.5, 2.4048, 5):
            sound = between(self.hear(f's("sine").freq(3000).fm("{index}:0.1")'), 0.1, 0.9)
            for order in range(-8, 9):
                self.near(level_at(sound, 3000 + 300 * order) / SINE_PEAK,
                          abs(special.jv(order, index)), 1e-3)

    def test_every_source_takes_it(self):
        for name in ("tri", "saw", "square", "pulse", "wt_basic", "tone"):
            with self.subTest(name):
                plain, sound = (between(self.hear(f's("{name}").freq(400){more}'), 0.1, 0.9)
                                for more in ("", ".fm(1).fmh(0.0925)"))
                for order in (-2, -1, 0, 1, 2):
                    self.near(level_at(sound, 400 + 37 * order) / level_at(plain, 400),
                              abs(special.jv(order, 1)), 5e-3)

    def test_the_index_follows_its_envelope(self):
        pattern = 's("sine").freq(5000).fm(2).fmh(0.2).fmattack(0.2).fmdecay(0.4).fmsustain(0.25)'
        shapes = {"lin": [0.5, 0.625, 0.25], "exp": [0.001 ** 0.5, 0.5, 0.25]}
        for shape, levels in shapes.items():
            sound = self.hear(f"{pattern}.fmenv('{shape}')")
            for at, level in zip((0.1, 0.4, 0.8), levels):
                found = level_at(between(sound, at - 0.004, at + 0.004), 6000) / SINE_PEAK
                self.near(found, special.jv(1, 2 * level), 3e-3)


class Wavetables(VoiceCase):
    def setUp(self):
        super().setUp()
        turns = 2 * np.pi * np.arange(2048) / 2048
        self.add_sample("wt_three", np.concatenate([np.sin(k * turns) for k in (1, 2, 3)]))

    def mix_of(self, sound, at):
        return harmonics(between(sound, at - 0.01, at + 0.01), 500, 3) * 2

    def test_the_position_blends_neighbouring_cycles(self):
        for position, mix in ((0, [1, 0, 0]), (0.25, [0.5, 0.5, 0]), (0.9, [0, 0.2, 0.8]),
                              (1, [0, 0, 1])):
            self.near(self.mix_of(self.hear(f's("wt_three").freq(500).wt({position})'), 0.5),
                      mix, 2e-3)

    def test_the_position_moves(self):
        for how, times in (("wt(saw.follow())", (0.25, 0.75)),
                           ("wtenv(1).wtattack(0.8)", (0.2, 0.6)),
                           ("wtdepth(1).wtrate(1)", (1 / 6, 1 / 3))):
            sound = self.hear(f's("wt_three").freq(500).{how}')
            self.near([self.mix_of(sound, at) for at in times],
                      [[0.5, 0.5, 0], [0, 0.5, 0.5]], 0.02)

    def test_a_single_cycle_of_any_length_is_in_tune_and_does_not_alias(self):
        self.add_sample("wt_one", np.linspace(-1, 1, 600, endpoint=False), rate=44100)
        sound = between(self.hear('s("wt_one").note(36)'), 0.1, 0.9)
        self.near(harmonics(sound, 8 * MIDDLE_C, 5) * np.pi, 1 / np.arange(1, 6), 2e-3)
        self.assertLess(aliasing(sound, [8 * MIDDLE_C]), -70)

    def test_a_broken_one_is_named_with_its_fault(self):
        for frames, fault in ((5000, "whole cycles of 2048"), (2, "too short"),
                              (2048 * 257, "limit of 256 cycles")):
            self.add_sample("wt_bad", np.zeros(frames))
            said = run("render", "-e", 's("wt_bad")', "--samples", self.samples, "-o",
                       self.folder / "out.wav", status=None).stderr
            self.assertRegex(said, rf"wt_bad/0.wav.*{fault}")


class Loops(VoiceCase):
    def test_a_loop_is_led_into_and_goes_round_while_the_event_lasts(self):
        self.add_sample("ramp", np.arange(RATE // 2) / (RATE // 2))
        times = np.array([0.05, 0.22, 0.33, 0.47, 0.95])
        # A vibrato too faint to measure has the sample read a frame at a time.
        for more in ("", '.vib("1:0.000001")'):
            sound = self.hear('s("ramp").loopBegin(0.4).loopEnd(0.6)' + more)
            self.near(sound[(times * RATE).astype(int)], [0.1, 0.44, 0.46, 0.54, 0.5], 1e-3)
            self.near(len(sound) / RATE, 1.01, 0.006)
            sound = self.hear('s("ramp").loopBegin(0.4).loopEnd(0.6).speed(-1)' + more)
            self.near(sound[(times * RATE).astype(int)], [0.9, 0.56, 0.54, 0.46, 0.5], 1e-3)


if __name__ == "__main__":
    unittest.main()
