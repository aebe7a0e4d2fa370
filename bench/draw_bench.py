"""Times `draw` on nets of 200 nodes, and what drawing costs the commands that draw nothing.

Graphviz and libmicrohttpd are opened only when needed. The yardstick for start-up is the same
command with them loaded first, as linking them would have it.
"""
import ctypes.util
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import PROGRAM, ROOT, children_cpu_seconds

LAYOUTS = ["auto", "ring", "force", "layered", "orthogonal"]
LIBRARIES = ["gvc", "microhttpd"]
TARGET_SECONDS = 1.0
PATIENCE_SECONDS = 8


def philosophers() -> Iterator[str]:
    for seat in range(33):
        left, right = f"fork.{seat}", f"fork.{(seat + 1) % 33}"
        yield f"{left} : 1\n{left} -[ grab.{seat} ]-> holding.{seat}"
        yield f"holding.{seat} + {right} -[ eat.{seat} ]-> eating.{seat}"
        yield f"eating.{seat} -[ done.{seat} ]-> {left} + {right}"


def tangle(arcs_each_way: int) -> Iterator[str]:
    chance = random.Random(arcs_each_way)
    for step in range(100):
        inputs, outputs = ({f"p{place}" for place in [first, *chance.sample(range(100),
                                                                            arcs_each_way - 1)]}
                           for first in (step, (step + 1) % 100))
        yield f"{' + '.join(sorted(inputs))} -[ t{step} ]-> {' + '.join(sorted(outputs))}"


SHAPES = {
    "one ring": ["ring kick(37, 100) : bd"],
    "ten rings": [f"ring r{ring}(3, 10) : bd" for ring in range(10)],
    "tree": [f"p{step // 2} -[ t{step} ]-> p{step + 1}" for step in range(100)],
    "star": [f"hub -[ t{step} ]-> p{step}" for step in range(100)],
    "mesh": [f"p{step} + p{(step + 10) % 100} -[ t{step} ]-> p{(step + 1) % 100}"
             for step in range(100)],
    "philosophers": list(philosophers()),
    "400 random arcs": list(tangle(2)),
    "800 random arcs": list(tangle(4)),
}


def cpu_seconds(arguments: list[str], environment: dict[str, str] | None = None) -> float:
    before = children_cpu_seconds()
    try:
        subprocess.run([PROGRAM, *arguments], capture_output=True, check=True, env=environment,
                       timeout=PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        return float("inf")
    return children_cpu_seconds() - before


def time_drawing(folder: Path) -> None:
    print(f"CPU seconds to draw about 200 nodes; the target is {TARGET_SECONDS:g}")
    print(f"{'':16}" + "".join(f"{layout:>12}" for layout in LAYOUTS))
    for name, lines in SHAPES.items():
        piece = folder / "net.petri"
        piece.write_text("\n".join(lines) + "\n")
        times = [cpu_seconds(["draw", str(piece), "--layout", layout, "-o", "-"])
                 for layout in LAYOUTS]
        print(f"{name:16}" + "".join(f"{seconds:12.3f}" for seconds in times)
              + ("" if max(times) <= TARGET_SECONDS else "  MISSED"), flush=True)


def time_start_up() -> None:
    piece = str(ROOT / "examples" / "first.petri")
    libraries = [str(ctypes.util.find_library(name)) for name in LIBRARIES]
    print("\nCPU milliseconds, median of 40; the target is to load neither library")
    print(f"{'':16}{'as it is':>12}{'if linked':>12}{'loaded':>12}")
    for command in (["--version"], ["events", piece, "--cycles", "1"], ["check", piece]):
        times = [statistics.median(cpu_seconds(command, {**os.environ, "LD_PRELOAD": preload})
                                   for _ in range(40)) for preload in ("", " ".join(libraries))]
        log = subprocess.run([PROGRAM, *command], capture_output=True, text=True, check=True,
                             env={**os.environ, "LD_DEBUG": "files"}).stderr
        loaded = [name for name in libraries if name in log]
        print(f"{command[0]:16}" + "".join(f"{1000 * seconds:12.1f}" for seconds in times)
              + f"{' '.join(loaded) or 'neither':>12}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        time_drawing(Path(temporary))
    if sys.platform == "linux":
        time_start_up()
