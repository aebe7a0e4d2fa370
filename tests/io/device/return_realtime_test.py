"""A sound server of the test's own is killed in the middle of a set, and started again."""
import json
import shutil
import signal
import subprocess
import sys
import unittest

import numpy as np

from jack import Jack, stop
from player import Player, again_after_a_stall
from program import ROOT, run
from sound import RATE, SoundCase, onsets, read

sys.path.append(str(ROOT / "bench"))
import sound_servers  # noqa: E402

GAP = 1 / 8


class JackTest(SoundCase):
    def start(self, *options, voices=""):
        self.jack = Jack(self)
        self.player = Player(self, f'!cps 2\nplay a = s("click*4")\n{voices}', "--samples",
                             self.samples, *options, jack=self.jack)
        self.wait_for_more_notes()

    def wait_for_more_notes(self):
        self.player.wait_for_sound("click", times=len(self.player.sounds()) + 4)

    def wait_for_words(self, words, times=1):
        self.player.wait_until(lambda: self.player.said.read_text().count(words) == times)

    def kill(self, times=1, by=signal.SIGKILL):
        stop(self.jack.server, by)
        self.wait_for_words("has stopped", times)

    def timetags(self):
        return np.array([message.timetag for message in self.player.receiver.heard("/tick")])

    @again_after_a_stall
    def test_the_sound_returns_on_the_grid_and_the_take_is_whole(self):
        take = self.folder / "take.wav"
        self.start("--record", take, voices="play t = n(\"0*4\").osc('/tick')")
        slips = []
        # A busy server loses time of its own, which moves the grid. A fault always would.
        while len(slips) < 2 or min(slips) > 0.001:
            self.assertLess(len(slips), 8, slips)
            self.kill(len(slips) + 1, [signal.SIGKILL, signal.SIGTERM][len(slips) % 2])
            first = len(self.timetags())
            self.wait_for_more_notes()
            self.jack.start_server([2048, 4096][len(slips) % 2])
            self.wait_for_words("is back", len(slips) + 1)
            since = np.array(self.jack.times_heard(0.6)) - self.timetags()[first]
            slips.append(np.abs(since - np.round(since / GAP) * GAP).min(initial=GAP))
        cycles = [cycle for cycle, _ in self.player.sounds()]
        self.assertEqual(cycles, [n / 4 for n in range(len(cycles))])
        self.assertNotRegex(self.player.finish(), "ALSA|[Jj]ack[A-Z:]|server socket")
        recorded = read(take)
        self.assertEqual(set(np.diff(onsets(recorded[:, 0]))), {GAP * RATE})
        run("render", self.folder / "take.log", "-o", self.folder / "again.wav")
        np.testing.assert_array_equal(read(self.folder / "again.wav"), recorded)

    def test_another_rate_is_named_and_quitting_needs_no_server(self):
        self.start()
        self.kill()
        self.jack.start_server(rate=44100)
        self.wait_for_words("start it at 48000 Hz")
        stop(self.jack.server)
        self.wait_for_more_notes()
        self.assertNotIn("is back", self.player.finish())

    def test_midi_ports_come_back_with_the_server(self):
        self.start("--midi", "jack:", voices='play m = midinote("60*8").s("midi")')
        self.kill()
        self.jack.start_server()
        self.wait_for_words("is back")
        dump = self.folder / "dump.txt"
        with dump.open("w") as lines:
            monitor = self.jack.start("jack_midi_dump", stdout=lines, stderr=subprocess.DEVNULL)
        self.addCleanup(stop, monitor, signal.SIGINT)
        self.player.wait_until(lambda: self.jack.start(
            "jack_connect", "petrichor-out:midi", "midi-monitor:input",
            stderr=subprocess.DEVNULL).wait() == 0)
        self.player.wait_until(lambda: "90 3c" in dump.read_text())
        self.player.finish()


class PulseAudioTest(unittest.TestCase):
    def test_the_sound_returns(self):
        if not shutil.which("pulseaudio"):
            self.skipTest("pulseaudio is not installed")
        box = sound_servers.Sandbox()
        self.addCleanup(box.close)

        def wait_until(condition):
            sound_servers.wait_until(condition, box.said("player.txt"), 20)

        def cycle():
            return json.loads(box.send("status", "--json"))["cycle"]
        sound_servers.start_pulseaudio(box)
        player = box.play("-e", sound_servers.PIECE)
        box.run("pactl", "exit")
        wait_until(lambda: "has stopped" in box.said("player.txt"))
        lost_at = cycle()
        wait_until(lambda: cycle() > lost_at + 0.25)
        sound_servers.start_pulseaudio(box)
        wait_until(lambda: "is back" in box.said("player.txt"))
        self.assertTrue(any(sound_servers.breaks_in(box, 1) == 0 for _ in range(4)))
        player.send_signal(signal.SIGINT)
        self.assertEqual(player.wait(20), 0)


if __name__ == "__main__":
    unittest.main()
