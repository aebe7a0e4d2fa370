"""What `play --dirt` sends, and what it leaves to the sampler."""
import re
import unittest

import numpy as np

from jack import Jack, no_device, stop
from osc import Receiver
from program import run
from sound import RATE, SoundCase, onsets, read

KIT = "!samples 'built-in'\n"


class MessagesTest(unittest.TestCase):
    def play(self, piece, cps=8, cycles=1):
        receiver = Receiver(self)
        self.said = run("play", "-e", piece, "--dirt", receiver.address, "--cps", cps, "--cycles",
                        cycles, "--latency", 0.3, env=no_device()).stderr
        return receiver.heard()

    def test_what_would_silence_superdirt_is_clamped(self):
        high, usual = self.play(
            'fastcat(s("bd").shape(1).lpf(24000).hpf(22050).bpf(99999).delayfeedback(3), '
            's("bd").shape(0.5).lpf(800))')
        self.assertTrue(0.99 < high.controls["shape"] < 1)
        self.assertEqual([high.controls[name] for name in ("cutoff", "hcutoff", "bandf")],
                         [20000] * 3)
        self.assertEqual(high.controls["delayfeedback"], 1)
        self.assertEqual((usual.controls["shape"], usual.controls["cutoff"]), (0.5, 800))

    def test_n_adds_to_note_wherever_the_sampler_adds_it(self):
        heard = self.play('fastcat(note(2).n(7), midinote(62).n(7), s("saw").note(2).n(7), '
                          's("bd").note(2).n(7), n(7))')
        self.assertEqual([(one.controls.get("note"), one.controls.get("n")) for one in heard],
                         [(9, None), (9, None), (9, None), (2, 7), (None, 7)])

    def test_controls_that_superdirt_lacks_are_translated_or_named_once(self):
        drum, synth, *_ = (one.controls for one in self.play(
            'fastcat(s("bd").adsr("0.01:0.1:0.5:0.2").lpf("800:0.1:3").squiz(2).velocity(0.5)'
            '.postgain(0.5).freq(523.2511), s("superpiano").decay(0.3).velocity(0.5).fm(2)'
            ".p('vib', 4))", cycles=2))
        self.assertEqual(set(drum) - {"_id_", "cps", "cycle", "delta", "s"},
                         {"attack", "hold", "release", "decay", "cutoff", "resonance", "squiz",
                          "velocity", "amp", "note"})
        np.testing.assert_allclose([drum["amp"], drum["hold"], drum["note"]],
                                   [0.1, 1 / 16 - 0.01, 12], atol=1e-5)
        self.assertEqual(set(synth) - {"_id_", "cps", "cycle", "delta", "s"},
                         {"decay", "velocity", "vib"})
        self.assertEqual(re.findall("has no `(.*)`", self.said),
                         ["decay", "sustainlevel", "lpenv", "fm"])

    def test_sounds_that_superdirt_lacks_are_sent_and_named_once(self):
        for start, named in ("", ["rim", "keys"]), (KIT, ["rim", "keys", "bass"]):
            heard = self.play(start + 'play a = s("bd rim keys bass mine")', cycles=2)
            self.assertEqual([one.controls["s"] for one in heard],
                             ["bd", "rim", "keys", "bass", "mine"] * 2)
            self.assertEqual(self.said.count("a stock SuperDirt does not have"), len(named))
            for name in named:
                self.assertIn(f"the kit's '{name}'", self.said)

    def test_so_are_general_midi_and_banks(self):
        self.play('fastcat(s("gm_violin*2"), s("bd sd").bank(\'tr909\'))')
        self.assertEqual(self.said.count("does not have the sound 'gm_violin'"), 1)
        self.assertEqual(self.said.count("does not have the bank 'tr909'"), 1)

    def test_notes_that_are_nudged_early_are_still_sent_ahead(self):
        heard = self.play('s("bd*4").nudge("0 -0.9")', cps=2, cycles=3)
        self.assertEqual(len(heard), 12)
        self.assertGreater(min(one.timetag - one.arrived for one in heard), 0)
        self.assertGreater(np.median([one.timetag - one.arrived for one in heard]), 0.2)
        by_cycle = {one.controls["cycle"]: one.timetag for one in heard}
        self.assertAlmostEqual(by_cycle[0.5] - by_cycle[0], 0.25 - 0.9, delta=1e-4)


class BesideTheSamplerTest(SoundCase):
    def test_the_sampler_plays_what_superdirt_lacks_and_nothing_else(self):
        jack, receiver = Jack(self), Receiver(self)
        self.add_sample("rim", np.eye(1, 64)[0])
        player = jack.play("-e", KIT + 'play a = s("bd rim mysynth hh")', "--cps", 2, "--samples",
                           self.samples, "--dirt", receiver.address)
        frames = jack.record(self.folder / "heard.wav", 2)()[:, 0]
        player.terminate()
        said = player.communicate(timeout=20)[1]
        self.assertEqual(set(np.diff(onsets(frames, 0.001))), {RATE // 2})
        self.assertEqual({one.controls["s"] for one in receiver.heard()}, {"bd", "mysynth", "hh"})
        self.assertNotRegex(said, "mysynth|rim")

    def test_a_note_nudged_to_before_the_start_sounds(self):
        jack, take = Jack(self), self.folder / "take.wav"
        said = run("play", "-e", 's("~ click click ~").nudge(-0.7)', "--cps", 1, "--cycles", 1,
                   "--samples", self.samples, "--record", take, env=jack.environment).stderr
        self.assertEqual(list(np.diff(onsets(read(take)[:, 0]))), [RATE // 4], said)

    def test_timetags_allow_for_the_latency_of_the_port(self):
        # SuperDirt is told to start 20 ms before the click is heard, for its limiter.
        for period in 1024, 2048:
            # A busy machine can make the server lose time; a wrong latency is wrong on every try.
            tries = []
            while len(tries) < 4 and not any(abs(early - 0.02) < 0.005 for early in tries):
                tries.append(self.seconds_early(period))
                self.doCleanups()
                self.setUp()
            self.assertAlmostEqual(tries[-1], 0.02, delta=0.005, msg=f"{period}: {tries}")

    def seconds_early(self, period):
        jack, receiver = Jack(self, period), Receiver(self)
        player = jack.play("-e", 's("click*6")', "--cps", 1, "--samples", self.samples,
                           "--dirt", receiver.address, "--sampler")
        heard = jack.times_heard(2.5)
        stop(player)
        stamps = np.array([one.timetag for one in receiver.heard()])
        gaps = [(time - stamps)[np.abs(time - 0.04 - stamps).argmin()] for time in heard]
        return np.quantile(gaps, 0.25)


class ExportTest(SoundCase):
    def test_the_exported_kit_sounds_like_the_kit(self):
        kit = self.folder / "kit"
        run("samples", "--export", kit)
        listed = run("samples", "--samples", "built-in").stdout.splitlines()[1:]
        self.assertEqual({bank.name: len(list(bank.iterdir())) for bank in kit.iterdir()},
                         {line.split()[0]: int(line.split()[1]) for line in listed})
        for sound in "rim:2", "keys:1", "saw", "pad":
            piece = f's("{sound}")'
            ours = self.render(piece, "--samples", "built-in")[:RATE // 2]
            theirs = self.render(piece, "--samples", kit)[:RATE // 2]
            count = min(len(ours), len(theirs))
            self.assertLess(np.std(ours[:count] - theirs[:count]), np.std(ours) / 100, sound)

    def test_it_replaces_nothing(self):
        self.add_sample("sd", np.ones(8))
        self.assertIn("exists already", run("samples", "--export", self.samples, status=2).stderr)
        self.assertEqual(sorted(bank.name for bank in self.samples.iterdir()), ["click", "sd"])
        self.assertEqual(len(read(self.samples / "sd" / "0.wav")), 8)


if __name__ == "__main__":
    unittest.main()
