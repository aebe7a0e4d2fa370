"""Unfolding, symmetry and the sweep against the published answers for coloured models."""
import os
import unittest

from known_answers import check, rows, size
from program import PROGRAM, corpus

CORPUS = corpus()
MARKINGS_MAX = 400 * int(os.environ.get("PETRICHOR_CHECKER_EFFORT", "1"))
MODELS = [(CORPUS / folder / row["file"], row) for folder in ("coloured", "cpn")
          for row in rows(CORPUS / folder) if 0 < size(row) <= MARKINGS_MAX]


class ColouredCorpus(unittest.TestCase):
    def test_the_unfolding_and_a_sweep_have_the_published_markings(self):
        for path, row in MODELS:
            for options in ("unfolding",), ("sweep", "--progress", "0 * tokens(*)"):
                with self.subTest(path.name, options=options):
                    found, = check(PROGRAM, path, "--ctl", "AG tokens(*) <= 100000", "--reduce",
                                   *options)["properties"]
                    self.assertEqual((found["holds"], found["visited"]), (True, size(row)))

    def test_each_combination_gives_the_published_deadlock(self):
        used = set()
        for path, row in MODELS:
            for options in (("symmetry",), ("symmetry,stubborn",),
                            ("symmetry,stubborn,sweep", "--progress", "sum(*)")):
                with self.subTest(path.name, options=options):
                    found = check(PROGRAM, path, "--deadlock", "--reduce", *options)["orders"]
                    self.assertEqual(found["can_deadlock"], row["deadlock"] == "yes")
                    self.assertEqual(found["trace"] is not None, found["can_deadlock"])
                    used.update((path.suffix, name) for name in found["reductions"])
        self.assertLessEqual({(suffix, name) for suffix in (".pnml", ".cpn")
                              for name in ("unfolding", "symmetry", "sweep")}, used)


if __name__ == "__main__":
    unittest.main()
