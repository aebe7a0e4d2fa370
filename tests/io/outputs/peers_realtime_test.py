"""Offsets, nudges, channels and MIDI clock in, through a JACK server of the test's own."""
import json
import subprocess
import unittest

import numpy as np

from jack import QUIET, Jack
from osc import Receiver
from player import Player, again_after_a_stall
from program import PROGRAM, run
from sound import RATE, SoundCase, onsets, read

BOTH = "!cps 2\nplay a = s(\"bd*4\")\nplay t = n(\"0*4\").osc('/tick')"


def wait_for_more(player, count=4):
    wanted = len(player.sounds()) + count
    player.wait_until(lambda: len(player.sounds()) >= wanted)


def assert_renders_again(folder):
    run("render", folder / "take.log", "-o", folder / "again.wav")
    np.testing.assert_array_equal(read(folder / "again.wav"), read(folder / "take.wav"))


class OffsetTest(SoundCase):
    def last(self, player):
        """The last note that both outputs have been sent, from each."""
        wait_for_more(player)
        ticks = {tick.controls["cycle"]: tick for tick in player.receiver.heard("/tick")}
        return [(note, ticks[note.controls["cycle"]]) for note in player.receiver.heard()
                if note.controls["cycle"] in ticks][-1]

    @again_after_a_stall
    def test_each_output_moves_alone_and_is_sent_early_enough(self):
        player = Player(self, BOTH, "--offset", "dirt=25")
        note, tick = self.last(player)
        self.assertAlmostEqual(note.timetag - tick.timetag, 0.025, delta=0.0002)
        start = tick.timetag - tick.controls["cycle"] / 2
        for words, dirt, osc in [("DIRT=-150", -0.15, 0), ("sampler=+7.5", -0.1575, -0.0075)]:
            self.assertTrue(player.request("offset", words)[0])
            note, tick = self.last(player)
            due = start + tick.controls["cycle"] / 2
            self.assertAlmostEqual(note.timetag - due, dirt, delta=0.0002)
            self.assertAlmostEqual(tick.timetag - due, osc, delta=0.0002)
        self.assertTrue(any(note.arrived < note.timetag for note in player.receiver.heard()[-3:]))
        self.assertIn("dirt=-150\n", player.send("offset").stdout)
        for words, why in [("desk=1", "not `desk`"), ("midi=501", "500"), ("midi", "midi=-12")]:
            self.assertIn(why, player.send("offset", words, status=2).stderr)
        cycles = [cycle for cycle, _ in player.sounds()]
        self.assertEqual(cycles, [n / 4 for n in range(len(cycles))])

    def test_bad_options(self):
        for options, why in [(["--offset", "12"], "midi=-12"), (["--offset", "midi=x"], "not `x`"),
                             (["--link", "--midi-sync", "x"], "not both"),
                             (["--channels", 4], "for the sampler")]:
            self.assertIn(why, run("play", "-e", 's("bd")', "--dirt", Receiver(self).address,
                                   *options, status=2).stderr)


class JackTest(SoundCase):
    @again_after_a_stall
    def test_nudges_move_the_beat_and_lose_no_note(self):
        player = Player(self, '!cps 2\nplay a = s("click*8")', "--samples", self.samples,
                        "--record", self.folder / "take.wav", jack=Jack(self, period=1024))
        nudges = [250, -100, -100, -0.25, 3]
        for milliseconds in nudges:
            self.assertTrue(player.request("nudge", milliseconds)[0])
            self.assertTrue(player.request("knob", 1, 0)[0])
        wait_for_more(player, 16)
        self.assertIn("-100 to 20000", player.send("nudge", -101, status=2).stderr)
        player.finish()
        assert_renders_again(self.folder)
        heard = onsets(read(self.folder / "take.wav")[:, 0])
        self.assertEqual(heard[-1] - heard[0],
                         (len(heard) - 1) * RATE / 16 + sum(nudges) * RATE / 1000)

    @again_after_a_stall
    def test_four_channels_are_played_recorded_and_rendered_again(self):
        jack = Jack(self, period=1024)
        player = Player(self, '!cps 2\nplay a = s("click*2")\nplay b = s("click*8").orbit(1)',
                        "--samples", self.samples, "--channels", 4, "--record",
                        self.folder / "take.wav", jack=jack)
        heard = self.folder / "heard.wav"
        self.assertEqual(jack.start("jack_rec", "-f", heard, "-d", 1, "-b", 32, "-B", 1 << 18,
                                    "petrichor:out_2", "petrichor:out_4", **QUIET).wait(60), 0)
        player.finish()
        for frames in read(heard), read(self.folder / "take.wav")[:, 1::2]:
            self.assertEqual([np.median(np.diff(onsets(channel))) for channel in frames.T],
                             [RATE / 4, RATE / 16])
        assert_renders_again(self.folder)

    @again_after_a_stall
    def test_a_player_follows_anothers_midi_clock(self):
        jack = Jack(self)
        player = Player(self, '!bpm 90\nplay a = s("bd*4")', "--midi-sync", "jack:", "--record",
                        self.folder / "take.wav", jack=jack)
        self.assertTrue(player.status()["paused"])
        socket = self.folder / "leader"
        leader = jack.start(PROGRAM, "play", "-e", "silence", "--cps", 1, "--midi-clock", "--midi",
                            "jack:petrichor-sync", "--dirt", Receiver(self).address, "--socket",
                            socket, stdin=subprocess.DEVNULL, **QUIET)
        player.wait_for_sound("bd", times=4)
        run("send", "--socket", socket, "cps", "3/2")
        player.wait_until(lambda: abs(player.status()["cps"] - 1.5) < 0.01)
        run("send", "--socket", socket, "quit")
        leader.wait(60)
        player.wait_until(lambda: player.status()["paused"])
        self.assertEqual(player.sounds()[0][0], 0)
        self.assertIn("waiting for MIDI Start", player.finish())
        lines = map(json.loads, (self.folder / "take.log").read_text().splitlines())
        self.assertLessEqual({"pause", "resume", "bpm", "nudge"},
                             {line["do"][0] for line in lines if "do" in line})
        assert_renders_again(self.folder)


if __name__ == "__main__":
    unittest.main()
