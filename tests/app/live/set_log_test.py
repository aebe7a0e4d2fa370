"""A stored log keeps giving the set that it recorded."""
import json
import unittest

from program import ROOT, run
from sound import PLAIN, SoundCase, onsets, read

VERSION_1 = (ROOT / "tests" / "fuzz" / "inputs" / "set_log" / "version-1").read_text()


class SetLogTest(SoundCase):
    def render_log(self, text, **options):
        return run("render", self.write("set.log", text), "-o", self.folder / "set.wav",
                   "--samples", self.samples, **options).stderr

    def test_version_1_plays_even_past_a_misspelt_sound(self):
        for text in (VERSION_1, "\ufeff" + VERSION_1.replace("\n", "\r\n\r\n")):
            self.assertEqual(self.render_log(text).count("misspelt"), 1)
            sound = read(self.folder / "set.wav")
            self.assertEqual(len(sound), 96000)
            self.assertEqual(list(onsets(sound[:, 0])), [4800, 16800, 28800, 52800, 64800, 70800])

    def test_it_follows_a_change_of_sample_folder_and_voices_that_set_adds(self):
        self.add_sample("two/click", [0.5] + [0] * 63)
        self.add_sample("one/click", [1] + [0] * 63)
        text = ("!cps 1\n!samples 'samples/%s'\nlet n = 0\n"
                'play a = s("click")\nfor i in 1..n { play b = s("click") }\n')
        lines = [{"petrichor_set": 1, "rate": 48000, "start": 480, "options": [],
                  "path": str(self.folder / "piece.petri"), "text": text % "one"},
                 {"at": "1", "frame": 48480, "do": ["eval"], "text": text % "two"},
                 {"at": "2", "frame": 96480, "do": ["set", "n", "1"]},
                 {"frames": 120000, "fade_from": 0, "fade_frames": 0}]
        run("render", self.write("set.log", "\n".join(map(json.dumps, lines))),
            "-o", self.folder / "set.wav", "--stems")
        for stem, levels in (("a", [1, 0.5, 0.5]), ("b", [0, 0, 0.5])):
            heard = read(self.folder / f"set.{stem}.wav")[480::48000, 0] / PLAIN
            self.assertEqual(list(heard.round(2)), levels)

    def test_a_later_or_damaged_log_is_refused(self):
        for text, cause in ((VERSION_1.replace('set":1', 'set":2'), "later"),
                            (VERSION_1.replace('"cps","4"', '"cps"'), "set.log:3"),
                            (VERSION_1.replace("\n", "\r"), "end of file expected"), ("", "empty"),
                            (VERSION_1[:VERSION_1.index('{"frames')], "last line")):
            self.assertIn(cause, self.render_log(text, status=2))
            self.assertFalse((self.folder / "set.wav").exists())


if __name__ == "__main__":
    unittest.main()
