"""A JACK server of the test's own, on the dummy driver, and a recorder outside the program."""
import ctypes
import ctypes.util
import os
import shutil
import signal
import subprocess
import time
import unittest

import numpy as np

from program import PROGRAM, ROOT, wait_until
from sound import RATE, onsets, read

PORTS = ["petrichor:out_1", "petrichor:out_2"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def stop(process, by=signal.SIGTERM):
    process.send_signal(by)
    try:
        process.communicate(timeout=20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.communicate()


def no_device():
    """An environment in which the player finds no sound device, whatever the machine has."""
    return {**os.environ, "JACK_DEFAULT_SERVER": f"petrichor-none-{os.getpid()}",
            "ALSA_CONFIG_PATH": str(ROOT / "tests" / "support" / "no_device.conf")}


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
        # Without ALSA, whose plug-ins look for the machine's own servers, and leak when unloaded.
        self.environment = {**no_device(), "JACK_DEFAULT_SERVER": name,
                            "JACK_NO_AUDIO_RESERVATION": "1", "JACK_NO_START_SERVER": "1"}
        self.start_server(period)

    def start_server(self, period=256, rate=RATE):
        self.server = self.start("jackd", "-n", self.environment["JACK_DEFAULT_SERVER"],
                                 "--no-realtime", "-S", "-t", 2000, "-d", "dummy", "-r", rate,
                                 "-p", period, **QUIET)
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

    def times_heard(self, seconds):
        """When the player's onsets leave the speaker, by the wall clock and JACK's own latency."""
        jack, pointer = ctypes.CDLL(ctypes.util.find_library("jack")), ctypes.c_void_p
        for name in "client_open", "port_register", "port_by_name":
            getattr(jack, f"jack_{name}").restype = pointer
        jack.jack_port_get_buffer.restype = ctypes.POINTER(ctypes.c_float)
        named_server, no_start, is_input = 4, 1, 1
        client = pointer(jack.jack_client_open(b"ear", named_server | no_start, None,
                                               self.environment["JACK_DEFAULT_SERVER"].encode()))
        port = pointer(jack.jack_port_register(client, b"in", b"32 bit float mono audio",
                                               ctypes.c_ulong(is_input), ctypes.c_ulong(0)))
        latency = jack.jack_port_get_latency(
            pointer(jack.jack_port_by_name(client, b"system:playback_1")))
        times = []

        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint32, pointer)
        def listen(count, _):
            began = time.time() - jack.jack_frames_since_cycle_start(client) / RATE
            frames = np.ctypeslib.as_array(jack.jack_port_get_buffer(port, count), (count,))
            times.extend(began + (latency + onsets(frames)) / RATE)
            return 0

        jack.jack_set_process_callback(client, listen, None)
        jack.jack_activate(client)
        jack.jack_connect(client, PORTS[0].encode(), b"ear:in")
        time.sleep(seconds)
        jack.jack_client_close(client)
        return times
