"""Each of the sampler's controls against its formula."""
import unittest

import numpy as np
from scipy.signal import lfilter

from sound import PLAIN, RATE, SoundCase, onsets

FRAMES = 9600
N = np.arange(FRAMES)
NOISE = np.random.default_rng(1).uniform(-0.9, 0.9, FRAMES).astype(np.float32).astype(float)
# All but the last millisecond, which fades.
BODY = slice(0, FRAMES - 48)


def biquad(kind, hertz, bandwidth, signal):
    w = 2 * np.pi * hertz / RATE
    t = np.tan(w * bandwidth / 2)
    c = (1 - t) / (1 + t)
    a = (1 + c) * np.cos(w)
    top = {"low": np.array([1, 2, 1]) * (1 + c - a) / 4,
           "high": np.array([1, -2, 1]) * (1 + c + a) / 4,
           "band": np.array([1, 0, -1]) * t / (1 + t)}[kind]
    return lfilter(top, [1, -a, c], signal)


def cubic(signal, positions):
    whole = np.floor(positions).astype(int)
    x = positions - whole
    a, b, c, d = (np.pad(signal, 4)[whole + 3 + tap] for tap in range(4))
    return b + x * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a))) / 2


def shaped(signal, shape):
    k = 2 * shape / (1 - shape)
    return (1 + k) * signal / (1 + k * np.abs(signal))


class ControlsTest(SoundCase):
    def setUp(self):
        super().setUp()
        self.add_sample("hiss", NOISE)
        self.add_sample("one", np.ones(FRAMES))

    def each(self, sound, cases):
        """Plays each chain of controls in a cycle of its own, and gives its frames and the rest."""
        cycles = ", ".join(f's("{sound}"){chain}' for chain, *_ in cases)
        frames = self.render(f"cat({cycles})", "--no-limiter", cycles=len(cases))
        for index, (chain, *rest) in enumerate(cases):
            yield chain, frames[index * RATE:(index + 1) * RATE], *rest

    def assert_close(self, actual, expected, tolerance=1e-5, label=""):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, err_msg=label)

    def assert_bodies(self, sound, cases, tolerance=1e-5):
        for chain, frames, expected in self.each(sound, cases):
            self.assert_close(frames[BODY, 0] / PLAIN, expected[BODY], tolerance, chain)

    def test_level_and_pan(self):
        def sides(level, pan):
            return [level * np.cos(pan * np.pi / 2), level * np.sin(pan * np.pi / 2)]
        for chain, frames, expected in self.each("one", [
                ("", sides(0.4, 0.5)), (".gain(0.8)", sides(0.4 * 0.8**4, 0.5)),
                (".gain(3).overgain(0.5).amp(0.01)", sides(0.01 * 2.5**4, 0.5)),
                (".pan(0.2)", sides(0.4, 0.2)), (".pan(1.25)", sides(0.4, 0.75)),
                (".pan(-0.25)", sides(0.4, 0.25)), (".pan(0.1).channel(1)", sides(0.4, 0.6))]):
            self.assert_close(frames[100], expected, label=chain)

    def test_a_stereo_file_keeps_its_sides_apart(self):
        self.add_sample("wide", np.stack([NOISE, NOISE[::-1]], axis=1))
        frames = self.render('s("wide").pan(1/3).speed(0.75)')[BODY]
        self.assert_close(frames[:, 0], 0.4 * np.sqrt(0.75) * cubic(NOISE, 0.75 * N[BODY]))
        self.assert_close(frames[:, 1], 0.2 * cubic(NOISE[::-1], 0.75 * N[BODY]))

    def test_pitch_and_length(self):
        n = np.arange(RATE)
        fifth = 2 ** (7 / 12)
        for chain, frames, length, positions in self.each("hiss", [
                ("", FRAMES, n), (".speed(0.9)", FRAMES / 0.9, 0.9 * n),
                (".speed(1.3)", FRAMES / 1.3, 1.3 * n), (".speed(-2)", 4800, FRAMES - 2 * n),
                (".note(7)", FRAMES / fifth, fifth * n), (".midinote(48)", 19200, n / 2),
                (".octave(6)", 4800, 2 * n), (".n(3)", FRAMES, n),
                (".begin(0.25).end(0.5)", 2400, 2400 + n),
                (".begin(0.5).end(0.25)", 2400, 4800 - n),
                (".accelerate(1)", 6400, n + n * n / 12800),
                (".accelerate(-0.5)", 12800, n - n * n / 51200),
                (".unit('c').speed(2).note(5)", 24000, 0.4 * n),
                (".unit('s').end(0.5)", 24000, n % 4800), (".loop(2.5)", 24000, n % FRAMES),
                (".legato(0.1).loop(3)", 4800, n), (".legato(0.1).sustain(0.05)", 2400, n),
                (".sustain(3)", FRAMES, n)]):
            length = int(np.ceil(length - 1e-6))
            self.assertEqual(np.flatnonzero(frames[:, 0])[-1] + 1, length, chain)
            inner = slice(48, length - 49)
            self.assert_close(frames[inner, 0] / PLAIN, cubic(NOISE, positions[inner]), 2e-4, chain)

    def test_a_file_plays_at_its_own_rate(self):
        self.add_sample("slow", NOISE, rate=22050)
        self.assert_bodies("slow", [("", cubic(NOISE, N * 22050 / RATE))], 2e-4)

    def test_what_makes_no_sound(self):
        chains = [(".speed(0)",), (".loop(0)",), (".sustain(0.0001)",), (".begin(1)",)]
        for chain, frames in self.each("one", chains):
            self.assertFalse(frames.any(), chain)

    def test_fades(self):
        def fall(frames):
            return 0.5 + 0.5 * np.cos(np.pi * np.clip((N - FRAMES + frames) / frames, 0, 1))
        rise = 0.5 - 0.5 * np.cos(np.pi * np.minimum(N / 480, 1))
        for chain, frames, expected in self.each("one", [
                ("", fall(48)), (".fadeTime(0.01)", fall(480)),
                (".fadeTime(9)", fall(0.19098 * FRAMES)),
                (".fadeTime(0.01).begin(0.25).end(0.75).loop(2)", rise * fall(480))]):
            self.assert_close(frames[:FRAMES, 0] / PLAIN, expected, label=chain)

    def test_envelopes(self):
        def bent(share):
            return (1 - np.exp(-4 * np.clip(share, 0, 1))) / (1 - np.exp(-4))
        whole = ".attack(0.01).hold(0.02).release(0.1)"
        self.assert_bodies("one", [
            (whole, np.interp(N, [0, 480, 1440, 6240], [0, 1, 1, 0])),
            (whole + ".curve(-4)", bent(N / 480) - bent((N - 1440) / 4800)),
            (".release(0.1)", np.interp(N, [0, 4800], [1, 0])),
            (".attack(0.05)", np.interp(N, [0, 2400], [0, 1])),
            (".hold(0.01)", np.ones(FRAMES))])

    def test_an_oscillator_is_held_for_its_event_and_then_released(self):
        frames = self.render('note("9 ~").s("sine").attack(0.1).release(0.25)')[:, 0]
        self.assertEqual(np.flatnonzero(frames)[-1] + 1, 0.75 * RATE)
        n = np.arange(RATE)
        envelope = np.interp(n, [0, 4800, 24000, 36000], [0, 1, 1, 0])
        waves = envelope * [np.sin(2 * np.pi * 440 * n / RATE), np.cos(2 * np.pi * 440 * n / RATE)]
        fitted = np.linalg.lstsq(waves.T, frames, rcond=None)[0] @ waves
        self.assert_close(frames, fitted, 0.01 * frames.max())

    def test_filters(self):
        self.assert_bodies("hiss", [
            (".cutoff(800)", biquad("low", 800, 1, NOISE)),
            (".cutoff(3000).resonance(0.4)", biquad("low", 3000, 0.001**0.4, NOISE)),
            (".cutoff(0).resonance(0.5)", biquad("low", 20, 0.001**0.5, NOISE)),
            (".cutoff(20000)", biquad("low", 20000, 1, NOISE)),
            (".hcutoff(2000).hresonance(0.2)", biquad("high", 2000, 0.001**0.2, NOISE)),
            (".bandf(1000)", biquad("band", 1000, 1, NOISE)),
            (".bandf(1000).bandq(8)", 8 * biquad("band", 1000, 1 / 8, NOISE))], 1e-4)

    def test_vowels(self):
        def vowel(hertz, decibels, widths, rho):
            wet = sum((50 + 150 * rho) * 10 ** (level / 20)
                      * biquad("band", centre, 1 / (width * (0.1 + 0.4 * rho)), NOISE)
                      for centre, level, width in zip(hertz, decibels, widths))
            theta = np.pi / 8 * (1 + 3 * rho)
            return 0.25 * (NOISE * np.cos(theta) + wet * np.sin(theta))
        self.assert_bodies("hiss", [
            (".vowel('a')", vowel([660, 1120, 2750, 3000, 3350], [0, -6, -23, -24, -38],
                                  [80, 90, 120, 130, 140], 0)),
            (".vowel('u').resonance(0.3)",
             vowel([370, 630, 2750, 3000, 3400], [0, -20, -23, -30, -34],
                   [40, 60, 100, 120, 120], 0.3)),
            (".vowel('x')", NOISE)], 2e-4)

    def test_distortion_hears_the_panned_sound_in_order(self):
        panned = NOISE * np.sqrt(0.5)
        chained = biquad("low", 900, 1, biquad("high", 200, 1, shaped(panned, 0.5))[N // 3 * 3])
        self.assert_bodies("hiss", [
            (".shape(0.7)", shaped(panned, 0.7) * np.sqrt(2)),
            (".crush(3)", np.round(panned * 4) / 4 * np.sqrt(2)),
            (".coarse(7)", NOISE[N // 7 * 7]),
            (".cutoff(900).coarse(3).hcutoff(200).shape(0.5)", chained * np.sqrt(2))])

    def test_tremolo(self):
        self.assert_bodies("one", [(".tremolorate(30).tremolodepth(0.8)",
                                    0.6 + 0.4 * np.cos(2 * np.pi * 30 * N / RATE))])

    def test_the_phaser_sweeps_a_notch_past_a_tone(self):
        self.add_sample("tone", np.sin(2 * np.pi * 2000 * np.arange(RATE) / RATE))
        frames = self.render('s("tone").phaserrate(1).phaserdepth(0.5)')[:, 0] / PLAIN
        peaks = np.abs(frames).reshape(200, -1).max(axis=1)
        self.assertLess(peaks[99:101].min(), 0.05)
        self.assertGreater(min(peaks[50], peaks[150]), 0.5)

    def test_cut_groups(self):
        self.add_sample("one", np.full(FRAMES, 2), name="1.wav")
        for controls, level in [(".cut(1)", 2), ('.cut("1 2")', 3), ('.cut(1).orbit("0 1")', 3),
                                (".cut(-1)", 3), ('.cut(-1).n(1)', 2)]:
            frames = self.render(f's("one:0 one:1"){controls}', "--no-limiter", cps=10)
            self.assert_close(frames[2400 + 96, 0] / PLAIN, level, label=controls)

    def test_shifts_in_time(self):
        for chain, frames, expected in self.each("click", [
                (".nudge(0.25)", [12000]), (".lag(0.5).offset(0.125)", [30000, 47520]),
                (".nudge(-0.01)", [])]):
            self.assertEqual(list(onsets(frames[:, 0])), expected, chain)

    def test_a_dry_event_does_not_cut_the_echoes(self):
        echoing = 's("click ~").delay(0.5).delaytime(0.125).delayfeedback(0.25).lock(1)'
        frames = self.render(f'stack({echoing}, s("~ click ~ ~ ~"))', cps=0.5)[:, 0] / PLAIN
        self.assert_close(frames[[0, 12000, 19200, 24000, 31200, 36000]],
                          [1, 0.5, 1, 0.125, 0, 0.03125])

    def test_room_is_a_send_that_size_lengthens(self):
        small, double, large, muted = (self.render('s("click")' + chain, cps=10) for chain in (
            ".room(0.2).size(0.1)", ".room(0.4).size(0.1)", ".room(0.2).size(0.6)",
            ".room(1).dry(1)"))
        self.assertTrue(small[1:9000].any())
        self.assert_close(double[1:9000], 2 * small[1:9000], 1e-7)
        self.assertGreater(len(large), 2 * len(small))
        self.assertFalse(muted[1:].any())

    def test_one_voice_ducks_anothers_orbit(self):
        frames = self.render('stack(s("one").loop(5).orbit(1), '
                             's("~ click").gain(0).duck(1).duckdepth(0.75).ducktime(0.2))')[:, 0]
        self.assert_close(frames[[24000, 24096, 24192, 24192 + 4800, 24192 + 9600]] / PLAIN,
                          [1, 0.625, 0.25, 0.625, 1])

    def test_token_counts_move_a_long_note_smoothly(self):
        net = "!grid 1/4\nsource : 4\nlevel : 0 ^4\nsource -[ rise ]-> level\nplay long = "
        frames = self.render(net + 's("one").loop(5).amp(net.level(\'level\'))')[:-48, 0] * 2**0.5
        self.assert_close(frames[[11000, 13000, 25000, 37000]], [0.25, 0.5, 0.75, 1])
        self.assertLess(np.abs(np.diff(frames)).max(), 0.25 / 500)

        self.add_sample("tone", np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE))
        frames = self.render(net + 's("tone").cutoff(net.level(\'level\').range(0, 1000))')[:, 0]
        tone = np.sin(2 * np.pi * 1000 * np.arange(RATE) / RATE)
        for hertz, steady in ((250, slice(9000, 11000)), (1000, slice(40000, 44000))):
            self.assert_close(frames[steady] / PLAIN, biquad("low", hertz, 1, tone)[steady], 1e-4)
        spectrum = np.abs(np.fft.rfft(frames * np.hanning(RATE)))
        self.assertLess(spectrum[3000:].max(), spectrum.max() * 1e-5)

    def test_a_control_that_the_sampler_lacks_is_named_once(self):
        frames = self.render('s("click*4").p(\'waveloss\', 2)')
        self.assertEqual(self.said.count("no 'waveloss'"), 1)
        self.assertEqual(len(onsets(frames[:, 0])), 4)


if __name__ == "__main__":
    unittest.main()
