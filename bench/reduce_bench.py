"""Times yes-or-no questions on nets too large to enumerate, and on the corpus's contest nets.

Times are CPU seconds of the whole command. It fails if any verdict is wrong or missing.
"""
import importlib
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import PROGRAM, ROOT, children_cpu_seconds

sys.path.insert(0, str(ROOT / "tests" / "support"))
known_answers = importlib.import_module("known_answers")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    before = children_cpu_seconds()
    result = work()
    return children_cpu_seconds() - before, result


def ask_philosophers(count: int, polite: bool, *options: str) -> Any:
    return known_answers.check(PROGRAM, ROOT / "tests" / "pieces" / "philosophers.petri",
                               "-D", f"n={count}", "-D", f"polite={str(polite).lower()}",
                               "--under", "orders", *options)


def deadlock_seconds(count: int, polite: bool) -> float:
    runs = [timed(partial(ask_philosophers, count, polite, "--deadlock")) for _ in range(5)]
    assert all(report["orders"]["can_deadlock"] is not polite for _, report in runs)
    return sorted(seconds for seconds, _ in runs)[2]


def philosophers() -> None:
    for name, polite, target in (("naive", False, 0.03), ("polite", True, 0.3)):
        small, large = deadlock_seconds(1000, polite), deadlock_seconds(10000, polite)
        print(f"{name} philosophers, --deadlock: 1,000 in {small:.3f} s (target {target}); "
              f"10,000 in {large:.3f} s, {large / small:.1f} times as long (target 20)")
        for count in (10, 100):
            report = ask_philosophers(count, polite, "--deadlock", "--reduce", "stubborn")
            print(f"  {count} with --reduce stubborn: {report['orders']['visited']} markings "
                  f"(target {2 * count * count - 2 * count + 2})")
    exclusion = " & ".join(f"!(marked(eating.{i}) & marked(eating.{i + 1}))" for i in range(199))
    for name, count, formula in (("no two neighbours eat", 200, f"AG ({exclusion})"),
                                 ("one can always eat again", 1000, "AG EF marked(eating.0)"),
                                 ("half can eat at once", 1000, "EF tokens(eating.*) >= 400"),
                                 ("at most half eat", 1000, "AG tokens(eating.*) <= 500")):
        seconds, report = timed(partial(ask_philosophers, count, True, "--ctl", formula,
                                        "--memory", "500"))
        answer, = report["properties"]
        assert answer["holds"] is True
        print(f"{count} polite philosophers, {name}: {answer['holds']} in {seconds:.3f} s, by",
              ", ".join(answer["reductions"]))


def deadlocks(folder: Path) -> int:
    times, wrong = {}, 0
    for row in known_answers.rows(folder):
        times[row["file"]], report = timed(
            partial(known_answers.check, PROGRAM, folder / row["file"], "--deadlock"))
        if known_answers.cell(report["orders"]["can_deadlock"]) != row["deadlock"]:
            print(f"  {row['file']}: {report['orders']['can_deadlock']}")
            wrong += 1
    print(f"--deadlock: {len(times) - wrong} of {len(times)} nets match (target all), "
          f"in {sum(times.values()):.1f} s; slowest:", slowest(times))
    return wrong


def formulas(folder: Path) -> int:
    times, right, rows = {}, 0, known_answers.rows(folder)
    for name in sorted({row["formula_file"] for row in rows}):
        times[name], (count, mistakes) = timed(
            partial(known_answers.compare_formulas, PROGRAM, folder, name))
        right += count
        for mistake in mistakes:
            print(f"  {mistake}")
    print(f"--props: {right} of {len(rows)} formulas match (target 500, each within 10 s), "
          f"in {sum(times.values()):.1f} s; slowest files of 16:", slowest(times))
    return len(rows) - right


def slowest(times: dict[str, float]) -> str:
    return ", ".join(f"{name} {times[name]:.2f} s"
                     for name in sorted(times, key=lambda name: -times[name])[:3])


def main() -> int:
    philosophers()
    corpus = os.environ.get("PETRICHOR_CORPUS")
    if not corpus:
        print("PETRICHOR_CORPUS is not set, so the contest's nets are left out")
        return 0
    nets = Path(corpus) / "pnml"
    return int(deadlocks(nets) + formulas(nets / "ctl") > 0)


if __name__ == "__main__":
    sys.exit(main())
