"""Each of the desk's effects, measured on the rendered sound."""
import unittest

import numpy as np

from program import run
from sound import PLAIN, RATE, SoundCase, read

TIME = np.arange(RATE) / RATE


def decibels(ratio):
    return 20 * np.log10(np.maximum(np.abs(ratio), 1e-12))


def above(frames, hertz):
    """What is left of a sound without everything below a frequency."""
    spectrum = np.fft.rfft(frames * np.hanning(len(frames)) ** 0.25)
    spectrum[np.fft.rfftfreq(len(frames), 1 / RATE) < hertz] = 0
    return np.fft.irfft(spectrum)[2000:-2000]


class DeskCase(SoundCase):
    def mix(self, piece, *options, **settings):
        return self.render(piece, "--no-limiter", *options, **settings)

    def add_tone(self, hertz, level, name="tone", seconds=1):
        time = np.arange(seconds * RATE) / RATE
        self.add_sample(name, 10 ** (level / 20) / PLAIN * np.sin(2 * np.pi * hertz * time))

    def response(self, effects, *hertz, bus="v"):
        frames = self.mix(f"play v = s('click')\nmix {bus} = {effects}")[:, 0]
        return decibels(np.fft.rfft(frames / PLAIN, RATE)[list(hertz)])

    def assert_close(self, measured, expected, within):
        np.testing.assert_allclose(measured, expected, atol=within, rtol=0)


class ResponseTest(DeskCase):
    def test_the_fader_is_linear_on_every_kind_of_bus_from_the_first_frame(self):
        for bus in ("v", "orbit 0", "master"):
            self.assert_close(self.response("fader(0.25)", 100, bus=bus), -12.04, 0.01)
        self.assert_close(self.response("fader(0)", 100, bus="orbit 1"), 0, 0.01)
        self.assert_close(self.mix("play v = s('click')\nmix v = pan(0.75)")[0] / PLAIN, [0.5, 1],
                          1e-6)

    def test_the_filters_fall_by_12_db_an_octave(self):
        self.assert_close(self.response("lpf(200)", 20, 200, 1600, 3200), [0, 0, -36, -48.4], 0.2)
        self.assert_close(self.response("hpf(1600)", 100, 200, 1600, 16000), [-48.2, -36, 0, 0],
                          0.2)
        self.assert_close(self.response("lpf(1000).lpq(0.2)", 1000), 12, 0.1)

    def test_the_dj_filter_does_nothing_in_the_middle(self):
        self.assert_close(self.response("djf(0.5)", 20, 1000, 20000), 0, 1e-4)
        self.assert_close(self.response("djf(0.25)", 50, 915, 3600), [0, 0, -24], 0.3)
        self.assert_close(self.response("djf(0.75)", 222, 915, 10000), [-24.4, 0, 0], 0.3)

    def test_the_equaliser(self):
        self.assert_close(self.response("eqlow(-12)", 10, 200, 5000), [-12, -6, 0], 0.05)
        self.assert_close(self.response("eqhigh(6).eqhighf(2000)", 50, 2000, 20000), [0, 3, 6],
                          0.05)
        # Q is the centre over the width at half the decibels.
        self.assert_close(self.response("eqmid(9).eqmidf(500).eqmidq(2)", 20, 390, 500, 640, 15000),
                          [0, 4.5, 9, 4.5, 0], 0.05)

    def test_the_chorus_widens_a_mono_sound_and_keeps_its_level(self):
        self.add_sample("hiss", np.random.default_rng(1).normal(0, 0.1, RATE))
        dry, wet = (self.mix(f"s('hiss').lpf(3000).chorus({amount})")[:RATE] for amount in (0, 1))
        self.assert_close(np.corrcoef(wet.T)[0, 1], 0.5, 0.05)
        self.assert_close(decibels(wet.std() / dry.std()), 0, 0.3)
        np.testing.assert_array_equal(dry, self.mix("s('hiss').lpf(3000)")[:RATE])

    def test_drive_follows_its_curve_and_hardly_aliases(self):
        self.assert_close(self.response("drive(0)", 100, 5000, 10000), [0, -0.1, -0.5], 0.1)
        for hertz in (100, 2093):
            self.add_tone(hertz, -6)
            frames = self.mix("play v = s('tone')\nmix v = drive(2)")[4000:44000, 0]
            k, tone = np.expm1(2), 10 ** (-6 / 20) * np.sin(2 * np.pi * TIME)
            curve = np.fft.rfft(tone * np.hypot(1, k / 4) / np.hypot(1, k * tone)) / RATE
            window = np.blackman(len(frames)) ** 2
            spectrum = np.abs(np.fft.rfft(frames * window, RATE)) / window.sum()
            self.assert_close(decibels(spectrum[[hertz, 3 * hertz]] / curve[[1, 3]]), 0, 0.4)
            between = np.abs((np.arange(10000) + hertz / 2) % hertz - hertz / 2) > 20
            self.assertLess(decibels(spectrum[:10000][between].max() / spectrum[hertz]), -90)


class CompressorTest(DeskCase):
    def level_after(self, level, settings):
        self.add_tone(1000, level)
        frames = self.mix(f's("tone").compressor("{settings}")')
        return decibels(np.abs(frames[30000:40000]).max())

    def test_the_curve_with_a_hard_and_a_soft_knee(self):
        for level, hard, soft in [(-30, -30, -30), (-20, -20, -20), (-14, -18.5, -15.125),
                                  (0, -15, -10.5)]:
            self.assert_close(self.level_after(level, "-20:4:0"), hard, 0.1)
            self.assert_close(self.level_after(level, "-20:4:12"), soft, 0.1)

    def test_a_side_chain_ducks_by_the_attack_and_the_release_even_when_unheard(self):
        self.add_sample("steady", np.full(RATE, 0.01 / PLAIN))
        self.add_sample("burst", np.full(RATE // 4, 1 / PLAIN))
        frames = self.mix("""play pad = s('steady')
                             play kick = s("~ burst ~ ~").fadeTime(0)
                             mix kick = fader(0)
                             mix pad = sidechain('kick').compressor("-20:2:0:0.002:0.1")""")
        reduction = -decibels(frames[:, 0] / 0.01)
        self.assert_close(reduction[[11999, 12000 + 96, 23000, 24000 + 4800 + 96]],
                          [0, 6.32, 10, 3.68], 0.1)

    def test_a_side_chain_whose_voice_is_gone_leaves_the_sound_alone(self):
        np.testing.assert_array_equal(self.mix("s('bd').sidechain('kick')")[:9000],
                                      self.mix("s('bd')")[:9000])


class MovementTest(DeskCase):
    def test_a_step_is_over_when_its_beat_comes_and_a_signal_moves_within_a_note(self):
        self.add_sample("steady", np.full(RATE + 99, 1 / PLAIN))
        frames = self.mix("play v = s('steady')\nmix v = fader(\"1 0 0.5 ~\").pan(0.5)")[:, 0]
        self.assert_close(frames[[0, 11200, 12000, 23200, 24000, 37000]], [1, 1, 0, 0, 0.5, 1],
                          1e-6)
        for piece in ("s('steady').fader(saw)", "play v = s('steady')\nmix v = pan(0.5).fader(saw)",
                      "play v = s('steady')\nmix master = every(1, fader(saw))"):
            self.assert_close(self.mix(piece)[:47000, 0], TIME[:47000], 0.01)

    def test_a_nets_tokens_move_the_master(self):
        self.add_sample("steady", np.full(RATE + 99, 1 / PLAIN))
        frames = self.mix("""#petri n
                             !grid 1/4
                             a : 4
                             b : 0 ^4
                             a -[ t ]-> b
                             play v = s('steady')
                             mix master = fader(n.signal('b').div(4))""")[:, 0]
        self.assert_close(np.diff(frames[6000::12000]), 0.25, 1e-6)

    def test_nothing_clicks_when_a_control_jumps_or_an_effect_is_switched(self):
        self.add_tone(110, -12, seconds=2)
        for effects in ['fader("1 0")', 'pan("0 1")', 'djf("0.5 0.1 0.9 ~")', 'lpf("50 ~ 5000")',
                        'hpf("30 3000 ~")', 'eqlow("12 -40 ~")', 'eqmid(12).eqmidf("100 5000")',
                        'chorus("1 0 1 ~")', 'drive("0 0.5 ~")', 'compressor("0 -40 ~")']:
            frames = self.mix(f"play v = s('tone').slow(2)\nmix v = {effects}.fast(3)", cycles=2)
            # A bare step would leave about −20 dB up there, and a straight ramp −60.
            self.assertLess(decibels(np.abs(above(frames[:90000, 0], 3000)).max()), -90, effects)

    def test_the_last_settings_hold_for_the_tail_and_a_sweep_lengthens_the_loop(self):
        frames = self.mix("play v = s('bd').room(1)\nmix master = fader(\"1 0\".slow(3))",
                          cycles=None)
        self.assertEqual(np.abs(frames[72000:]).max(), 0)
        frames = self.mix("play v = s('click')\nmix v = fader(saw.slow(3))", cycles=None)
        self.assertEqual(len(frames), 3 * RATE)

    def test_no_value_gives_a_nan_or_a_blow_up(self):
        names = ("fader pan djf lpf lpq hpf hpq drive chorus eqlow eqmid eqhigh eqlowf eqmidf "
                 "eqmidq eqhighf compressor compressorRatio compressorKnee compressorAttack "
                 "compressorRelease").split()
        chain = ".".join(f"{name}(choose(-1000000, -1, 0, 0.5, 1, 30, 19000, 1000000).segment(40)"
                         f".late({i}))" for i, name in enumerate(names))
        for rate in (8000, 48000):
            frames = self.mix(f"play v = s('white').room(1)\nmix v = {chain}", "--rate", rate,
                              cycles=3)
            self.assertTrue(np.isfinite(frames).all())
            self.assertTrue(0.1 < np.abs(frames).max() < 1e5)
            self.assertLess(len(frames), 15 * rate)


class RoutingTest(DeskCase):
    PIECE = """play kick = s("bd*4")
               play hats = s("hh*8").delay(0.3).orbit("0 1")
               play bass = note("-24 -17").s("reese").room(0.2).chorus(0.5)
               play keys = note("[0,3,7]*32").s("keys").release(0.4).gain(0.7).orbit(1).room(0.4)
               mix bass = drive(2).sidechain('kick').djf(sine)
               mix hats = compressor("-40:8").fader(2)
               mix orbit 0 = drive(1.5).compressor("-25:4").eqlow(3)
               mix orbit 1 = sidechain('kick').chorus(1)
            """

    def test_stems_add_up_to_the_mix_ahead_of_the_master(self):
        ahead = self.mix(self.PIECE)
        mastered = self.mix(self.PIECE + "mix master = fader(0.5)", "--stems")
        stems = sum(read(self.folder / f"out.{name}.wav") for name in "kick hats bass keys".split())
        count = min(len(stems), len(ahead))
        self.assert_close(stems[:count], ahead[:count], 1e-4)
        self.assert_close(mastered[:count], ahead[:count] / 2, 1e-6)

    def test_the_stems_of_a_loop_with_a_long_tail_add_up_too(self):
        piece = ("play a = s('cr').chorus(1)\nplay b = s('bd')\n"
                 "mix orbit 0 = drive(2).compressor(-30)")
        whole = self.mix(piece, "--loop", "--stems", cps=8)
        self.assertGreater(np.abs(whole).max(), 0.01)
        self.assert_close(sum(read(self.folder / f"out.{name}.wav") for name in "ab"), whole, 1e-5)

    def test_the_bytes_do_not_depend_on_the_threads(self):
        np.testing.assert_array_equal(*(self.mix(self.PIECE, "--threads", n) for n in (1, 4)))

    def test_a_voices_sends_follow_its_fader_and_other_voices_do_not(self):
        voices = "play a = s('click').delay(0.5).delaytime(0.25)\nplay b = s(\"~ ~ ~ ~ click\")\n"
        frames = self.mix(voices + 'mix a = fader("0.5 0@9")')[:, 0] / PLAIN
        self.assert_close(frames[[0, 12000, 38400]], [0.5, 0.25, 1], 1e-5)
        frames = self.mix(voices + 'mix orbit 0 = fader("0.5 0@9")')[:, 0] / PLAIN
        self.assert_close(frames[[0, 12000, 38400]], [0.5, 0, 0], 1e-5)

    def test_a_loop_has_the_effects_of_its_own_time(self):
        self.add_sample("steady", np.full(RATE // 2, 1 / PLAIN))
        frames = self.mix("play v = s(\"steady*2\").delay(0.001)\nmix v = fader(\"0.5 0.25\")",
                          "--loop")[:, 0]
        self.assert_close(frames[[6000, 30000]], [0.5, 0.25], 0.005)


class NotationTest(DeskCase):
    def events(self, piece, **options):
        return run("events", "-e", piece, "--cycles", 1, **options)

    def test_all_applies_to_every_voice_in_order_wherever_it_stands(self):
        written = "play a = s('bd').fast(2).late(1/8)\nplay b = s('sd').fast(2).late(1/8)"
        piece = "all(fast(2))\nplay a = s('bd')\nlet f(p) = p.late(1/8)\nall(f)\nplay b = s('sd')"
        self.assertEqual(self.events(piece).stdout, self.events(written).stdout)

    def test_mix_and_all_can_still_name_places_and_orbit_a_voice(self):
        self.assertIn("bd", self.events("mix : 1\nall : 0\nmix -[ t : bd ]-> all").stdout)
        self.assertEqual(np.abs(self.mix("play orbit = s('bd')\nmix orbit = fader(0)")).max(), 0)

    def test_an_effect_that_a_net_emits_is_not_silently_lost(self):
        with self.assertRaisesRegex(AssertionError, "`chorus` works on a whole voice"):
            self.mix("a : 1\na -[ t : (s('bd').chorus(1)) ]->")

    def test_mistakes_are_explained(self):
        for line, status, words in [("mix drum = fader(1)", 0, "did you mean 'drums'"),
                                    ("mix master = sidechain('kik')", 0, "no voice 'kik'"),
                                    ("mix drums = fader(-6)", 0, "runs from 0"),
                                    ("mix drums = gain(0.5)", 2, "write `fader`"),
                                    ("mix drums = room(0.5)", 2, "on a `play` line"),
                                    ("mix drums = 0.5", 2, "such as fader"),
                                    ("mix orbit 12 = fader(1)", 2, "11"),
                                    ('mix master = sidechain("a b")', 2, "one voice's name"),
                                    ("all(3)", 2, "expected a transform")]:
            self.assertIn(words, self.events("play drums = s('bd')\n" + line, status=status).stderr)
        many = "for i in 1..49 { play v{i} = s('bd').fader(1) }"
        self.assertIn("48 voices", self.events(many, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
