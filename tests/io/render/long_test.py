"""Renders with long tails, many stems or too many frames."""
import os
import resource
import unittest

import numpy as np

from program import UNSANITIZED, run
from sound import PLAIN, RATE, SoundCase


class LongRenders(SoundCase):
    def test_a_loop_keeps_every_pass_of_a_long_note(self):
        # 1,200 passes overlap, which is more notes than can sound at once.
        tail = np.random.default_rng(1).uniform(-0.01, 0.01, 1200 * 100) * np.hanning(1200 * 100)
        self.add_sample("tail", tail)
        once = self.render('s("tail")', "--no-limiter", cps=480)[:len(tail)]
        loop = self.render('s("tail")', "--loop", "--no-limiter", cps=480)
        self.assertGreater(np.abs(once).max(), 0.009 * PLAIN)
        np.testing.assert_allclose(loop, once.reshape(-1, 100, 2).sum(0), rtol=0, atol=1e-5)

    def test_a_long_loop_is_cut_ducked_and_limited_as_playing_for_ever_is(self):
        self.add_sample("tail", np.sin(np.arange(2 * RATE) / 9) * np.linspace(1, 0, 2 * RATE))
        piece = """play pad = s("tail").orbit(1).delay(0.5).delaytime(0.03).delayfeedback(0.5)
                   play cut = s("~ tail").speed(2).cut(1).nudge(0.25)
                   play early = s("click").nudge(-0.31).duck(1)"""
        loop = self.render(piece, "--loop", cps=10)
        long = self.render(piece, cps=10, cycles=70)
        np.testing.assert_allclose(loop, long[60 * 4800:61 * 4800], rtol=0, atol=1e-4)

    @UNSANITIZED
    def test_forty_stems_fit_a_small_address_space(self):
        piece = "\n".join(f'play v{i} = s("bd*4").room(0.1).size(0)' for i in range(40))
        run("render", "-e", piece, "--stems", "--threads", 2, "-o", self.folder / "out.wav",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)))
        self.assertEqual(len(list(self.folder.glob("out.*"))), 41)

    def test_an_aiff_that_is_too_long_is_refused_before_it_is_rendered(self):
        # Rendering would stop at the unknown sound.
        for options in ((), ("--loop",)):
            said = run("render", "-e", 's("nothing")', "--cps", 1, "--cycles", 5 * 3600, *options,
                       "-o", self.folder / "long.aiff", status=2).stderr
            self.assertIn("4 GB", said)
            self.assertNotIn("nothing", said)
        self.assertEqual(os.listdir(self.folder), ["samples"])

    def test_so_is_one_that_only_its_tail_makes_too_long(self):
        # 4 GB are 1,398.1 s of this format. Rendering soon meets the limit on a file's size.
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
        self.add_sample("tail", np.ones(3 * RATE) / 2)
        for sound, reason in (("tail", "4 GB"), ("click", "too large")):
            said = run("render", "-e", f's("<~!1396 {sound}>")', "--samples", self.samples,
                       "--cps", 1, "--cycles", 1397, "--rate", 384000, "--format", "float",
                       "-o", self.folder / "long.aiff", status=2, preexec_fn=limit_files).stderr
            self.assertIn(reason, said)


if __name__ == "__main__":
    unittest.main()
