"""A set of three songs, played from an editor into a JACK server of the test's own."""
import json
import math
import unittest
from fractions import Fraction

import numpy as np

from jack import Jack
from lsp_client import Client, position
from player import Player, again_after_a_stall
from program import PROGRAM, run
from sound import RATE, SoundCase, onsets, read

# Each song has its own `hit`. Only `steady`, which no edit touches, is on the left.
FIRST = """!cps 2
!samples 'a'
let wet = 0.1

play steady = beat.emits().pan(0)
#petri beat
!grid 1/7
ring r(5, 5) : click

play hits = s("hit*2").pan(1)

play pad = s("pad").lpf(sine.range(300, 900).follow()).pan(1)
"""
SECOND = """!cps 3
!samples 'b'
#petri song
!timing timed
intro : 1
intro -[ open @2 ]-> drop -[ go @1000 ]-> intro
play hits = s("hit*2").pan(1).mask(song.gate('drop').not())
play lead = note("<0 3 7>").s("keys").pan(1).during(song.gate('drop'))
"""
THIRD = '!bpm 600\nplay last = s("cp*2").pan(1)\n'
CLIMB = """!cps net.signal('speed').add(net.signal('boost')).add(1)
!grid 1
!input boost
speed : 0 ^4
boost : 0
-[ rise ]-> speed
play v = s("click*3")
"""


def steady_seconds(log, cycle):
    """By the two ramps in the log, as the integral of 1/cps."""
    at = {line["do"][0]: float(Fraction(line["at"])) for line in reversed(log) if "do" in line}
    ramp, song = at["cps"], at["next"]
    seconds = 0
    for begin, end, slow, fast in ((0, ramp, 2, 2), (ramp, ramp + 1, 2, 2.5),
                                   (ramp + 1, song, 2.5, 2.5), (song, song + 2, 2.5, 3)):
        cycles = min(max(cycle, begin), end) - begin
        slope = (fast - slow) / (end - begin)
        seconds += math.log1p(slope * cycles / slow) / slope if slope else cycles / slow
    return seconds, song


class SongsTest(SoundCase):
    def press(self, command, word=""):
        where = position(self.client.text, self.client.text.index(word))
        answer = self.client.request("workspace/executeCommand", {
            "command": f"petrichor.{command}", "arguments": [self.client.uri, where]})
        self.assertTrue(answer["done"], answer)

    def retype(self, old, new):
        at = self.client.text.index(old)
        self.client.change(at, at + len(old), new)

    @again_after_a_stall
    def test_three_songs(self):
        for folder, shape in ("a", np.linspace(0.5, 0, 900)), ("b", np.linspace(-0.3, 0, 2000)):
            self.add_sample(f"../{folder}/hit", shape)
        second, third = self.write("second.petri", SECOND), self.write("third.petri", THIRD)
        player = Player(self, FIRST, "--samples", self.samples, "--record", self.folder / "set.wav",
                        jack=Jack(self))
        self.client = Client(PROGRAM, "lsp", "--socket", player.socket)
        self.addCleanup(self.client.finish)
        self.client.start()
        self.client.open(FIRST)

        self.retype("let wet = 0.1", "let wet = (0.1 +")
        self.retype('s("hit*2")', 's("hit rim")')
        self.press("evaluateBlock", "play hits")
        player.wait_for_sound("rim")
        self.press("undo")
        player.send("once", 's("cb").pan(1)')
        player.send("mute", "pad", "--fade", "1/2")
        player.send("cps", 2.5, "--over", 1)
        player.wait_until(lambda: player.status()["cps"] == 2.5)
        self.assertIn("absent", player.send("next", self.folder / "absent.petri", status=2).stderr)
        self.assertIn("the song comes in", player.send("next", second, "--fade", 2).stdout)
        self.assertEqual(player.wait_for_sound("keys"), 2)

        second.write_text(SECOND + 'play saved = s("oh").pan(1)')
        player.wait_for_sound("oh")
        self.retype(self.client.text, SECOND + '\nplay more = s("sd").pan(1)')
        self.press("evaluateBlock", "play more")
        player.wait_for_sound("sd")
        self.press("stopBlock", "play more")
        player.send("next", third, "--at", 2)
        self.assertEqual(player.wait_for_sound("cp", times=5), 0)
        self.assertNotIn("warning: fell", player.finish())

        log = [json.loads(line) for line in (self.folder / "set.log").read_text().splitlines()]
        recorded = read(self.folder / "set.wav")
        song = steady_seconds(log, 0)[1]
        exact = np.array([log[0]["start"] + RATE * steady_seconds(log, step / 7)[0]
                          for step in range(7 * round(song + 2))])
        found = onsets(recorded[:, 0], 0.003)
        self.assertEqual(len(found), len(exact))
        self.assertLessEqual(np.abs(found - exact).max(), 0.5 + 1e-6)

        run("render", self.folder / "set.log", "-o", self.folder / "again.wav", "--stems")
        again = read(self.folder / "again.wav")
        self.assertEqual(len(recorded), len(again))
        self.assertLess(np.abs(recorded - again).max(), 1e-4)
        crossing = next(line["frame"] for line in log if line.get("do", [""])[0] == "next")
        for stem, sign in ("hits", 1), ("hits-2", -1):
            hits = sign * read(self.folder / f"again.{stem}.wav")[crossing:, 1]
            self.assertGreater(hits.min(), -1e-3)
            self.assertGreater(hits.max(), 0.05)

    @again_after_a_stall
    def test_a_net_sets_the_tempo_live_and_in_the_log(self):
        player = Player(self, CLIMB, "--samples", self.samples, "--record", self.folder / "set.wav",
                        jack=Jack(self))
        player.wait_until(lambda: player.status()["cps"] >= 4)
        player.send("inject", "boost")
        player.wait_for_sound("click", times=12)
        player.finish()

        log = [json.loads(line) for line in (self.folder / "set.log").read_text().splitlines()]
        poked = next(Fraction(line["at"]) for line in log if "do" in line)
        recorded = read(self.folder / "set.wav")
        found = onsets(recorded[:, 0], 0.003)
        self.assertGreater(len(found), 3 * poked + 3)
        steps = np.arange(32 * len(found))
        cps = np.minimum(steps // 96, 3) + 2 + (steps >= math.ceil(96 * poked))
        exact = log[0]["start"] + RATE * np.append(0, np.cumsum(1 / (96 * cps)))[:-1:32]
        self.assertLessEqual(np.abs(found - exact).max(), 0.5 + 1e-6)
        run("render", self.folder / "set.log", "-o", self.folder / "again.wav")
        self.assertLess(np.abs(recorded - read(self.folder / "again.wav")).max(), 1e-4)


if __name__ == "__main__":
    unittest.main()
