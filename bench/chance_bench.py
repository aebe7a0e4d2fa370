"""Times odds, kept rules and takes: on the examples, and on a million states."""
import json
import os
import subprocess
import time

from harness import PROGRAM, ROOT, cpu_seconds_of, peak_bytes_of

WANDER = ROOT / "bench" / "nets" / "wander.petri"
JOURNEY = ROOT / "examples" / "journey.petri"


def measure(*words: object) -> tuple[str, float, float]:
    """What it prints, its CPU seconds and its peak megabytes."""
    with subprocess.Popen([PROGRAM, *map(str, words)], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return output, cpu_seconds_of(usage), peak_bytes_of(usage) / 1e6


def time_examples() -> None:
    print("Milliseconds by the wall clock, the least of three (target 50)")
    print(f"  {'':16}{'check':>8}{'--odds':>8}")
    for piece in sorted((ROOT / "examples").glob("*.petri")):
        row = ""
        for options in ("", "--odds"):
            times = []
            for _ in range(3):
                start = time.perf_counter()
                measure("check", piece, *options.split())
                times.append(time.perf_counter() - start)
            row += f"{1000 * min(times):8.0f}"
        print(f"  {piece.stem:16}{row}")


def time_million() -> None:
    print("A million states (target 5 s and 500 MB)")
    for form in ("climbs", "restarts", "wanders"):
        output, seconds, megabytes = measure("check", WANDER, "-D", f"form='{form}'", "--odds",
                                             "--json")
        how = "sampled" if json.loads(output)["nets"][0]["odds"]["sampled"] else "solved"
        print(f"  odds of a walk that {form:9} {seconds:5.2f} s {megabytes:4.0f} MB  {how}")
    _, seconds, megabytes = measure("events", WANDER, "-D", "form='kept'")
    print(f"  {'two rules to keep':29} {seconds:5.2f} s {megabytes:4.0f} MB")


def time_takes() -> None:
    output, seconds, _ = measure("takes", JOURNEY, "--where", "length == 13", "--count", 20000)
    tried = int(output.splitlines()[-1].split()[0]) + 1
    print(f"Takes of journey.petri: {tried / seconds:,.0f} seeds a second (target 20,000)")


if __name__ == "__main__":
    time_examples()
    time_million()
    time_takes()
