"""Enumerates the same state spaces with `check --count` and with Spin, each on one thread.

Spin gets the plainest fast model: one process, one d_step for each transition, the narrowest type
for each place, and a stack and hash table sized for the known answer. Compiling is not timed.
Names given as arguments choose among the nets.
"""
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from harness import PROGRAM, ROOT, cpu_seconds_of, peak_bytes_of

CORPUS_NETS = ["Kanban-PT-00005", "FMS-PT-00005", "Peterson-PT-3", "SharedMemory-PT-000010",
               "GPPP-PT-C0001N0000000010", "TCPcondis-PT-05", "HouseConstruction-PT-00005"]


@dataclass
class Net:
    tokens: dict[str, int] = field(default_factory=dict)
    inputs: dict[str, Counter[str]] = field(default_factory=dict)
    outputs: dict[str, Counter[str]] = field(default_factory=dict)


def read_pnml(path: Path) -> Net:
    root, net = ElementTree.parse(path), Net()
    for place in root.findall(".//{*}page/{*}place"):
        net.tokens[place.attrib["id"]] = int(place.findtext("{*}initialMarking/{*}text", "0"))
    for transition in root.findall(".//{*}transition"):
        net.inputs[transition.attrib["id"]] = Counter()
        net.outputs[transition.attrib["id"]] = Counter()
    for arc in root.findall(".//{*}arc"):
        source, target = arc.attrib["source"], arc.attrib["target"]
        weight = int(arc.findtext("{*}inscription/{*}text", "1"))
        if source in net.tokens:
            net.inputs[target][source] += weight
        else:
            net.outputs[source][target] += weight
    return net


def promela(net: Net, most: dict[str, int]) -> str:
    names = {place: f"p{index}" for index, place in enumerate(net.tokens)}
    lines = [f"unsigned {names[place]} : {max(most[place].bit_length(), 1)} = {count};"
             if most[place] <= 1 or most[place] > 255 else f"byte {names[place]} = {count};"
             for place, count in net.tokens.items()]
    lines += ["active proctype net() {", "do"]
    for transition, inputs in net.inputs.items():
        change = Counter(net.outputs[transition])
        change.subtract(inputs)
        guard = " && ".join(f"{names[place]} >= {weight}" for place, weight in inputs.items())
        effect = "; ".join(f"{names[place]} = {names[place]} + ({amount})"
                           for place, amount in change.items() if amount)
        lines.append(f":: d_step {{ {guard or 'true'} -> {effect or 'skip'} }}")
    return "\n".join([*lines, "od", "}", ""])


def measure(command: list[str], folder: Path) -> tuple[str, float, int]:
    """Runs a command for its output, its CPU seconds and its peak bytes."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    return output, cpu_seconds_of(usage), peak_bytes_of(usage)


def run_spin(model: Path, markings: int, folder: Path) -> tuple[float, int]:
    report = subprocess.run([PROGRAM, "check", str(model), "--json"], capture_output=True,
                            check=True)
    bounds = json.loads(report.stdout)["nets"][0]["orders"]["bounds"]
    net = read_pnml(model)
    # Places are listed in the file's order.
    most = {place: bound["max"] for place, bound in zip(net.tokens, bounds.values(), strict=True)}
    (folder / "net.pml").write_text(promela(net, most))
    subprocess.run(["spin", "-o2", "-a", "net.pml"], cwd=folder, check=True, capture_output=True)
    subprocess.run(["cc", "-O2", "-w", "-DNOREDUCE", "-DSAFETY", "-o", "pan", "pan.c"], cwd=folder,
                   check=True)
    output, seconds, peak = measure(
        ["./pan", "-E", "-n", f"-m{markings + 1}", f"-w{markings.bit_length() + 1}"], folder)
    stored = re.search(r"(\d+) states, stored", output)
    assert stored and int(stored[1]) == markings, output
    return seconds, peak


def compare(name: str, model: Path, folder: Path) -> float:
    # Peak memory is inherited across exec, so a small program stands between Python and ours.
    output, seconds, _ = measure(
        ["/usr/bin/time", "-f", "%M", "-o", "peak", PROGRAM, "check", str(model), "--count",
         "--reduce", "none", "--threads", "1", "--json"], folder)
    peak = int((folder / "peak").read_text()) * 1024
    markings = json.loads(output)["nets"][0]["orders"]["markings"]
    spin_seconds, spin_peak = run_spin(model, markings, folder)
    print(f"{name:28}{markings:>10}{seconds:>9.2f}{spin_seconds:>9.2f}"
          f"{spin_seconds / seconds:>8.1f}{peak / markings:>12.1f}{spin_peak / markings:>9.1f}",
          flush=True)
    return spin_seconds / seconds


def main() -> None:
    if not shutil.which("spin"):
        print("skipped: Spin is not installed")
        return
    corpus = os.environ.get("PETRICHOR_CORPUS")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        models = {"philosophers-16": folder / "philosophers.pnml"}
        if not sys.argv[1:] or "philosophers-16" in sys.argv:
            piece = ROOT / "tests" / "pieces" / "philosophers.petri"
            subprocess.run([PROGRAM, "convert", str(piece), "-D", "n=16",
                            "-o", str(models["philosophers-16"])], check=True)
        if corpus:
            nets = Path(corpus).resolve() / "pnml"
            models |= {name: nets / f"{name}.pnml" for name in CORPUS_NETS}
        else:
            print("PETRICHOR_CORPUS is not set, so there is only one net")
        print(f"{'net':28}{'markings':>10}{'CPU s':>9}{'Spin s':>9}{'ratio':>8}"
              f"{'B/marking':>12}{'Spin B':>9}")
        ratios = [compare(name, model, folder) for name, model in models.items()
                  if name in sys.argv[1:] or not sys.argv[1:]]
    print(f"geometric mean {math.prod(ratios) ** (1 / len(ratios)):.1f}, least {min(ratios):.1f}")
    print("targets: geometric mean 10, least 4; 24 B/marking on philosophers, Kanban and FMS")


if __name__ == "__main__":
    main()
