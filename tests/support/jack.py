"""A JACK server of the test's own, on the dummy driver, and a recorder outside the program."""
import os
import shutil
import signal
import subprocess
import unittest

from program import PROGRAM, wait_until
from sound import RATE, read

PORTS = ["PortAudio:out_0", "PortAudio:out_1"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def stop(process, by=signal.SIGTERM):
    process.send_signal(by)
    try:
        process.communicate(timeout=20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()


class Jack:
    """It lasts as long as the test case, as does all that it starts. It is synchronous, so that on
    a busy machine it waits for its clients and loses no frames."""

    def __init__(self, case, period=256):
        if not shutil.which("jackd"):
            raise unittest.SkipTest("jackd is not installed")
        self.case = case
        # One name for each test program, since JACK's table of servers is small and keeps the
        # names of those that were killed.
        name = f"petrichor-test-{os.getpid()}"
        self.environment = {**os.environ, "JACK_DEFAULT_SERVER": name,
                            "JACK_NO_AUDIO_RESERVATION": "1", "JACK_NO_START_SERVER": "1"}
        self.server = self.start("jackd", "-n", name, "--no-realtime", "-S", "-t", 2000, "-d",
                                 "dummy", "-r", RATE, "-p", period, **QUIET)
        self.wait_for_port("system:playback_1")

    def start(self, *command, **options):
        process = subprocess.Popen(list(map(str, command)), env=self.environment, **options)
        self.case.addCleanup(stop, process)
        return process

    def wait_for_port(self, port):
        def is_there():
            return port in subprocess.run(["jack_lsp"], env=self.environment, text=True,
                                          capture_output=True).stdout
        wait_until(self.case, is_there, lambda: f"{port} never appeared")

    def play(self, *arguments, **options):
        """Starts `petrichor play`, and returns once its ports are there."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.PIPE, "text": True, **options}
        player = self.start(PROGRAM, "play", *arguments, **options)
        self.wait_for_port(PORTS[1])
        return player

    def record(self, path, seconds):
        """Starts recording whole seconds. Call the result to wait for the frames."""
        recorder = self.start("jack_rec", "-f", path, "-d", seconds, "-b", 32, "-B", 1 << 18,
                              *PORTS, **QUIET)

        def frames():
            self.case.assertEqual(recorder.wait(timeout=seconds + 60), 0)
            return read(path)
        return frames
