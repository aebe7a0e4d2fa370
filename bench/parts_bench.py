"""Shows how checking part by part, by symmetry and by sweeping scale with the size of the net."""
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, ROOT, children_cpu_seconds

PROGRESS = "tokens(*.ready) + 2 * tokens(*.busy) + 3 * tokens(*.used) + 4 * tokens(*.done)"


@dataclass
class Family:
    path: str
    formula: str  # {n} is the size
    holds: bool
    sizes: tuple[int, ...]
    options: tuple[str, ...] = ()
    parameter: str = "n"
    seconds_at_1000: float | None = None


BY_PARTS = ("--reduce", "boundaries")
FAMILIES = [
    Family("examples/counter.petri", "EF tokens(bit.*.one) >= {n}", True, (10, 100, 1000),
           parameter="bits", seconds_at_1000=1),
    Family("bench/nets/ring.petri", "AG tokens(*.busy) <= 1", True, (100, 1000, 10000),
           seconds_at_1000=1),
    Family("bench/nets/ring.petri", "EF dead", False, (100, 1000, 10000), BY_PARTS),
    Family("bench/nets/buffer.petri", "EF tokens(*.full) >= {n}", True, (100, 1000, 10000),
           seconds_at_1000=1),
    Family("bench/nets/table.petri", "EF dead", True, (100, 1000, 10000), BY_PARTS),
    Family("bench/nets/workers.petri", "AG AF tokens(*.done) == {n}", True, (10, 20, 40)),
    *(Family("bench/nets/workers.petri", "AG tokens(*.busy) <= 2", True, sizes, options)
      for sizes, options in [
          ((8,), ("--reduce", "none")),
          ((8,), ("--reduce", "sweep", "--progress", PROGRESS)),
          ((8, 20, 40), ("--reduce", "symmetry")),
          ((8, 20, 40), ("--reduce", "symmetry,stubborn")),
          ((8, 20, 40), ("--reduce", "symmetry,sweep,stubborn", "--progress", PROGRESS))]),
]


def measure(family: Family, size: int) -> bool:
    """Prints one line, and returns whether the verdict is right."""
    before = children_cpu_seconds()
    done = subprocess.run(
        [PROGRAM, "check", ROOT / family.path, "-D", f"{family.parameter}={size}", "--json",
         "--under", "orders", "--ctl", family.formula.format(n=size), *family.options],
        capture_output=True, text=True, check=False, timeout=60)
    seconds = children_cpu_seconds() - before
    found = json.loads(done.stdout)["nets"][0]["properties"][0]
    right = found["holds"] is family.holds
    notes = [",".join(found["reductions"]) or "none"]
    if "most_held" in found:
        notes.append(f"{found['most_held']} held")
    if size == 1000 and family.seconds_at_1000:
        notes.append(f"target {family.seconds_at_1000} s")
    print(f"  {size:>6} {seconds:7.3f} s {found['visited']:>9} visited  {'; '.join(notes)}"
          + ("" if right else f"  WRONG: {found['holds']}"), flush=True)
    return right


def main() -> int:
    right = True
    for family in FAMILIES:
        print(Path(family.path).stem, family.formula, *family.options[:2])
        for size in family.sizes:
            right &= measure(family, size)
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
