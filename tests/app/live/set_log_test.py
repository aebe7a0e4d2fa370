"""A stored log keeps giving the set that it recorded."""
import unittest

from program import ROOT, run
from sound import SoundCase, onsets, read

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

    def test_a_later_or_damaged_log_is_refused(self):
        for text, cause in ((VERSION_1.replace('set":1', 'set":2'), "later"),
                            (VERSION_1.replace('"cps","4"', '"cps"'), "set.log:3"),
                            (VERSION_1[:VERSION_1.index('{"frames')], "last line")):
            self.assertIn(cause, self.render_log(text, status=2))
            self.assertFalse((self.folder / "set.wav").exists())


if __name__ == "__main__":
    unittest.main()
