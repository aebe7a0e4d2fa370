"""Against a real SuperDirt on a JACK dummy server: how far its onsets are from the sampler's,
whether extreme controls silence it, and whether every voice of every example sounds.

PETRICHOR_SUPERDIRT names a folder that holds the SuperDirt, Vowel and Dirt-Samples quarks. sclang
listens on every interface, so all this runs in a network namespace of its own.
Usage: superdirt_bench.py [onsets] [controls] [examples]"""
import json
import os
import socket
import subprocess
import sys
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness import PROGRAM, ROOT
from sound_servers import RATE, Sandbox, stop, wait_until

Frames = NDArray[np.float64]
DIRT = ["SuperCollider:out_1", "SuperCollider:out_2"]
SAMPLER = ["petrichor:out_1", "petrichor:out_2"]
ADDRESS = "127.0.0.1:57120"
AUDIBLE = 0.002
STARTUP = """s.options.numBuffers = 1024 * 16; s.options.memSize = 8192 * 32;
s.options.numWireBufs = 2048; s.options.maxNodes = 1024 * 32; s.options.zeroConf = false;
s.waitForBoot {{
    ~dirt = SuperDirt(2, s);
    ~dirt.loadSoundFiles("{quarks}/Dirt-Samples/*");
    ~dirt.loadSoundFiles("{own}/*");
    s.sync;
    ~dirt.start(57120, 0 ! 12);
    s.sync;
    "ready to play".postln;
}};
"""


@contextmanager
def superdirt(quarks: Path, period: int) -> Iterator[Sandbox]:
    """Stock, but for two more banks: `tick`, a single loud frame, and `kitsaw`, from the kit."""
    with Sandbox() as box:
        own = box.folder / "samples"
        (own / "tick").mkdir(parents=True)
        with wave.open(str(own / "tick" / "0.wav"), "wb") as tick:
            tick.setparams((1, 2, RATE, 0, "NONE", ""))
            tick.writeframes(bytes(200) + b"\xff\x7f" + bytes(2000))
        box.run(PROGRAM, "samples", "--export", box.folder / "kit")
        (box.folder / "kit" / "saw").rename(own / "kitsaw")
        box.environment["QT_QPA_PLATFORM"] = "offscreen"
        box.environment["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # or sclang will not start as root
        box.start("jack.txt", "jackd", "-n", box.environment["JACK_DEFAULT_SERVER"], "-d", "dummy",
                  "-r", RATE, "-p", period)
        wait_until(lambda: "system:playback_1" in box.run("jack_lsp"), "JACK")
        classes = box.folder / "classes.yaml"
        classes.write_text(json.dumps(
            {"includePaths": [str(quarks / "SuperDirt"), str(quarks / "Vowel")]}))
        script = box.folder / "start.scd"
        script.write_text(STARTUP.format(quarks=quarks, own=own))
        box.start("sclang.txt", "sclang", "-l", classes, script)
        box.callback(quit_server)
        try:
            wait_until(lambda: "ready to play" in box.said("sclang.txt"), "SuperDirt", 90)
        except RuntimeError:
            sys.exit(f"SuperDirt did not start:\n{box.said('sclang.txt')[-2000:]}")
        yield box


def quit_server() -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        sender.sendto(b"/quit\0\0\0,\0\0\0", ("127.0.0.1", 57110))
    time.sleep(0.5)


def record(box: Sandbox, seconds: int, ports: list[str], *command: object) -> Frames:
    """Sends the player the command, if any, once recording has begun."""
    path = box.folder / "heard.wav"
    recorder = box.start("recorder.txt", "jack_rec", "-f", path, "-d", seconds, "-b", 16,
                         "-B", 1 << 18, *ports)
    if command:
        wait_until(lambda: "jackrec" in box.run("jack_lsp") or recorder.poll() is not None, "it")
        box.send(*command)
    recorder.wait(seconds + 60)
    with wave.open(str(path)) as heard:
        frames = np.frombuffer(heard.readframes(heard.getnframes()), np.int16)
    return frames.reshape(-1, len(ports)) / 32768


def rises(channel: Frames) -> Frames:
    loud = np.flatnonzero(np.abs(channel) > 0.05)
    return loud[np.diff(loud, prepend=-RATE) > RATE // 20] * (1000 / RATE)


def onsets(box: Sandbox, period: int) -> None:
    # scsynth's own clock takes some seconds to settle.
    time.sleep(10)
    player = box.play("-e", 's("tick*3")', "--cps", 1, "--samples", box.folder / "samples",
                      "--dirt", ADDRESS, "--sampler", "--latency", 0.25)
    frames = record(box, 20, [DIRT[0], SAMPLER[0]])
    stop(player)
    theirs, ours = rises(frames[:, 0]), rises(frames[:, 1])[1:-1]
    gaps = np.array([theirs[np.abs(theirs - onset).argmin()] - onset for onset in ours])
    print(f"period {period:4}: over {len(gaps)} onsets SuperDirt is later by a median of "
          f"{np.median(gaps):+.2f} ms, from {gaps.min():+.2f} to {gaps.max():+.2f} "
          f"(target within 2, which {np.sum(np.abs(gaps) <= 2)} are); "
          f"JACK had {box.said('jack.txt').count('XRun')} xruns")


def controls(box: Sandbox) -> None:
    for piece in ['s("sd*4").shape(1)', 's("sd*4").lpf(24000)', 's("sd*4").lpf(99999).lpq(0.3)',
                  's("hh*4").hpf(24000)', 's("hh*4").bpf(24000)', 'note(2).n(7)', 'note(9)',
                  's("kitsaw").note(9).legato(1)']:
        player = box.play("-e", piece, "--cps", 1, "--dirt", ADDRESS)
        time.sleep(1.5)
        sound = record(box, 1, DIRT)[:, 0]
        stop(player)
        print(f"{piece:32} peak {np.abs(sound).max():.4f}, strongest at "
              f"{np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound):.0f} Hz")


def first_onsets(example: Path) -> dict[str, Fraction]:
    """Each voice's first note that is not turned right down."""
    found: dict[str, Fraction] = {}
    for line in subprocess.check_output([PROGRAM, "events", str(example), "--cycles", "128",
                                         "--json"], text=True).splitlines():
        event = json.loads(line)
        if not isinstance(event["value"], dict) or event["value"].get("gain", 1) >= 0.4:
            found.setdefault(event["voice"], Fraction(event["begin"]))
        else:
            found.setdefault(event["voice"] + " ", Fraction(event["begin"]))
    return {voice.strip(): found.get(voice.strip(), begin) for voice, begin in found.items()}


def examples(box: Sandbox) -> None:
    """Each voice is soloed at its first note, once all else has died away."""
    for example in sorted((ROOT / "examples").glob("*.petri")):
        player = box.play(example, "--dirt", ADDRESS, "--latency", 0.2)
        heard = []
        for voice, begin in first_onsets(example).items():
            for command in ("pause",), ("unsolo",), ("solo", voice), ("seek", begin):
                box.send(*command)
            wait_until(lambda: np.abs(record(box, 1, DIRT + SAMPLER)).max() < AUDIBLE / 4, "quiet")
            peaks = np.abs(record(box, 2, DIRT + SAMPLER, "resume")).max(axis=0)
            where = [name for name, peak in (("SuperDirt", peaks[:2]), ("sampler", peaks[2:]))
                     if peak.max() > AUDIBLE]
            heard.append(f"{voice} ({' and '.join(where) or 'SILENT'})")
        stop(player)
        print(f"{example.stem}: {', '.join(heard)}", flush=True)
        if "warning" in box.said("player.txt"):
            print(box.said("player.txt"))
    print("sounds that SuperDirt was sent and lacked: "
          f"{box.said('sclang.txt').count('no synth or sample named')} (target 0)")


def main() -> None:
    quarks = os.environ.get("PETRICHOR_SUPERDIRT")
    if not quarks:
        print("skipped: PETRICHOR_SUPERDIRT is not set")
        return
    if sys.argv[1:2] != ["--inside"]:
        os.execvp("unshare", ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else []),
                              sys.executable, "-B", __file__, "--inside", *sys.argv[1:]])
    if [name for _, name in socket.if_nameindex() if not name.startswith(("lo", "sit", "tunl"))]:
        sys.exit("this is not a network namespace of our own")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    parts = sys.argv[2:] or ["onsets", "controls", "examples"]
    for period in (256, 2048) if "onsets" in parts else ():
        with superdirt(Path(quarks).resolve(), period) as box:
            onsets(box, period)
    if {"controls", "examples"} & set(parts):
        with superdirt(Path(quarks).resolve(), 1024) as box:
            for part in controls, examples:
                if part.__name__ in parts:
                    part(box)


if __name__ == "__main__":
    main()
