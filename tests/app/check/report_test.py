"""The report for people, formulas on the command line, Ctrl-C, and witnesses as sound."""
import json
import os
import pty
import signal
import subprocess
import unittest

from osc import Receiver
from program import PIECES, PROGRAM, FolderCase, run

PHILOSOPHERS = PIECES / "philosophers.petri"
TWO_STEP = PIECES / "two-step.petri"


def report(*arguments, status=0):
    return run("check", *arguments, status=status).stdout


class Words(unittest.TestCase):
    def test_the_first_line_says_which_case_holds(self):
        rare = "!conflict random\na : 1\na -[ t w=1000000 ]-> b -[ u ]-> b\na -[ trip ]-> c\n"
        rivals = "a : 1\na -[ t : bd ]-> a\na -[ trip ]-> c\n"
        guarded = "c : #0\nc(x) -[ t if x >= 0 ]-> c(x + 1)\n"
        for arguments, status, words in [
                ([PHILOSOPHERS], 1, "this run gets stuck at cycle 1/4"),
                (["-e", rare], 1, "some seed gets stuck"),
                (["-e", rivals], 0, "only some other order"),
                ([TWO_STEP], 0, "never gets stuck, as played or in any order"),
                (["-e", guarded, "--deadlock", "--budget", 50], 3,
                 "unknown: the search reached its budget")]:
            self.assertIn(words, report(*arguments, "--full", status=status).splitlines()[0])

    def test_a_fault_comes_before_all_that_is_well(self):
        text = "#petri a\nring k(3, 8) : bd\n#petri b\n!check true\np : 1\np -[ t ]-> q\n"
        self.assertRegex(report("-e", text, status=1), "^b: FAULT: this run gets stuck")

    def test_it_tells_the_policy_from_the_net(self):
        starved = report(PHILOSOPHERS, "-D", "polite=true", "--full")
        self.assertIn("not by the net: grab.4, eat.4, done.4", starved)
        self.assertIn("With `!conflict round-robin`", starved)
        blocked = report(PIECES / "blocked.petri", "--full", status=1)
        self.assertIn("`blocked` cannot fire in any order: `armed` always holds enough", blocked)
        self.assertIn("cannot see the read and inhibitor arcs of: blocked", blocked)

    def test_a_run_that_fails_is_bad_input(self):
        done = run("check", "-e", "c : #2\nc(x) -[ t : (1 / x) ]-> c(x - 1)\n", status=2)
        self.assertIn("<-e>:2:", done.stderr)


class Formulas(FolderCase):
    def test_precedence_and_spellings(self):
        for formula, holds in [
                ("true | true & false", True), ("false -> false -> false", True),
                ("!true | true", True),
                ("EF marked(hats) & marked(kick)", True),
                ("EF (marked(hats) & marked(kick))", False),
                ("AG tokens(*) == 1", True), ("AG tokens('kick')+tokens(\"hats\")>1", False),
                ("2*tokens(kick) - 1 != 1", False), ("tokens(hats) < 1->empty(h*)", True),
                ("A[marked(kick) U firing(hit)]", True), ("E[false U enabled(back)]", False)]:
            with self.subTest(formula):
                report(TWO_STEP, "--ctl", formula, status=0 if holds else 1)

    def test_errors_say_where_and_what(self):
        for formula, words in [("AG marked(kik)", "1:11: error: net `net` has no place `kik`"),
                               ("AG marked(kik)", "did you mean `kick`?"),
                               ("AG enabled(kick)", "`kick` is a place, but a transition"),
                               ("AG maked(kick)", "did you mean `marked`?"), ("AG (dead", "`)`"),
                               ("tokens(kick) < 1/2", "whole numbers"), ("", "a formula"),
                               ("dead dead", "end of the formula"),
                               ("(" * 5000, "nests more than")]:
            with self.subTest(formula[:20]):
                self.assertIn(words, run("check", TWO_STEP, "--ctl", formula, status=2).stderr)

    def test_a_file_of_properties(self):
        path = self.folder / "props"
        path.write_bytes("\ufeff// both views\ralive: AG !dead\r\n\r\nEF dead\r\np3 true\r\n"
                         "x: orders: EX firing(hit)".encode())
        found = json.loads(report(TWO_STEP, "--props", path, "--json",
                                  status=1))["nets"][0]["properties"]
        self.assertEqual([(each["id"], each["under"], each["holds"]) for each in found],
                         [("alive", "played", True), ("2", "played", False), ("p3", "played", True),
                          ("x", "orders", True)])
        errors = run("check", TWO_STEP, "--props", self.write("bad", "AGG dead\ntrue\rEF\n"),
                     status=2).stderr
        self.assertRegex(errors, r"(?s)bad:1:1: .*bad:3:")

    def test_a_formula_is_about_the_net_that_has_its_names(self):
        found = json.loads(report(PIECES / "kit.petri", "--ctl", "AF tokens(tension) = 8",
                                  "--json"))
        self.assertEqual([len(net["properties"]) for net in found["nets"]], [0, 1])


class Interruption(unittest.TestCase):
    def test_a_terminal_sees_progress_and_ctrl_c_reports_what_is_known(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [PROGRAM, "check", "-e", "c : #0\nc(x) -[ t ]-> c(x + 1)\n", "--count", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as process:
            os.close(theirs)
            self.assertIn(b"markings", os.read(ours, 200))
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=60)[0])["nets"][0]["played"]
        self.assertEqual((process.returncode, found["complete"]), (3, False))
        self.assertIn("interrupted", found["incomplete_because"])


class Witnesses(FolderCase):
    def rendered(self, name, *arguments):
        run("render", *arguments, "-o", self.folder / name)
        return (self.folder / name).read_bytes()

    def test_a_witness_sounds_as_its_firings_would(self):
        text = "!grid 1/4\na : 1\na -[ t : bd ]-> b -[ u : sd ]-> a\nb -[ trip : cp ]-> c\n"
        self.assertEqual(self.rendered("stuck.wav", "-e", text, "--trace", "--cycles", 1),
                         self.rendered("plain.wav", "-e", 's("bd cp ~ ~")', "--cycles", 1))

    def test_playing_a_witness_ends_with_it(self):
        text = "!cps 2\n!grid 1/4\na : 1\na -[ t : bd ]-> b -[ u ]-> a\nb -[ trip : cp ]-> c\n"
        dirt = Receiver(self)
        run("play", "-e", text, "--trace", "--dirt", dirt.address, "--latency", 1)
        self.assertEqual([message.controls["s"] for message in dirt.heard()], ["bd", "cp"])

    def test_a_witness_with_a_loop_repeats(self):
        self.assertEqual(self.rendered("loop.wav", TWO_STEP, "--trace", "--ctl", "AF dead",
                                       "--cycles", 2),
                         self.rendered("plain.wav", TWO_STEP, "--cycles", 2))

    def test_a_silent_witness_gets_pitches_and_no_witness_is_an_error(self):
        self.assertGreater(len(set(self.rendered("table.wav", PHILOSOPHERS, "--trace")[100:])), 100)
        self.assertIn("no witness", run("render", TWO_STEP, "--trace", "-o", self.folder / "no.wav",
                                        status=2).stderr)


if __name__ == "__main__":
    unittest.main()
