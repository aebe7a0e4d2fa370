"""Verdicts that depend on feeds, on the performer, or on another seed."""
import json
import unittest

from program import PIECES, ROOT, run

CHOOSY = "#petri a\n!conflict random\np : 1\np -[ x : bd ]-> p\np -[ y : sd ]-> p\n#petri b\n"


def last_net(source, *options, status=0):
    given = ["-e", source] if "\n" in source else [PIECES / "verdicts" / f"{source}.petri"]
    return json.loads(run("check", *given, *options, "--json", status=status).stdout)["nets"][-1]


def judged(source, formula, holds):
    status = {True: 0, False: 1, None: 3}[holds]
    found = last_net(source, "--ctl", formula, status=status)["properties"][0]
    assert found["holds"] is holds, found
    return found


class Feeds(unittest.TestCase):
    def test_a_song_that_counts_kicks_always_ends(self):
        run("check", ROOT / "examples" / "techno.petri", "--ctl", "AF marked(end)")

    def test_a_colour_that_is_never_fed_fires_nothing(self):
        report = last_net("fed-false-pass", status=1)
        self.assertIs(report["properties"][0]["holds"], False)
        self.assertEqual(report["played"]["never_fires"], ["clap"])

    def test_a_steady_feed_keeps_a_net_going(self):
        report = last_net("fed-false-failure")
        self.assertIs(report["properties"][0]["holds"], True)
        self.assertEqual(report["played"]["bounds"]["heard"], {"min": 0, "max": 3})
        self.assertIs(report["played"]["reversible"], True)

    def test_a_guard_that_the_feed_never_meets_is_no_deadlock(self):
        self.assertIs(last_net("fed-false-deadlock")["played"]["can_deadlock"], False)

    def test_a_backlog_is_not_safe(self):
        report = last_net("fed-backlog")
        self.assertEqual((report["played"]["safe"], report["played"]["unbounded"]), (False, ["q"]))
        self.assertIsNone(report["orders"]["safe"])
        judged("fed-backlog", "AG AF firing(t)", True)
        self.assertEqual(judged("fed-backlog", "AG tokens(q) < 200", False)["reached"], {"q": 200})

    def test_a_backlog_whose_colours_matter_is_soon_given_up(self):
        text = 'feed q = "1 2 3"\nq(1) -[ t ]->\n'
        self.assertIn("keeps growing", judged(text, "AG EF firing(t)", None)["reason"])

    def test_a_feed_that_shuts_a_transition_out_sticks_under_another_seed(self):
        text = (CHOOSY.replace("y : sd", "y w=1/1000000 : sd") +
                "feed q = a.only('y').emits()\ns : 1\ns + ~q -[ t ]-> s\n")
        played = last_net(text, status=1)["played"]
        self.assertIs(played["can_deadlock"], True)
        self.assertEqual(played["trace"], [["a.y"]])

    def test_every_seed_of_the_feeding_net_counts(self):
        text = CHOOSY + "feed q = a.emits()\nq('bd') -[ kick ]->\nq('sd') -[ snare ]->\n"
        judged(text, "AG EF firing(snare)", True)
        judged(text, "AG AF firing(kick, snare)", True)
        found = judged(text, "AF firing(snare)", False)
        self.assertEqual(found["trace"][found["loop_from"]:], [["a.x", "kick"]])

    def test_a_feed_that_never_repeats(self):
        text = 'feed q = s("bd*8").degrade()\ns : 1\ns + 3*q -[ t ]-> r -[ u ]-> s\n'
        judged(text, "AF firing(t)", True)
        judged(text, "AG tokens(s) + tokens(r) == 1", True)
        judged(text, "AG empty(r)", False)
        self.assertIn("does not repeat", judged(text, "AG AF firing(t)", None)["reason"])

    def test_dice_that_only_colour_a_feed_hide_nothing(self):
        judged('feed q = s("bd*4").gain(rand)\n2*q -[ t ]->\n', "AG AF firing(t)", True)

    def test_a_feed_out_of_step_with_a_random_net_is_judged_by_the_run(self):
        text = CHOOSY + "feed q = a.emits().rev()\nq('sd') -[ t ]->\nq('bd') -[ u ]->\n"
        judged(text, "EF firing(t)", True)
        self.assertIn("looks ahead", judged(text, "AF firing(t)", None)["reason"])


class Performer(unittest.TestCase):
    SONG = "!input go\n!final end\nintro : 1\nintro + go -[ drop ]-> end\n"

    def test_a_verdict_that_depends_on_them_says_so(self):
        self.assertTrue(judged(self.SONG, "AF marked(end)", False)["depends_on_performer"])
        self.assertTrue(judged(self.SONG, "EF marked(end)", True)["depends_on_performer"])
        said = run("check", "-e", self.SONG, "--ctl", "AF marked(end)", status=1).stdout
        self.assertIn("depends on the performer, who may or may not put tokens into `go`", said)

    def test_a_knob_is_turned(self):
        text = "!final end\nintro : 1\nintro -[ drop if cc(1) > 0.5 ]-> end\n"
        said = run("check", "-e", text, "--ctl", "AF marked(end)", status=1).stdout
        self.assertIn("who may or may not turn the knob `cc(1)`", said)

    def test_one_that_does_not_is_silent(self):
        text = self.SONG + "p : 1\np -[ t ]-> r\n"
        for formula in ("AG tokens(intro, end) == 1", "EF marked(r)", "AG EF marked(r)"):
            self.assertNotIn("depends_on_performer", judged(text, formula, True))

    def test_beside_a_feed(self):
        text = '!input go\nq : 0 ^2\nfeed q = "1 2"\nq + go -[ t ]->\nq(9) -[ u ]->\n'
        self.assertTrue(judged(text, "AG EF firing(t)", True)["depends_on_performer"])
        judged(text, "EF firing(u)", False)


class Failures(unittest.TestCase):
    def test_an_emit_that_fails_under_another_seed(self):
        report = last_net("emit-fails", status=1)
        self.assertEqual(report["failure"]["message"], "division by zero")
        self.assertEqual(report["failure"]["trace"], [["b"]])
        for options in (["--deadlock"], ["--ctl", "AF final"]):
            self.assertIn("failure", last_net("emit-fails", *options, status=1))

    def test_so_with_any_other_expression(self):
        rare = "!conflict random\n!final z\ns : 1\ns -[ a w=1000000 ]-> n(4)\ns -[ b ]-> n(0)\n"
        for setting in ("@(x)", "delay=(1/x)", "if 4/x > 0", ': (note("c").fast(4/x))'):
            for extra in ("", "!input go\ngo -[ poked ]->\n", "ring r(3, 8) : bd\n"):
                text = f"{rare}n(x) -[ t {setting} ]-> z\n{extra}"
                self.assertIn("failure", last_net(text, status=1), text)

    def test_so_with_what_another_net_feeds(self):
        text = CHOOSY.replace("bd", "#2").replace("y : sd", "y w=1/1000000 : #0")
        text += "feed q = a.emits()\nq(x) -[ t : (60/x) ]->\n"
        self.assertEqual(last_net(text, status=1)["failure"]["message"], "division by zero")

    def test_a_colour_from_the_performer_is_no_fault(self):
        self.assertNotIn("failure", last_net("!input go\ngo(x) -[ t : (60/x) ]->\n"))


class PartialSearch(unittest.TestCase):
    def test_a_formula_and_its_negation_are_decided_together(self):
        self.assertEqual(judged("refute", "orders: AX empty(b.*)", False)["trace"], [["go.0"]])
        judged("refute", "orders: !AX empty(b.*)", True)

    def test_what_reduces_a_formula_reduces_its_negation(self):
        text = "!timing timed\nfor n in [7, 11, 13, 17, 19, 23] { ring r{n}(1, n) : bd }\n"
        for formula, status in (("AG AF firing(r7.0.go)", 0), ("!AG AF firing(r7.0.go)", 1)):
            last_net(text, "--ctl", formula, "--budget", "500", status=status)


if __name__ == "__main__":
    unittest.main()
