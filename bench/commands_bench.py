"""CPU time and peak memory of every command, on small inputs and on large ones of many shapes.

Each large input is also run at half its size, so that growth beyond the job's own shows.
Arguments pick the rows that contain all of them.
"""
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, ROOT, cpu_seconds_of, peak_bytes_of

TARGET_SECONDS = 2.0
TARGET_GROWTH = 3.0
# Below this, a ratio of two times is mostly noise.
STEADY_SECONDS = 0.1
GIVE_UP_SECONDS = 20
EXIT_BAD_INPUT = 2


@dataclass
class Workload:
    name: str
    size: int
    # Gives a piece of that size, and may leave files in the working folder.
    piece: Callable[[int], str]
    commands: list[str]


def sized(text: str) -> Callable[[int], str]:
    return lambda size: f"let size = {size}\n{text}\n"


def example(name: str) -> Callable[[int], str]:
    return lambda _: (ROOT / "examples" / f"{name}.petri").read_text()


def chain_of_feeds(size: int) -> str:
    links = (f"#petri n{i + 1}\nfeed p = n{i}.emits()\np -[ t : hh ]->\n" for i in range(size))
    return f"#petri n0\nring k(5, 16) : bd\n{''.join(links)}play last = n{size}.emits()\n"


def many_nets(size: int) -> str:
    return "".join(f"#petri n{i}\nring k({1 + i % 3}, {13 + i % 20}) : hh\n" for i in range(size))


def random_nets(size: int) -> str:
    return "".join(f"#petri n{i}\n!conflict random\np : 1\np -[ a : hh ]-> p\np -[ b w=9 ]-> p\n"
                   for i in range(size))


def deep_pattern(size: int) -> str:
    steps = [".every(3, rev)", ".sometimes(add(1))", ".late(1/64)", ".when(\"1 0\", add(2))"]
    return f"play v = note(\"60 62 [64 67] 69\"){''.join(steps[i % 4] for i in range(size))}\n"


def long_line(size: int) -> str:
    bars = (f"[{48 + i % 24} {60 + i % 7}]" for i in range(size))
    return f"play v = note(\"<{' '.join(bars)}>\")\n"


def sample_folder(banks: int, files: int) -> str:
    folder = Path(f"sounds-{banks * files}")
    with wave.open("click.wav", "wb") as click:
        click.setparams((1, 2, 44100, 0, "NONE", ""))
        click.writeframes(bytes(range(200)))
    sound = Path("click.wav").read_bytes()
    for bank in range(banks):
        (folder / f"bank{bank}").mkdir(parents=True)
        for file in range(files):
            (folder / f"bank{bank}" / f"take {file}.wav").write_bytes(sound)
    return f"!samples '{folder}'\nplay v = s(\"bank0*64\").n(irand({files}))\n"


VOICES = sized("""!samples 'built-in'
#petri drums
ring k(5, 16) : bd
for i in 0..size-1 {
  play v{i} = n("0 [2 4] <5 7> 3").add(i % 5).scale('c4:minor').s("<keys pluck bass marimba>")
    .every(3 + i % 4, rev).mask(drums.gate('k.0').not()).pan(i / size).cutoff(400 + 50 * i)
    .room(0.2).orbit(i % 4).gain(0.6)
}""")
RINGS = sized("for i in 0..size-1 { ring r.{i}(1 + i % 2, 13 + i % 20, i) : hh }")
QUEUE = sized("""for i in 0..size-1 { q : #{i} }
q(x) -[ even if x % 2 == 0 : (48 + x % 24) ]-> q(x)
q(x) -[ rare if x % 97 == 5 and x % 2 == 1 : (72 + x % 12) ]-> q(x)""")
GROWING = sized("c : #0\nc(x) -[ make ]-> c(x + 1) + 2*q(x)\nq(x) -[ use : (48 + x % 24) ]->")
SPARSE = sized("""!samples 'built-in'
play v = s("<bell ~ ~ ~ ~ ~ ~ ~>").room(0.4).delay(0.3)""")
LOOP = sized("p.0 : 1\nfor i in 0..size-1 { p.{i} -[ t.{i} : hh ]-> p.{(i + 1) % size} }")
TABLE = sized("""for i in 0..size-1 {
  fork.{i} : 1
  fork.{i} + fork.{(i + 1) % size} -[ eat.{i} ]-> eating.{i}
  eating.{i} -[ done.{i} ]-> fork.{i} + fork.{(i + 1) % size}
}
-[ eat.0 : hh ]->""")
VARIANTS = sized("""p.0 : 1
for i in 0..size-1 {
  p.{i} -[ a.{i} : hh ]-> p.{(i + 1) % size}
  p.{i} -[ b.{i} : sd ]-> p.{(i + 1) % size}
}""")
FORKS = sized("""p.0 : 1
for i in 0..size-1 {
  p.{i} -[ split.{i} : hh ]-> l.{i} + r.{i}
  l.{i} + r.{i} -[ join.{i} ]-> p.{(i + 1) % size}
}""")
STAR = sized("floor : 1\n!conflict round-robin\n"
             "for i in 0..size-1 { floor -[ take.{i} : hh ]-> solo.{i} -[ give.{i} ]-> floor }")
TANGLE = sized("""for i in 0..size-1 {
  p.{i} : {i % 2}
  p.{i} + p.{(i * 7 + 3) % size} -[ t.{i} : hh ]-> p.{(i * 13 + 5) % size} + p.{(i + 1) % size}
}""")
PIPE = sized("""for i in 0..size-1 {
  free.{i} : 1
  full.{i} + free.{(i + 1) % size} -[ move.{i} ]-> free.{i} + full.{(i + 1) % size}
}
free.0 -[ fill : hh ]-> full.0
full.{size - 1} -[ drain ]-> free.{size - 1}""")
LISTENERS = sized("""for i in 0..size-1 {
  ring r.{i}(1, 13 + i % 20, i) : hh
  play v{i} = net.only('r.{i}.*').emits().pan(net.gate('r.{i}.0'))
}""")
GATES = sized("""p.0 : 1
for i in 0..size-1 {
  p.{i} -[ t.{i} ]-> p.{(i + 1) % size}
  play v{i} = s("hh*16").mask(net.gate('p.{i}'))
}""")
SUSTAINED = sized("!timing timed\n-[ hold @{size / 16} overlap : #60 ]-> done")
CLOCKS = sized("""!timing timed
on : 1
for i in 0..size-1 {
  p.{i} : 1
  p.{i} + &on -[ t.{i} @{2 + i / size} : hh ]-> p.{i}
}""")
FEEDS = sized("""for i in 0..size-1 {
  feed p.{i} = s("<hh ~ ~ ~>").late(i / size)
  p.{i} -[ t.{i} ]-> all
}
4*all -[ sound : hh ]->""")
ECHOES = sized("""#petri walk
!conflict random
p : 1
p -[ a : hh ]-> p
p -[ b w=30 ]-> p
for i in 0..size-1 { play v{i} = walk.emits().early(i * 16) }""")
CLAIMS = sized("""p.0 : 1
for i in 0..size-1 {
  p.{i} -[ t.{i} : hh ]-> p.{(i + 1) % size}
  !check AG EF marked(p.{i})
}""")
RAMPS = sized("""!conflict random
heat : 0 ^8
-[ warm ]-> heat
heat -[ cool ]->
play v = s("hh*16").cutoff(net.level('heat', 'smooth').rangex(200, 4000))""")

EVENTS = "events in.petri --cycles 16"
TIMELINE = "timeline in.petri --cycles 4"
WAV = "render in.petri -o out.wav --cycles 4"
MIDI = "render in.petri -o out.mid --cycles 16"
CHECK = "check in.petri"
PNML = ["convert in.petri -o out.pnml", "convert out.pnml -o back.petri"]
ROLL = "draw in.petri --roll --cycles 4 -o out.svg"
DRAWINGS = ["draw in.petri -o out.svg", "draw in.petri --states -o out.svg", ROLL]
SAMPLES = ["samples --samples sounds-SIZE", "samples --samples sounds-SIZE bank0", WAV]

WORKLOADS = [
    Workload("first.petri", 0, example("first"),
             ["--version", "functions", "samples", EVENTS, TIMELINE, WAV, MIDI, CHECK, *DRAWINGS]),
    Workload("markov.petri", 0, example("markov"),
             [CHECK, "render in.petri -o endless.wav"]),
    Workload("trading.petri", 0, example("trading"),
             [CHECK, "render in.petri -o endless.wav"]),
    Workload("{} cycles of techno.petri", 16, example("techno"),
             [f"render in.petri -o out.{kind} --cycles SIZE"
              for kind in ("wav", "flac", "ogg", "mid", "wav --stems")]),
    Workload("markov.petri at cycle {}", 20_000, example("markov"), [f"{EVENTS} --from SIZE"]),
    Workload("{} sparse cycles, 2 s each", 1800, SPARSE,
             [f"render in.petri -o out.wav --cycles SIZE --format {bits}" for bits in (24, 16)]),
    Workload("{} voices", 60, VOICES, [EVENTS, WAV, f"{WAV} --stems", MIDI, ROLL]),
    Workload("{} rings", 2000, RINGS, [EVENTS, TIMELINE, WAV, MIDI, CHECK, *PNML]),
    Workload("{} rings", 100, RINGS, DRAWINGS),
    Workload("{} nets", 1000, many_nets, [EVENTS, TIMELINE, WAV, CHECK]),
    Workload("{} random nets", 200, random_nets, [f"{EVENTS} --from 100", WAV, CHECK]),
    Workload("a chain of {} feeds", 100, chain_of_feeds, [EVENTS, TIMELINE, WAV, CHECK]),
    Workload("a queue of {} colours", 10_000, QUEUE, [EVENTS, WAV]),
    Workload("a queue of {} colours", 1000, QUEUE, [CHECK]),
    Workload("a queue growing for {} cycles", 4000, GROWING,
             ["events in.petri --cycles SIZE", WAV]),
    Workload("{} voices, each of a ring", 500, LISTENERS, [EVENTS, WAV, ROLL]),
    Workload("{} voices, each gated", 500, GATES, [EVENTS, WAV, "render in.petri -o out.mid"]),
    Workload("{} overlapping firings", 4000, SUSTAINED, ["events in.petri --cycles 1000", CHECK]),
    Workload("{} unequal clocks", 1000, CLOCKS, [EVENTS, WAV, CHECK]),
    Workload("{} feeds into one net", 200, FEEDS, [EVENTS, WAV, CHECK]),
    Workload("{} voices far apart in a run", 100, ECHOES, [EVENTS, WAV]),
    Workload("a ramp for {} cycles", 2000, RAMPS, ["events in.petri --cycles SIZE"]),
    Workload("{} claims", 500, CLAIMS, [CHECK]),
    Workload("a pattern {} calls deep", 24, deep_pattern, [EVENTS, WAV]),
    Workload("a line of {} bars", 10_000, long_line,
             ["events in.petri --cycles SIZE", "render in.petri -o out.mid --cycles SIZE"]),
    *(Workload(name, 4000, piece, ["events in.petri --cycles 64", WAV, CHECK, *PNML])
      for name, piece in [("a loop of {}", LOOP), ("{} philosophers", TABLE),
                          ("{} pairs of variants", VARIANTS), ("{} forks and joins", FORKS),
                          ("{} rivals for a token", STAR), ("a tangle of {}", TANGLE),
                          ("a pipeline of {}", PIPE)]),
    Workload("{} samples in banks of 10", 10_000, lambda n: sample_folder(n // 10, 10), SAMPLES),
    Workload("{} samples in one bank", 10_000, lambda n: sample_folder(1, n), SAMPLES),
]


def limit_child() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (GIVE_UP_SECONDS, GIVE_UP_SECONDS))


def measure(command: str, size: int) -> tuple[float, float, str]:
    """CPU seconds, peak megabytes, and what went wrong if anything did."""
    with tempfile.TemporaryFile("w+") as said:
        child = subprocess.Popen([PROGRAM, *shlex.split(command.replace("SIZE", str(size)))],
                                 stdout=subprocess.DEVNULL, stderr=said, preexec_fn=limit_child)
        _, status, usage = os.wait4(child.pid, 0)
        code = os.waitstatus_to_exitcode(status)
        said.seek(0)
        errors = [line.strip() for line in said if "error" in line]
    refused = code == EXIT_BAD_INPUT and "endless" not in command
    trouble = f"signal {-code}" if code < 0 else "".join(errors[:1]) or "refused" if refused else ""
    return cpu_seconds_of(usage), peak_bytes_of(usage) / 2**20, trouble


def sweep(workload: Workload, commands: list[str]) -> bool:
    """Prints a row for each command, and says whether all of them ran."""
    results = []
    for size in sorted({workload.size // 2, workload.size}):
        Path("in.petri").write_text(workload.piece(size))
        results.append([measure(command, size) for command in commands])
    name = workload.name.format(f"{workload.size:,}")
    for command, half, (seconds, megabytes, trouble) in zip(commands, results[0], results[-1]):
        growth = seconds / half[0] if workload.size and seconds >= STEADY_SECONDS else 0
        missed = seconds > TARGET_SECONDS or growth > TARGET_GROWTH
        shown = command.replace(" in.petri", "").replace("-o ", "")
        print(f"{shown.replace('SIZE', str(workload.size)):<42}{name:<34}{seconds:>7.3f} s"
              f"{megabytes:>6.0f} MB", f"{growth:>5.1f}x" if growth else "",
              trouble or ("missed" if missed else ""), flush=True)
    return not any(trouble for _, _, trouble in results[-1])


def main() -> int:
    print(f"Targets: each under {TARGET_SECONDS:g} s of CPU, and at most {TARGET_GROWTH:g}x the "
          "time of an input half the size.\nMemory is never shown as less than this script's own.")
    ran = True
    for workload in WORKLOADS:
        commands = [command for command in workload.commands
                    if all(word in f"{command} {workload.name}" for word in sys.argv[1:])]
        if commands:
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                ran &= sweep(workload, commands)
                os.chdir(ROOT)
    return int(not ran)


if __name__ == "__main__":
    sys.exit(main())
