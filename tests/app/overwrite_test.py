"""No output replaces an input, a recording, a log or, unasked, a piece."""
import json
import os
import shutil
import unittest

import numpy as np

from program import PIECES, ROOT, run
from sound import SoundCase

PIECE = """!samples 'samples'
a : 1
a -[ t ]-> a
play early = s("click")
play late = s("<~ tail>")
"""


class Overwriting(SoundCase):
    def setUp(self):
        super().setUp()
        self.add_sample("tail", np.ones(64) / 2)
        self.piece = self.write("song.petri", PIECE)
        self.click = self.samples / "click" / "0.wav"

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_spared(self, reason, *words, **options):
        before = self.files()
        self.assertIn(reason, run(*words, status=2, cwd=self.folder, **options).stderr)
        self.assertEqual(self.files(), before)

    def write_log(self, name, **header):
        return self.write(name, json.dumps({"petrichor_set": 1, **header}) + "\n{}\n")

    def test_the_piece_by_any_name(self):
        for name, link in (("soft", os.symlink), ("hard", os.link)):
            for ending, command in (("svg", "draw"), ("pnml", "convert"), ("wav", "render"),
                                    ("mid", "render")):
                link(self.piece, self.folder / f"{name}.{ending}")
                self.assert_spared("inputs", command, "song.petri", "-o", f"{name}.{ending}")
        self.assert_spared("inputs", "draw", self.piece, "--format", "svg", "-o", "./song.petri")
        with self.piece.open() as text:
            self.assert_spared("inputs", "draw", "-", "-o", "soft.svg", stdin=text)

    def test_a_sample_whether_or_not_it_sounds_in_the_render(self):
        for sample in (self.click, "samples/tail/0.wav"):
            self.assert_spared("inputs", "render", self.piece, "--cycles", 1, "-o", sample)
            self.assert_spared("inputs", "draw", self.piece, "--format", "svg", "-o", sample)
            self.assert_spared("inputs", "convert", self.piece, "--force", "-o", sample)

    def test_a_sample_that_is_a_link_to_a_stem(self):
        self.click.rename(self.folder / "out.late.wav")
        self.click.symlink_to(self.folder / "out.late.wav")
        self.write("out.wav", "an older mix")
        self.assert_spared("inputs", "render", self.piece, "--stems", "-o", "out.wav")

    def test_a_silent_sample_that_is_a_link(self):
        tail, take = self.samples / "tail" / "0.wav", self.folder / "take.wav"
        tail.rename(take)
        for link in (os.symlink, os.link):
            link(take, tail)
            for name in (take, tail):
                self.assert_spared("inputs", "render", self.piece, "--cycles", 1, "-o", name)
            tail.unlink()

    def test_a_silent_sample_whose_bank_is_named_like_a_net(self):
        for net in ('a : 1\na -[ t ]-> a\nplay late = s("<click tail>")',
                    "!timing timed\na : 1\na -[ t @1 : click ]-> b -[ u @1 : tail ]-> a"):
            piece = self.write("song.petri", f"!samples 'samples'\n#petri tail\n{net}")
            self.assert_spared("inputs", "render", piece, "--cycles", 1, "-o", "samples/tail/0.wav")

    def test_a_silent_sample_that_is_spelt_otherwise_or_has_a_machine(self):
        for path, sound in (("Drums/Hi Hats/1.wav", 's("<~ hi_hats>")'),
                            ("tr8_kick/1.wav", 's("<~ kick>").bank(\'tr8\')'),
                            ("Machines/TR 9/Kick/1.wav", 's("<~ kick>").bank(\'tr_9\')')):
            sample = self.samples / path
            sample.parent.mkdir(parents=True)
            shutil.copy(self.click, sample)
            piece = self.write("song.petri", f"{PIECE}play more = {sound}")
            self.assert_spared("inputs", "render", piece, "--cycles", 1, "-o", sample)

    def test_a_render_beside_its_samples_can_be_made_again(self):
        piece = self.write("samples/song.petri",
                           "!samples '.'\n#petri song\na : 1\na -[ t : click ]-> a")
        for _ in range(2):
            run("render", piece, "-o", self.samples / "song.wav")

    def test_a_log_and_its_recording(self):
        self.write_log("set.log")
        self.write("set.wav", "the take")
        (self.folder / "link.wav").symlink_to("set.wav")
        self.assert_spared("the log of a set", "convert", self.piece, "-o", "set.log")
        for name in ("set.wav", "link.wav"):
            self.assert_spared("the recording", "render", self.piece, "-o", name)
        for _ in range(2):
            run("render", self.piece, "-o", self.folder / "set.flac")
        self.write_log("set.log", recording="set.flac")
        self.assert_spared("the recording", "render", self.piece, "-o", "set.flac")
        run("render", self.piece, "-o", self.folder / "set.wav")

    def test_a_log_is_not_rendered_over_itself_or_its_take(self):
        shutil.copy(ROOT / "tests/fuzz/inputs/set_log/version-1", self.folder / "set.log")
        (self.folder / "link.wav").symlink_to("set.log")
        self.write("set.wav", "the take")
        self.assert_spared("inputs", "render", "set.log", "-o", "link.wav")
        self.assert_spared("the recording", "render", "set.log", "-o", "set.wav")

    def test_a_log_of_another_kind_guards_nothing(self):
        self.write("out.log", "notes on the mix\n")
        for _ in range(2):
            run("render", self.piece, "-o", self.folder / "out.wav")

    def test_convert_replaces_a_piece_only_by_force(self):
        run("convert", PIECES / "two-step.petri", "-o", self.folder / "net.pnml")
        self.assert_spared("--force", "convert", "net.pnml", "-o", "song.petri")
        self.assert_spared("a piece", "draw", "net.pnml", "--format", "dot", "-o", "song.petri")
        run("convert", "net.pnml", "-o", "song.petri", "--force", cwd=self.folder)
        self.assertEqual(self.piece.read_text(), (PIECES / "two-step.petri").read_text())


if __name__ == "__main__":
    unittest.main()
