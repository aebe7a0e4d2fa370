"""Holds the run and both views of the checker to a plain model of queues, on seeded random nets."""
import itertools
import json
import os
import random
import unittest
from collections import namedtuple

from program import FolderCase, json_lines, run

SEED = int(os.environ.get("PETRICHOR_SEED", "1"))
PLACES, CAPACITY = 3, 4
# It takes `count` tokens from the front of `source`, if `guard` holds of the first, and the front
# of `seen` is that too. It gives them to `target`, with `shift` added.
Move = namedtuple("Move", "source count guard seen target shift")
GUARDS = ["x0 >= 0", "x0 >= 0", "x0 == 0", "x0 != 1", "x0 > 0"]


class Queues:
    def __init__(self, dice, name, conflict):
        self.name, self.conflict = name, conflict
        self.start = tuple(tuple(dice.randrange(3) for _ in range(size)) for size in (3, 1, 0))
        self.moves = [Move(i % PLACES, dice.choice([1, 1, 1, 2]), dice.choice(GUARDS),
                           dice.choice([None] * 12 + list(range(PLACES))), dice.randrange(PLACES),
                           dice.choice([0, 0, 1])) for i in range(dice.randint(3, 5))]

    def text(self, checks=()):
        lines = [f"#petri {self.name}", "!grid 1", f"!conflict {self.conflict}", *checks]
        lines += [f"p{p} : {', '.join(f'#{x}' for x in queue) or 0} ^{CAPACITY}"
                  for p, queue in enumerate(self.start)]
        for t, move in enumerate(self.moves):
            left = [f">p{move.source}(x{i})" for i in range(move.count)]
            left += [f"&>p{move.seen}(x0)"] * (move.seen is not None)
            right = [f"p{move.target}((x{i} + {move.shift}) % 3)" for i in range(move.count)]
            lines.append(f"{' + '.join(left)} -[ t{t} if {move.guard} : (x0 + {10 * t}) ]-> "
                         + " + ".join(right))
        return "\n".join(lines) + "\n"

    def round(self, marking, order):
        """The next marking, and what is emitted. No place overflows, as each fits all tokens."""
        queues, used, emitted = [list(queue) for queue in marking], set(), []
        for t in order:
            move = self.moves[t]
            taken = marking[move.source][:move.count]
            if (move.source in used or len(taken) < move.count or
                    not eval(move.guard, {"x0": taken[0]}) or
                    (move.seen is not None and marking[move.seen][:1] != taken[:1])):
                continue
            used.add(move.source)
            del queues[move.source][:move.count]
            queues[move.target] += [(x + move.shift) % 3 for x in taken]
            emitted.append(taken[0] + 10 * t)
        return tuple(map(tuple, queues)), emitted

    def reachable(self, view):
        """The markings, and whether one of them is dead."""
        numbers = range(len(self.moves))
        orders = list(itertools.permutations(numbers, 1 if view == "orders" else None))
        found, waiting, dead = {self.start}, [self.start], False
        while waiting:
            marking = waiting.pop()
            after = {each for each, emitted in (self.round(marking, order) for order in orders)
                     if emitted}
            dead |= not after
            waiting += after - found
            found |= after
        return found, dead


def random_nets(count, conflict):
    dice = random.Random(SEED)
    return [Queues(dice, f"n{i}", conflict) for i in range(count)]


class FrontArcs(FolderCase):
    def test_runs(self):
        nets = random_nets(100, "order")
        heard = json_lines("events", "-", "--cycles", 20, input="".join(n.text() for n in nets))
        for net in nets:
            marking, expected = net.start, []
            for cycle in range(20):
                marking, emitted = net.round(marking, range(len(net.moves)))
                expected += [(cycle, note) for note in emitted]
            found = [(int(each["begin"]), each["value"]["midinote"])
                     for each in heard if each["voice"] == net.name]
            self.assertEqual(sorted(found), sorted(expected), net.text())

    def test_verdicts_by_every_method(self):
        nets, text, expected = random_nets(16, "random"), "", []
        for net in nets:
            checks, answers = [], []
            for view in ("played", "orders"):
                markings, dead = net.reachable(view)
                asked = {"EF dead": dead}
                for p in range(PLACES):
                    asked[f"EF (has(p{p}, #1) & tokens(p{p}) == 2)"] = any(
                        1 in each[p] and len(each[p]) == 2 for each in markings)
                    asked[f"AG tokens(p{p}) < 3"] = all(len(each[p]) < 3 for each in markings)
                checks += [f"!check {'orders: ' * (view == 'orders')}{each}" for each in asked]
                answers += asked.values()
            text += net.text(checks)
            expected.append(answers)
        for methods in ([], ["--reduce", "none"],
                        ["--reduce", "traps,parts,colours,orders,unfolding,structure,symmetry"]):
            said = json.loads(run("check", "-", "--json", *methods, status=None, input=text).stdout)
            for net, report, answers in zip(nets, said["nets"], expected, strict=True):
                with self.subTest(net.text(), methods=methods):
                    self.assertEqual([each["holds"] for each in report["properties"]], answers)
                    self.assertEqual(report["orders"]["markings"], len(net.reachable("orders")[0]))

    def test_it_is_drawn_and_survives_pnml(self):
        text = "tune : #60, #62\n>tune(x) + >tune -[ t ]->\n"
        piece = self.write("queue.petri", text)
        drawing = run("draw", piece, "-o", "-").stdout
        self.assertIn(">front x<", drawing)
        self.assertIn(">front<", drawing)
        self.assertIn("front arcs", run("convert", piece, "-o", self.folder / "q.pnml").stderr)
        self.assertEqual(run("convert", self.folder / "q.pnml", "-o", "-").stdout, text)


if __name__ == "__main__":
    unittest.main()
