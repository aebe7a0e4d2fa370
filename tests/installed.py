"""Uses an installed Petrichor, from a folder of its own and with nothing else of the checkout.

`./dev test` runs it after `cmake --install`, and CI on the package. PETRICHOR names the program.
"""
import json
import os
import shlex
import subprocess
import unittest
from pathlib import Path

from osc import Receiver
from program import PROGRAM, FolderCase, run
from sound import read

PREFIX = Path(PROGRAM).parents[1]
EXAMPLES = PREFIX / "share" / "doc" / "petrichor" / "examples"


class InstalledTest(FolderCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.write("song.petri", "!cps 4\nring kick(3, 8) : bd\nring hat(5, 12) : hh\n")

    def test_it_checks_renders_and_draws(self):
        report = json.loads(run("check", "song.petri", "--json").stdout)
        self.assertEqual(report["nets"][0]["run"]["period"], "3/2")
        run("render", "song.petri", "-o", "song.wav")
        self.assertGreater(abs(read("song.wav")).max(), 0.1)
        run("draw", "song.petri", "-o", "song.svg")
        self.assertIn("kick.0", Path("song.svg").read_text())

    def test_it_plays(self):
        receiver = Receiver(self)
        run(
            "play",
            "song.petri",
            "--dirt",
            receiver.address,
            "--cycles",
            "3/2",
            "--socket",
            "socket",
        )
        self.assertEqual(
            sorted(message.controls["s"] for message in receiver.heard()), ["bd"] * 9 + ["hh"] * 10
        )

    def test_the_example_program_builds_against_it(self):
        folder = next(PREFIX.glob("lib*/**/pkgconfig/petrichor.pc")).parent
        flags = subprocess.check_output(
            ["pkg-config", "--cflags", "--libs", "petrichor"],
            text=True,
            env={**os.environ, "PKG_CONFIG_PATH": str(folder)},
        )
        subprocess.run(
            [
                "cc",
                "-std=c99",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-o",
                "tour",
                EXAMPLES / "library" / "tour.c",
                *shlex.split(flags),
                f"-Wl,-rpath,{folder.parent}",
            ],
            check=True,
        )
        lines = subprocess.check_output(["./tour", "song.petri"], text=True).splitlines()
        run("render", "song.petri", "-o", "song.wav", "--cycles", 1, "--format", "float")
        sound = read("song.wav")
        self.assertEqual(lines[0], "can it deadlock? no")
        self.assertEqual(len(lines[1:-1]), len(run("events", "song.petri").stdout.splitlines()))
        self.assertEqual(lines[-1], f"{len(sound)} frames, peak {sound.max():.3f}")

    def test_it_has_its_manual_page_and_completions(self):
        for kind, path in (
            ("man", "man/man1/petrichor.1"),
            ("zsh", "zsh/vendor-completions/_petrichor"),
            ("bash", "bash-completion/completions/petrichor"),
            ("fish", "fish/vendor_completions.d/petrichor.fish"),
        ):
            self.assertEqual((PREFIX / "share" / path).read_text(), run("help", f"--{kind}").stdout)


if __name__ == "__main__":
    unittest.main()
