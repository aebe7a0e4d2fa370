"""`play --link` beside a peer that is built straight on the Link library."""
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np

from jack import Jack, no_device
from link import TICKS, Peer, enter_own_network, seconds_out
from osc import Receiver
from player import Player, again_after_a_stall
from program import PROGRAM, run
from sound import SoundCase, read

BUILD = Path(os.environ["PETRICHOR_BUILD"])


class LinkTest(SoundCase):
    def start(self, *options, voices="", bpm=150, **more):
        self.peer = Peer(BUILD, bpm)
        self.addCleanup(self.peer.close)
        # Of two sessions that are less than half a second apart in age, either may win.
        time.sleep(0.7)
        self.player = Player(self, f"!bpm 100\n{TICKS}\n{voices}", "--link", *options, **more)
        self.player.wait_until(self.ticks)

    def ticks(self):
        return self.player.receiver.heard("/tick")

    def assert_in_phase(self, bpm, offset=0):
        """By the ticks that come once it has the tempo, but for the two that may have been sent."""
        self.player.wait_until(lambda: abs(self.peer.ask().bpm - bpm) < 0.01
                               and abs(240 * self.player.status()["cps"] - bpm) < 0.01)
        first = len(self.ticks()) + 3
        self.player.wait_until(lambda: len(self.ticks()) >= first + 4)
        look = self.peer.ask()
        for tick in self.ticks()[first:]:
            self.assertAlmostEqual(seconds_out(look, tick), offset, delta=0.001)

    def assert_no_tick_lost(self):
        steps = [tick.controls["n"] for tick in self.ticks()]
        self.assertEqual(steps, [n % 16 for n in range(len(steps))])

    @again_after_a_stall
    def test_tempo_from_both_sides_and_the_bar(self):
        self.start()
        self.assertAlmostEqual(seconds_out(self.peer.ask(), self.ticks()[0]), 0, delta=0.001)
        self.assert_in_phase(150)
        for bpm in 187.5, 133:
            self.peer.ask("tempo", bpm)
            self.assert_in_phase(bpm)
            self.player.request("bpm", bpm + 40)
            self.assert_in_phase(bpm + 40)
        self.player.request("bpm", 240, "--over", "1/2")
        self.assert_in_phase(240)
        self.player.request("offset", "link=30")
        self.assert_in_phase(240, offset=-0.03)
        self.assert_no_tick_lost()
        self.assertIn("Link: 1 other\n", self.player.finish())
        self.assertEqual(self.peer.ask().playing, 1)

    @again_after_a_stall
    def test_start_and_stop_from_both_sides(self):
        self.start(bpm=240)
        self.player.wait_until(lambda: self.peer.ask().playing)
        self.peer.ask("play", 0)
        self.player.wait_until(lambda: self.player.status()["paused"])
        self.peer.ask("play", 1)
        self.assert_in_phase(240)
        self.player.request("pause")
        self.player.wait_until(lambda: not self.peer.ask().playing)
        self.player.request("resume")
        self.player.wait_until(lambda: self.peer.ask().playing)
        self.assert_in_phase(240)
        self.assert_no_tick_lost()

    @again_after_a_stall
    def test_the_log_renders_to_the_recording(self):
        self.start("--record", self.folder / "take.wav", bpm=240, jack=Jack(self, period=1024),
                   voices='play a = s("bd hh*3").room(0.2)\nmix a = lpf(sine.range(500, 4000))\n'
                          'play b = s("saw").cutoff(sine.range(300, 3000).follow())')
        for bpm in 300, 171.3, 200:
            self.peer.ask("tempo", bpm)
            count = len(self.ticks())
            self.player.wait_until(lambda: len(self.ticks()) > count + 6)
        self.player.finish()
        log = (self.folder / "take.log").read_text()
        self.assertIn('["bpm","171.3', log)
        self.assertIn('["nudge","-', log)
        run("render", self.folder / "take.log", "-o", self.folder / "again.wav")
        recorded = read(self.folder / "take.wav")
        self.assertGreater(np.abs(recorded).max(), 0.1)
        # A moving effect of the desk can round differently across a change of tempo.
        np.testing.assert_allclose(read(self.folder / "again.wav"), recorded, rtol=0, atol=1e-5)

    def test_the_music_outlasts_the_peer_and_link_itself(self):
        self.start(bpm=240)
        self.peer.close()
        self.player.wait_until(lambda: "Link: 0 others" in self.player.said.read_text())
        pid = self.player.process.pid
        (child,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        os.kill(int(child), signal.SIGKILL)
        self.player.wait_until(lambda: "Link has stopped" in self.player.said.read_text())
        count = len(self.ticks())
        self.player.wait_until(lambda: len(self.ticks()) > count + 4)
        self.player.finish()

    def test_alone_it_has_the_pieces_tempo_and_only_link_uses_the_network(self):
        def is_in_links_group():
            return "4B4E4CE0" in Path("/proc/net/igmp").read_text()  # 224.76.78.75
        for options in [], ["--link"]:
            self.player = Player(self, f"!bpm 97\n{TICKS}", *options)
            self.player.wait_until(self.ticks)
            self.assertEqual(is_in_links_group(), bool(options))
            self.assertAlmostEqual(240 * self.player.status()["cps"], 97, places=2)
            self.player.finish()

    def test_a_copy_without_the_link_program_says_so(self):
        alone = shutil.copy(PROGRAM, self.folder)
        done = subprocess.run([alone, "play", "-e", 's("bd")', "--link", "--dirt",
                               Receiver(self).address, "--socket", self.folder / "socket"],
                              env=no_device(), text=True, capture_output=True, timeout=60)
        self.assertEqual(done.returncode, 2)
        self.assertIn("--link needs the program petrichor-link", done.stderr)


if __name__ == "__main__":
    if not (BUILD / "link_peer").exists():
        print("skipped: Link is not built")
        raise SystemExit(77)
    enter_own_network()
    unittest.main()
