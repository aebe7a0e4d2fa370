"""CPU time and memory to load large computed nets, and to run nets with coloured tokens."""
import os
import subprocess
import sys
import tempfile

from harness import PROGRAM, cpu_seconds_of, peak_bytes_of

TRANSITIONS = 100_000
TARGET_SECONDS = 1.0
FIRINGS = 200_000

LAST = TRANSITIONS - 1
LOADS = {
    "a loop": f"p.0 : 1\nfor i in 0..{LAST} {{ p.{{i}} -[ t.{{i}} : bd ]-> "
              f"p.{{(i + 1) % {TRANSITIONS}}} }}",
    "a ring": f"ring r(37, {TRANSITIONS}) : bd",
    "philosophers": f"""let n = {TRANSITIONS // 3 + 1}
        for i in 0..n-1 {{
          fork.{{i}} : 1
          fork.{{i}} -[ grab.{{i}} ]-> holding.{{i}}
          holding.{{i}} + fork.{{(i + 1) % n}} -[ eat.{{i}} : bd ]-> eating.{{i}}
          eating.{{i}} -[ done.{{i}} ]-> fork.{{i}} + fork.{{(i + 1) % n}}
        }}""",
    "guards and colours": f"p.0 : #60\nfor i in 0..{LAST} {{ p.{{i}}(x) -[ t.{{i}} if x < 72 + i "
                          f": (note(x).gain(0.8)) ]-> p.{{(i + 1) % {TRANSITIONS}}}(x + 1) }}",
    "a gate on it": f"ring r(37, {TRANSITIONS}) : bd\n"
                    "play v = s(\"hh\").mask(net.gate('r.0'))",
    "written out": "p0 : 1\n" + "".join(f"p{i} -[ t{i} : bd ]-> p{i + 1}\n"
                                        for i in range(TRANSITIONS)),
}

# Each fires once a grid and never repeats, so every firing is worked out.
RUNS = {
    "a counter": "p : #0\np(x) -[ t if x >= 0 : (x % 12 + 60) ]-> p(x + 1)",
    "tuples": "!timing timed\np : (0, 1/16)\n"
              "p(x, d) -[ t @(d) : (x % 12 + 60) ]-> p((x + 1, d))",
    "a join of 64": "turn : #0\nfor i in 0..63 { table : ({i}, {60 + i % 12}) }\n"
                    "turn(x) + &table(k, pitch) -[ t if k == x % 64 : (pitch) ]-> turn(x + 1)",
    "a Markov walk": "!timing event\n!conflict random\np : #60\n"
                     "p(x) -[ up w=(84 - x) : (x) ]-> p(x + 1)\n"
                     "p(x) -[ down w=(x - 48) : (x) ]-> p(x - 1)",
    "patterns": "p : #0\np(x) -[ t : (note(x % 1000).s('keys')) ]-> p(x + 1)",
}


def measure(piece: str, cycles: str) -> tuple[float, float, int]:
    """The least CPU seconds of three runs of `events`, its megabytes, and how many events."""
    results = []
    with tempfile.NamedTemporaryFile("w", suffix=".petri") as file:
        file.write(piece)
        file.flush()
        for _ in range(3):
            child = subprocess.Popen([PROGRAM, "events", file.name, "--cycles", cycles],
                                     stdout=subprocess.PIPE)
            assert child.stdout
            events = sum(1 for _ in child.stdout)
            _, status, usage = os.wait4(child.pid, 0)
            if status != 0:
                sys.exit(f"this piece failed:\n{piece[:400]}")
            results.append((cpu_seconds_of(usage), peak_bytes_of(usage) / 2**20, events))
    return min(results)


def main() -> None:
    print(f"{TRANSITIONS:,} transitions, loaded and started (target: under {TARGET_SECONDS:g} s)")
    for name, piece in LOADS.items():
        seconds, megabytes, _ = measure(piece, "1/16")
        print(f"  {name:<20}{seconds:>6.2f} s{megabytes:>6.0f} MB", flush=True)
    print(f"{FIRINGS:,} coloured firings, printed (music needs about 100 a second)")
    for name, piece in RUNS.items():
        seconds, megabytes, events = measure(piece, f"{FIRINGS}/16")
        if events != FIRINGS:
            sys.exit(f"{name}: {events} events")
        print(f"  {name:<20}{events / seconds:>12,.0f} a second{megabytes:>6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
