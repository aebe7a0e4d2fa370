"""Envelopes, filters, pitch and distortion, measured in the rendered sound."""
import re
import unittest

import numpy as np
from scipy import signal

from measuring import (MIDDLE_C, SINE_PEAK, VoiceCase, aliasing, between, decibels, level_at,
                       pitch_track, rms)
from sound import RATE


class Envelope(VoiceCase):
    def check(self, pattern, times, levels):
        sound = self.hear(pattern)
        self.near(sound, np.interp(np.arange(len(sound)) / RATE, times, levels), 5e-3)
        self.assertGreaterEqual(len(sound), times[-1] * RATE - 1)

    def test_adsr_is_released_when_the_event_ends(self):
        self.check('s("dc ~").adsr("0.1:0.2:0.4:0.3")',
                   [0, 0.1, 0.3, 0.5, 0.8], [0, 1, 0.4, 0.4, 0])

    def test_it_is_released_from_wherever_it_has_got_to(self):
        self.check('s("dc ~").adsr("0.1:0.8:0:0.3")', [0, 0.1, 0.5, 0.8], [0, 1, 0.5, 0])
        self.check('s("dc ~").adsr("1:0.1:0:0.3")', [0, 0.5, 0.8], [0, 0.5, 0])

    def test_decay_alone_dies_away_whatever_the_event(self):
        self.check('s("dc ~ ~ ~").decay(0.6)', [0, 0.6], [1, 0])

    def test_sustain_is_still_a_length(self):
        self.check('s("dc").sustain(0.3).adsr("0:0.1:0.5:0.2")',
                   [0, 0.1, 0.3, 0.5], [1, 0.5, 0.5, 0])

    def test_an_oscillator_has_the_same_one(self):
        sound = self.hear('s("sine ~").freq(5000).adsr("0.1:0.2:0.4:0.3")')
        for at, level in ((0.05, 0.5), (0.2, 0.7), (0.4, 0.4), (0.65, 0.2)):
            self.near(level_at(between(sound, at - 0.002, at + 0.002), 5000) / SINE_PEAK,
                      level, 2e-3)

    def test_postgain_and_velocity_are_straight_factors(self):
        self.near(self.hear('s("dc").postgain(0.5).velocity(0.3)')[1000], 0.15, 1e-6)


class Idle(VoiceCase):
    def test_a_control_that_cannot_be_heard_is_named_once(self):
        self.hear('s("saw*4").lpenv(2).pw(0.1).detune(1).fm(1).fmh(2)')
        self.assertEqual(re.findall("`(.*)` does nothing without (.*)", self.said),
                         [("lpenv", "`cutoff`"), ("pw", "the sound 'pulse'"),
                          ("detune", "`unison`")])


class Filters(VoiceCase):
    def response(self, controls, frequencies):
        self.add_sample("impulse", 0.01 * np.eye(1, RATE)[0])
        sound = self.hear(f's("impulse").{controls}')
        _, gains = signal.freqz(sound, worN=np.array(frequencies, float), fs=RATE)
        return decibels(100 * abs(gains))

    def test_slopes(self):
        for kind, slope in (("12db", 12), ("24db", 24), ("ladder", 24)):
            low = self.response(f"cutoff(100).ftype('{kind}')", [5, 800, 1600])
            high = self.response(f"hcutoff(3000).ftype('{kind}')", [20000, 400, 200])
            for found in (low, high):
                self.near(found[0], 0, 0.2)
                self.near(found[1] - found[2], slope, 0.5)

    def test_resonance_peaks_at_the_cutoff_about_alike_in_each_kind(self):
        frequencies = np.arange(500, 1500, 5)
        for kind in ("12db", "24db", "ladder"):
            found = self.response(f"cutoff(1000).resonance(0.3).ftype('{kind}')", frequencies)
            self.near(frequencies[found.argmax()], 980, 30)
            self.near(found.max(), 18, 1.5)

    def test_an_envelope_at_rest_is_the_plain_filter_at_its_frequency(self):
        frequencies = [100, 700, 1600, 3000, 9000]
        for name, plain in (("lp", "resonance(0.2).cutoff"), ("hp", "hresonance(0.2).hcutoff"),
                            ("bp", "bandq(4).bandf")):
            for kind in ("12db", "24db", "ladder"):
                for envelope, hertz in ((f"{name}env(2)", 1600), (f"{name}env(-2)", 400),
                                        (f"{name}env(2).fanchor(0.5)", 800)):
                    moved = f"{plain}(400).{envelope}.{name}attack(0).ftype('{kind}')"
                    self.near(self.response(moved, frequencies),
                              self.response(f"{plain}({hertz}).ftype('{kind}')", frequencies), 0.05)

    def test_the_cutoff_follows_its_envelope(self):
        sound = self.hear('s("sine ~").freq(8000).release(0.4).curve(50).cutoff(100).lpenv(4)'
                          ".lpattack(0.1).lpdecay(0.2).lpsustain(0.5).lprelease(0.2)")
        for at, level in ((0.05, 0.5), (0.15, 0.875), (0.4, 0.5), (0.6, 0.25), (0.75, 0)):
            heard = level_at(between(sound, at - 0.002, at + 0.002), 8000) / SINE_PEAK
            # The rise is bent by `curve` too, but is over in 3 ms.
            hertz = np.arctan(np.sqrt(heard) * np.tan(np.pi * 8000 / RATE)) * RATE / np.pi
            self.near(np.log2(hertz / 100) / 4, level, 0.01)

    def test_an_envelope_of_two_milliseconds_is_the_same_wherever_it_starts(self):
        self.add_sample("high", 0.1 * np.sin(2 * np.pi * 6000 * np.arange(RATE) / RATE))
        times = np.arange(480) / RATE
        cutoffs = 300 * 32 ** np.clip(1 - times / 0.002, 0, 1)
        # A state-variable filter whose cutoff is set at every frame.
        expected, band, low = [], 0, 0
        for x, g in zip(0.1 * np.sin(2 * np.pi * 6000 * times), np.tan(np.pi * cutoffs / RATE)):
            step = (band + g * (x - low)) / (1 + g * (g + 1 + g * g))
            expected.append(low + g * step)
            band, low = 2 * step - band, low + 2 * g * step
        for start in (0, 100, 250):
            sound = self.hear(f's("high").cutoff(300).lpenv(5).lpattack(0).lpdecay(0.002)'
                              f".nudge({start}/{RATE})")
            self.assertLess(rms(sound[start:start + 480] - expected), 0.1 * rms(expected))

    def test_a_ladder_at_full_resonance_sings_at_its_cutoff_and_stays_bounded(self):
        self.add_sample("impulse", np.eye(1, RATE)[0])
        sound = self.hear("s(\"impulse\").cutoff(880).resonance(1).ftype('ladder')")
        self.near(pitch_track(sound)(0.8), 21, 0.05)
        self.assertTrue(0.02 < rms(between(sound, 0.7, 0.9)) < 0.5)

    def test_drive_adds_harmonics(self):
        thirds = [level_at(self.hear(f"s(\"sine\").freq(200).cutoff(9000).ftype('ladder')"
                                     f".drive({drive})"), 600) for drive in (-2, 0.69, 2)]
        self.assertTrue(thirds[0] < 1e-4 < thirds[1] < 0.01 < thirds[2], thirds)

    def test_the_dj_filter(self):
        self.near(self.response("djf(0.5)", [30, 1000, 18000]), 0, 0.01)
        corner = 5.5 ** 4
        self.near(self.response("djf(0.25)", [20, corner, 4 * corner]), [0, 0, -24], 0.5)
        self.near(self.response("djf(0.75)", [18000, corner, corner / 4]), [0, 0, -24], 0.5)


class Pitch(VoiceCase):
    def test_the_envelope(self):
        for sound in ("sine", "tone"):
            track = pitch_track(self.hear(f's("{sound}").penv(12).pattack(0.2).pdecay(0.4)'))
            self.near(track([0.1, 0.4, 0.8]), [6, 6, 0], 0.05)
            track = pitch_track(self.hear(f's("{sound}").penv(12)'))
            self.near(track([0.1, 0.5]), [-6, 0], 0.05)

    def test_its_curve_anchor_and_release(self):
        track = pitch_track(self.hear('s("sine").note(12).penv(24).pdecay(0.6).pcurve(1)'))
        self.near(track([0.201, 0.401]), [14.38, 12.22], 0.05)
        track = pitch_track(self.hear(
            's("sine ~").release(0.4).penv(8).panchor(0.25).psustain(1).prelease(0.2)'))
        self.near(track([0.3, 0.6, 0.8]), [6, 2, -2], 0.05)

    def test_vibrato(self):
        times = np.linspace(0.05, 0.95, 50)
        for sound in ("sine", "tone"):
            for controls, depth in (("vib(4)", 0.5), ('vib("4:2")', 2)):
                track = pitch_track(self.hear(f's("{sound}").note(12).{controls}'))
                self.near(track(times), 12 + depth * np.sin(2 * np.pi * 4 * times), 0.02)

    def test_a_sample_that_is_bent_plays_once_to_its_end(self):
        for bend, seconds in ((12, 1), (-12, 4)):
            sound = self.hear(f's("dc").penv({bend}).panchor(0).pattack(0)')
            self.near(np.flatnonzero(abs(sound) > 0.5)[-1] / RATE, seconds, 0.003)

    def test_a_glide_starts_from_the_last_note(self):
        for sound in ("sine", "tone"):
            track = pitch_track(self.hear(f'note("0 12 5 ~").s("{sound}").legato(0.8).glide(0.1)'))
            self.near(track([0.05, 0.275, 0.3, 0.4, 0.55, 0.65]), [0, 3, 6, 12, 8.5, 5], 0.05)

    def test_each_note_of_a_chord_glides_from_its_own(self):
        sound = self.hear('note("[0,24] [12,36]").s("sine").legato(0.8).glide(1000)')
        for hertz in (MIDDLE_C, 4 * MIDDLE_C):
            self.near(level_at(between(sound, 0.55, 0.65), hertz), SINE_PEAK, 0.01)

    def test_tied_notes_slide_and_do_not_start_again(self):
        for legato in (1, 1.2):
            sound = self.hear(f'note("12 24 17 ~").s("sine").mono(1).glide(0.1).legato({legato})'
                              '.adsr("0.01:1:0:0.05")')
            self.near(pitch_track(sound)([0.2, 0.3, 0.4, 0.55, 0.7]), [12, 18, 24, 20.5, 17], 0.05)
            times = np.arange(0.05, 0.74, 0.005)
            peaks = [abs(between(sound, at, at + 0.002)).max() / SINE_PEAK for at in times]
            self.near(peaks, 1.01 - times, 0.01)
            self.assertLess(abs(np.diff(sound)).max(), SINE_PEAK * 2 * np.pi * 4 * MIDDLE_C / RATE)
            self.near(np.flatnonzero(sound)[-1] / RATE, 0.5 + 0.25 * legato + 0.05, 0.001)

    def test_notes_with_a_gap_start_afresh_and_cut_off_the_tail(self):
        sound = self.hear('note("12 24").s("sine").mono(1).glide(0.2).legato(0.5)'
                          '.adsr("0.01:0.1:0.5:2")')
        self.near(pitch_track(sound)(0.53), 24, 0.02)
        self.near(abs(between(sound, 0.505, 0.52)).max(), SINE_PEAK, 0.01)
        self.assertLess(level_at(between(sound, 0.55, 0.7), 2 * MIDDLE_C), 1e-4)

    def test_mono_voices_leave_each_other_alone(self):
        sound = self.hear('play a = note("0").s("sine").mono(1)\n'
                          'play b = note("~ 7").s("sine").mono(1)')
        self.near(level_at(between(sound, 0.6, 0.9), MIDDLE_C), SINE_PEAK, 0.01)


class Distortion(VoiceCase):
    def setUp(self):
        super().setUp()
        self.times = np.arange(RATE) / RATE
        self.wave = 0.8 * np.sin(2 * np.pi * 100 * self.times + 0.01)
        self.add_sample("wave", self.wave)

    def through(self, controls):
        """Panned hard left, so that a stage hears the sample as it is."""
        return self.hear(f's("wave").pan(0).{controls}')[:RATE] * np.sqrt(0.5)

    def same(self, actual, expected, tolerance):
        self.near(actual[1000:40000], expected[1000:40000], tolerance)

    def test_distort(self):
        for amount in (0.5, 3):
            k = np.expm1(amount)
            expected = 0.5 * (1 + k) * self.wave / (1 + k * abs(self.wave))
            self.same(self.through(f'distort("{amount}:0.5")'), np.roll(expected, 17), 5e-3)

    def test_distort_aliases_no_more_than_the_manual_says(self):
        for note, figures in ((-24, (70, 58, 46)), (0, (64, 52, 39)), (36, (56, 43, 30))):
            for amount, down in zip((1, 2, 5), figures):
                heard = between(self.hear(f's("saw").note({note}).distort({amount})'), 0.1, 0.9)
                self.assertLess(aliasing(heard, [MIDDLE_C * 2 ** (note / 12)]), 0.2 - down)

    def test_triode(self):
        bent = np.where(self.wave > 0, self.wave, np.tanh(self.wave * 5.001) / 5.001)
        self.same(self.through("triode(0.5)"), signal.lfilter([1, -1], [1, -0.995], bent), 1e-3)

    def test_krush(self):
        x = self.wave
        for amount, dry, wet in ((3, 0, 1), (0.25, np.sqrt(0.5), np.sqrt(0.5))):
            self.add_sample("fuzz", (x * x + amount * x) / (x * x + abs(x) * (amount - 1) + 1))
            fuzz = self.hear('s("fuzz").cutoff(1500)')[:RATE]
            self.same(self.through(f"krush({amount}).kcutoff(1500)"), dry * x + wet * fuzz, 1e-4)

    def test_squiz(self):
        turn = self.times * 100 % 1
        expected = np.where(turn < 0.25, 0.8 * np.sin(2 * np.pi * 4 * turn + 0.01), 0)
        self.same(self.through("squiz(4)"), expected, 0.06)

    def test_ring(self):
        ring = 1 + 0.5 * np.sin(2 * np.pi * 700 * self.times)
        self.same(self.through("ring(0.5).ringf(700)"), self.wave * ring, 1e-3)
        slid = self.hear('s("dc").ring(1).ringf(261.6256).ringdf(261.6256)') - 1
        self.near(pitch_track(slid)([0.25, 0.75, 1.5]), [3, 9, 12], 0.05)


if __name__ == "__main__":
    unittest.main()
