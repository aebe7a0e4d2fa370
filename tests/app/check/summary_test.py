"""The short report on a piece of music."""
import unittest

from program import PIECES, ROOT, run

EXAMPLES = ROOT / "examples"
SONG = """#petri song
!timing timed
intro : 1
intro -[ begin @4 ]-> jam -[ on @2 ]-> jam
2*intro -[ never @1 ]-> lost
play beat = s("bd sd")
"""


def summary(source, *options, status=0):
    given = ["-e", source] if isinstance(source, str) else [source]
    return run("check", *given, *options, status=status).stdout.splitlines()


class Summary(unittest.TestCase):
    def test_every_example_gets_a_few_lines_and_no_warning(self):
        for example in sorted(EXAMPLES.glob("*.petri")):
            lines = summary(example)
            self.assertLessEqual(len(lines), 12, lines)
            self.assertLessEqual(max(map(len, lines)), 100, lines)
            self.assertRegex(lines[-1], "No net can get stuck, and every voice sounds", lines)

    def test_length_and_sections(self):
        length, names, times, _ = summary(EXAMPLES / "techno.petri")
        self.assertEqual(length, "It lasts 52 cycles (1 min 36 s).")
        self.assertEqual(names.split(), "song: intro drop break peak outro".split())
        self.assertEqual(times.split(), "cycle 0 8 24 32 48 52".split())
        self.assertEqual(names.index("peak"), times.index("32"))

    def test_a_net_that_stops_after_its_last_note(self):
        text = "#petri main\n!timing timed\n!final c\na : 1\na -[ x @1 : bd ]-> b -[ y @4 ]-> c\n"
        length, stop, names, times, _ = summary(text + "play v = main.emits()\n")
        self.assertEqual(length, "It lasts 1 cycle (2 s).")
        self.assertEqual(stop, "No note comes after that; the net `main` stops at cycle 5 (10 s).")
        self.assertEqual(names.split(), "main: a b".split())
        self.assertEqual(times.split(), "cycle 0 1 5".split())
        self.assertIn("  It lasts 5 cycles (10 s)", summary(text, "--odds"))
        agreed = summary(text.replace("@4", "@4 : sd") + "play v = main.emits()\n")
        self.assertEqual(agreed[:2], ["It lasts 5 cycles (10 s).", names])

    def test_one_cycle_is_singular(self):
        text = ("#petri song\n!timing timed\n!conflict random\n!final b\n!end song\na : 1\n"
                "a -[ x @1 : bd ]-> b\na -[ y @1 : sd ]-> a\nplay v = song.emits()\n")
        self.assertIn("Others last 1 cycle or more", summary(text)[0])
        self.assertIn("  It lasts 1 cycle or more", "\n".join(summary(text, "--odds")))
        self.assertIn(" 1 cycle (2 s)", run("takes", "-e", text).stdout)

    def test_the_lengths_of_other_seeds(self):
        self.assertIn("Others last 13 to 29 cycles", summary(EXAMPLES / "journey.petri")[0])

    def test_the_period_is_of_all_the_voices_together(self):
        text = '#petri a\nring k(1, 12) : bd\nplay x = a.emits()\nplay y = s("<hh ~ ~ ~ ~>")\n'
        self.assertEqual(summary(text)[0], "It all repeats every 15 cycles (30 s).")
        self.assertEqual(summary('play v = s("bd*4").degrade()\n')[0],
                         "No end and no repeat was found.")

    def test_voices_that_are_not_heard(self):
        lines = summary(SONG + """play a = s("cp").mask(song.gate('lost'))
                                  play b = s("hh*2").mask(song.gate('intro'))
                                  play c = s("~ snair").mask(song.gate('jam'))
                                  play d = n("1".div(song.signal('intro')))""")
        warnings = "\n".join(line for line in lines if line.startswith("warning: "))
        self.assertIn("`a` can never sound", warnings)
        self.assertIn("`b` falls silent for good, after cycle 7/2", warnings)
        self.assertIn("a sound 'snair'", warnings)
        self.assertIn("`d` fails in cycle 4", warnings)
        self.assertNotIn("every voice sounds", lines[-1])

    def test_what_is_unknown_is_not_passed(self):
        lines = summary(SONG + 'play a = s("cp").mask(cc(1))\n')
        self.assertEqual(lines[-2], "unknown whether these voices ever sound: a")
        self.assertNotIn("every voice sounds", lines[-1])

    def test_a_net_that_only_counts_is_no_silent_voice(self):
        text = "#petri a\nring k(4, 16) : bd\n#petri b\np : 1\np -[ t ]-> p\n"
        self.assertIn("every voice sounds", summary(text)[-1])

    def test_faults_come_first_and_keep_their_statuses(self):
        rare = "!conflict random\na : 1\na -[ t w=1000000 : bd ]-> b -[ u ]-> b\na -[ trip ]-> c\n"
        for text, status, words in (
                ("a : 1\na -[ t : bd ]-> b\n", 1, "net: FAULT: this run gets stuck"),
                (rare, 1, "net: FAULT: some seed gets stuck"),
                (SONG + "!check AG marked(intro)\n", 1, "this check fails: AG marked(intro)"),
                (PIECES / "verdicts" / "emit-fails.petri", 1, "makes an expression fail"),
                ("c : #2\nc(x) -[ t : (1 / x) ]-> c(x - 1)\n", 2, "FAULT: this run fails")):
            lines = summary(text, status=status)
            self.assertIn(words, lines[0])
            self.assertLessEqual(len(lines), 10)
            summary(text, "--full", status=status)
        unknown = 'play v = s("bd*4").degrade()\n!check AG AF sounds(v)\n'
        self.assertIn("unknown: AG AF sounds(v)", summary(unknown, status=3))

    def test_many_checks_and_long_ones_stay_short(self):
        long = "!check AG (marked(intro) | // either\n marked(jam)" + " | false" * 20 + ")\n"
        lines = summary(SONG + long + "for i in 1..30 { !check AG tokens(jam) <= {i} }\n")
        self.assertIn("and 23 more hold", lines)
        self.assertRegex("\n".join(lines), r"holds: AG \(marked\(intro\) \| marked\(jam\).*…\n")

    def test_the_full_report_is_for_the_rest(self):
        for source, options in ((EXAMPLES / "first.petri", ["--full"]),
                                (EXAMPLES / "first.petri", ["--net", "tune"]),
                                ("a : #1\na -[ t ]-> a\n", [])):
            self.assertIn("T-invariant", "\n".join(summary(source, *options)))


if __name__ == "__main__":
    unittest.main()
