"""A player that is killed, runs out of disk, has a rival or is asked too much loses nothing."""
import json
import resource
import socket
import unittest

from osc import Receiver
from player import Player
from program import HEAVY, NATIVE_LINUX, only_if, run
from sound import SoundCase, onsets, read


class Sets(SoundCase):
    TEXT = '!cps 2\nplay a = s("click*2")'

    def record(self):
        self.log = self.folder / "set.log"
        self.unfinished = self.folder / "set.unfinished-1.log"
        return Player(self, self.TEXT, "--samples", self.samples, "--record", self.log)

    def wait_past_last_act(self, player):
        def is_past():
            try:
                lines = [json.loads(line) for line in self.unfinished.read_text().splitlines()]
            except json.JSONDecodeError:  # read in the middle of a write
                return False
            return len(lines) > 2 and (lines[-1].get("frames", 0)
                                       > lines[-2].get("frame", 0) + lines[0]["rate"])
        player.wait_until(is_past)

    def rescue(self):
        run("render", self.unfinished, "-o", self.folder / "rescued.wav")
        return read(self.folder / "rescued.wav")

    def test_a_killed_set_can_be_rendered_and_the_next_does_not_replace_it(self):
        player = self.record()
        player.send("eval", "-e", self.TEXT + ".pan(1)\n!quantize 0")
        self.wait_past_last_act(player)
        player.process.kill()
        player.process.wait()
        self.assertFalse(self.log.exists())
        self.record().finish()
        self.assertEqual([each.name for each in self.folder.glob("*unfinished*")],
                         [self.unfinished.name])
        sound = self.rescue()
        self.assertGreaterEqual(len(onsets(sound[:, 1])), len(onsets(sound[:, 0])) + 3)

    @unittest.skipUnless(NATIVE_LINUX, "it needs prlimit")
    def test_when_the_disk_fills_the_music_goes_on_and_the_set_so_far_is_kept(self):
        player = self.record()
        player.send("cps", 2)
        self.wait_past_last_act(player)
        resource.prlimit(player.process.pid, resource.RLIMIT_FSIZE, (4000, 4000))
        player.send("eval", "-e", f'!cps 2\nplay a = s("sd*4") // {"long " * 1000}')
        player.wait_until(lambda: f"up to then is in {self.unfinished}" in player.said.read_text())
        player.wait_for_sound("sd", times=4)
        player.request("quit")
        self.assertEqual(player.process.wait(timeout=60), 2)
        self.assertFalse(self.log.exists())
        self.assertGreaterEqual(len(onsets(self.rescue()[:, 0])), 3)

    def test_two_players_cannot_record_to_one_name(self):
        player = self.record()
        said = run("play", player.path, "--dirt", Receiver(self).address, "--socket",
                   self.folder / "other", "--record", self.log, status=2).stderr
        self.assertIn("another player is recording", said)
        player.finish()
        run("render", self.log, "-o", self.folder / "set.wav")

    @only_if(HEAVY)
    def test_only_so_many_pokes_wait(self):
        player = Player(self, "!cps 1/10000")
        player.wait_until(lambda: player.status()["cycle"] > 0)
        for _ in range(1024):
            self.assertTrue(player.request("hush", "--at", "8")[0])
        self.assertIn("1024", player.send("hush", "--at", 8, status=2).stderr)
        player.finish()

    def test_requests_past_their_limits_are_refused_and_the_player_still_answers(self):
        player = Player(self, "!cps 1/10000")
        for number in range(33):
            watcher = socket.socket(socket.AF_UNIX)
            self.addCleanup(watcher.close)
            watcher.connect(player.socket)
            watcher.sendall(b"watch\0\0")
            watcher.shutdown(socket.SHUT_WR)
            self.assertEqual(watcher.recv(1), b"0" if number < 32 else b"2")
        for words, cause in [(("watch",), "32 others"), (("cps", 1001), "1000"),
                             (("cps", "1/10001"), "1/10000"), (("seek", 10**9 + 1), "1000000000"),
                             (("eval", self.write("long", " " * (16 << 20))), "16 MB")]:
            self.assertIn(cause, player.send(*words, status=2).stderr)
        self.assertIn("2 at most", run("play", player.path, "--dirt", player.receiver.address,
                                       "--latency", 2.001, status=2).stderr)
        player.finish()


if __name__ == "__main__":
    unittest.main()
