"""What the language server says as one types, and each net's code lens."""
import unittest

from program import PIECES, ROOT
from served import ServedCase

ERROR, WARNING, NOTE = 1, 2, 3


class Diagnostics(ServedCase):
    def remark(self, text, words):
        """(severity, the text that it is on) of the diagnostic that has these words."""
        self.client.open(text)
        found = self.client.diagnostics(lambda all: any(words in each["message"] for each in all))
        self.found = next(each for each in found if words in each["message"])
        return self.found["severity"], self.client.covered(self.found["range"])

    def lenses(self):
        return [(lens["range"]["start"]["line"], lens["command"]["title"])
                for lens in self.client.ask("codeLens")]

    def test_an_error_comes_and_goes_as_it_is_typed(self):
        text = "\ufeff// é\r\nplay a = s('🥁𝄞').fsat(2)\r\n"
        self.assertEqual(self.remark(text, "did you mean 'fast'"), (ERROR, "fsat"))
        self.assertEqual(self.found["range"]["start"], {"line": 1, "character": 19})
        self.client.change(text.index("🥁"), text.index("(2)"), "bd').fast")
        self.assertEqual(self.client.diagnostics(), [])

    def test_endless_recursion_is_an_error_like_another(self):
        self.assertEqual(self.remark("let f(x) = f\nlet y = f(1)\n", "call itself"), (ERROR, "f"))

    def test_stuck(self):
        text = "#petri song\n!grid 1\nfuel : 12\nfuel -[ burn : bd ]-> ash\n"
        self.assertEqual(self.remark(text, "stuck at cycle 12"), (WARNING, "song"))
        self.assertIn("`burn` needs a token in `fuel`", self.found["message"])

    def test_an_ending_is_no_fault(self):
        self.client.open("!final b\na : 1\na -[ t : bd ]-> b\n")
        self.assertEqual(self.client.diagnostics(), [])

    def test_never_fires(self):
        text = "a : 1\na -[ t : bd ]-> a\nb -[ idle : sd ]-> b\n"
        self.assertEqual(self.remark(text, "`idle` never fires"), (WARNING, "idle"))
        self.assertEqual(self.found["tags"], [1])
        self.assertEqual(self.remark(text + "!input b\n", "unless the net is poked")[0], NOTE)

    def test_one_remark_for_a_loops_transitions(self):
        text = "p.0 : 1\nfor i in 0..9 { p.{i} -[ t.{i} : bd ]-> p.{i} }\n"
        self.assertEqual(self.remark(text, "`t.4` and 5 more never fire"), (WARNING, "t.{i}"))
        self.assertNotIn("tags", self.found)

    def test_starving(self):
        text = "a : 1\na -[ intro ]-> b -[ t : bd ]-> b\n"
        self.assertEqual(self.remark(text, "only before the loop"), (NOTE, "intro"))

    def test_a_failed_check_has_its_witness(self):
        text = "a : 1\na -[ go ]-> b -[ back ]-> a\n!check AG !dead\n!check AG empty(b)\n"
        severity, covered = self.remark(text, "this check fails under played")
        self.assertEqual(severity, ERROR)
        self.assertIn("empty(b)", covered)
        self.assertIn("go", self.found["message"])

    def test_checks_are_judged_as_check_judges_them(self):
        def piece(name):
            return (PIECES / "verdicts" / f"{name}.petri").read_text()

        self.assertEqual(self.remark(piece("fed-false-pass"), "this check fails")[0], ERROR)
        self.assertEqual(self.remark(piece("emit-fails"), "another performance"), (ERROR, "12/x"))
        self.remark("!input go\n!check AF firing(t)\ngo -[ t ]->\n", "depends on the performer")
        self.remark(piece("fed-false-failure") + "!check AG AF<=1/8 sounds(*)\n", "check fails")
        self.assertEqual(len(self.client.diagnostics()), 1)

    def test_voices_and_other_seeds_get_what_check_says_of_them(self):
        song = ("#petri s\n!timing timed\na : 1\na -[ t @2 ]-> b -[ u @1 ]-> b\nplay k = 'bd'\n"
                "play x = 'cp'.mask(s.gate('a')).mask(s.gate('b'))\n"
                "play y = 'hh'.mask(s.gate('a'))")
        self.assertEqual(self.remark(song, "`x` can never sound"), (WARNING, "x"))
        self.assertEqual(self.remark(song, "silent for good, after cycle 1"), (NOTE, "y"))
        rare = "!conflict random\na : 1\na -[ t w=1000000 : bd ]-> b -[ u ]-> b\na -[ v ]-> c\n"
        self.assertEqual(self.remark(rare, "gets stuck in another performance")[0], WARNING)

    def test_what_a_glance_misses_is_found_when_the_typing_pauses(self):
        text = "n : 0\nk : 20000\nk -[ t : bd ]-> n\n!final 20000*n\n!check AG tokens(n) < 19999\n"
        self.assertEqual(self.remark(text, "this check fails")[0], ERROR)

    def test_faults_that_only_playing_meets(self):
        text = "p : #3\np(x) -[ t : (6 / x) ]-> p(x - 1)\n"
        self.assertEqual(self.remark(text, "fails at cycle"), (ERROR, "6 / x"))
        self.assertEqual(self.remark('play a = s("bd hhh")', "did you mean 'hh'"), (NOTE, "hhh"))

    def test_samples_are_found_beside_the_file(self):
        (self.folder / "my sounds é" / "clang").mkdir(parents=True)
        self.write("my sounds é/clang/0.wav", "")
        self.client = self.serve("my sounds é/piece.petri")
        text = "!samples '.'\nplay a = s(\"clang clank\")"
        self.assertEqual(self.remark(text, "did you mean 'clang'"), (NOTE, "clank"))

    def test_runaways_are_reported_and_the_server_goes_on(self):
        for text in ['play a = s("bd*999").fast(999).fast(999)', "let f(x) = f(x)\nlet y = f(1)",
                     "play a = " + "(" * 5000, "for i in 0..999999999999 { p.{i} : 1 }"]:
            self.client.open(text)
            self.assertEqual(self.client.diagnostics(len)[0]["severity"], ERROR, text[:50])
            self.client.ask("semanticTokens/full")

    def test_a_voice_that_reads_far_ahead_is_no_runaway(self):
        self.client.open("!conflict random\na : 1\na -[ t : bd ]-> a\na -[ u : sd ]-> a\n"
                         "play v = net.emits().early(5000)")
        self.assertEqual(self.client.diagnostics(), [])

    def test_an_edit_cuts_a_long_search_short(self):
        self.client.open("for i in 0..59 { a.{i} : 1\n"
                         "a.{i} -[ t.{i} ]-> b.{i} -[ u.{i} ]-> a.{i}}\n"
                         "!check orders: AG EF tokens(a.*) = 30\n")
        self.assertEqual([each for each in self.client.diagnostics() if each["severity"] == 1], [])
        self.assertEqual(self.remark("play a = nothing", "nothing here")[0], ERROR)

    def test_lenses(self):
        self.client.open("ring a(1, 4) : bd\n#petri two\n!grid 1\nring b(1, 3) : sd\n")
        self.assertEqual(self.lenses(), [(0, "loops every 1/4 cycle (0.5 s)"),
                                         (1, "loops every 3 cycles (6 s)")])
        self.client.change(0, 0, "let x = \n")
        self.assertEqual(self.lenses()[-1], (2, "last good text: loops every 3 cycles (6 s)"))

    def test_the_examples_are_clean(self):
        for path in sorted((ROOT / "examples").glob("*.petri")):
            self.client.open(path.read_text())
            self.assertEqual([each for each in self.client.diagnostics()
                              if each["severity"] != NOTE], [], path)


if __name__ == "__main__":
    unittest.main()
