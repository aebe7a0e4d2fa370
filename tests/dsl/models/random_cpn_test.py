"""Random timed, prioritised CPN Tools models, against a naive explorer of the same nets."""
import itertools
import os
import random
import unittest
from collections import Counter

from model_files import ModelCase, cpn, place, transition

NETS = int(os.environ.get("PETRICHOR_RANDOM_NETS", 60))
MARKINGS_MAX = 300
DECLARATIONS = ["colset C = int with 0..2", "colset T = int with 0..2 timed", "var x, y : C"]

# Each is written in ML, and again as a function of x and y.
TERMS = [("x", lambda x, y: [x]), ("y", lambda x, y: [y]), ("1`x", lambda x, y: [x]),
         ("1", lambda x, y: [1]), ("(x + 1) mod 3", lambda x, y: [(x + 1) % 3]),
         ("1`x ++ 1`y", lambda x, y: [x, y]), ("(x - 1)`y", lambda x, y: [y] * (x - 1)),
         ("if x = y then empty else 1`((x - y) mod 3)",
          lambda x, y: [] if x == y else [(x - y) % 3]),
         ("C.all () -- 1`x", lambda x, y: [c for c in range(3) if c != x])]
GUARDS = [("", lambda x, y: True)] * 3 + [
    ("[x <> y]", lambda x, y: x != y), ("[y = 2 - x]", lambda x, y: y == 2 - x),
    ("x < 2 orelse y = 0", lambda x, y: x < 2 or y == 0)]


class Rule:
    def __init__(self, chance, timed, ranked):
        def arcs(least):
            return {p: chance.choice(TERMS)
                    for p in chance.sample(range(len(timed)), chance.randint(least, 2))}

        self.takes, self.gives, self.guard = arcs(1), arcs(0), chance.choice(GUARDS)
        self.delay = chance.randint(0, 3)
        self.priority = chance.choice([100, 1000]) if ranked else 1000
        free = [p for p in range(len(timed)) if p not in self.takes]
        self.tests = {chance.choice(free): chance.choice(["Inhibitor", "Reset"])
                      for _ in range(chance.random() < 0.3)}
        words = " ".join(each[0] for each in [*self.takes.values(), *self.gives.values(),
                                              self.guard]).replace("empty", "")
        self.ranges = [range(3 if name in words else 1) for name in "xy"]

    def text(self, name):
        takes, gives = ({f"p{p}": term[0] for p, term in arcs.items()}
                        for arcs in (self.takes, self.gives))
        return transition(name, takes, gives, [(f"p{p}", k, "") for p, k in self.tests.items()],
                          cond=self.guard[0], time=f"@+{self.delay}", priority=self.priority)

    def results(self, marking, timed):
        """A marking is a sorted tuple of (place, colour, time left to wait)."""
        if any(self.tests.get(token[0]) == "Inhibitor" for token in marking):
            return
        for binding in itertools.product(*self.ranges):
            taken = Counter((p, c, 0) for p, term in self.takes.items() for c in term[1](*binding))
            if self.guard[1](*binding) and not taken - Counter(marking):
                kept = [token for token in (Counter(marking) - taken).elements()
                        if token[0] not in self.tests]
                yield tuple(sorted(kept + [(p, c, self.delay * timed[p]) for p, term
                                           in self.gives.items() for c in term[1](*binding)]))


def successors(marking, rules, timed):
    while True:
        moves = [(rule.priority, after) for rule in rules for after in rule.results(marking, timed)]
        if moves or not any(wait for _, _, wait in marking):
            return [after for priority, after in moves if priority == min(moves)[0]]
        marking = tuple(sorted((p, c, max(wait - 1, 0)) for p, c, wait in marking))


def explore(start, rules, timed):
    """Each marking's successors, or None if they are too many."""
    graph, waiting = {}, [start]
    while waiting:
        marking = waiting.pop()
        if marking not in graph:
            graph[marking] = successors(marking, rules, timed)
            waiting += graph[marking]
        if len(graph) > MARKINGS_MAX or len(marking) > 12:
            return None
    return graph


def finite_models():
    for seed in itertools.count():
        chance = random.Random(seed)
        timed = [seed % 2 == 1 and chance.random() < 0.7 for _ in range(4)]
        rules = [Rule(chance, timed, seed % 3 == 0) for _ in range(chance.randint(2, 4))]
        start = tuple(sorted((chance.randrange(4), chance.randrange(3), 0) for _ in range(5)))
        graph = explore(start, rules, timed)
        if graph and len(graph) > 3:
            places = [place(f"p{p}", "T" if timed[p] else "C",
                            str([c for q, c, _ in start if q == p])) for p in range(4)]
            yield seed, graph, cpn(DECLARATIONS, *places,
                                   *(rule.text(f"t{i}") for i, rule in enumerate(rules)))


class Differential(ModelCase):
    def test_reports_and_verdicts(self):
        for seed, graph, text in itertools.islice(finite_models(), NETS):
            with self.subTest(seed=seed):
                stuck = not all(graph.values())
                counts = [[sum(token[0] == p for token in m) for m in graph] for p in range(4)]
                orders = self.report(text)["orders"]
                self.assertEqual((orders["markings"], orders["edges"], orders["can_deadlock"]),
                                 (len(graph), sum(map(len, graph.values())), stuck))
                self.assertEqual([(each["min"], each["max"]) for each in orders["bounds"].values()],
                                 [(min(each), max(each)) for each in counts])
                self.assertEqual(
                    self.verdicts(text, "EF dead", "EF has(p0, 2)", "AG tokens(p1) <= 2"),
                    [stuck, any(token[:2] == (0, 2) for m in graph for token in m),
                     max(counts[1]) <= 2])


if __name__ == "__main__":
    unittest.main()
