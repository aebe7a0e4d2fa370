"""Times coloured models from the corpus, and compares each with its published answers.

By default it leaves out nets of more than a million markings; an argument sets another limit.
"""
import importlib
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "tests" / "support"))
known_answers = importlib.import_module("known_answers")


def time_queues(model: Path) -> None:
    command = [PROGRAM, "check", str(model), "--budget", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout and "at least 1000000 markings" in process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    print(f"{model.name}, the whole report to a million markings: "
          f"{usage.ru_utime + usage.ru_stime:.2f} CPU s (target 5), "
          f"{usage.ru_maxrss / 1024:.0f} MB (target 300)")


def main() -> int:
    if not os.environ.get("PETRICHOR_CORPUS"):
        print("skipped: PETRICHOR_CORPUS is not set")
        return 0
    corpus = Path(os.environ["PETRICHOR_CORPUS"])
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 1000000
    time_queues(corpus / "cpn" / "book-3-7Queues.cpn")
    cells = wrong = 0
    for folder in (corpus / "cpn", corpus / "coloured"):
        for row in sorted(known_answers.rows(folder), key=known_answers.size):
            if not 0 < known_answers.size(row) <= most:
                continue
            started = time.monotonic()
            known, mismatches = known_answers.compare(PROGRAM, folder, row)
            cells += known
            wrong += len(mismatches)
            print(f"{row['file']:40} {row['markings']:>10} {time.monotonic() - started:6.1f} s",
                  *mismatches, sep="\n    ", flush=True)
    print(f"{cells - wrong} of {cells} known cells match")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
