"""Mini-notation means what it means in Tidal 1.10, where that depends on what it is used for."""
import unittest
from collections import Counter
from fractions import Fraction

from hearing import Hearing, heard
from program import run


class Grammar(Hearing):
    def test_truths(self):
        self.check({
            'n("0*8").when("t(3,8)", add(1))': "1 0 0 1 0 0 1 0",
            'n("0*8").when("x(3,8,1)".fast(1), add(1))': "0 0 1 0 0 1 0 1",
            'stitch("t(3,8)", s("cp"), s("rim"))': "cp rim rim cp rim rim cp rim",
            'sew("1(1,2)", s("a*2"), s("b*2"))': "0:a 1/2:b",
            's("h").struct("t(3,8)".inv())': "1/8:h 1/4:h 1/2:h 5/8:h 7/8:h",
            's("h").struct("f(3,8)")': "1/8:h 1/4:h 1/2:h 5/8:h 7/8:h",
            's("h").struct("[t f](3,8)")': "0:h 3/8:h 1/2:h 5/8:h 7/8:h",
            's("h").struct("tfft")': "0:h 3/4:h",
            's("h").struct("1001 0010")': "0:h 3/8:h 3/4:h",
            's("h").struct("[tf] t")': "0-1/4:h 1/2-1:h",
            's("h").struct("ft*2")': "1/2:h 3/4:h",
            's("h").struct("t-t_")': "0-1/4:h 1/2-1:h",
            's("h").struct("t!f true")': "0:h 1/4:h 3/4:h",
            's("h").struct("{tff}%4")': "0:h 3/4:h",
            's("h").struct("1@10 01")': "0-5/6:h 11/12-1:h",
            's("h*4").mask(beat)': "0:h 1/2:h 3/4:h",
            's("h*2").apply(gated)': "1/2:h",
            'n("0 1").restart("11")': "0:0 1/2:0",
            "n(beat)": "1011",
            's("tft").cutoff("1000")': "cutoff=1000,s=tft",
            's("h").struct("10 2")': "0:h 1/2:h",
        }, nets='let beat = "1011"\nlet gated(x) = x.mask("01")\n')

    def test_lengths_as_letters(self):
        self.check({
            'n("0*2").off("e", add(1))': "0:0 1/8:1 1/2:0 5/8:1",
            's("a*2").late("q")': "1/4:a 3/4:a",
            's("a").late("-e")': "7/8:a",
            's("a").late(\'3s\')': "3/16:a",
            's("a@h b")': "0-1/3:a 1/3-1:b",
            's("a/q")': "a a a a",
            's("a*8").pan("w h t q f x e s".fast(1)).set(s("a"))':
                " ".join(f"pan={pan},s=a" for pan in
                         (1, 0.5, 0.3333, 0.25, 0.2, 0.1667, 0.125, 0.0625)),
            'note("e f -e").transpose("e")': "8 9 0",
            'note("c .. e")': "0 1 2 3 4",
        })

    def test_the_rest_of_the_grammar(self):
        self.check({
            'n("+3 -2")': "3 -2",
            'n("0 _3 1")': "0-3/4:0 3/4-1:1",
            'note("0_ c__ 1")': "0:0 1/3:0 5/6:1",
            's("808_bd a!b")': "808_bd a a b",
            's("a b *2")': "a b a b",
            's("[a, b c *2] d")': "0:a 0:b 1/8:c 1/4:a 1/4:b 3/8:c 1/2:d",
            's("a *2 b")': "0:a 1/4:a 1/2:b",
            's("a b ?1")': "",
            's("a(3,8,)")': "0:a 3/8:a 3/4:a",
            's("a").pan("^74")': "pan=0,s=a",
            'note("c-1")': "-72",
        })

    def test_chords(self):
        self.check({
            "note(\"'min7\")": "0 3 7 10",
            "note(\"e 'm\")": "0:4 1/2:0 1/2:3 1/2:7",
            "note(\"c'maj7'd1\")": "-1 0 4 7",
            "note(\"c'maj7'i'd2\")": "-1 4 7 12",
            "note(\"c'maj'[i ii]\")": "4 7 12 7 12 16",
            "note(\"c'[maj min]'4'[o i]\")": "-12 -5 4 12 3 7 12 12",
            "note(\"<c e>'[5 1]\")": "0-1/2:0 0-1/2:7 1/2-1:0",
            "note(\"<c e>'one*2\")": "0:0 1/2:0",
            "note(\"c'maj\").arp('thumbupdown')": "0 4 0 7 0 4",
            "note(\"c'maj\").arp('pinkyupdown')": "0 7 4 7 4 7",
            "note(\"c'maj\").arp('disconverge')": "0 7 4 7 0",
            "note(\"c'1\").arp('thumbupdown')": "0",
        })

    def test_chord_symbols(self):
        self.check({f'chord("{symbol}")': notes for symbol, notes in {
            "C/E": "-8 0 4 7", "G/B": "-1 7 11 14", "Am7/G": "7 9 12 16 19", "C/2": "0 4 7",
            "C-": "0 3 7", "C-7": "0 3 7 10", "C-^7": "0 3 7 11", "Cm(maj7)": "0 3 7 11",
            "C+": "0 4 8", "C7+": "0 4 8 10", "C°7": "0 3 6 9", "Cø7": "0 3 6 10",
            "CΔ": "0 4 7 11", "C6/9": "0 4 7 9 14", "C7alt": "0 4 10 13 15 20",
            "Cmaj7#11": "0 4 7 11 18", "F7b13": "5 9 15 25", "C7(b9,#11)": "0 4 7 10 13 18",
            "Bbadd9": "10 14 17 24", "Cmadd9": "0 3 7 14", "C9sus": "0 5 7 10 14",
            "C9#5": "0 4 8 10 14", "E♭m7♭5": "3 6 9 13", "C7s5": "0 4 8 10", "C5": "0 7",
            "Cmin7flat5": "0 3 6 10", "Cmaj13": "0 4 7 11 14 21", "C5(1,2)": "0 7",
        }.items()})
        self.check({'chord("<C/E F G/B Am>").arp("up").segment(1)': "0:-8 1:5 2:-1 3:9"}, 4)

    def test_a_pattern_fitted_into_an_event_moves_on(self):
        self.check({'s("a").ply(1.5)': "0-2/3:a 2/3-1:a 1-4/3:a 4/3-2:a",
                    '"0".squeeze("<a b>")': "0:a 1:b"}, 2)

    def test_each_copy_throws_its_own_coin(self):
        events = heard(['s("hh!8?")'], 200)[0]
        sizes = Counter(int(Fraction(event["begin"])) for event in events)
        self.assertTrue(700 < len(events) < 900)
        self.assertGreater(sum(2 <= size <= 6 for size in sizes.values()), 160)

    def test_the_corners_where_the_manual_says_that_tidal_differs(self):
        self.check({'s("a b(1,2)*2")': "0:a 1/2:b 3/4:b", 'note("ab")': "8", 'note("c-1")': "-72",
                    's("[a b(1,2)]*2")': "0:a 1/4:b 1/2:a 3/4:b"})
        own, every = ([event["value"]["s"] for event in events].count("a")
                      for events in heard(['s("a b!8?")', 's("a b!8 ?")'], 100))
        self.assertEqual(own, 100)
        self.assertTrue(30 < every < 70)
        for text, words in (("ceg", "not 'ceg'"), ("^name", "no named controllers")):
            self.assertIn(words, run("events", "-e", f'note("{text}")', status=2).stderr)

    def test_spaces_that_cannot_be_seen(self):
        spaces = "\u00a0\u202f\u2009\u3000\u200b\ufeff\u2060\u200e\u2028\u0085"
        self.check({f's("{space}a{space}b*2{space}")': "0:a 1/2:b 3/4:b" for space in spaces})

    def test_signs_from_a_word_processor_are_named(self):
        for text in ("a – b", "a×2", "−3", "c’maj", "0…3", "a～"):
            with self.subTest(text):
                self.assertIn("type it again with the plain sign",
                              run("events", "-e", f's("{text}")', status=2).stderr)

    def test_a_note_is_no_speed(self):
        self.assertIn("expected a number, not 'g'",
                      run("events", "-e", 'chord("am/g")', status=2).stderr)


if __name__ == "__main__":
    unittest.main()
