"""The `samples` command."""
import os
import re
import unittest
import wave
from pathlib import Path

from program import ROOT, FolderCase, run

SONIC_PI = Path("/usr/share/sonic-pi/samples")


def counts(listing):
    return {name: int(count) for name, count in re.findall(r"^  (\S+) +(\d+)", listing, re.M)}


def write_silence(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 44100, 0, "NONE", ""))
        sound.writeframes(bytes(200))


class SamplesTest(FolderCase):
    def test_the_manual_names_every_built_in_sound(self):
        manual = (ROOT / "docs" / "samples.md").read_text()
        names = counts(run("samples").stdout)
        self.assertGreater(len(names), 30)
        self.assertEqual([name for name in names if f"`{name}`" not in manual], [])

    def test_a_bank_shows_its_files_and_hides_the_kits(self):
        (self.folder / "bd").mkdir()
        self.write("bd/a.wav", "")
        write_silence(self.folder / "bd" / "b\x1b[31m.wav")
        done = run("samples", "bd", "--samples", self.folder)
        self.assertEqual(counts(done.stdout), {"bd": 1})
        self.assertIn("bd:0  b", done.stdout)
        self.assertNotIn("\x1b", done.stdout)
        self.assertIn("a.wav': it is empty", done.stderr)

    def test_what_an_installed_dirt_samples_changes(self):
        dirt = self.folder / "Dirt-Samples"
        for bank in ("bd", "hh", "bass", "pluck", "pad", "noise"):
            (dirt / bank).mkdir(parents=True)
            write_silence(dirt / bank / "0.wav")

        def render(*piece, installed=dirt):
            out = self.folder / "out.wav"
            run("render", *piece, "--cycles", 1, "-o", out,
                env={**os.environ, "PETRICHOR_DIRT_SAMPLES": str(installed)})
            return out.read_bytes()

        pinned = self.write("pinned.petri", "!samples 'built-in'\nplay v = s(\"bd hh\")")
        for piece, same in [(["-e", 's("bd")'], False), (["-e", 's("bass pluck pad noise")'], True),
                            ([pinned], True)]:
            self.assertEqual(render(*piece) == render(*piece, installed=""), same, piece)
        self.assertFalse(any(render("-e", 's("bass")', "--samples", dirt)[100:]))

    def test_a_wrong_name_or_folder_is_an_error(self):
        self.assertIn("did you mean 'marimba'", run("samples", "marimbo", status=2).stderr)
        self.assertIn("nowhere",
                      run("samples", "--samples", self.folder / "nowhere", status=2).stderr)

    @unittest.skipUnless(SONIC_PI.is_dir(), "sonic-pi-samples is not installed")
    def test_a_real_folder_of_loose_flac(self):
        done = run("samples", "--samples", SONIC_PI)
        self.assertEqual(counts(done.stdout)["loop_amen"], 1)
        self.assertEqual(counts(done.stdout)["samples"], len(list(SONIC_PI.glob("*.flac"))))
        self.assertEqual(done.stderr, "")


if __name__ == "__main__":
    unittest.main()
