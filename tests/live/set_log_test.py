"""A stored log keeps giving the set that it recorded."""
import json
import os
import struct
import unittest
from fractions import Fraction

from program import ROOT, run
from sound import PLAIN, SoundCase, onsets, read

VERSION_1 = (ROOT / "tests" / "fuzz" / "inputs" / "set_log" / "version-1").read_text()
VERSION_2 = (ROOT / "tests" / "fuzz" / "inputs" / "set_log" / "version-2").read_text()


class SetLogTest(SoundCase):
    def render_log(self, text, **options):
        return run("render", self.write("set.log", text), "-o", self.folder / "out.wav",
                   "--samples", self.samples, **options).stderr

    def render_acts(self, text, acts, *options):
        """Two and a half cycles, at one a second from frame 480."""
        lines = [{"petrichor_set": 1, "rate": 48000, "start": 480, "options": [],
                  "path": str(self.folder / "piece.petri"), "text": text},
                 *({"at": str(at), "frame": int(480 + 48000 * at), "do": words, "text": edited}
                   for at, words, edited in acts),
                 {"frames": 120000, "fade_from": 0, "fade_frames": 0}]
        run("render", self.write("set.log", "\n".join(map(json.dumps, lines))),
            "-o", self.folder / "out.wav", *options)
        return read(self.folder / "out.wav")

    def test_a_held_note_goes_on_following_its_net_through_edits(self):
        text = ("!cps 1\n!grid 1/8\nq : 24 ^24\nq -[ t ]->\n"
                'play pad = s("saw/4").gain(net.level(\'q\'))\n')
        untouched = self.render_acts(text, [])
        self.assertGreater(abs(untouched[:24000]).max(), 2 * abs(untouched[96000:]).max())
        other_net = "#petri z\nr : 1\n#petri net\n"
        # A note is followed through only so many.
        for edits, same in ((3, True), (40, False)):
            acts = [(Fraction(n + 1, 32), ["eval"], other_net * (n % 2) + text)
                    for n in range(edits)]
            self.assertEqual((self.render_acts(text, acts) == untouched).all(), same)

    def test_version_1_plays_even_past_a_misspelt_sound(self):
        for text in (VERSION_1, "\ufeff" + VERSION_1.replace("\n", "\r\n\r\n")):
            self.assertEqual(self.render_log(text).count("misspelt"), 1)
            self.assertIn("does not say what its sounds were", self.render_log(text))
            sound = read(self.folder / "out.wav")
            self.assertEqual(len(sound), 96000)
            self.assertEqual(list(onsets(sound[:, 0])), [4800, 16800, 28800, 52800, 64800, 70800])

    def test_it_follows_a_change_of_sample_folder_and_voices_that_set_adds(self):
        self.add_sample("two/click", [0.5] + [0] * 63)
        self.add_sample("one/click", [1] + [0] * 63)
        text = ("!cps 1\n!samples 'samples/%s'\nlet n = 0\n"
                'play a = s("click")\nfor i in 1..n { play b = s("click") }\n')
        self.render_acts(text % "one", [(1, ["eval"], text % "two"), (2, ["set", "n", "1"], "")],
                         "--stems")
        for stem, levels in (("a", [1, 0.5, 0.5]), ("b", [0, 0, 0.5])):
            heard = read(self.folder / f"out.{stem}.wav")[480::48000, 0] / PLAIN
            self.assertEqual(list(heard.round(2)), levels)

    def test_a_later_or_damaged_log_is_refused(self):
        for text, cause in ((VERSION_1.replace('set":1', 'set":3'), "later"),
                            (VERSION_1.replace('"mute"', '"levitate"'), "later"),
                            (VERSION_1 + '{"new": 1}', "set.log:7"),
                            (VERSION_1.replace('"cps","4"', '"cps"'), "set.log:3"),
                            (VERSION_1.replace("\n", "\r"), "end of file expected"), ("", "empty"),
                            (VERSION_1[:VERSION_1.index('{"frames')], "last line")):
            self.assertIn(cause, self.render_log(text, status=2))
            self.assertFalse((self.folder / "out.wav").exists())


class Version2Test(SoundCase):
    """The log plays `tick:0`, then `tick:1` after an edit, with the kit's `bd` on the right."""

    def setUp(self):
        super().setUp()
        self.log = self.write("set.log", VERSION_2)
        self.bank = self.folder / "drums" / "tick"
        self.bank.mkdir(parents=True)
        self.add_tick("a.wav", 32767)
        self.add_tick("b.wav", 16384)

    def add_tick(self, name, level):
        """Byte for byte, since the log has its hash."""
        (self.bank / name).write_bytes(struct.pack(
            "<4sI8sIHHIIHH4sIh126x", b"RIFF", 164, b"WAVEfmt ", 16, 1, 1, 48000, 96000, 2, 16,
            b"data", 128, level))

    def render_log(self, *options, **more):
        self.said = run("render", self.log, "-o", self.folder / "out.wav", *options, **more).stderr

    def assert_plays(self, levels, *options, **more):
        self.render_log(*options, **more)
        sound = read(self.folder / "out.wav")
        self.assertEqual(list((sound[5720::48000, 0] / 0.4).round(2)), levels)
        self.assertGreater(abs(sound[:, 1]).max(), 0.1)

    def test_it_opens_with_what_a_later_release_may_add(self):
        self.assert_plays([1, 0.5])
        self.assertNotIn("warning", self.said)
        self.log.write_text(VERSION_2.replace('"do"', '"new":1,"do"') + '{"x":1,"optional":true}')
        self.assert_plays([1, 0.5])

    def test_a_file_is_found_by_its_hash(self):
        (self.bank / "a.wav").rename(self.bank / "z.wav")
        self.assert_plays([1, 0.5])
        self.bank.parent.rename(self.folder / "elsewhere")
        self.render_log(status=2)
        self.assert_plays([1, 0.5], "--samples", self.folder / "elsewhere")

    def test_the_log_may_move_alone(self):
        (self.folder / "deep").mkdir()
        self.log = self.write("deep/set.log", VERSION_2.replace("/music/", f"{self.folder}/"))
        self.assert_plays([1, 0.5])

    def test_a_changed_file_is_played_only_when_asked(self):
        self.add_tick("b.wav", 8192)
        self.render_log(status=2)
        self.assertIn("b.wav, which has changed or gone", self.said)
        self.assertFalse((self.folder / "out.wav").exists())
        self.assert_plays([1, 0.25], "--substitute")
        self.assertIn("warning: 'tick' was", self.said)

    def test_dirt_samples_does_not_replace_the_kit_that_was_played(self):
        self.add_sample("bd", [0] * 64)
        self.assert_plays([1, 0.5], env={**os.environ, "PETRICHOR_DIRT_SAMPLES": str(self.samples)})


if __name__ == "__main__":
    unittest.main()
