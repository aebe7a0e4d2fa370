"""Formulas about voices, time and several nets, and their witnesses."""
import json
import unittest
import wave

from program import ROOT, FolderCase, run

FORM = """!samples 'built-in'
#petri form
!timing timed
!conflict random
verse : 1
verse -[ again @2 w=1000000 ]-> verse
verse -[ build @2 ]-> chorus -[ sing @4 ]-> verse
"""
SONG = FORM + """play kick = s("bd*2").mask(form.gate('verse'))
play lead = s("~ cp").mask(form.gate('chorus'))
"""


def judged(text, formula, holds, *options):
    done = run("check", "-e", text, "--ctl", formula, *options, "--json",
               status={True: 0, False: 1, None: 3}[holds])
    found = [each for net in json.loads(done.stdout)["nets"] for each in net["properties"]]
    assert [each["holds"] for each in found] == [holds], found
    return found[0]


def refusal(text, *options):
    return run("check", "-e", text, *options, status=2).stderr


class Bounds(unittest.TestCase):
    def test_a_bound_includes_its_end(self):
        for formula, holds in (("EF<=2 marked(chorus)", True), ("EF<=1.99 marked(chorus)", False),
                               ("AG<=15/8 empty(chorus)", True), ("AG<=2 empty(chorus)", False),
                               ("AF<=100 marked(chorus)", False), ("EG<=100 empty(chorus)", True),
                               ("AG (marked(chorus) -> AF<=4 marked(verse))", True),
                               ("AG (marked(chorus) -> AF<=3 marked(verse))", False)):
            judged(FORM, formula, holds)

    def test_a_round_on_the_grid_counts_at_its_own_time(self):
        text = "!grid 1/4\n!final c\na : 1\na -[ t ]-> b -[ u ]-> c\n"
        judged(text, "AF<=0 marked(b) & AF<=1/4 firing(u)", True)
        judged(text, "EF<=1/5 marked(c)", False)

    def test_a_silence_between_two_onsets_counts(self):
        text = 'play v = "<bd ~ ~>"\n'
        judged(text, "AG AF<=3 sounds(v)", True)
        judged(text, "AG AF<=2.99 sounds(v)", False)

    def test_bounds_that_hold_together_only_inside_a_silence(self):
        text = 'play a = "<bd ~ ~ ~>"\nplay b = "<~ ~ ~ bd>".late(1/2)\n'
        judged(text, "EF (!sounds(*) & EF<=2 sounds(b) & AG<=2.4 !sounds(a))", True)
        judged(text, "EF (EF<=2 sounds(b) & AG<=2.5 !sounds(a))", False)


class Voices(unittest.TestCase):
    def test_voices_under_every_seed(self):
        judged(SONG, "AG !(sounds(kick) & sounds(lead))", True)
        judged(SONG, "AG AF<=1 sounds(*)", True)
        judged(SONG, "AG (sounds(lead) -> marked(chorus))", True)
        found = judged(SONG, "AG !sounds(l*)", False)
        self.assertEqual((found["times"][-1], found["sounds"][-1]), ("5/2", ["lead"]))
        self.assertEqual(found["trace"][0], ["build"])

    def test_a_song_that_ends_is_silent(self):
        journey = (ROOT / "examples" / "journey.petri").read_text()
        judged(journey, "AG AF<=2 sounds(*)", False)
        judged(journey, "AG AF<=2 (sounds(*) | ended)", True)
        judged(journey, "AF<=29 ended", True)
        judged(journey, "AF<=28 ended", False)

    def test_nets_are_voices_where_none_is_played(self):
        text = "#petri a\nring k(2, 4) : bd\n#petri b\nring s(2, 4, 1) : sd\n"
        judged(text, "AG !(sounds(a) & sounds(b))", True)
        judged(text, "AG (marked(a.k.1) -> marked(b.s.1))", True)
        judged(text, "AG tokens(a.k.0) + tokens(b.s.0) <= 1", False)
        judged(text, "AG (firing(k.0.go) -> firing(b.s.0.go))", True)

    def test_dice_that_only_colour_the_notes(self):
        text = FORM + ('play v = n(irand(5)).struct("t*4").s("bd|sd").pan(perlin).gain(cc(1))'
                       ".cutoff(form.level('chorus', 1, 'smooth').rangex(200, 900))"
                       ".sometimes(speed(2))\n")
        judged(text, "AG AF<=1/4 sounds(v)", True)

    def test_a_voice_that_never_repeats(self):
        text = 'play hats = s("hh*8").degrade()\nplay kick = s("bd")\n'
        self.assertIn("does not repeat", judged(text, "AG AF<=9 sounds(hats)", None)["reason"])
        judged(text, "AG AF<=1/8 sounds(hats)", False)
        judged(text, "AG AF<=1 sounds(*)", True)
        judged(text, "EF AG<=1 !sounds(*)", False)

    def test_a_voice_that_looks_ahead_is_judged_by_the_run(self):
        text = SONG + "play warn = s(\"hh\").mask(form.gate('chorus').early(1))\n"
        self.assertIn("looks ahead", judged(text, "AG !sounds(warn)", None)["reason"])
        judged(text.replace("w=1000000", "w=0"), "AG !sounds(warn)", False)

    def test_a_check_may_stand_above_the_nets_and_before_its_voices(self):
        run("check", "-e", "!check AG (sounds(lead) -> marked(form.chorus))\n" + SONG)
        run("check", "-e", '!check AG !sounds(v)\nplay v = "bd"\n', status=1)

    def test_refusals(self):
        for formula, words in (("AG sounds(kik)", "did you mean `kick`"),
                               ("AG kick", "write `sounds(kick)`"),
                               ("AG marked(form.chorsu)", "did you mean `chorus`"),
                               ("AF ended", "needs an `!end` line"),
                               ("AF<2 sounds(kick)", "written `AF<=2`"),
                               ("AX<=2 sounds(kick)", "takes no time bound"),
                               ("AF<=-1 sounds(kick)", "from 0 to"),
                               ("AF<=1000001 sounds(kick)", "from 0 to")):
            self.assertIn(words, refusal(SONG, "--ctl", formula))
        self.assertIn("no time", refusal(FORM + "!check orders: AF<=2 marked(chorus)\n"))
        self.assertIn("no time", judged(SONG, "orders: EF sounds(kick)", None)["reason"])
        self.assertIn("no net here", refusal("!check AG marked(verse)\n" + SONG))


class Hearing(FolderCase):
    def rendered(self, text, *options):
        out = self.folder / "out.wav"
        run("render", self.write("in.petri", text), *options, "-o", out)
        with wave.open(str(out)) as file:
            return file.readframes(file.getnframes()), file.getnframes() / file.getframerate()

    def test_a_witness_is_heard_with_the_pieces_own_voices(self):
        sound, seconds = self.rendered(SONG, "--trace", "--ctl", "AG !sounds(lead)")
        self.assertTrue(5 < seconds < 7, seconds)
        # This seed never takes the chorus. With the odds turned round, it plays the witness.
        forced, _ = self.rendered(SONG.replace("w=1000000", "w=0"), "--cycles", "21/8")
        self.assertEqual(sound[:len(forced) * 9 // 10], forced[:len(forced) * 9 // 10])
        self.assertTrue(any(sound[len(forced) * 20 // 21:]))
        self.assertNotEqual(self.rendered(SONG, "--cycles", "21/8")[0], forced)

    def test_a_witness_that_loops_goes_on(self):
        text = SONG.replace("w=1000000", "w=0.000001")
        sound, _ = self.rendered(text, "--trace", "--ctl", "AF sounds(lead)", "--cycles", "9")
        self.assertEqual(sound, self.rendered(SONG, "--cycles", "9")[0])


if __name__ == "__main__":
    unittest.main()
