"""A running `petrichor play`, with a socket and an OSC receiver of the test's own."""
import functools
import json
import re
import socket
import subprocess

from jack import no_device, stop
from osc import Receiver
from program import PROGRAM, run, wait_until


def again_after_a_stall(test):
    """A busy machine can stop a player for longer than it works ahead. A test that fails when the
    player has said so is run again; a fault of the player's own fails every time."""
    @functools.wraps(test)
    def tried(case):
        for _ in range(3):
            case.players = []
            try:
                return test(case)
            except AssertionError:
                if not any(player.owns_up_to_a_stall() for player in case.players):
                    raise
            case.doCleanups()
            case.setUp()
        return test(case)
    return tried


class Player:
    """Plays `text` from a file in the case's folder. With `jack` it sounds there as well."""

    def __init__(self, case, text, *options, jack=None, stderr=None):
        self.case = case
        self.path = case.write("piece.petri", text)
        self.socket = str(case.folder / "socket")
        self.receiver = Receiver(case)
        self.said = case.folder / "said.txt"
        command = [
            PROGRAM,
            "play",
            self.path,
            "--socket",
            self.socket,
            "--dirt",
            self.receiver.address,
            *(["--sampler"] if jack else []),
            *options,
        ]
        with self.said.open("w") as said:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stderr=stderr or said,
                env=jack.environment if jack else no_device(),
            )
        case.addCleanup(stop, self.process)
        getattr(case, "players", []).append(self)
        self.wait_until(self.is_answering)

    def is_answering(self):
        try:
            return self.request("status")[0]
        except OSError:
            return False

    def wait_until(self, condition):
        def is_met():
            if condition():
                return True
            self.case.assertIsNone(self.process.poll(), self.said.read_text())
            return False
        wait_until(self.case, is_met, lambda: self.said.read_text()[-3000:])

    def request(self, *words, text=""):
        """Speaks to the socket directly, which is quicker than `send`: (done, answer)."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(self.socket)
            connection.sendall(
                "".join(f"{word}\0" for word in (*words, "")).encode() + text.encode()
            )
            connection.shutdown(socket.SHUT_WR)
            answer = connection.makefile(encoding="utf-8").read()
        return answer[:1] == "0", answer[1:]

    def send(self, *words, **options):
        return run("send", "--socket", self.socket, *words, **options)

    def status(self):
        return json.loads(self.request("status", "--json")[1])

    def page(self):
        """The address that --web printed."""
        self.wait_until(lambda: re.search(r"live view: .*\n", self.said.read_text()))
        return re.search(r"live view: (.*)", self.said.read_text())[1]

    def sounds(self):
        return [
            (message.controls["cycle"], message.controls["s"]) for message in self.receiver.heard()
        ]

    def wait_for_sound(self, name, times=1):
        """The cycle of its first onset."""
        self.wait_until(lambda: [sound for _, sound in self.sounds()].count(name) >= times)
        return next(cycle for cycle, sound in self.sounds() if sound == name)

    def assert_unbroken(self):
        """One sound on each cycle so far."""
        cycles = [cycle for cycle, _ in self.sounds()]
        self.case.assertEqual(cycles, list(range(len(cycles))))

    def owns_up_to_a_stall(self):
        stop(self.process)
        return re.search("fell behind|were late|too late for", self.said.read_text())

    def finish(self):
        """Quits, and returns all that it said."""
        self.request("quit")
        self.case.assertEqual(self.process.wait(timeout=60), 0, self.said.read_text()[-3000:])
        return self.said.read_text()
