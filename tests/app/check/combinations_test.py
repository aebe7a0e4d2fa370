"""Boundaries, unfolding, symmetry and the sweep, as a user asks for them."""
import json
import unittest

from program import ROOT, FolderCase, run

WORKERS = ROOT / "bench" / "nets" / "workers.petri"
STAGES = "tokens(*.ready) + 2 * tokens(*.busy) + 3 * tokens(*.used) + 4 * tokens(*.done)"


def answer(path, formula, *options):
    done = run("check", path, "--json", "--under", "orders", "--ctl", formula, *options,
               status=None)
    return json.loads(done.stdout)["nets"][0]["properties"][0]


class Combinations(FolderCase):
    def test_the_counter_is_decided_part_by_part(self):
        found = answer(ROOT / "examples" / "counter.petri", "EF tokens(bit.*.one) >= 200",
                       "-D", "bits=200")
        self.assertEqual((found["holds"], found["reductions"], found["trace"],
                          found["trace_too_long"]), (True, ["boundaries"], None, True))

    def test_symmetry_is_chosen_without_being_asked_for(self):
        found = answer(WORKERS, "AG AF tokens(*.done) == 30", "-D", "n=30")
        self.assertTrue(found["holds"])
        self.assertIn("symmetry", found["reductions"])

    def test_symmetries_of_places_that_stay_empty_are_passed_over(self):
        path = self.write("idle.petri", "a : 300\nb : 300\na + &b -[ x ]-> c\nb + &a -[ y ]-> 2*d\n"
                                        "for i in 1..6 { 999*c + e.{i} -[ z.{i} ]-> a }\n")
        formula = "AG EX tokens(a) + tokens(d) + tokens(e.*) > 0"
        self.assertIn("symmetry", answer(path, formula, "--reduce", "symmetry")["reductions"])
        self.assertNotIn("symmetry", answer(path, formula)["reductions"])

    def test_a_measure_that_never_falls_visits_each_marking_once(self):
        question = WORKERS, "AG tokens(*.busy) <= 2", "-D", "n=5"
        plain = answer(*question, "--reduce", "none")
        swept = answer(*question, "--reduce", "sweep", "--progress", STAGES)
        self.assertEqual((swept["holds"], swept["visited"]), (True, plain["visited"]))
        self.assertLess(swept["most_held"], plain["visited"] / 3)

    def test_a_sweep_serves_the_question_of_deadlock_too(self):
        done = run("check", WORKERS, "--deadlock", "--under", "orders", "--progress", STAGES,
                   status=1)
        self.assertIn("reduced by: stubborn, symmetry, sweep", done.stdout)

    def test_a_sweep_follows_the_sum_of_colours_that_cannot_be_unfolded(self):
        path = self.write("count.petri", "at : #0\nat(x) -[ up ]-> at(x + 1)\n"
                                         "&at(x) + ~seen -[ see if x == 300 ]-> seen\n")
        found = answer(path, "EF marked(seen)", "--progress", "sum(at)", "--reduce", "sweep")
        self.assertEqual((found["holds"], found["reductions"], len(found["trace"])),
                         (True, ["sweep"], 301))
        self.assertLessEqual(found["most_held"], 4)
        stopped = answer(path, "EF dead", "--progress", "sum(at)", "--reduce", "sweep",
                         "--budget", 1000)
        self.assertIsNone(stopped["holds"])
        self.assertIn("budget", stopped["reason"])

    def test_a_trace_through_colours_shows_its_bindings(self):
        path = self.write("pairs.petri",
                          "solo : #1, #2, #3, #4\n"
                          "solo(x) + solo(y) -[ pair if x != y ]-> duo(x) + duo(y)\n")
        found = answer(path, "EF (has(duo, 3) & has(duo, 4))", "--reduce", "symmetry")
        self.assertEqual((found["reductions"], found["trace"]),
                         (["unfolding", "symmetry"], [["pair"]]))
        self.assertIn(found["bindings"], ([["x = 3, y = 4"]], [["x = 4, y = 3"]]))

    def test_a_mistake_in_asking_for_a_sweep_is_named(self):
        orders = "--under", "orders"
        for options, complaint in [
                ((*orders, "--reduce", "sweep"), "needs a measure"),
                (("--progress", "tokens(tools)"), "add --under orders"),
                ((*orders, "--progress", "tokens(tool)"), "did you mean `tools`"),
                ((*orders, "--progress", "tokens(tools) tokens(tools)"), "expected `+`"),
                ((*orders, "--progress", "2 *"), "`sum(PLACE)` should follow")]:
            self.assertIn(complaint, run("check", WORKERS, "--deadlock", *options, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
