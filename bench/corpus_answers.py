"""Checks every place/transition net of the corpus, the largest too, against its published answers.

It takes several minutes and a few gigabytes. Usage: corpus_answers.py [LEAST [MOST]] markings.
"""
import importlib
import os
import sys
import time
from pathlib import Path

from harness import PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "tests" / "support"))
known_answers = importlib.import_module("known_answers")


def main() -> int:
    least = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    most = int(sys.argv[2]) if len(sys.argv) > 2 else sys.maxsize
    cells = wrong = 0
    for name in ("workflow", "pnml"):
        folder = Path(os.environ["PETRICHOR_CORPUS"]) / name
        for row in sorted(known_answers.rows(folder), key=known_answers.size):
            if not row["markings"] or not least <= known_answers.size(row) <= most:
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
