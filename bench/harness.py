"""What the benchmarks share: the program to time, and what a process has used."""
import os
import resource
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("PETRICHOR", str(ROOT / "build" / "petrichor"))


def cpu_seconds_of(usage: resource.struct_rusage) -> float:
    return usage.ru_utime + usage.ru_stime


def peak_bytes_of(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def children_cpu_seconds() -> float:
    """The total of every child that has been waited for."""
    return cpu_seconds_of(resource.getrusage(resource.RUSAGE_CHILDREN))
