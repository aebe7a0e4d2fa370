"""`render --channels`."""
import unittest

import numpy as np

from program import run
from sound import SoundCase, read

VOICES = ['s("bd sd").room(0.3)', 's("hh*8").orbit(1).delay(0.3)', 'note("0 7").s("saw").orbit(2)']


def piece(*numbers):
    return "\n".join(f"play v{number} = {VOICES[number]}.gain(0.8)" for number in numbers)


class ChannelsTest(SoundCase):
    def assert_pairs(self, frames, groups, *options):
        self.assertEqual(frames.shape[1], 2 * len(groups))
        for pair, group in enumerate(groups):
            alone = self.render(piece(*group), *options) if group else np.zeros((1, 2))
            self.assertEqual(np.abs(alone).max() > 0.01, bool(group))
            np.testing.assert_allclose(frames[:len(alone), 2 * pair:2 * pair + 2], alone, atol=1e-4)
            self.assertLess(np.abs(frames[len(alone):, 2 * pair:2 * pair + 2]).max(initial=0), 1e-3)

    def test_orbits_take_the_pairs_in_turn(self):
        for groups in [(0, 2), (1,)], [(0,), (1,), (2,), ()]:
            self.assert_pairs(self.render(piece(0, 1, 2), "--channels", 2 * len(groups)), groups)

    def test_a_loop(self):
        looped = self.render(piece(1, 2), "--channels", 4, "--loop")
        self.assert_pairs(looped, [(2,), (1,)], "--loop")

    def test_a_loud_pair_is_limited_and_leaves_the_other_alone(self):
        frames = self.render(f'play loud = s("bd*4").amp(20).orbit(1)\n{piece(2)}', "--channels", 4)
        self.assertTrue(0.8 < np.abs(frames[:, 2:]).max() <= 1)
        self.assert_pairs(frames[:, :2], [(2,)])

    def test_whole_numbers_and_threads_give_the_same_frames(self):
        floats = self.render(piece(0, 1, 2), "--channels", 6, "--threads", 1)
        for depth in 16, 24:
            run("render", "-e", piece(0, 1, 2), "--cps", 1, "--cycles", 1, "--channels", 6,
                "--threads", 4, "--format", depth, "-o", self.folder / "whole.wav")
            np.testing.assert_allclose(read(self.folder / "whole.wav"), floats,
                                       atol=2.0 ** (2 - depth))

    def test_what_cannot_be_done_is_refused(self):
        for name, options, words in [("a.wav", [3], "even"), ("a.wav", [26], "24"),
                                     ("a.wav", [4, "--stems"], "stereo"), ("a.ogg", [4], "stereo"),
                                     ("a.wav", [4, "--lufs", -14], "stereo"),
                                     ("a.flac", [10], "8 channels"), ("a.mid", [4], "not MIDI")]:
            said = run("render", "-e", 's("bd")', "-o", self.folder / name, "--channels", *options,
                       status=2).stderr
            self.assertIn(words, said)
            self.assertFalse((self.folder / name).exists())


if __name__ == "__main__":
    unittest.main()
