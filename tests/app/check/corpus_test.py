"""The corpus's smaller nets give their published answers; bench/corpus_answers.py tries all."""
import unittest

from known_answers import cell, check, compare, compare_formulas, rows, size
from program import PROGRAM, corpus

CORPUS = corpus()
MARKINGS_MAX = 5000


class Corpus(unittest.TestCase):
    def matches(self, name, least_cells):
        cells = 0
        for row in rows(CORPUS / name):
            if row["markings"] and size(row) <= MARKINGS_MAX:
                known, mismatches = compare(PROGRAM, CORPUS / name, row)
                self.assertEqual(mismatches, [])
                cells += known
        self.assertGreaterEqual(cells, least_cells)

    def test_contest_nets(self):
        self.matches("pnml", 100)

    def test_deadlock_in_nets_of_every_size(self):
        for row in rows(CORPUS / "pnml"):
            report = check(PROGRAM, CORPUS / "pnml" / row["file"], "--deadlock")["orders"]
            self.assertEqual(cell(report["can_deadlock"]), row["deadlock"], row["file"])

    def test_contest_formulas(self):
        for net in ("Eratosthenes-PT-020", "FMS-PT-00002", "HouseConstruction-PT-00002"):
            for name in (f"{net}.CTLCardinality.xml", f"{net}.CTLFireability.xml"):
                self.assertEqual(compare_formulas(PROGRAM, CORPUS / "pnml" / "ctl", name), (16, []))

    def test_workflow_nets(self):
        self.matches("workflow", 150)


if __name__ == "__main__":
    unittest.main()
