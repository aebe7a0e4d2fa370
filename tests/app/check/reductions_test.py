"""`check` on nets that are far too large to enumerate, and on the contest's formula XML."""
import json
import unittest

from program import PIECES, FolderCase, run

RING = """
baton.0 : 1
for i in 0..99 {
  idle.{i} : 1
  idle.{i} -[ want.{i} ]-> waiting.{i}
  waiting.{i} + baton.{i} -[ enter.{i} ]-> solo.{i}
  solo.{i} -[ leave.{i} ]-> idle.{i} + baton.{(i + 1) % 100}
  baton.{i} + ~waiting.{i} -[ pass.{i} ]-> baton.{(i + 1) % 100}
}"""
BUFFERS = """
source : 1
source -[ put ]-> source + slot.0
for i in 0..199 {
  slot.{i} : 0 ^2
  slot.{i} -[ move.{i} ]-> slot.{i + 1}
}"""


def report(*arguments):
    done = run("check", *arguments, "--under", "orders", "--json", "--budget", 100000, status=None)
    return json.loads(done.stdout)["nets"][0]


def table(count, polite, *options):
    return report(PIECES / "philosophers.petri", "-D", f"n={count}",
                  "-D", f"polite={str(polite).lower()}", *options)


class Philosophers(unittest.TestCase):
    def test_a_thousand_naive_ones_each_grab_a_fork(self):
        found = table(1000, False, "--deadlock")["orders"]
        self.assertIs(found["can_deadlock"], True)
        self.assertCountEqual(found["trace"], [[f"grab.{i}"] for i in range(1000)])
        self.assertEqual(found["reached"], {f"holding.{i}": 1 for i in range(1000)})

    def test_a_thousand_polite_ones_need_no_search(self):
        found = table(1000, True, "--deadlock")["orders"]
        self.assertEqual((found["can_deadlock"], found["reductions"], found["visited"]),
                         (False, ["structure"], 0))

    def test_stubborn_sets_visit_quadratically_many_markings(self):
        for count in (3, 5, 10, 40):
            for polite in (False, True):
                found = table(count, polite, "--deadlock", "--reduce", "stubborn")["orders"]
                self.assertEqual((found["can_deadlock"], found["reductions"]),
                                 (not polite, ["stubborn"]))
                self.assertLessEqual(found["visited"], 2 * count * count - 2 * count + 2)

    def judge(self, count, formula, *options):
        return table(count, False, "--ctl", formula, *options)["properties"][0]

    def test_the_equation_bounds_how_many_eat(self):
        found = self.judge(101, "AG tokens(eating.*) <= 50", "--reduce", "equation")
        self.assertEqual((found["holds"], found["reductions"]), (True, ["equation"]))
        found = self.judge(101, "AG tokens(eating.*) <= 49")
        self.assertIs(found["holds"], False)
        self.assertEqual(sum(name.startswith("eating.") for name in found["reached"]), 50)

    def test_a_conjunction_is_split(self):
        pairs = " & ".join(f"(empty(eating.{i}) | empty(eating.{i + 1}))" for i in range(39))
        found = self.judge(40, f"AG ({pairs})", "--reduce", "structure,split")
        self.assertEqual((found["holds"], found["reductions"]), (True, ["structure", "split"]))

    def test_a_deadlock_refutes_liveness(self):
        found = self.judge(300, "AG EF marked(eating.0)")
        self.assertEqual((found["holds"], len(found["reached"])), (False, 300))

    def test_what_a_reduction_does_not_keep_is_unknown(self):
        found = self.judge(30, "AG EX true & AG (enabled(done.0) -> EX marked(fork.0))",
                           "--reduce", "stubborn")
        self.assertEqual((found["holds"], found["reductions"]), (None, []))


class OtherFamilies(unittest.TestCase):
    def test_a_ring_has_one_soloist(self):
        self.assertIs(report("-e", RING, "--deadlock")["orders"]["can_deadlock"], False)
        alone, last = report("-e", RING, "--ctl", "AG tokens(solo.*) <= 1",
                             "--ctl", "EF marked(solo.99)")["properties"]
        self.assertEqual((alone["holds"], last["holds"], last["trace"][-1]),
                         (True, True, ["enter.99"]))

    def test_buffers_never_jam(self):
        self.assertIs(report("-e", BUFFERS, "--deadlock")["orders"]["can_deadlock"], False)

    def test_a_witness_too_long_to_list_is_said_to_be(self):
        doubling = "p.0 : 1\nfor i in 0..20 {\n p.{i} -[ t.{i} ]-> 2*p.{i + 1}\n}"
        found = report("-e", doubling, "--deadlock")["orders"]
        self.assertEqual((found["can_deadlock"], found["trace"], found["trace_too_long"]),
                         (True, None, True))
        self.assertIn("too many to list",
                      run("check", "-e", doubling, "--deadlock", "--under", "orders",
                          status=1).stdout)


# One node's id is the other's name.
MODEL = """<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">
<place id="a"><name><text>b</text></name><initialMarking><text>2</text></initialMarking></place>
<place id="b"><name><text>the end</text></name></place><transition id="t"/>
<arc id="1" source="a" target="t"/><arc id="2" source="t" target="b"/></page></net></pnml>"""


def tag(names, *inside):
    text = "".join(inside)
    for name in reversed(names.split()):
        text = f"<{name}>{text}</{name}>"
    return text


def tokens(*places):
    return tag("tokens-count", *(tag("place", place) for place in places))


def number(value):
    return tag("integer-constant", str(value))


class ContestFormulas(FolderCase):
    def check(self, *formulas, status):
        properties = (tag("property", tag("id", f"f{i}"), tag("formula", formula))
                      for i, formula in enumerate(formulas))
        path = self.write("formulas.xml", "\ufeff" + tag("property-set", "\r\n".join(properties)))
        return run("check", self.write("net.pnml", MODEL), "--props", path, "--json", status=status)

    def verdicts(self, *formulas):
        return json.loads(self.check(*formulas, status=None).stdout)["nets"][0]["properties"]

    def test_a_dead_marking_has_no_next_state(self):
        found = self.verdicts(tag("all-paths globally exists-path next", "<true/>"),
                              tag("exists-path finally all-paths next", "<false/>"),
                              tag("exists-path globally", "<true/>"))
        self.assertEqual([(each["id"], each["holds"]) for each in found],
                         [("f0", False), ("f1", True), ("f2", True)])
        run("check", self.folder / "net.pnml", "--ctl", "AG EX true")

    def test_each_is_shown_as_a_formula_that_means_the_same(self):
        fires = tag("is-fireable transition", "t")
        difference = tag("integer-difference", tokens("a"),
                         tag("integer-sum", tokens("b"), number(1)))
        found = self.verdicts(
            tag("integer-le", number(2), tokens("a")),
            tag("integer-le", number(1), tokens("b")),
            tag("all-paths until", tag("before", fires), tag("reach", "<deadlock/>")),
            tag("all-paths globally conjunction", tag("integer-le", tokens("a", "b"), number(2)),
                tag("disjunction", fires, tag("negation", fires))),
            tag("exists-path finally integer-le", difference, number(-3)),
            tag("exists-path finally integer-le", difference, number(-4)))
        self.assertEqual([each["holds"] for each in found], [True, False, True, True, True, False])
        for each in found:
            run("check", self.folder / "net.pnml", "--ctl", each["formula"],
                status=0 if each["holds"] else 1)

    def test_what_is_wrong_is_named(self):
        for formula, message in (
                (tag("integer-le", tokens("c"), number(1)), "has no place `c`"),
                (tag("integer-le", tokens("a")), "<integer-le> takes 2 elements, not 1"),
                (tag("integer-le", tokens("a"), number("1.5")), "not a whole number"),
                (tag("integer-le", tokens("a"), number(10**30)), "too large"),
                (tag("place-bound place", "a"), "expected a CTL or reachability formula"),
                (tag("all-paths globally finally", "<true/>"), "not <finally>"),
                (tag("exists-path until", tag("reach", "<true/>") * 2), "<before> and then"),
                (tag("negation " * 600, "<true/>"), "nested more than 500 deep"),
                ("<true>", "formulas.xml:1:")):
            self.assertIn(message, self.check(formula, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
