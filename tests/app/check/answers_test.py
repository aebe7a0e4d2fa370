"""What `check` answers about small pieces, the ones in tests/pieces first."""
import json
import math
import unittest
from fractions import Fraction

from program import PIECES, run


def nets(source, *options, status=0):
    given = [PIECES / f"{source}.petri"] if "\n" not in source else ["-e", source]
    return json.loads(run("check", *given, *options, "--json", status=status).stdout)["nets"]


def net(source, *options, status=0):
    return nets(source, *options, status=status)[0]


class Case(unittest.TestCase):
    def has(self, found, **expected):
        self.assertEqual({key: found[key] for key in expected}, expected)


class Pieces(Case):
    def test_two_step(self):
        report = net("two-step")
        self.has(report["run"], period="1/4", lead_in="0", runs_forever=True,
                 loop_is_t_invariant=True)
        self.assertEqual(report["t_invariants"], [{"hit": 1, "back": 1}])
        self.has(report["orders"], markings=2, live=True, reversible=True, safe=True)

    def test_five_against_three(self):
        report = net("five-against-three")
        self.has(report["run"], period="1")
        self.assertEqual(sorted(map(len, report["t_invariants"])), [3, 5])
        self.has(report["orders"], markings=15, edges=30)
        self.has(report["played"], markings=15, edges=15)

    def test_blocked(self):
        self.has(net("blocked", status=1)["run"], stuck_at="0", never_fires=["blocked"])

    def test_buffer(self):
        report = net("buffer")
        self.assertCountEqual(report["p_invariants"],
                              [{"free": 1, "items": 1}, {"producer": 1}, {"consumer": 1}])
        self.has(report["orders"], markings=5, can_deadlock=False, max_tokens=4)

    def test_kit(self):
        build = nets("kit")[1]
        self.has(build["run"], ended_at="2", stuck_at=None)
        self.has(build["played"], can_deadlock=False)
        self.has(build, sound=True)

    def test_leak(self):
        report = net("leak")
        for view in ("played", "orders"):
            self.has(report[view], unbounded=["queue"], can_deadlock=False, complete=False)
            self.assertEqual(report[view]["bounds"]["run"]["max"], 1)

    def test_lucky_seed(self):
        report = net("lucky-seed", status=1)
        self.has(report["played"], can_deadlock=True, trace=[["trip"]])
        last = run("timeline", PIECES / "lucky-seed.petri", "--cycles", 10000, "--json").stdout
        self.assertEqual(Fraction(report["run"]["stuck_at"]),
                         Fraction(json.loads(last.splitlines()[-1])["at"]) + Fraction(1, 16))

    def test_mutex_trap(self):
        played, orders = net("mutex-trap", status=1)["properties"]
        self.has(played, under="played", holds=False, trace=[["enter-a", "enter-b"]], times=["0"])
        self.has(orders, under="orders", holds=True)

    def test_philosophers(self):
        report = net("philosophers", status=1)
        self.has(report["run"], stuck_at="1/4")
        self.has(report["orders"], markings=82, edges=265, can_deadlock=True, live=False)
        self.assertEqual(len(report["orders"]["trace"]), 5)
        for n, count in zip(range(2, 9), [6, 14, 34, 82, 198, 478, 1154]):
            counted = net("philosophers", "-D", f"n={n}", "--count", "--under", "orders")
            self.assertEqual(counted["orders"]["markings"], count)

    def test_polite_philosophers(self):
        report = net("philosophers", "-D", "polite=true")
        self.has(report["orders"], markings=70, edges=219, can_deadlock=False, never_fires=[])
        self.has(report["run"], never_fires=["grab.4", "eat.4", "done.4"])
        text = (PIECES / "philosophers.petri").read_text().replace("!conflict order",
                                                                   "!conflict round-robin")
        self.has(net(text, "-D", "polite=true")["run"], never_fires=[], starves=[],
                 runs_forever=True)

    def test_primes(self):
        report = net("primes")
        product = math.prod([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37])
        self.has(report["run"], period="3710369067405/8")
        self.has(report["orders"], complete=True, markings=product, edges=12 * product)
        self.has(report["played"], complete=True, markings=product, edges=product)

    def test_a_queue_that_takes_long_to_stop_its_net(self):
        text = "run : 1\nrun + 1000*queue -[ stop ]-> end\nrun -[ make : bd ]-> run + queue\n"
        self.has(net(text, status=1)["run"], stuck_at="1001/16")

    def test_sections(self):
        self.has(net("sections")["run"], period="16")


class Questions(Case):
    def test_json_holds_only_what_was_asked(self):
        self.assertEqual(net("buffer", "--count", "--under", "orders"),
                         {"name": "net", "orders": {"complete": True, "markings": 5, "edges": 8}})
        self.assertEqual(set(net("buffer", "--deadlock")), {"name", "played"})
        self.assertEqual(set(net("mutex-trap", "--ctl", "true")), {"name", "properties"})

    def test_counts_past_two_to_the_53_are_strings(self):
        rings = "".join(f"ring r{i}(1, 10) : bd\n" for i in range(20))
        self.has(net(rings, "--count", "--under", "orders")["orders"], markings=str(10 ** 20))

    def test_a_budget_makes_answers_unknown_never_no(self):
        options = ["-D", "polite=true", "--under", "orders", "--reduce", "none", "--budget"]
        self.has(net("philosophers", "--deadlock", *options, 69, status=3)["orders"],
                 can_deadlock=None)
        self.has(net("philosophers", "--deadlock", *options, 70)["orders"], can_deadlock=False)
        self.has(net("philosophers", "--count", *options, 69, status=3)["orders"], complete=False)
        self.has(net("philosophers", *options, 3)["orders"], live=None, safe=None, never_fires=None)

    def test_a_random_net_whose_queue_grows_is_still_decided(self):
        report = net("!conflict random\n!check AG (marked(q) -> EF firing(keep))\na : 2\n"
                     "2*a -[ keep : bd ]-> 2*a + q\n2*a -[ skip ]-> 2*a\n")
        self.has(report["played"], can_deadlock=False, unbounded=["q"], live=True)
        self.has(report["run"], runs_forever=True, period=None)

    def test_a_counter_with_endless_colours_never_sticks(self):
        self.has(net("c : #0\nc(x) -[ up : bd ]-> c(x + 1)\n")["played"], can_deadlock=False,
                 complete=False)

    def test_growth_behind_an_inhibitor_is_not_claimed(self):
        text = "a : 1\na + ~3000*q -[ t ]-> a + q\n"
        self.has(net(text, status=1)["orders"], unbounded=[], max_tokens=3000)
        self.has(net(text, "--budget", 1500, status=1)["orders"], unbounded=None, max_tokens=None)

    def test_waiting_is_no_fault_and_outside_tokens_are_unknown(self):
        text = "!input go\ngo -[ t : bd ]-> done\n"
        self.has(net(text)["played"], can_deadlock=False)
        self.has(net(text, "--ctl", "EF marked(go)", status=3)["properties"][0], holds=None)
        for view in ("played", "orders"):
            can, must = net(text, "--ctl", "EF marked(done)", "--ctl", "AF marked(done)", "--under",
                            view,
                            status=1)["properties"]
            self.assertEqual((can["holds"], must["holds"]), (True, False))

    def test_a_run_that_its_feed_shuts_out_is_a_fault(self):
        text = 'feed f = s("bd*4")\na : 1\na + ~f -[ t : bd ]-> a\n'
        self.has(net(text, status=1)["played"], can_deadlock=True)
        net(text, "--deadlock", status=1)

    def test_a_token_from_outside_may_come_off_the_grid(self):
        text = ('!timing timed\n!grid 1/4\nfeed f = "~ 1 ~!6"\nhi : 1\nv : 1\n'
                "hi -[ down @1/4 ]-> lo -[ up @1/4 ]-> hi\nf + v + &hi -[ t @1/4 ]-> v\n")
        net(text, "--ctl", "AG !(firing(t) & marked(lo))", status=1)

    def test_tokens_from_outside_may_come_at_any_time(self):
        # Three firings of one grid start one after another, all within a grid.
        text = ("!timing timed\n!grid 1/4\n!input go\na : 1\nb : 1\nc : 1\n"
                "go + a -[ first @1/4 ]-> a2\ngo + b -[ second @1/4 ]-> b2\n"
                "go + c -[ third @1/4 ]-> c2\n")
        staggered = ("EF (firing(first) & firing(second) & firing(third) & "
                     "EF (marked(a2) & marked(b) & EF (marked(b2) & marked(c))))")
        self.assertEqual(net(text, "--ctl", "!" + staggered, status=1)["properties"][0]["holds"],
                         False)

    def test_a_duration_that_regions_cannot_hold_is_unknown(self):
        text = ("!timing timed\n!grid 1/4\n!input go\nc : #{}\n"
                "c(x) -[ t @(1 / x) ]-> c(x)\ngo + &c -[ u ]->\n")
        net(text.format(2), "--ctl", "AG marked(c)")
        net(text.format(3), "--ctl", "AG marked(c)", status=3)

    def test_the_outside_cannot_pass_a_capacity(self):
        text = "!input go\ngo : 0 ^2\na : 1\na + 3*go -[ t : bd ]-> a\n"
        self.has(net(text, "--deadlock", "--under", "orders", status=1)["orders"],
                 can_deadlock=True)

    def test_a_colour_from_outside_is_not_taken_to_match(self):
        text = ("!input f\nv : 1\nk : #1\nf(x) + v -[ t ]-> h(x)\nh(y) + k(y) -[ u ]-> v + k(y)\n")
        self.has(net(text, status=3)["played"], can_deadlock=None)

    def test_a_firing_that_fails_for_some_seed_is_not_called_safe(self):
        text = ("!conflict random\nc : #3\nc(x) -[ t w=0.000001 ]-> c(1 / (x - 3))\n"
                "c(x) -[ u : bd ]-> c(x)\n")
        self.has(net(text, status=1)["played"], can_deadlock=None)

    def test_colours_that_never_repeat_hide_nothing(self):
        text = "c : (0, 1)\nc(x, y) -[ t : bd ]-> d(x + y)\nd(x) -[ u ]-> c(x, 1)\n"
        for view in ("played", "orders"):
            self.has(net(text)[view], complete=False, live=True, safe=True)
            holds, fails = net(text, "--ctl", "AG AF firing(t)", "--ctl", "AF dead",
                               "--under", view, status=1)["properties"]
            self.has(holds, holds=True)
            self.has(fails, holds=False, trace=[["t"], ["u"]], loop_from=0)

    def test_a_queue_that_grows_and_drains_is_live(self):
        for source in ("a : 1\na -[ make ]-> a + q\n", "!input go\ngo -[ make ]-> q\n"):
            self.has(net(source + "3*q -[ use ]->\n")["orders"], unbounded=["q"], live=True)

    def test_a_large_race_is_settled_by_its_orders(self):
        text = (PIECES / "philosophers.petri").read_text().replace("!conflict order",
                                                                   "!conflict random")
        self.has(net(text, "-D", "polite=true", "-D", "n=30", "--deadlock")["played"],
                 can_deadlock=False)

    def test_soundness_needs_only_one_order_of_many_branches(self):
        text = ("i : 1\ni -[ split ]->\n-[ join ]-> o\nfor k in 1..60 {\n"
                "-[ split ]-> a.{k} -[ do.{k} ]-> b.{k} -[ join ]->\n}\n")
        self.has(net(text, "--sound"), sound=True)
        found = net(text + "a.7 -[ slip ]-> b.8\n", "--sound", "--budget", 5000, status=1)
        self.assertEqual(found["soundness"]["can_end"]["offending"][0]["reached"]["b.8"], 2)

    def test_a_failure_has_a_loop_bindings_and_times(self):
        text = "!grid 1/4\nc : #2\nc(x) -[ t ]-> c(1 - x % 2)\n"
        self.has(net(text, "--ctl", "AF dead", status=1)["properties"][0], trace=[["t"]] * 3,
                 loop_from=1,
                 bindings=[["x = 2"], ["x = 1"], ["x = 0"]], times=["0", "1/4", "1/2"])

    def test_a_net_that_stops_does_not_go_on_firing(self):
        net("a : 1\na -[ t ]-> b\n", "--ctl", "AG AF firing(t)", status=1)

    def test_a_formula_about_one_ring_does_not_need_the_others(self):
        net("primes", "--ctl", "AG AF firing(l.0.go) & AG (marked(a.0) -> AX marked(a.1))")

    def test_multiset_bounds(self):
        bounds = net("a : #1, #1, #2\na -[ t ]-> b\nb -[ u ]-> a\n")["orders"]["bounds"]
        self.assertEqual(bounds["b"]["colours"], [{"colour": "1", "min": 0, "max": 2},
                                                  {"colour": "2", "min": 0, "max": 1}])

    def test_soundness_names_its_offenders(self):
        text = "i : 1\ni -[ split ]-> a + b\na -[ t ]-> o\nb -[ u ]-> o\n2*a -[ never ]-> o\n"
        found = net(text, "--sound", status=1)["soundness"]
        self.has(found, final={"o": 1}, assumed_final=True, never_fires=["never"])
        self.assertEqual(found["can_end"]["offending"][0]["reached"], {"o": 2})
        self.assertIn({"b": 1, "o": 1},
                      [each["reached"] for each in found["ends_cleanly"]["offending"]])

    def test_only_soundness_puts_a_token_on_an_empty_source(self):
        report = net("i -[ t ]-> o\n", "--sound", "--count", "--under", "orders")
        self.assertEqual((report["sound"], report["soundness"]["assumed_source"]), (True, "i"))
        self.assertEqual(report["orders"]["markings"], 1)


if __name__ == "__main__":
    unittest.main()
