"""Recordings, and the sample files behind them, through a JACK server of the test's own."""
import json
import os
import re
import shutil
import unittest

import numpy as np

from jack import Jack
from player import Player, again_after_a_stall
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
        # A log knows its take, and a log that has none leaves the name free.
        for name, status in (("set-6", 2), ("set-4", 0), ("set-4", 0)):
            run("render", self.folder / f"{name}.log", "-o", self.folder / f"{name}.wav",
                status=status)


class SamplesTest(TakesCase):
    TEXT = "!cps 2\n!quantize 0\n!samples 'samples'\nplay a = s(\"click*2\")\n"

    @again_after_a_stall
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

    @again_after_a_stall
    def test_a_sample_that_is_saved_again_is_heard_and_the_log_knows_both(self):
        player = self.start(self.TEXT)
        self.play_on(player)
        kept = self.folder / "kept"
        shutil.copytree(self.samples, kept)
        self.add_sample("click", [0.5] + [0] * 63)
        unfinished = self.folder / "set.unfinished-1.log"
        player.wait_until(lambda: unfinished.read_text().count('"hash"') == 2)
        self.play_on(player, 2)
        player.finish()
        render = ("render", self.folder / "set.log", "-o", self.folder / "again.wav")
        self.assertIn("click/0.wav, which has changed", run(*render, status=2).stderr)
        run(*render, "--samples", kept)
        self.assertEqual(self.levels("set.wav"), [1, 0.5])
        self.assertLess(abs(read(self.folder / "again.wav") - read(self.folder / "set.wav")).max(),
                        1e-4)

    @again_after_a_stall
    def test_a_log_sounds_the_same_after_its_folder_has_moved_and_the_banks_have_changed(self):
        for name, level in (("c4.wav", 0.3), ("c5.wav", 0.6)):
            self.add_sample("tuned", [level] * 99, name=name)
        player = self.start(self.TEXT + 'play b = s("bd missing").pan(1)\n'
                            'play c = note("0 13").s(\'tuned\').bank(\'other\')\n')
        self.play_on(player)
        player.finish()
        for bank in ("click", "bd", "missing", "other_tuned"):
            self.add_sample(bank, [0.2] * 64, name="!first.wav")
        moved = self.folder / "moved"
        moved.mkdir()
        for name in ("set.log", "samples", "piece.petri"):
            (self.folder / name).rename(moved / name)
        said = run("render", moved / "set.log", "-o", self.folder / "again.wav").stderr
        self.assertIn("no sound named 'missing' when the set was played", said)
        self.assertLess(abs(read(self.folder / "again.wav") - read(self.folder / "set.wav")).max(),
                        1e-4)

    def test_a_soundfont_is_found_again_and_another_is_not_taken_for_it(self):
        player = self.start('!cps 2\nplay a = note("0 7").s(\'gm_flute\')\n', to="set.log")
        log = self.folder / "set.unfinished-1.log"
        player.wait_until(lambda: '"from":"font"' in log.read_text())
        self.play_on(player)
        player.finish()
        log = self.folder / "set.log"
        render = ("render", log, "-o", self.folder / "again.wav")
        run(*render, env={**os.environ, "PETRICHOR_SOUNDFONT": ""})
        self.assertGreater(abs(read(self.folder / "again.wav")).max(), 0.01)
        log.write_text(re.sub(r'"hash":"\w+"', '"hash":"1"', log.read_text()))
        self.assertIn("changed or gone", run(*render, status=2).stderr)

    @again_after_a_stall
    def test_an_early_voice_keeps_its_first_note_and_loses_none_to_a_poke(self):
        # With no lead for SuperDirt, which would hide the fault.
        player = self.start(self.TEXT.rstrip() + ".nudge(-0.05)\nspare : 0\n",
                            "--latency", "1/1000")
        for _ in range(8):
            self.play_on(player, 0.2)
            player.send("inject", "spare")
        self.assertEqual(player.status()["late"], 0)
        player.finish()
        log = [json.loads(line) for line in (self.folder / "set.log").read_text().splitlines()]
        heard = onsets(read(self.folder / "set.wav")[:log[-1]["fade_from"], 0])
        self.assertEqual(list(heard), list(range(log[0]["start"] - 2400, heard[-1] + 1, 12000)))


if __name__ == "__main__":
    unittest.main()
