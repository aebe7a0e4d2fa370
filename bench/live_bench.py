"""Cold start to first sound, its memory, and an edit to its sound: all heard from outside, on the
monitor port of a JACK server of the benchmark's own."""
import ctypes
import ctypes.util
import os
import random
import re
import statistics
import subprocess
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import PROGRAM, ROOT
from set_bench import long_piece

RATE, PERIOD = 48000, 256
TRIES = 15
AUDIBLE = 1e-4
# An onset every millisecond, so that the wait for the next one is no part of the figure.
BUZZ = '!cps 1\n!quantize 0\nplay buzz = s("hh*1000").sustain(0.002).gain({})\n'
Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_void_p)


class Ear:
    """Notes when the speaker would first sound: a period after the frames reach the driver."""

    def __init__(self) -> None:
        self.jack = ctypes.CDLL(ctypes.util.find_library("jack"))
        self.jack.jack_client_open.restype = self.jack.jack_port_register.restype = ctypes.c_void_p
        self.jack.jack_port_get_buffer.restype = ctypes.POINTER(ctypes.c_float * PERIOD)
        self.client = ctypes.c_void_p(self.jack.jack_client_open(b"ear", 1, None))
        self.port = ctypes.c_void_p(self.jack.jack_port_register(
            self.client, b"in", b"32 bit float mono audio", ctypes.c_ulong(1), ctypes.c_ulong(0)))
        self.first_at = self.last_at = 0.0
        self.heard = threading.Event()
        self.callback = Callback(self.listen)
        self.jack.jack_set_process_callback(self.client, self.callback, None)
        self.jack.jack_activate(self.client)
        if self.jack.jack_connect(self.client, b"system:monitor_1", b"ear:in") != 0:
            raise RuntimeError("JACK has no monitor port")

    def listen(self, frames: int, _: object) -> int:
        samples = self.jack.jack_port_get_buffer(self.port, frames).contents[:]
        if max(samples) > AUDIBLE:
            self.last_at = time.monotonic()
            if not self.heard.is_set():
                first = next(i for i, sample in enumerate(samples) if sample > AUDIBLE)
                self.first_at = self.last_at + first / RATE
                self.heard.set()
        return 0

    def seconds_after(self, cause: Callable[[], object]) -> float:
        while time.monotonic() < self.last_at + 0.15:
            time.sleep(0.01)
        time.sleep(random.uniform(0, 0.02))  # to fall anywhere in the server's period
        self.heard.clear()
        began = time.monotonic()
        cause()
        if not self.heard.wait(10):
            raise RuntimeError("nothing sounded")
        return self.first_at - began


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def report(name: str, seconds: list[float], target: float, more: str = "") -> None:
    print(f"{name:38} median {statistics.median(seconds) * 1000:5.1f} ms, "
          f"worst {max(seconds) * 1000:5.1f} ms (target {target * 1000:.0f}){more}")


def cold_start(ear: Ear, name: str, *arguments: object) -> None:
    seconds, megabytes = [], 0.0
    for _ in range(TRIES):
        with ExitStack() as stack:
            players: list[subprocess.Popen[bytes]] = []
            seconds.append(ear.seconds_after(lambda: players.append(
                stack.enter_context(running(PROGRAM, "play", *arguments)))))
            time.sleep(0.3)
            status = Path(f"/proc/{players[0].pid}/status").read_text()
            peak, shared = (int(re.findall(key + r":\s*(\d+)", status)[0]) * 1024 / 1e6
                            for key in ("VmHWM", "RssShmem"))
            megabytes = max(megabytes, peak - shared)
    report(name, seconds, 0.1,
           f"; {megabytes:.1f} MB (target 30), besides {shared:.0f} MB of the JACK server's")


def edits(ear: Ear, folder: Path) -> None:
    piece = folder / "buzz.petri"
    piece.write_text(BUZZ.format(0))

    def save(gain: int) -> None:
        piece.write_text(BUZZ.format(gain))

    def send(gain: int) -> None:
        subprocess.run([PROGRAM, "send", "eval", "-e", BUZZ.format(gain)], check=True)

    with running(PROGRAM, "play", piece):
        time.sleep(1)
        for name, edit in (("edit, by saving", save), ("edit, by `send eval`", send)):
            seconds = []
            for _ in range(2 * TRIES):
                seconds.append(ear.seconds_after(lambda: edit(1)))
                edit(0)
            report(name, seconds, 0.03)


def blocks(ear: Ear, folder: Path) -> None:
    for name, rest in (("block", ""), ("block, in 1,000 lines", long_piece())):
        piece = folder / "blocks.petri"
        piece.write_text(BUZZ.format(0) + rest)

        def send(gain: int) -> None:
            subprocess.run([PROGRAM, "send", "eval", "--block", "-e",
                            BUZZ.format(gain).splitlines()[-1]], check=True)

        with running(PROGRAM, "play", piece):
            time.sleep(1)
            seconds = []
            for _ in range(2 * TRIES):
                seconds.append(ear.seconds_after(lambda: send(1)))
                send(0)
            report(name, seconds, 0.03)


def make_library(folder: Path) -> Path:
    """200 banks of 50 half-second files."""
    first = folder / "first.wav"
    with wave.open(str(first), "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(b"\x00\x40" * 22050)
    for bank in range(200):
        (folder / "library" / f"bank{bank}").mkdir(parents=True)
        for number in range(50):
            os.link(first, folder / "library" / f"bank{bank}" / f"{number}.wav")
    return folder / "library"


def main() -> None:
    server = f"petrichor-bench-{os.getpid()}"
    with tempfile.TemporaryDirectory() as temporary, running(
            "env", "JACK_NO_AUDIO_RESERVATION=1", "jackd", "-n", server, "-S", "-d", "dummy", "-m",
            "-r", RATE, "-p", PERIOD):
        folder = Path(temporary)
        os.environ.update(JACK_DEFAULT_SERVER=server, JACK_NO_START_SERVER="1",
                          PETRICHOR_SOCKET=str(folder / "socket"))
        subprocess.run(["jack_wait", "-w", "-t", "10"], check=True, capture_output=True)
        ear = Ear()
        cold_start(ear, "start, examples/first.petri", ROOT / "examples" / "first.petri")
        cold_start(ear, "start, examples/techno.petri", ROOT / "examples" / "techno.petri")
        cold_start(ear, "start, 10,000 sample files", "-e", 's("bank7:3 bank150*2")', "--samples",
                   make_library(folder))
        edits(ear, folder)
        blocks(ear, folder)
        ear.jack.jack_client_close(ear.client)


if __name__ == "__main__":
    main()
