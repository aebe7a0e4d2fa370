"""PulseAudio and PipeWire daemons of our own, each with a null sink that is reached through ALSA,
and a count of the breaks in a tone played there. The tests use these too."""
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from harness import PROGRAM

RATE = 48000
HERTZ = 440
# One long A on the left, and something for the mixer to do on the right.
PIECE = ('!cps 1/2\n!samples \'built-in\'\nplay tone = s("sine").note(9).slow(500).pan(0)\n'
         'play beat = s("bd*4, hh*16, keys*8").lpf(2000).gain(0.8).pan(1)\n')
NULL_SINK = """context.objects = [ { factory = adapter args = {
    factory.name = support.null-audio-sink node.name = "null" media.class = Audio/Sink
    audio.position = [ FL FR ] } } ]
"""


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(0.05)


class Sandbox(ExitStack):
    """A folder, and processes that can reach no sound server but those started in it."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.socket = self.folder / "player"
        self.alsa = self.folder / "alsa.conf"
        # PortAudio aborts if there is no entry at all.
        self.alsa.write_text("pcm.none { type none }\n")
        self.environment = {
            **os.environ,
            **dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME",
                             "XDG_DATA_HOME", "PIPEWIRE_RUNTIME_DIR"], str(self.folder)),
            **dict.fromkeys(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"],
                            f"unix:path={self.folder}/no-bus"),
            "PULSE_SERVER": f"unix:{self.folder}/pulse/native", "PIPEWIRE_REMOTE": "pipewire-0",
            "PULSE_SINK": "null", "PIPEWIRE_NODE": "null",
            "ALSA_CONFIG_PATH": str(self.alsa), "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1", "JACK_DEFAULT_SERVER": f"petrichor-own-{os.getpid()}"}

    def start(self, log: str, *command: object) -> subprocess.Popen[bytes]:
        """Runs until the sandbox closes. All that it prints goes to that file in the folder."""
        with (self.folder / log).open("wb") as output:
            process = subprocess.Popen([str(word) for word in command], env=self.environment,
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        self.callback(stop, process)
        return process

    def said(self, log: str) -> str:
        return (self.folder / log).read_text(errors="replace")

    def run(self, *command: object) -> str:
        return subprocess.run([str(word) for word in command], env=self.environment, text=True,
                              capture_output=True, timeout=120).stdout

    def send(self, *words: object) -> str:
        return self.run(PROGRAM, "send", "--socket", self.socket, *words)

    def play(self, *arguments: object, under: tuple[str, ...] = ()) -> subprocess.Popen[bytes]:
        player = self.start("player.txt", *under, PROGRAM, "play", "--socket", self.socket,
                            *arguments)
        wait_until(lambda: self.send("status", "--json") or player.poll() is not None, "the player")
        if player.poll() is not None:
            raise RuntimeError(self.said("player.txt"))
        return player


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def await_sink(box: Sandbox) -> None:
    wait_until(lambda: "null" in box.run("pactl", "list", "short", "sinks"), "the null sink")


def start_pulseaudio(box: Sandbox) -> str:
    """Returns the name of the ALSA plug-in that reaches it, as does start_pipewire."""
    box.start("server.txt", "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1",
              "-L", "module-native-protocol-unix",
              "-L", f"module-null-sink sink_name=null rate={RATE} format=float32le")
    await_sink(box)
    box.alsa.write_text("pcm.default { type pulse }\n")
    return "pulse"


def start_pipewire(box: Sandbox) -> str:
    """Debian cannot install PipeWire's own ALSA plug-in beside PulseAudio. So it is used if it is
    installed or PETRICHOR_PIPEWIRE_ALSA names its file, and otherwise PulseAudio's is."""
    additions = box.folder / "pipewire" / "pipewire.conf.d"
    additions.mkdir(parents=True)
    (additions / "null.conf").write_text(NULL_SINK)
    box.start("server.txt", "pipewire")
    wait_until((box.folder / "pipewire-0").exists, "PipeWire")
    # The session manager links streams to the sink, and is kept from looking for hardware.
    enabled = {"main": 'load_module("metadata") device_defaults.enable()', "bluetooth": ""}
    for part, text in enabled.items():
        (box.folder / "wireplumber" / f"{part}.lua.d").mkdir(parents=True)
        (box.folder / "wireplumber" / f"{part}.lua.d" / "90-enable-all.lua").write_text(text)
    box.start("manager.txt", "wireplumber")
    box.start("pulse.txt", "pipewire-pulse")
    await_sink(box)
    installed = Path("/usr/lib").glob("*/alsa-lib/libasound_module_pcm_pipewire.so")
    plugin = os.environ.get("PETRICHOR_PIPEWIRE_ALSA") or next(map(str, installed), "")
    box.alsa.write_text(f'pcm_type.pipewire.lib "{plugin}"\npcm.default {{ type pipewire }}\n'
                        if plugin else "pcm.default { type pulse }\n")
    return "pipewire" if plugin else "pulse"


def without_realtime() -> tuple[str, ...]:
    """Words that run a command as most users would, with no right to real-time priority."""
    return ("prlimit", "--rtprio=0",
            *(("setpriv", "--bounding-set=-sys_nice") if os.geteuid() == 0 else ()))


@contextmanager
def busy_cores(box: Sandbox) -> Iterator[None]:
    spinners = [box.start("spinner.txt", sys.executable, "-c", "while True: pass")
                for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for spinner in spinners:
            stop(spinner)


def breaks_in(box: Sandbox, seconds: float) -> int:
    """Records the sink while PIECE plays, and counts where its tone has a gap or a jump."""
    path = box.folder / "heard.raw"
    recorder = box.start("recorder.txt", "parec", "--device=null.monitor", f"--rate={RATE}",
                         "--format=float32le", "--channels=2", "--latency-msec=200", "--raw", path)
    # The first second is left out: a recorder that joins makes the server reconfigure.
    count = int((1 + seconds) * RATE)
    wait_until(lambda: path.exists() and path.stat().st_size >= 8 * count, "the recording",
               seconds + 60)
    stop(recorder)
    tone = np.fromfile(path, np.float32, 2 * count)[2 * RATE::2].astype(float)
    level = float(np.abs(tone).max())
    if level < 0.01:
        raise RuntimeError(f"the tone was not heard\n{box.said('player.txt')}")
    # Any two frames of a sine give the next.
    error = tone[2:] - 2 * np.cos(2 * np.pi * HERTZ / RATE) * tone[1:-1] + tone[:-2]
    wrong = np.flatnonzero((np.abs(error) > level / 200) | ((tone[2:] == 0) & (tone[1:-1] == 0)))
    return int(np.count_nonzero(np.diff(wrong, prepend=-RATE) > RATE // 100))
