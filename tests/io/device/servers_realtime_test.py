"""`play` through a PulseAudio and a PipeWire of the test's own, as most Linux users hear it."""
import json
import shutil
import signal
import sys
import time
import unittest

from program import ROOT, run

sys.path.append(str(ROOT / "bench"))
from sound_servers import (PIECE, Sandbox, breaks_in, busy_cores, start_pipewire,  # noqa: E402
                           start_pulseaudio, wait_until, without_realtime)


class ServersTest(unittest.TestCase):
    def setUp(self):
        for program in "pulseaudio", "pipewire", "pipewire-pulse", "wireplumber", "pw-jack":
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")
        self.box = Sandbox()
        self.addCleanup(self.box.close)

    def status(self):
        return json.loads(self.box.send("status", "--json"))

    def assert_unbroken(self):
        self.box.play("-e", PIECE, under=without_realtime())
        self.assertNotIn("late", self.box.said("player.txt"))
        # A machine can stall for longer than any buffer, but too small a buffer fails every time.
        with busy_cores(self.box):
            self.assertTrue(any(breaks_in(self.box, 2) == 0 for _ in range(4)))

    def test_pulseaudio_does_not_crackle_on_a_busy_machine(self):
        start_pulseaudio(self.box)
        self.assert_unbroken()

    def test_pipewire_does_not_crackle_on_a_busy_machine(self):
        start_pipewire(self.box)
        self.assert_unbroken()

    def test_an_underflow_is_counted_and_alsa_says_nothing(self):
        start_pulseaudio(self.box)
        player = self.box.play("-e", PIECE, "--buffer", 0.06)
        before = self.status()["underflows"]
        player.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        player.send_signal(signal.SIGCONT)
        wait_until(lambda: self.status()["underflows"] > before, "the count", 20)
        wait_until(lambda: "try --buffer 0.12" in self.box.said("player.txt"), "the advice", 20)
        self.assertRegex(self.box.send("status"), r"\d+ underflow")
        self.assertNotIn("ALSA", self.box.said("player.txt"))

    def test_a_jack_port_with_no_latency_keeps_time_and_stops(self):
        start_pipewire(self.box)
        player = self.box.play("-e", 's("bd*4")', "--cps", 2, "--buffer", 0.1, under=("pw-jack",))
        wait_until(lambda: self.status()["cycle"] > 1, "the first cycle", 20)
        player.send_signal(signal.SIGINT)
        self.assertEqual(player.wait(20), 0, self.box.said("player.txt"))
        self.assertIn("--buffer does nothing under JACK", self.box.said("player.txt"))

    def test_a_buffer_in_the_wrong_unit_is_refused(self):
        for size in 50, 0.00001:
            said = run("play", "-e", 's("bd")', "--buffer", size, status=2,
                       env=self.box.environment).stderr
            self.assertIn("--buffer is in seconds", said)


if __name__ == "__main__":
    unittest.main()
