"""Link in a network namespace of the caller's own, since it multicasts on every interface."""
import os
import socket
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

Look = namedtuple("Look", "others playing bpm phase time")


def enter_own_network():
    """Runs the script again in a new namespace that has only loopback."""
    here = os.readlink("/proc/self/ns/net")
    if os.environ.setdefault("PETRICHOR_OUTER_NETWORK", here) == here:
        os.execvp("unshare", ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else []),
                              sys.executable, "-B", *sys.argv])
    if [name for _, name in socket.if_nameindex() if not name.startswith(("lo", "sit", "tunl"))]:
        sys.exit("this is not a network namespace of our own")
    subprocess.run(["ip", "link", "set", "lo", "up", "multicast", "on"], check=True)


class Peer:
    """tests/support/link_peer.cpp, which is built beside the program."""

    def __init__(self, build, bpm):
        self.process = subprocess.Popen([Path(build) / "link_peer", str(bpm)], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, verb="look", number=0):
        print(verb, number, file=self.process.stdin, flush=True)
        return Look(*map(float, self.process.stdout.readline().split()))

    def close(self):
        if self.process.poll() is None:
            self.process.communicate(timeout=20)


def seconds_out(look, message):
    """How much later a note's timetag is than the peer's time for its place in the bar."""
    cps = look.bpm / 240
    cycles = look.phase + (message.timetag - look.time) * cps - message.controls["n"] / 16
    return (cycles - round(cycles)) / cps


# Each sixteenth says which it is.
TICKS = "play ticks = n(run(16)).osc('/tick')"
