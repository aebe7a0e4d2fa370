"""`check --odds`, `takes`, `--seed` and `!keep`, as a user meets them."""
import json
import unittest
from fractions import Fraction

from program import ROOT, FolderCase, json_lines, run

JOURNEY = ROOT / "examples" / "journey.petri"
COIN = "!conflict random\n!grid 1\n!final won\ns : 1\ns -[ win w=3 ]-> won\ns -[ lose ]-> lost\n"
WALK = """!conflict random
!grid 1/4
at : (0, 'a')
at(d, k) -[ up if d < 5 : (60 + d + 1) ]-> at(d + 1, k)
at(d, k) -[ down if d > 0 : (60 + d - 1) ]-> at(d - 1, k)
"""


def odds(*arguments, status=0):
    return json.loads(run("check", *arguments, "--odds", "--json", status=status).stdout)["nets"]


def fired(piece, seed, cycles=64):
    lines = json_lines("timeline", piece, "--seed", seed, "--cycles", cycles)
    return [name for line in lines for name in line["fired"]]


class OddsTest(unittest.TestCase):
    def test_a_song_that_always_ends(self):
        found = odds(JOURNEY)[0]["odds"]
        self.assertEqual((found["ends"], found["stuck"], found["sampled"]), (1, 0, None))
        self.assertEqual((found["length"]["min"], found["length"]["max"]), ("13", "29"))
        self.assertAlmostEqual(found["length"]["mean"], 13 + 8 * (6 / 7 + 36 / 49))
        self.assertAlmostEqual(found["fires"]["wander"], 3 / 7 + 9 / 49)

    def test_a_chance_of_sticking_is_a_fault(self):
        found = odds("-e", COIN, status=1)[0]["odds"]
        self.assertEqual((found["ends"], found["stuck"]), (0.75, 0.25))
        self.assertIn("FAULT: gets stuck in 25% of takes, ends in 75%",
                      run("check", "-e", COIN, "--odds", status=1).stdout)

    def test_an_endless_piece_has_shares_and_no_length(self):
        found = odds("-e", "!conflict random\n!grid 1/2\na : 1\na -[ x w=3 ]-> a\na -[ y ]-> a\n"
                     "b : 1\nb -[ z ]-> b")[0]["odds"]
        self.assertEqual(found["length"], {"min": None, "max": None, "mean": None})
        self.assertEqual(found["rate"], {"x": 1.5, "y": 0.5, "z": 2})
        self.assertEqual(found["share"], {"x": 0.375, "y": 0.125, "z": 0.5})

    def test_a_graph_past_the_budget_is_sampled(self):
        found = odds(JOURNEY, "--budget", 3, status=3)[0]["odds"]
        self.assertAlmostEqual(found["fires"]["wander"], 30 / 49, delta=found["sampled"]["error"])
        self.assertLess(found["sampled"]["error"], 0.02)

    def test_a_failing_take_and_a_question_about_orders_are_refused(self):
        failing = "!conflict random\ns : 1\ns -[ a ]-> n(4)\ns -[ b ]-> n(0)\nn(x) -[ c : (1/x) ]->"
        self.assertIn("(with seed", run("check", "-e", failing, "--odds", status=1).stdout)
        self.assertIn("performances",
                      run("check", JOURNEY, "--odds", "--under", "orders", status=2).stderr)


class TakesTest(FolderCase):
    def test_it_lists_just_the_seeds_that_play_that_way(self):
        listed = json_lines("takes", JOURNEY, "--where", "fired(wander) == 1 & length >= 25",
                            "--count", 5)
        played = {seed: fired(JOURNEY, seed) for seed in range(listed[-1]["seed"] + 1)}
        self.assertEqual([take["seed"] for take in listed],
                         [seed for seed, names in played.items()
                          if names.count("wander") == 1 and names.count("again") == 1])
        self.assertEqual({(take["length"], take["form"].count("bridge")) for take in listed},
                         {("29", 1)})
        self.assertEqual(listed, json_lines("takes", JOURNEY, "--count", 5, "--where",
                                            "fired(bridge) == 1 & length > 21"))

    def test_a_length_is_compared_exactly(self):
        piece = "!conflict random\n!timing timed\n!final e\ns : 1\n" + "".join(
            f"s -[ t{n} @{n}/2 ]-> e\n" for n in (3, 4, 5))
        for where, lengths in [("length < 2", {"3/2"}), ("length >= 2", {"2", "5/2"}),
                               ("length > 2", {"5/2"}), ("2*length == 3", {"3/2"})]:
            listed = json_lines("takes", "-e", piece, "--where", where, "--count", 20)
            self.assertEqual({take["length"] for take in listed}, lengths, where)

    def test_it_knows_when_there_can_be_none(self):
        loop = "!conflict random\n!final e\ns : 1\ns -[ a ]-> s\ns -[ b ]-> e"
        for source, where in [([JOURNEY], "fired(wander) == 1 & length < 21"),
                              (["-e", loop], "fired(a) > 3 & fired(b) == 2"),
                              (["-e", WALK], "fired(down) > fired(up)")]:
            done = run("takes", *source, "--where", where, status=1)
            self.assertEqual((done.stdout, done.stderr[:28]), ("", "No seed can give such a take"))

    def test_an_endless_take_is_judged_by_its_start_beside_those_that_stop(self):
        piece = "!conflict random\n!grid 1\na : 1\na -[ x ]-> b\na -[ y ]-> c -[ z ]-> c"
        take = json_lines("takes", "-e", piece, "--where", "fired(y) == 1", "--count", 1)[0]
        self.assertEqual((take["length"], take["fate"]), ("16", "goes on"))
        run("takes", "-e", piece, "--where", "fired(y) == 2", status=1)

    def test_another_net_is_counted_until_the_piece_ends(self):
        piece = ("!end song\n#petri song\n!timing timed\n!final e\ns : 1\ns -[ all @2 ]-> e\n"
                 "#petri coin\n!conflict random\n!grid 1\nc : 1\n"
                 "c -[ heads ]-> c\nc -[ tails ]-> c")
        for take in json_lines("takes", "-e", piece, "--where", "fired(tails) == 0", "--count", 3):
            self.assertEqual((take["length"], take["form"]), ("2", ["heads", "heads"]))

    def test_a_bad_condition_is_named(self):
        for where, words in [("fired(wonder) == 1", "did you mean `wander`"),
                             ("AG marked(end)", "a comparison"), ("length", "a comparison")]:
            self.assertIn(words, run("takes", JOURNEY, "--where", where, status=2).stderr)

    def test_seed_is_the_directive_on_every_command(self):
        seed = json_lines("takes", JOURNEY, "--where", "length == 13")[0]["seed"]
        text = JOURNEY.read_text(encoding="utf-8").replace("!seed 4", f"!seed {seed}")
        written = self.write("short.petri", text)
        for command in (["events", "--cycles", 30], ["check", "--json"]):
            own = run(command[0], written, *command[1:]).stdout
            self.assertEqual(run(command[0], JOURNEY, "--seed", seed, *command[1:]).stdout, own)
            self.assertNotEqual(run(command[0], JOURNEY, *command[1:]).stdout, own)


class KeepTest(unittest.TestCase):
    RULE = "AG AF<=2 has(at, (0, 'a'))\n"

    def test_the_line_that_failed_as_a_check_holds_when_it_is_kept(self):
        run("check", "-e", WALK + "!check " + self.RULE, status=1)
        run("check", "-e", WALK + "!keep " + self.RULE + "!check " + self.RULE)

    def test_every_start_gives_the_same_music_and_it_keeps_the_rule(self):
        piece = WALK + "!keep " + self.RULE
        events = json_lines("events", "-e", piece, "--cycles", 400)
        self.assertEqual(events[-40:],
                         json_lines("events", "-e", piece, "--from", 390, "--cycles", 10))
        homes = [Fraction(event["begin"]) for event in events if event["value"]["midinote"] == 60]
        self.assertEqual(max(b - a for a, b in zip(homes, homes[1:])), 2)
        self.assertEqual(max(event["value"]["midinote"] for event in events), 64)

    def test_a_rule_that_takes_nothing_away_leaves_the_music_as_it_was(self):
        kept = WALK + "!keep AG EF firing(up)"
        self.assertEqual(run("events", "-e", kept, "--cycles", 50).stdout,
                         run("events", "-e", WALK, "--cycles", 50).stdout)

    def test_what_cannot_be_kept_says_why(self):
        for lines, words in [
                ("!keep AG !firing(up)", "whoever wins each conflict, it fails by cycle 1/4"),
                ("!keep AG empty(at)", "before it starts"),
                ("!keep AG !firing(up)\n!keep AG true", ":6:7: error"),
                ("!keep AG !has(at, (2, 'a'))\n!keep AG EF has(at, (3, 'a'))", "those above it"),
                ("!keep AF firing(up)", "only if it has a deadline"),
                ("!keep EF firing(up)", "a rule to keep is"),
                ("!keep AG !sounds(net)", "firing(hit)"),
                ("!keep orders: AG true", "drop `orders:`"),
                ("!input cue\ncue -[ go ]->\n!keep AG true", "`cue`, which is an !input"),
                ("!conflict order\n!keep AG !firing(down)", "`!conflict random`"),
                ("for i in 0..32 { !keep AG true }", "32 rules")]:
            with self.subTest(lines):
                self.assertIn(words, run("events", "-e", WALK + lines, status=2).stderr)

    def test_a_rule_can_bound_a_net_that_would_grow(self):
        piece = "!conflict random\nt : 1\nt -[ add w=9 ]-> t + p\nt + p -[ take ]-> t\n"
        lines = json_lines("timeline", "-e", piece + "!keep AG tokens(p) <= 3", "--cycles", 20)
        self.assertEqual(max(line["marking"].get("p", 0) for line in lines), 3)


class EmitTest(unittest.TestCase):
    def test_remembered_emits_are_those_that_would_be_worked_out(self):
        # Enough different ones to fill the store, so that it is swept on the way.
        piece = ("a : #0\na(i) + b(k) -[ t : (note(i).s('x')) ]-> b(k + 1) + c(i)\nb : #0\n"
                 "c(i) + &b(k) -[ u : (n(k).s('y')) ]-> d(i)\n"
                 "d(i) -[ v : (note(i).s('z')) ]-> a((i + 1) % 5)\n!grid 1/96")
        played = [event["value"] for event in json_lines("events", "-e", piece, "--cycles", 300)]
        self.assertEqual([value.get("note", value.get("n")) for value in played],
                         [each for k in range(9600) for each in (k % 5, k + 1, k % 5)])


class KnobTest(unittest.TestCase):
    def holds(self, piece, formula, view="played"):
        done = run("check", "-e", piece, "--ctl", formula, "--under", view, "--json", status=None)
        return json.loads(done.stdout)["nets"][0]["properties"][0]["holds"]

    def test_a_knob_has_any_value_but_only_one_in_a_round(self):
        for timing in ("step", "timed"):
            piece = (f"!timing {timing}\n-[ low if cc(1) < 0.3 ]->\n-[ high if cc(1) > 0.7 ]->\n"
                     "-[ most if cc(1) > 0.1 ]->\n-[ never if cc(1) > 1 ]->\n"
                     "-[ other if cc(2) > 0.7 ]->")
            for formula, holds in [("EF (firing(low) & firing(most))", True),
                                   ("EF (firing(low) & firing(other))", True),
                                   ("EF (firing(low) & firing(high))", False),
                                   ("EF firing(never)", False)]:
                self.assertEqual(self.holds(piece, formula), holds, (timing, formula))

    def test_guards_that_cover_every_value_leave_no_way_to_wait(self):
        piece = "s : 1\ns -[ a if cc(1) < 0.5 ]-> e\ns -[ b if cc(1) >= {} ]-> e"
        self.assertTrue(self.holds(piece.format(0.5), "AF marked(e)"))
        self.assertFalse(self.holds(piece.format(0.6), "AF marked(e)"))

    def test_a_weight_that_starts_at_zero_can_still_win(self):
        piece = "!conflict random\ns : 1\ns -[ a ]-> e\ns -[ b w=(cc(1)) ]-> f"
        self.assertTrue(self.holds(piece, "EF marked(f)"))
        self.assertEqual(odds("-e", piece, status=1)[0]["odds"]["fires"], {"a": 1, "b": 0})

    def test_a_weight_is_tried_with_every_value(self):
        piece = "!conflict random\na : 1\na -[ p w=({}) ]-> a\na -[ q ]-> a"
        self.assertTrue(self.holds(piece.format("cc(1) * 0"), "AG !firing(p)"))
        self.assertIn("FAULT", run("check", "-e", piece.format("1 / (1 - cc(1))"), status=1).stdout)

    def test_what_cannot_be_tried_is_unknown(self):
        self.assertIsNone(self.holds("s : 1\ns -[ a if cc(1) > cc(2) ]-> e", "EF marked(e)"))
        colours = "s : #1, #2\ns(x) -[ a if cc(1) * 3 > x ]-> e(x)"
        self.assertIsNone(self.holds(colours, "EF has(e, #2)"))
        self.assertTrue(self.holds(colours, "EF has(e, #2)", "orders"))


if __name__ == "__main__":
    unittest.main()
