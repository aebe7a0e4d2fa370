"""`play` in real time: into a JACK server and an OSC receiver of the test's own."""
import shutil
import signal
import unittest
from fractions import Fraction

import numpy as np

from jack import Jack, no_device
from osc import Receiver
from player import Player
from program import run
from sound import PLAIN, RATE, SoundCase, onsets, read


class DeviceTest(SoundCase):
    def test_each_onset_is_on_its_frame_whatever_other_voices_do(self):
        jack = Jack(self)
        piece = ('!bpm 133\nplay beat = s("click*7").amp("1 2 3 4 5 6 7".div(10))\n'
                 'play lost = s("clikc*4")\nplay wild = s("click*999").fast(999).fast(999).gain(0)')
        player = jack.play("-e", piece, "--samples", self.samples)
        frames = jack.record(self.folder / "heard.wav", 2)()[:, 0]
        player.send_signal(signal.SIGINT)
        said = player.communicate(timeout=20)[1]
        self.assertEqual(player.returncode, 0, said)
        found = onsets(frames)
        self.assertGreaterEqual(len(found), 6)
        first = round(frames[found[0]] / np.sqrt(0.5) * 10) - 1
        step = Fraction(RATE * 240, 133 * 7)
        # The recording may have missed whole cycles, which shift the rounding.
        self.assertIn(list(found - found[0]), [
            [round(step * (start + i)) - round(step * start) for i in range(len(found))]
            for start in range(first, first + 35, 7)])
        self.assertEqual(said.count("did you mean 'click'"), 1, said)
        self.assertNotRegex(said, "ALSA|[Jj]ack")

    def test_an_interrupt_fades_out(self):
        self.add_sample("one", np.ones(RATE))
        jack = Jack(self)
        player = Player(self, '!cps 1/100\nplay v = s("one").loop(100)', "--samples", self.samples,
                        "--record", self.folder / "heard.wav", jack=jack)
        player.wait_until(lambda: Fraction(str(player.status()["cycle"])) > Fraction(1, 500))
        player.process.send_signal(signal.SIGINT)
        self.assertEqual(player.process.wait(timeout=60), 0)
        frames = read(self.folder / "heard.wav")[:, 0]
        ending = frames[np.flatnonzero(frames > 0.999 * PLAIN)[-1]:]
        self.assertLess(np.abs(np.diff(ending)).max(), PLAIN / 500)
        self.assertLess(ending[-1], 1e-4)

    def test_a_sample_folder_that_vanishes_silences_only_what_was_not_loaded(self):
        self.add_sample("later", np.ones(64))
        jack = Jack(self)
        player = Player(self, '!cps 2\nplay a = s("click*4")', "--samples", self.samples, jack=jack)
        shutil.rmtree(self.samples)
        self.assertTrue(player.request("eval", text='!cps 2\nplay a = s("click*4, later")')[0])
        player.wait_for_sound("later", times=2)
        frames = jack.record(self.folder / "heard.wav", 1)()[:, 0]
        self.assertGreaterEqual(len(onsets(frames)), 4)
        self.assertAlmostEqual(frames.max(), PLAIN, places=5)
        self.assertEqual(player.finish().count("no sound named 'later'"), 1)

    def test_a_device_that_is_not_there(self):
        said = run("play", "-e", 's("bd")', "--device", "no such thing", status=2,
                   env=no_device()).stderr
        self.assertIn("no sound device 'no such thing'", said)
        self.assertNotIn("ALSA", said)


class DirtTest(unittest.TestCase):
    def play(self, piece, *options, answers=True):
        self.receiver = Receiver(self, answers)
        self.said = run("play", "-e", piece, "--dirt", self.receiver.address, *options).stderr
        return self.receiver.heard()

    def test_names_types_and_timetags(self):
        heard = self.play('play drums = s("bd:3*7").lpf(800).orbit(1).cut(2).vowel("a")',
                          "--cps", "3.5", "--cycles", 2, "--latency", 0.3)
        self.assertEqual(len(heard), 14)
        self.assertEqual(heard[0].types, {
            "_id_": "s", "cps": "f", "cycle": "f", "delta": "f", "s": "s", "n": "f",
            "cutoff": "f", "orbit": "i", "cut": "i", "vowel": "s"})
        for index, message in enumerate(heard):
            self.assertEqual(message.controls, {
                "_id_": "drums", "cps": 3.5, "cycle": np.float32(index / 7),
                "delta": np.float32(2 / 49), "s": "bd", "n": 3, "cutoff": 800, "orbit": 1,
                "cut": 2, "vowel": "a"})
            self.assertAlmostEqual(message.timetag - heard[0].timetag, index * 2 / 49, delta=2e-6)
        self.assertAlmostEqual(np.median([message.timetag - message.arrived for message in heard]),
                               0.3, delta=0.1)
        self.assertNotIn("nothing answers", self.said)

    def test_what_the_sender_has_to_fill_in(self):
        envelope, pitch, nudged = self.play(
            'fastcat(s("bd").attack(0.1).delay(0.5), "72", s("sd").nudge(0.05).p(\'waveloss\', 2), '
            's("hh").speed(0))', "--cps", 5, "--cycles", 1)
        self.assertGreater(envelope.controls["hold"], 100)
        self.assertGreater(envelope.controls["delaytime"], 0)
        self.assertEqual((pitch.controls["s"], pitch.controls["note"]), ("superpiano", 12))
        self.assertEqual(nudged.controls["waveloss"], 2)
        self.assertAlmostEqual(nudged.timetag - envelope.timetag, 0.15, delta=2e-6)

    def test_a_voice_with_an_address_of_its_own_and_a_handshake_that_nobody_answers(self):
        piece = ("!grid 1/2\na : 1\na -[ beat : bd ]-> a\nplay sound = net.emits()\n"
                 "play lights = net.firings().osc('/lights')")
        heard = self.play(piece, "--cps", 1, "--cycles", 1.5, answers=False)
        lights = self.receiver.heard("/lights")
        self.assertEqual([message.controls["s"] for message in heard], ["bd"] * 3)
        self.assertEqual([message.controls["s"] for message in lights], ["beat"] * 3)
        self.assertEqual([message.timetag for message in lights],
                         [message.timetag for message in heard])
        self.assertEqual(self.said.count("nothing answers"), 1)


if __name__ == "__main__":
    unittest.main()
