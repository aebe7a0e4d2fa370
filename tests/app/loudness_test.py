"""What `render` says of loudness and what --lufs delivers, against libebur128 on the whole file."""
import ctypes
import ctypes.util
import re
import unittest

import numpy as np

from program import run
from sound import PLAIN, RATE, SoundCase, read

DRUMS = 'stack(s("bd*4, ~ cp, hh*8").pan("0.3 0.6"), note("<-12 -5>").s("saw").gain(0.7))'


def measure(frames, rate=RATE):
    library = ctypes.CDLL(ctypes.util.find_library("ebur128"))
    library.ebur128_init.restype = ctypes.c_void_p
    integrated_and_true_peak = 0b110101
    meter = ctypes.c_void_p(library.ebur128_init(2, ctypes.c_ulong(rate), integrated_and_true_peak))
    frames = np.ascontiguousarray(frames, np.float32)
    library.ebur128_add_frames_float(meter, ctypes.c_void_p(frames.ctypes.data),
                                     ctypes.c_size_t(len(frames)))
    lufs, left, right = ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
    library.ebur128_loudness_global(meter, ctypes.byref(lufs))
    library.ebur128_true_peak(meter, 0, ctypes.byref(left))
    library.ebur128_true_peak(meter, 1, ctypes.byref(right))
    library.ebur128_destroy(ctypes.byref(meter))
    return lufs.value, 20 * np.log10(max(left.value, right.value))


class LoudnessTest(SoundCase):
    def reported(self):
        return tuple(map(float, re.search(r"(\S+) LUFS, true peak (\S+) dBTP", self.said).groups()))

    def test_the_report_is_what_the_library_makes_of_the_whole_file(self):
        for piece, rate in [(DRUMS, RATE), ('s("white").gain(saw.range(0.5, 1.2)).ply(8)', 44100),
                            ('s("hh*16").speed(rand.range(1, 2)).crush(3)', RATE), (DRUMS, 96000)]:
            frames = self.render(piece, "--rate", rate, cycles=2)
            np.testing.assert_allclose(self.reported(), measure(frames, rate), atol=0.051)

    def test_the_standards_own_tones(self):
        # Each side at −23 dBFS is −23 LUFS. At a quarter of the rate, peaks may miss the frames.
        time = np.arange(2 * RATE) / RATE
        self.add_sample("tone", 10 ** (-23 / 20) / PLAIN * np.sin(2 * np.pi * 1000 * time))
        self.render("s('tone')")
        self.assertEqual(self.reported(), (-23, -23))
        self.add_sample("tone", 0.5 / PLAIN * np.hanning(len(time))
                        * np.sin(2 * np.pi * RATE / 4 * time + np.pi / 4))
        self.assertAlmostEqual(np.abs(self.render("s('tone')")).max(), 0.354, places=3)
        self.assertAlmostEqual(self.reported()[1], -6, delta=0.21)

    def test_lufs_is_delivered_under_the_ceiling(self):
        for target, options in [(-14, []), (-9, ["--rate", 44100]), (-10, ["--loop"])]:
            frames = self.render(DRUMS, "--lufs", target, *options, cycles=2, cps="1/2")
            lufs, peak = measure(frames, 44100 if "--rate" in options else RATE)
            self.assertAlmostEqual(lufs, target, delta=0.05)
            self.assertLess(peak, -1)
            self.assertGreater(peak, -1.3)
            self.assertIn("limited by up to", self.said)
            np.testing.assert_allclose(self.reported(), (lufs, peak), atol=0.051)

    def test_a_quiet_target_is_a_plain_gain_and_leaves_stems_alone(self):
        plain = self.render(DRUMS, "--no-limiter")
        np.testing.assert_array_equal(self.render(DRUMS, "--no-limiter", "--no-meter"), plain)
        self.assertNotIn("LUFS", self.said)
        quiet = self.render(DRUMS, "--lufs", -30, "--stems")
        self.assertNotIn("limited", self.said)
        gain = 10 ** ((-30 - measure(plain)[0]) / 20)
        np.testing.assert_allclose(quiet, plain * gain, atol=1e-5)
        np.testing.assert_array_equal(read(self.folder / "out.main.wav"), plain)

    def test_what_cannot_be_delivered_is_refused_and_the_old_file_stays(self):
        out = self.write("old.wav", "old")
        for piece, options, reason in [("silence", [-14], "silent"),
                                       ("s('click')", [-5], "cannot be brought"),
                                       ("s('bd')", [14], "from -60"),
                                       ("s('bd')", [-14, "--no-limiter"], "--no-limiter")]:
            said = run("render", "-e", piece, "--samples", self.samples, "--cycles", 1, "-o", out,
                       "--lufs", *options, status=2).stderr
            self.assertIn(reason, said)
            self.assertEqual(out.read_text(), "old")


if __name__ == "__main__":
    unittest.main()
