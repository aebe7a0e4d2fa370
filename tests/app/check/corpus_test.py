"""The corpus's smaller nets give their published answers; bench/corpus_answers.py tries all."""
import unittest

from known_answers import compare, rows, size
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

    def test_workflow_nets(self):
        self.matches("workflow", 150)


if __name__ == "__main__":
    unittest.main()
