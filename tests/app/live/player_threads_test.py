"""A running player, edited and poked from outside."""
import json
import os
import pty
import select
import signal
import socket
import subprocess
import time
import unittest

from jack import stop
from osc import Receiver, encode
from player import Player, again_after_a_stall
from program import PROGRAM, FolderCase, json_lines, run, wait_until

LOOP = "!cps 4\n!grid 1/2\na : 1\na -[ x : {} ]-> b -[ y ]-> a\n"
SONG = (
    "!cps 4\n!timing timed\n!input kicks\nverse : 1\n"
    'verse -[ v @1000 : "verse" ]-> chorus -[ c @1000 : "chorus" ]-> verse\n'
    "kicks(x) -[ hit : (x) ]->\n"
)


class EditTest(FolderCase):
    @again_after_a_stall
    def test_saves_come_in_on_the_boundary_and_bad_ones_are_refused(self):
        player = Player(self, LOOP.format("one"))
        player.path.write_text("!quantize 2\n" + LOOP.format("two"))
        self.assertEqual(player.wait_for_sound("two") % 2, 0)
        player.path.write_text(LOOP.format("(oops"))
        player.wait_until(lambda: "error" in player.status()["error"])
        self.write("new", LOOP.format("three")).rename(player.path)
        player.wait_for_sound("three")
        self.assertEqual(player.status()["error"], "")
        said = player.finish()
        player.assert_unbroken()
        self.assertIn("piece.petri:4:", said)
        self.assertFalse(os.path.exists(player.socket))

    @again_after_a_stall
    def test_a_failed_check_or_a_runaway_is_refused_and_getting_stuck_is_a_warning(self):
        player = Player(self, LOOP.format("one"))
        checked = "!check AG tokens(a) + tokens(b) <= 1\n" + LOOP.format("two")
        broken = checked.replace("<= 1", "<= 0")
        self.assertIn("this check fails", player.send("eval", "-", input=broken, status=2).stderr)
        self.assertIn(
            "limit", player.send("eval", "-e", 'play v = s("bd").fast(20000000)', status=2).stderr
        )
        player.send("eval", "-", input=checked)
        player.wait_for_sound("two")
        stuck = player.send("eval", "-e", "!cps 4\n!grid 1\nq : 3\nq -[ t : last ]->\n").stdout
        self.assertIn(f"gets stuck at cycle {player.wait_for_sound('last') + 3:g} ", stuck)
        player.finish()

    def test_a_slow_verdict_follows_the_edit(self):
        player = Player(self, LOOP.format("one"))
        player.send(
            "eval",
            "-e",
            "!quantize 0\n!check AG tokens(n) < 30000\nfuel : 40000\nfuel -[ t : two ]-> n\n",
        )
        player.wait_for_sound("two")
        player.wait_until(lambda: "FAILS" in player.status()["verdict"])
        self.assertIn("this check fails", player.finish())

    def test_untouched_it_plays_what_events_lists(self):
        piece = self.write(
            "piece.petri", "!cps 8\n!conflict random\np : 1\np -[ a : bd ]-> p\np -[ b : sd ]-> p\n"
        )
        receiver = Receiver(self)
        run("play", piece, "--dirt", receiver.address, "--cycles", 4, "--latency", 2,
            "--socket", self.folder / "s")
        self.assertEqual(
            [message.controls["s"] for message in receiver.heard()],
            [event["value"]["s"] for event in json_lines("events", piece, "--cycles", 4)],
        )


class PokeTest(FolderCase):
    @again_after_a_stall
    def test_a_poke_can_wait_for_a_multiple(self):
        player = Player(self, SONG)
        cycle = int(player.send("goto", "chorus", "--at", 3).stdout.split()[-1])
        self.assertEqual(player.wait_for_sound("chorus"), cycle)
        self.assertEqual(cycle % 3, 0)
        self.assertIn(
            "did you mean `chorus`", player.send("goto", "chrous", "--at", 3, status=2).stderr
        )
        self.assertIn("net: chorus", player.send("status").stdout)
        player.finish()

    @again_after_a_stall
    def test_a_pause_loses_and_repeats_nothing(self):
        player = Player(self, LOOP.format("one"))
        player.send("pause")
        cycle = player.status()["cycle"]
        time.sleep(0.6)
        self.assertEqual(player.status()["cycle"], cycle)
        player.send("eval", "-e", LOOP.format("two"))
        player.send("resume")
        player.wait_for_sound("two", times=2)
        player.finish()
        player.assert_unbroken()

    @again_after_a_stall
    def test_osc_pokes_but_does_not_evaluate(self):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            sender.bind(("127.0.0.1", 0))
            address = sender.getsockname()
        player = Player(self, SONG, "--listen", address[1])
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            # Were the player listening on every address, this one would be taken too.
            sender.bind(("127.0.0.2", address[1]))
            for packet in (
                encode("/eval"),
                encode("/eval", 'play v = s("no")'),
                encode("/inject", "kicks", "(1 + 1)"),
                b"/x",
                b"#bundle\0" + b"\xff" * 20,
                encode("/petrichor/inject", "kicks", "clap"),
            ):
                sender.sendto(packet, address)
        player.wait_for_sound("clap")
        said = player.finish()
        self.assertIn("`eval` cannot be asked for by OSC", said)
        self.assertEqual({sound for _, sound in player.sounds()}, {"verse", "clap"})

    def test_watch_points_at_what_is_sounding(self):
        text = LOOP.format("one") + 'play v = stack(net.emits(), s("~ snare"))\n'
        player = Player(self, text)
        watcher = subprocess.Popen(
            [PROGRAM, "send", "watch", "--socket", player.socket], stdout=subprocess.PIPE
        )
        self.addCleanup(stop, watcher)
        lines = [json.loads(watcher.stdout.readline()) for _ in range(8)]
        self.assertLessEqual(
            {"x", "y", "snare"}, {text[line["offset"]:][: line["length"]] for line in lines}
        )
        player.finish()
        self.assertEqual(watcher.wait(timeout=20), 0)


class FaultTest(FolderCase):
    def test_after_a_stall_it_rejoins_the_grid(self):
        player = Player(self, '!cps 4\nplay v = s("one*8")')
        player.wait_for_sound("one")
        player.process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        woken = time.time()
        player.process.send_signal(signal.SIGCONT)
        player.wait_for_sound("one", times=len(player.sounds()) + 3)
        self.assertRegex(player.finish(), r"fell behind, and skipped [1-9]\d*\.\d\d s")
        heard = player.receiver.heard()
        self.assertLess(len(heard), 8 * (heard[-1].controls["cycle"] - 2))
        for message in heard:
            self.assertAlmostEqual(
                message.timetag - heard[0].timetag,
                (message.controls["cycle"] - heard[0].controls["cycle"]) / 4, delta=0.003
            )
        # One may have been on its way out when the player was stopped.
        stale = [each for each in heard if each.arrived > woken and each.timetag < woken - 0.5]
        self.assertLessEqual(len(stale), 1)

    def test_a_terminal_that_stops_reading_does_not_stop_the_music(self):
        unread, pipe = os.pipe()
        player = Player(self, LOOP.format("one"), stderr=pipe)
        os.close(pipe)
        self.addCleanup(os.close, unread)
        for _ in range(20):
            self.assertFalse(player.request("eval", text="? nonsense\n" * 200)[0])
        player.wait_for_sound("one", times=len(player.sounds()) + 3)

    def test_the_socket_is_private_single_and_outlives_no_player(self):
        player = Player(self, LOOP.format("one"))
        self.assertEqual(os.stat(player.socket).st_mode & 0o777, 0o600)
        second = run(
            "play",
            player.path,
            "--socket",
            player.socket,
            "--dirt",
            player.receiver.address,
            status=2,
        )
        self.assertIn("another player", second.stderr)
        player.process.kill()
        player.process.wait()
        self.assertIn("nothing is playing", player.send("status", status=2).stderr)
        Player(self, LOOP.format("two")).finish()

    def test_send_finds_the_one_player_and_will_not_guess_between_two(self):
        receiver = Receiver(self)
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(self.folder), "PETRICHOR_SOCKET": ""}
        self.assertIn("nothing is playing", run("send", "hush", env=environment, status=2).stderr)
        for count, status in ((1, 0), (2, 2)):
            self.addCleanup(
                stop,
                subprocess.Popen(
                    [PROGRAM, "play", "-e", f's("s{count}")', "--dirt", receiver.address],
                    env=environment,
                ),
            )
            wait_until(self, lambda: f"s{count}" in
                       [message.controls["s"] for message in receiver.heard()])
            answer = run("send", "status", env=environment, status=status)
        self.assertIn("2 players are running", answer.stderr)

    def test_send_clears_away_a_dead_players_socket_but_not_a_starting_ones(self):
        folder = self.folder / "petrichor"
        folder.mkdir(mode=0o700)
        starting, dead = f"{os.getpid()}.sock", f"{2**31 - 1}.sock"
        for name in (starting, dead):
            with socket.socket(socket.AF_UNIX) as unanswered:
                unanswered.bind(str(folder / name))
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(self.folder), "PETRICHOR_SOCKET": ""}
        run("send", "hush", env=environment, status=2)
        self.assertEqual(os.listdir(folder), [starting])

    def test_a_terminal_gets_a_status_and_a_file_gets_plain_lines(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        os.environ["TERM"] = "xterm"
        player = Player(self, LOOP.format("one"), stderr=terminal)
        os.close(terminal)
        shown = b""
        while shown.count(b"voices: net") < 2 and select.select([screen], [], [], 20)[0]:
            shown += os.read(screen, 4096)
        self.assertRegex(shown.decode(), r"cycle \d.* 960 bpm(.|\n)*net: [ab]\r\n(.|\n)*\x1b\[3A")
        player.finish()
        self.assertNotIn("\x1b", Player(self, LOOP.format("one")).finish())


if __name__ == "__main__":
    unittest.main()
