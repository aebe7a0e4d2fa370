"""`draw --states`: the markings in columns, and the route through them."""
import json
import unittest
from collections import Counter

from picture import Picture
from program import PIECES, run

PHILOSOPHERS = PIECES / "philosophers.petri"
GRABS = [f"grab.{i}" for i in range(5)]


def labels_from_left(picture, prefix):
    return [text.element.text for text in sorted(picture.texts, key=lambda text: text.box[0])
            if text.element.text.startswith(prefix)]


class States(unittest.TestCase):
    def test_the_philosophers_82_markings_and_their_deadlock(self):
        picture = Picture(PHILOSOPHERS, "--states")
        self.assertEqual((len(picture.nodes), len(picture.links())), (82, 265))
        columns = Counter(round(node.centre.real) for node in picture.nodes)
        self.assertEqual([columns[x] for x in sorted(columns)], [1, 5, 15, 25, 25, 11])
        self.assertEqual((len(picture.links("route")), len(picture.names("picked"))), (5, 6))
        self.assertEqual(sorted(labels_from_left(picture, "grab")), GRABS)
        self.assertEqual(picture.names("dead"), [" + ".join(f"holding.{i}" for i in range(5))])
        self.assertIn("Under orders: 82 markings and 265 edges", picture.words)
        self.assertEqual(list(picture.faults()), [])

    def test_without_a_deadlock_nothing_is_picked_out(self):
        picture = Picture(PHILOSOPHERS, "--states", "-D", "polite=true")
        self.assertEqual((len(picture.nodes), picture.links("route")), (70, []))
        self.assertIn("cannot get stuck", picture.words)

    def test_ending_is_not_a_deadlock(self):
        picture = Picture("-e", "!final b\na : 1\na -[ t ]-> b", "--states")
        self.assertEqual((picture.names("dead"), picture.lines("b")), ([], ["b", "end"]))

    def test_a_failed_check_is_shown_in_its_own_view(self):
        picture = Picture(PIECES / "mutex-trap.petri", "--states")
        self.assertIn("Under played", picture.words)
        self.assertIn("AG !(marked(a) & marked(b)) fails", picture.words)
        self.assertEqual(labels_from_left(picture, "enter"), ["enter-a + enter-b"])
        self.assertEqual(Picture(PIECES / "mutex-trap.petri", "--states", "--under", "orders")
                         .links("route"), [])

    def test_a_formula_whose_witness_loops(self):
        picture = Picture(PHILOSOPHERS, "--states", "-D", "polite=true", "--under", "orders",
                          "--ctl", "AF marked(eating.1)")
        self.assertRegex(picture.words, r"fails\..* repeats its last 3 for ever")
        self.assertEqual(list(picture.faults()), [])

    def test_above_the_limit_the_route_stands_over_a_histogram(self):
        picture = Picture(PHILOSOPHERS, "--states", "-D", "n=7")
        [net] = json.loads(run("check", PHILOSOPHERS, "-D", "n=7", "--count", "--under", "orders",
                               "--json").stdout)["nets"]
        bars = [box.element.findtext("{*}title") for box in picture.boxes]
        self.assertEqual(sum(int(bar.split()[0]) for bar in bars if bar), net["orders"]["markings"])
        self.assertEqual((len(picture.nodes), len(labels_from_left(picture, "grab"))), (8, 7))
        self.assertIn("too many to draw (--limit is 400)", picture.words)
        self.assertEqual(len(Picture(PHILOSOPHERS, "--states", "-D", "n=7", "--limit", 478).nodes),
                         478)

    def test_what_was_not_explored_is_unknown(self):
        picture = Picture("-e", "p : #0\np(x) -[ t if x < 999999999 ]-> p(x + 1)", "--states",
                          "--budget", 20)
        self.assertIn("Whether it can deadlock is unknown", picture.words)
        self.assertEqual((picture.names("dead"), len(picture.names("unexplored"))), ([], 1))

    def test_a_long_route_loses_its_middle(self):
        picture = Picture("-e", "p : 1000\np -[ t ]->", "--states")
        self.assertIn("… 952 more …", picture.words)
        self.assertEqual(list(picture.faults()), [])

    def test_dot(self):
        dot = run("draw", PHILOSOPHERS, "--states", "-o", "-", "--format", "dot").stdout
        self.assertEqual((dot.count("shape="), dot.count(" -> ")), (82, 265))


unittest.main()
