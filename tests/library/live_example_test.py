"""examples/library/live.c plays, edits and pokes a piece through petrichor.h alone."""
import json
import os
import shlex
import subprocess
import unittest
from pathlib import Path

import numpy as np

from program import ROOT, FolderCase, run
from sound import read

HOST = [*shlex.split(os.environ.get("PETRICHOR_EMULATED", "")),
        Path(os.environ.get("PETRICHOR_BUILD", ROOT / "build")) / "library_live"]


class LiveExampleTest(FolderCase):
    def render(self, lines):
        run("render", self.write("again.log", "".join(lines)), "-o", self.folder / "out.wav",
            "--format", "float")
        return read(self.folder / "out.wav")

    def test_its_sound_is_the_render_of_its_log(self):
        log = self.folder / "set.log"
        done = subprocess.run([*HOST, log], capture_output=True, check=True, timeout=120)
        heard = np.frombuffer(done.stdout, np.float32).reshape(-1, 2)
        self.assertIn(b"cycle 1: playing the edit", done.stderr)
        lines = log.read_text().splitlines(keepends=True)
        commands = [line for line in lines if "do" in json.loads(line)]
        self.assertEqual([json.loads(line)["do"][0] for line in commands],
                         ["eval", "inject", "mute", "bpm"])
        rendered = self.render(lines)
        self.assertEqual(len(rendered), len(heard))
        self.assertLess(abs(rendered - heard).max(), 1e-6)
        # The poke, the mute and the tempo are each in that sound.
        for left_out in commands[1:]:
            without = self.render(line for line in lines if line != left_out)
            self.assertGreater(abs(without[:len(heard)] - heard).max(), 0.01)

    def test_it_is_short(self):
        self.assertLess((ROOT / "examples" / "library" / "live.c").read_text().count("\n"), 150)


if __name__ == "__main__":
    unittest.main()
