"""CPU seconds to render on one thread, beside `scsynth -N` playing the same events.

scsynth gets its best case: blocks of 256, control-rate envelopes, onsets rounded to a block, and
for each voice one synth holding only the units that it needs. Both write 24-bit WAV at 48 kHz.
scsynth does not measure loudness, so the ratio is with `--no-meter`; the last column is without.
"""
import json
import math
import random
import subprocess
import sys
import tempfile
import time
import wave
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness import PROGRAM, children_cpu_seconds
from scsynth import (ABSOLUTE, ADD, CONTROL, DIVIDE, MULTIPLY, ROUND, Argument, Input, Signal,
                     SynthDef, message, score)

RATE, SAMPLE_RATE, SAMPLE_SECONDS = 48000, 44100, 0.5
CHANNELS = {"mono": 1, "stereo": 2}
DELAY_BUS, ROOM_BUS = 4, 6
DELAY_SECONDS, FEEDBACK = 0.375, 0.5
RUNS = 3
Controls = dict[str, Any]


@dataclass
class Workload:
    name: str
    seconds: int
    target: int
    voices: list[str]
    has_effects: bool = False


def varied(sound: str, count: int) -> str:
    return (f's("{sound}*{count}").speed("{{0.84 0.94 1 1.06 1.12 1.26 1.33}}%{count}")'
            f'.pan("{{0.1 0.3 0.5 0.7 0.9}}%{count}")')


def swept(control: str, count: int) -> str:
    return f'.{control}("{{400 650 900 1300 1800 2400 3100 4000 5200 6500 8000}}%{count}")'


ENVELOPE = ".attack(0.005).hold(0.1).release(0.5)"
# Half a second in all, so that 256 onsets a second keep 128 notes sounding.
# No two of those have one pitch, so that their level does not depend on how their phases fall.
PITCHES = " ".join(f"{index * 47 % 131 * 36 / 130 - 24:.2f}" for index in range(131))
KEYED = ('.note("{' + PITCHES + '}%256").pan("{0.1 0.3 0.5 0.7 0.9}%256")'
         '.sustain(0.4).adsr("0.005:0.1:0.6:0.1").amp(0.03)')
WORKLOADS = [
    Workload("242 filtered voices", 60, 10, [
        varied("mono", 512) + swept("cutoff", 512) + ENVELOPE + ".resonance(0.2).amp(0.03)"]),
    Workload("stereo, mixed effects", 60, 4, [
        varied("stereo", 64) + swept("hcutoff", 64) + ".shape(0.4).amp(0.03)",
        varied("stereo", 64) + swept("bandf", 64) + ".bandq(2).crush(6).amp(0.03)",
        varied("stereo", 64) + swept("cutoff", 64) + ".coarse(4).amp(0.03)",
        varied("stereo", 64) + swept("cutoff", 64) + ENVELOPE
        + ".tremolorate(6).tremolodepth(0.7).amp(0.03)"]),
    Workload("sparse, delay and reverb", 600, 4, [
        varied("mono", 2),
        varied("mono", 8) + ".hcutoff(3000).room(0.1)",
        varied("stereo", 1) + ".room(0.3)",
        varied("mono", 4) + swept("cutoff", 4) + ENVELOPE
        + f".room(0.2).delay(0.3).delaytime({DELAY_SECONDS}).delayfeedback({FEEDBACK})"], True),
    Workload("128 supersaws, ladder", 30, 12, [
        's("supersaw*256").unison(7).detune(0.3).spread(0)' + KEYED + swept("cutoff", 256)
        + ".ftype('ladder').resonance(0.1).lpenv(1.5).lpattack(0.005).lpdecay(0.2).lpsustain(0.3)"
        + ".lprelease(0.1)"]),
    Workload("128 FM notes", 60, 2, [
        's("sine*256")' + KEYED + ".fm(4).fmh(2).fmattack(0.005).fmdecay(0.2).fmsustain(0.3)"
        + ".fmrelease(0.1)"]),
]


def write_sample(path: Path, channels: int) -> None:
    """Noise, so that the level of a mix does not depend on just where its onsets fall."""
    noise = random.Random(channels)
    frames = bytearray()
    for frame in range(int(SAMPLE_RATE * SAMPLE_SECONDS)):
        seconds = frame / SAMPLE_RATE
        for _ in range(channels):
            level = noise.uniform(-0.9, 0.9) * math.exp(-4 * seconds)
            frames += round(level * 32767).to_bytes(2, "little", signed=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(frames)


def parameters_of(controls: Controls) -> dict[str, float]:
    """What the language would work out before it sent the event."""
    given = {name: float(Fraction(str(value))) for name, value in controls.items()
             if name not in ("s", "ftype")}
    if "note" in given:
        given["note"] = 440 * 2 ** ((given["note"] - 9) / 12)
    else:
        given["speed"] *= SAMPLE_RATE / RATE
    given["pan"] = 2 * given["pan"] - 1
    given.setdefault("amp", 0.4)
    if "ftype" in controls:
        given["resonance"] = 4.08 * (1 - 0.001 ** given["resonance"])
        given["lpenv"] = 2 ** given["lpenv"]
    elif "cutoff" in given:
        given["resonance"] = 0.001 ** given.get("resonance", 0)
    if "shape" in given:
        given["shape"] = 2 * given["shape"] / (1 - given["shape"])
    if "crush" in given:
        given["crush"] = 2 ** (1 - given["crush"])
    if "coarse" in given:
        given["coarse"] = RATE / given["coarse"]
    return given


def through_stages(synth: SynthDef, sound: Signal, clock: Signal | None) -> Signal:
    given = synth.parameters
    if "shape" in given:
        size = synth.one("UnaryOpUGen", sound, special=ABSOLUTE)
        driven = synth.operate(MULTIPLY, sound, synth.operate(ADD, given["shape"], 1))
        sound = synth.operate(DIVIDE, driven, synth.one("MulAdd", size, given["shape"], 1))
    if "hcutoff" in given:
        sound = synth.one("RHPF", sound, given["hcutoff"], 1)
    if "bandf" in given:
        width = synth.one("BinaryOpUGen", 1, given["bandq"], rate=CONTROL, special=DIVIDE)
        band = synth.one("BPF", sound, given["bandf"], width)
        sound = synth.operate(MULTIPLY, band, given["bandq"])
    if "crush" in given:
        sound = synth.operate(ROUND, sound, given["crush"])
    if clock:
        sound = synth.one("Latch", sound, clock)
    if "cutoff" in given:
        sound = synth.one("RLPF", sound, given["cutoff"], given["resonance"])
    return sound


def level_of(synth: SynthDef) -> Signal:
    given = synth.parameters
    level = given["amp"]
    if "attack" in given:
        level = synth.one("EnvGen", 1, level, 0, 1, 0, 0, 3, -99, -99, 1, given["attack"], 1, 0,
                          1, given["hold"], 1, 0, 0, given["release"], 1, 0, rate=CONTROL)
    if "tremolorate" in given:
        half = synth.operate(MULTIPLY, given["tremolodepth"], 0.5)
        cosine = synth.one("SinOsc", given["tremolorate"], math.pi / 2, rate=CONTROL)
        dip = synth.one("MulAdd", synth.operate(ADD, cosine, -1), half, 1, rate=CONTROL)
        level = synth.operate(MULTIPLY, level, dip)
    return level


def adsr(synth: SynthDef, gate: Signal, prefix: str, scale: Input, levels: tuple[Input, ...],
         shape: int, done: int = 0) -> Signal:
    """`levels` are its floor, its peak and where it is sustained."""
    attack, decay, release = (synth.parameters[prefix + part]
                              for part in ("attack", "decay", "release"))
    floor, peak, sustain = levels
    return synth.one("EnvGen", gate, scale, 0, 1, done, floor, 3, 2, -99, peak, attack, shape, 0,
                     sustain, decay, shape, 0, floor, release, shape, 0, rate=CONTROL)


def keyed_synth(synth: SynthDef, controls: Controls) -> SynthDef:
    given, linear, exponential, free_itself = synth.parameters, 1, 2, 2
    gate = synth.one("Line", 1, 0, given["sustain"], 0, rate=CONTROL)
    if "fm" in given:
        index = adsr(synth, gate, "fm", given["fm"], (0.001, 1, given["fmsustain"]), exponential)
        modulator = synth.one("SinOsc", synth.operate(MULTIPLY, given["note"], given["fmh"]), 0)
        sound = synth.one("SinOsc", given["note"], synth.operate(MULTIPLY, modulator, index))
        loudness = 0.5
    else:
        detune = float(Fraction(str(controls["detune"])))
        saws = [synth.one("Saw", synth.operate(MULTIPLY, given["note"],
                                               2 ** (detune * (copy / 6 - 0.5) / 12)))
                for copy in range(7)]
        saws = [synth.one("Sum4", *saws[:4]), *saws[4:]]
        sustained = parameters_of(controls)["lpenv"] ** float(Fraction(str(controls["lpsustain"])))
        cutoff = adsr(synth, gate, "lp", given["cutoff"], (1, given["lpenv"], sustained),
                      exponential)
        sound = synth.one("MoogFF", synth.one("Sum4", *saws), cutoff, given["resonance"], 0)
        loudness = 0.5
    level = adsr(synth, gate, "", synth.operate(MULTIPLY, given["amp"], loudness),
                 (0, 1, given["sustainlevel"]), linear, free_itself)
    synth.many("Out", 2, [0, *synth.many("Pan2", 2, [sound, given["pan"], level], 2)], 0)
    return synth


def voice_synth(name: str, controls: Controls) -> SynthDef:
    synth = SynthDef(name, list(parameters_of(controls)))
    if controls["s"] not in CHANNELS:
        return keyed_synth(synth, controls)
    given, channels = synth.parameters, CHANNELS[controls["s"]]
    sides = synth.many("PlayBuf", 2, [channels, given["speed"], 1, 0, 0, 2], channels)
    clock = synth.one("Impulse", given["coarse"], 0) if "coarse" in given else None
    sides = [through_stages(synth, side, clock) for side in sides]
    panner = "Pan2" if channels == 1 else "Balance2"
    sides = synth.many(panner, 2, [*sides, given["pan"], level_of(synth)], 2)
    synth.many("Out", 2, [0, *sides], 0)
    for send, bus in (("delay", DELAY_BUS), ("room", ROOM_BUS)):
        if send in given:
            sent = [synth.operate(MULTIPLY, side, given[send]) for side in sides]
            synth.many("Out", 2, [bus, *sent], 0)
    return synth


def effects_synth() -> SynthDef:
    synth = SynthDef("effects", ["unused"])
    dry, delay, room = (synth.many("In", 2, [bus], 2) for bus in (0, DELAY_BUS, ROOM_BUS))
    decay = DELAY_SECONDS * math.log(0.001) / math.log(FEEDBACK)
    echoes = [synth.one("CombN", side, DELAY_SECONDS, DELAY_SECONDS, decay) for side in delay]
    reverb = synth.many("FreeVerb2", 2, [*room, 1, 0.6, 0.5], 2)
    mix = [synth.one("Limiter", synth.one("Sum3", *parts), 0.98, 0.002)
           for parts in zip(dry, echoes, reverb)]
    synth.many("ReplaceOut", 2, [0, *mix], 0)
    return synth


def score_of(workload: Workload, piece: str, folder: Path) -> bytes:
    listed = subprocess.run([PROGRAM, "events", "-e", piece, "--json", "--cycles",
                             str(workload.seconds)], check=True, capture_output=True).stdout
    events = [json.loads(line) for line in listed.splitlines()]
    synths = [voice_synth(name, controls) for name, controls in
              {event["voice"]: event["value"] for event in events}.items()]
    setup = [message("/d_recv", synth.encoded()) for synth in [*synths, effects_synth()]]
    setup += [message("/b_allocRead", buffer, str(folder / name / "0.wav"))
              for name, buffer in CHANNELS.items()]
    if workload.has_effects:
        setup.append(message("/s_new", "effects", 1, 1, 0))
    timed = [(0.0, sent) for sent in setup]
    for number, event in enumerate(events, 2):
        settings: list[Argument] = []
        for index, value in enumerate(parameters_of(event["value"]).values()):
            settings += [index, float(value)]
        timed.append((float(Fraction(event["begin"])),
                      message("/s_new", event["voice"], number, 0, 0, *settings)))
    return score([*timed, (workload.seconds + SAMPLE_SECONDS, message("/c_set", 0, 0.0))])


def best_times(*command: object) -> tuple[float, float]:
    """The least CPU time and the least wall time of a few runs."""
    times = []
    for _ in range(RUNS):
        before, started = children_cpu_seconds(), time.monotonic()
        subprocess.run([str(word) for word in command], check=True, capture_output=True)
        times.append((children_cpu_seconds() - before, time.monotonic() - started))
    return min(cpu for cpu, _ in times), min(wall for _, wall in times)


def decibels(path: Path) -> float:
    """The level of a few seconds of a 24-bit file."""
    with path.open("rb") as file:
        file.seek(file.read(4096).index(b"data") + 8 + 6 * RATE)
        data = file.read(6 * 4 * RATE)
    values = [int.from_bytes(data[at:at + 3], "little", signed=True)
              for at in range(0, len(data), 3)]
    return 10 * math.log10(max(sum(value * value for value in values), 1) / len(values) / 2**46)


def measure(workload: Workload, folder: Path) -> None:
    piece = "!cps 1\n" + "".join(f"play v{index} = {voice}\n"
                                 for index, voice in enumerate(workload.voices))
    ours, theirs, score_path = folder / "ours.wav", folder / "theirs.wav", folder / "score.osc"
    score_path.write_bytes(score_of(workload, piece, folder))
    render = [PROGRAM, "render", "-e", piece, "--samples", folder, "--cycles", workload.seconds,
              "-o", ours, "--threads"]
    our_cpu, our_wall = best_times(*render, 1, "--no-meter")
    _, threaded_wall = best_times(*render, 2, "--no-meter")
    metered_cpu, _ = best_times(*render, 1)
    their_cpu, _ = best_times("scsynth", "-N", score_path, "_", theirs, RATE, "WAV", "int24",
                              "-o", 2, "-i", 0, "-z", 256, "-n", 4096, "-m", 65536, "-D", 0,
                              "-V", -2)
    difference = decibels(ours) - decibels(theirs)
    if abs(difference) > 1.5:
        sys.exit(f"{workload.name}: the two renders are {difference:.1f} dB apart")
    print(f"{workload.name:<26}{workload.seconds:>6}{our_cpu:>8.3f}{their_cpu:>9.3f}"
          f"{their_cpu / our_cpu:>7.1f}{workload.target:>8}{difference:>10.2f}"
          f"{our_wall / threaded_wall:>13.2f}{their_cpu / metered_cpu:>9.1f}", flush=True)


def main() -> None:
    print(f"{'workload':<26}{'length':>6}{'ours':>8}{'scsynth':>9}{'ratio':>7}{'target':>8}"
          f"{'dB apart':>10}{'on 2 threads':>13}{'metered':>9}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for bank, channels in CHANNELS.items():
            (folder / bank).mkdir()
            write_sample(folder / bank / "0.wav", channels)
        for workload in WORKLOADS:
            measure(workload, folder)


if __name__ == "__main__":
    main()
