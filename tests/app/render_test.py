"""`render`: timing, length, formats, stems, loops and failures."""
import os
import pty
import resource
import signal
import subprocess
import time
import unittest
import wave
from fractions import Fraction

import numpy as np

from program import PIECES, PROGRAM, run
from sound import PLAIN, RATE, SoundCase, onsets, read

BAND = """
play drums = s("bd*2 [sd hh*3]").room(0.3).size(0.1).duck(1)
play swarm = note("[0,7,12]*32").s("saw").cutoff(sine.range(300, 3000)).release(0.3).orbit(1)
play echo = s("~ rim ~").delay(0.6).delaytime(0.1).delayfeedback(0.3).room(0.2).size(0.1)
"""


class RenderTest(SoundCase):
    def test_a_click_after_an_hour_is_within_half_a_frame(self):
        """At a low rate and in 16 bits, since the whole hour is written."""
        rate, out = 8000, self.folder / "hour.wav"
        self.add_sample("tick", np.eye(1, 64)[0], rate=rate)
        run("render", "-e", '!bpm 133\nplay v = s("<tick*7 ~!498>")', "--samples", self.samples,
            "--cycles", 1997, "--rate", rate, "--format", 16, "-o", out)
        frames_a_cycle = Fraction(rate * 240, 133)
        with wave.open(str(out)) as file:
            file.setpos(3600 * rate)
            last = np.frombuffer(file.readframes(10 * rate), np.int16)[::2] / 32768
        found = onsets(last) + 3600 * rate
        self.assertEqual(len(found), 7)
        for index, frame in enumerate(found):
            self.assertLessEqual(abs(frame - (1996 + Fraction(index, 7)) * frames_a_cycle), 0.5)

    def test_a_slice_with_nothing_in_it_is_named_once(self):
        for controls in ("begin(1)", "end(0)", "begin(0.5).end(0.5)"):
            self.assertFalse(self.render(f's("bd*2").{controls}').any())
            self.assertEqual(self.said.count("`begin` and `end` are both"), 1)
        self.assertTrue(self.render('s("bd").begin(1).end(0)').any())
        self.assertNotIn("warning", self.said)

    def test_from_and_rate(self):
        self.add_sample("tick", np.eye(1, 64)[0], rate=44100)
        frames = self.render('s("<~ tick*3>")', "--from", "1000001", "--rate", 44100, cps="7/10")
        self.assertEqual(list(onsets(frames[:, 0])), [0, 21000, 42000])
        self.assertEqual(len(frames), 63000)

    def test_the_limiter_adds_no_delay_and_lets_nothing_clip(self):
        self.assertEqual(self.render('s("click")')[0, 0], np.float32(0.4) * np.float32(0.5**0.5))
        loud = 's("bd*8").gain(2).delay(1).delaytime(0.01).resonance(1).cutoff(60)'
        self.assertGreater(np.abs(self.render(loud, "--no-limiter")).max(), 2)
        self.assertLess(np.abs(self.render(loud)).max(), 1)

    def test_renders_are_byte_identical_on_any_number_of_threads(self):
        for extension in ("wav", "flac", "ogg"):
            files = []
            for threads in (1, 2):
                out = self.folder / f"{threads}.{extension}"
                run("render", "-e", BAND, "--cps", 2, "--threads", threads, "-o", out)
                files.append(out.read_bytes())
            self.assertTrue(files[0] == files[1], extension)

    def test_formats(self):
        self.add_sample("ramp", np.linspace(-1, 1, 4800))
        exact = self.render('s("ramp")', cps=4)
        for name, depth, tolerance in [("a.wav", 24, 2**-24), ("b.WAV", 16, 1.5 * 2**-15),
                                       ("c.flac", 24, 2**-24), ("d.aiff", 24, 2**-24),
                                       ("e.ogg", 24, 0.2)]:
            run("render", "-e", 's("ramp")', "--samples", self.samples, "--cps", 4, "--format",
                depth, "-o", self.folder / name)
            bank = self.samples / ("as" + name[0])
            bank.mkdir()
            (self.folder / name).rename(bank / name)
            again = self.render(f's("{bank.name}").amp(1).pan(0).fadeTime(0)', cps=4)
            self.assertEqual(len(again), len(exact))
            self.assertLessEqual(np.abs(again - exact)[:, 0].max(), tolerance * 1.01, name)
            self.assertGreater(np.corrcoef(again[:, 0], exact[:, 0])[0, 1], 0.99)

    def test_dither_keeps_what_is_below_the_last_bit_and_leaves_silence_alone(self):
        self.add_sample("faint", np.full(24000, 0.25 / 32768 / PLAIN))
        frames = self.render('s("faint")', "--format", 16) * 32768
        self.assertAlmostEqual(frames[:23000].mean(), 0.25, delta=0.02)
        self.assertFalse(frames[24000:].any())

    def test_stems_sum_to_the_unlimited_mix(self):
        mix = self.render(BAND, "--no-limiter", cps=2)
        self.render(BAND, "--stems", cps=2)
        stems = [read(self.folder / f"out.{voice}.wav") for voice in ("drums", "swarm", "echo")]
        self.assertTrue(all(stem.any() for stem in stems))
        np.testing.assert_allclose(sum(stems), mix, rtol=0, atol=1e-4)

    def test_stems_sum_when_voices_disagree_about_their_orbits_effects(self):
        piece = ('play a = s("rim ~ ~ rim").delay(1).dt(0.01).dfb(0).room(1).size(0)\n'
                 'play b = s("~ <cb ~ ~> ~").delay(1).delaytime(0.4).room(1).size(0.6)')
        mix = self.render(piece, "--no-limiter", "--stems", cycles=4)
        stems = [read(self.folder / f"out.{voice}.wav") for voice in "ab"]
        np.testing.assert_allclose(sum(stems), mix, rtol=0, atol=1e-4)

    def test_a_loop_is_what_playing_for_ever_settles_into(self):
        piece = 's("~ click").delay(1).delaytime(0.07).delayfeedback(0.7)'
        loop = self.render(piece, "--loop", cps=10)
        self.assertEqual(len(loop), 4800)
        long = self.render(piece, cps=10, cycles=41)
        np.testing.assert_allclose(loop, long[40 * 4800:41 * 4800], rtol=0, atol=1e-5)

    def test_the_default_length(self):
        for piece, cycles in [('s("<click ~ ~>")', 3),
                              ("!grid 1/2\na : 3\na -[ t : click ]->", 1.5)]:
            self.assertEqual(len(self.render(piece, cycles=None)), cycles * RATE, piece)
        for piece in (["-e", 's("bd*4").degrade()'], [PIECES / "primes.petri"]):
            said = run("render", *piece, "-o", self.folder / "long.wav", status=2).stderr
            self.assertIn("--cycles", said)

    def test_chance_has_a_default_length_only_if_it_ends(self):
        walk = "!conflict random\np : 1\np -[ a : click ]-> p\np -[ b ]-> p\n"
        said = run("render", "-e", walk, "-o", self.folder / "long.mid", status=2).stderr
        self.assertIn("no end or period", said)
        fuel = "fuel : 14000\nfuel -[ a ]->\nfuel -[ b ]->\n!final p"
        said = run("render", "-e", walk.replace("click", "#60") + fuel, "-o",
                   self.folder / "long.mid").stderr
        self.assertIn("29 min 10 s", said)

    def test_the_preflight_hurries_through_many_endless_nets(self):
        walk = "!conflict random\np : 1\np -[ a ]-> p\np -[ b ]-> p\n"
        nets = "".join(f"#petri n{i}\n{walk}" for i in range(10)) + "#petri last\np : 2\np -[ t ]->"
        said = run("render", "-e", nets, "-o", self.folder / "out.wav", "--cycles", 1).stderr
        self.assertEqual(said.count("is still going"), 10)
        self.assertRegex(said, "last: .*stuck")

    def test_a_tail_rings_out(self):
        self.add_sample("long", np.ones(3 * RATE))
        self.assertEqual(len(self.render('s("~ long")')), 3.5 * RATE)

    def test_a_bare_number_has_a_pitch(self):
        frames = self.render('"69"')[:RATE, 0]
        self.assertEqual(np.abs(np.fft.rfft(frames)).argmax(), 440)

    def assert_refused(self, words, *arguments, **options):
        old = self.write("old.wav", "as it was")
        said = run("render", "--cycles", 4, "-o", old, *arguments, status=2, **options).stderr
        self.assertIn(words, said)
        self.assertEqual(old.read_text(), "as it was")
        self.assertEqual(sorted(os.listdir(self.folder)), ["old.wav", "samples"])

    def test_bad_input_leaves_the_old_file(self):
        self.assert_refused("did you mean 'bd'", "-e", 's("<bd bd bd bdd>")', "--stems")
        self.assert_refused("too many notes", "-e", 's("bd*100").fast(500)')
        self.assert_refused("--rate", "-e", 's("bd")', "--rate", 5)
        self.assert_refused("Ogg", "-e", 's("bd")', "--rate", 384000, "-o", self.folder / "a.ogg")
        self.assert_refused("of 10", "-e", 's("bd")', "--rate", 96001, "-o", self.folder / "a.flac")
        self.assert_refused("a day", "-e", 's("bd")', "--cycles", 10**9)
        self.assert_refused(".flac", "-e", 's("bd")', "-o", self.folder / "old.mp4")

    def test_a_model_has_no_sounds(self):
        model = self.samples / "net.pnml"
        run("convert", PIECES / "two-step.petri", "-o", model)
        self.assert_refused("a model has no sounds", model)

    def test_a_full_disk_leaves_the_old_file(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))
        for name in ("old.wav", "new.flac", "new.ogg"):
            self.assert_refused("cannot write", "-e", 's("cr*4")', "-o", self.folder / name,
                                preexec_fn=limit)

    def test_progress_shows_on_a_terminal_and_an_interrupt_leaves_nothing(self):
        ours, theirs = pty.openpty()
        process = subprocess.Popen([PROGRAM, "render", "-e", BAND, "--cycles", "20000", "-o",
                                    self.folder / "long.flac"], stderr=theirs)
        os.close(theirs)
        shown, deadline = b"", time.monotonic() + 60
        while b"%" not in shown and time.monotonic() < deadline:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=30), -signal.SIGINT)
        os.close(ours)
        self.assertIn(b"rendering", shown)
        self.assertEqual(os.listdir(self.folder), ["samples"])


if __name__ == "__main__":
    unittest.main()
