"""Other people's coloured nets, against their published answers. bench/ has the large ones."""
import unittest

from known_answers import compare, rows, size
from model_files import ModelCase
from program import PROGRAM, SANITIZED, corpus, run

CORPUS = corpus()
MARKINGS_MAX = 8000 if SANITIZED else 60000
REFUSED = {"QueueSystem.cpn": "random functions", "TimedProtocol.cpn": "random functions",
           "channel.cpn": "channels"}


class Corpus(ModelCase):
    def test_known_cells(self):
        for folder in (CORPUS / "coloured", CORPUS / "cpn"):
            for row in rows(folder):
                if 0 < size(row) <= MARKINGS_MAX:
                    self.assertEqual(compare(PROGRAM, folder, row)[1], [])

    def assert_series(self, name, old, new, sizes):
        text = (CORPUS / "cpn" / name).read_text(encoding="latin-1")
        head, found, tail = text.rpartition(old)
        self.assertTrue(found)
        self.assertEqual({n: self.size(head + new.format(n) + tail) for n in sizes}, sizes)

    def test_published_series(self):
        self.assert_series("DiningPhilosophers.cpn", "val n = 5", "val n = {}",
                           {2: (3, 4), 3: (4, 6), 4: (7, 16), 5: (11, 30), 6: (18, 60),
                            7: (29, 112), 8: (47, 208)})
        self.assert_series("SimpleProtocol_OG.cpn", ">2`e<", ">{}`e<",
                           {1: (33, 44), 2: (428, 1130), 3: (3329, 12825), 4: (18520, 91220)})

    def test_every_other_model_is_explored_or_refused_by_name(self):
        for row in rows(CORPUS / "cpn"):
            done = run("check", CORPUS / "cpn" / row["file"], "--budget", 300, status=None)
            self.assertNotIn("bug", done.stdout)
            self.assertIn(done.returncode, [2] if row["file"] in REFUSED else [0, 1, 3])
            self.assertIn(REFUSED.get(row["file"], ""), done.stderr)


if __name__ == "__main__":
    unittest.main()
