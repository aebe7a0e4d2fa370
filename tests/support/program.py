"""Runs the built program as a user would."""
import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PIECES = ROOT / "tests" / "pieces"
PROGRAM = os.environ.get("PETRICHOR", str(ROOT / "build" / "petrichor"))
SANITIZED = bool(os.environ.get("PETRICHOR_SANITIZE"))
HEAVY = bool(os.environ.get("PETRICHOR_HEAVY"))
NATIVE_LINUX = sys.platform == "linux" and not os.environ.get("PETRICHOR_EMULATED")
SKIPPED = 77


def only_if(condition):
    """For a case that is another run's job. It is left out, since in CI a skip is a failure."""
    return lambda case: case if condition else None


# `./dev test` runs the files that use this once more, against the installed program.
UNSANITIZED = only_if(NATIVE_LINUX and not SANITIZED)


def run(*arguments, status=0, timeout=120, **options):
    """Runs a command and insists on its exit status, unless that is None."""
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                          timeout=timeout, **options)
    if status is not None and done.returncode != status:
        raise AssertionError(f"{arguments} exited {done.returncode}, not {status}:\n"
                             f"{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done


def json_lines(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def wait_until(case, condition, explain=lambda: "it never happened"):
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            case.fail(explain())
        time.sleep(0.01)


def corpus():
    """The folder of third-party nets. Without one, the whole module reports itself skipped."""
    folder = os.environ.get("PETRICHOR_CORPUS")
    if not folder or not Path(folder).is_dir():
        print("skipped: PETRICHOR_CORPUS is not set")
        sys.exit(SKIPPED)
    return Path(folder)


class FolderCase(unittest.TestCase):
    """Gives each test an empty folder."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path
