"""Recordings, and the sample files behind them, through a JACK server of the test's own."""
import json
import unittest

import numpy as np

from jack import Jack
from player import Player
from program import run
from sound import PLAIN, SoundCase, onsets, read


class TakesCase(SoundCase):
    def setUp(self):
        super().setUp()
        self.jack = Jack(self)

    def start(self, text, *options, to="set.wav"):
        return Player(self, text, "--record", self.folder / to, *options, jack=self.jack)

    def levels(self, name):
        """Those of the clicks in a file, with repeats left out."""
        sound = read(self.folder / name)[:, 0]
        sound = sound[:len(sound) - 24000]  # without the fade
        levels = (sound[onsets(sound)] / PLAIN).round(2)
        return list(levels[np.r_[True, levels[1:] != levels[:-1]]])

    def play_on(self, player, cycles=1.5):
        cycle = player.status()["cycle"]
        player.wait_until(lambda: player.status()["cycle"] > cycle + cycles)


class TakesTest(TakesCase):
    def files(self):
        return {each.name: each.read_bytes() for each in self.folder.glob("set*")}

    def test_a_second_take_is_numbered_and_nothing_is_replaced(self):
        self.write("set-2.log", "not ours")
        self.start('play a = s("bd")').finish()
        before = self.files()
        self.assertIn("is recorded as " + str(self.folder / "set-3.wav"),
                      self.start('play a = s("sd")').finish())
        self.start('play a = s("hh")', to="set.log").finish()
        player = self.start('play a = s("cp")')
        self.write("set-5.wav", "put here meanwhile")
        self.assertIn("set-6.log", player.finish())
        after = self.files()
        self.assertEqual({name: after[name] for name in before}, before)
        self.assertEqual(sorted(after.keys() - before.keys()),
                         ["set-3.log", "set-3.wav", "set-4.log", "set-5.wav", "set-6.log",
                          "set-6.wav"])
        self.assertEqual(after["set-5.wav"], b"put here meanwhile")
        self.assertIn("cp", json.loads(after["set-6.log"].splitlines()[0])["text"])


class SamplesTest(TakesCase):
    TEXT = "!cps 2\n!quantize 0\n!samples 'samples'\nplay a = s(\"click*2\")\n"

    def test_an_evaluated_file_has_its_samples_beside_it_also_in_the_log(self):
        player = self.start(self.TEXT)
        self.play_on(player)
        (self.folder / "other").mkdir()
        other = self.write("other/b.petri", self.TEXT)
        said = player.send("eval", other, status=2).stderr
        self.assertRegex(said, "other/b.petri: error: .*other/samples")
        self.samples = self.folder / "other" / "samples"
        self.add_sample("click", [0.5] + [0] * 63)
        player.send("eval", other)
        self.play_on(player, 2)
        player.finish()
        run("render", self.folder / "set.log", "-o", self.folder / "again.wav")
        self.assertEqual(self.levels("set.wav"), [1, 0.5])
        self.assertEqual(self.levels("again.wav"), [1, 0.5])


if __name__ == "__main__":
    unittest.main()
