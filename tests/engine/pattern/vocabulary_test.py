"""The functions that the oracle lacks, against values worked out from their definitions."""
import re
import unittest
from collections import Counter
from fractions import Fraction

from hearing import Hearing, heard
from program import ROOT, run


def values(events):
    return [next(iter(event["value"].values())) for event in events]


def begins(events):
    return {Fraction(event["begin"]) for event in events}


class Vocabulary(Hearing):
    def test_mini_notation(self):
        self.check({
            'n("0!3@2 1")': "0:0 2/7:0 4/7:0 6/7:1",
            'n("0@ 1")': "0:0 2/3:1",
            'n("0!0 1 2@0")': "0-1:1",
            'n(" 0..2 ")': "0 1 2",
            'n("1%2 .5 -.25 1e2")': "0.5 0.5 -0.25 100",
            's("{a b c}%2 d")': "0:a 1/4:b 1/2:d",
            's("007 a.b a-b é")': "007 a.b a-b é",
            's("")': "",
            's("<>")': "",
            's("a?0 b?1")': "a",
            '"bd:2 61"': "n=2,s=bd 61",
            "s('bd:2')": "n=2,s=bd",
        })

    def test_ways_of_calling(self):
        self.check({
            'fast(2, n("0 1"))': "0 1 0 1",
            'every(1, rev, n("0 1"))': "1 0",
            'gain(0.5, s("a"))': "gain=0.5,s=a",
            '"a b".s()': "a b",
            'n("0").cat(n("1")).fast(2)': "0 1",
            'n((0, (1, 2)))': "0:0 1/2:1 3/4:2",
            'n("0 1").apply(turn)': "n=1,speed=2 n=0,speed=2",
            'n("0 1").apply(twice)': "0 1 0 1",
            'n("0 1").apply(nested)': "0:0 0:0 1/2:1 1/2:1",
            'n("0 1").every(1, silence)': "",
            'n("0 1").every(1, twice.rev())': "1 0 1 0",
            "n(10 - \"[1,2] 3\")": "0:9 0:8 1/2:7",
            's("a").p(\'mine\', "2").p(\'lpf\', 300).p(\'mine\', 3)': "cutoff=300,mine=3,s=a",
            's("a").orbit(1.9)': "orbit=1,s=a",
        }, nets="let turn = speed(2).rev()\nlet twice(x) = fastcat(x, x)\n"
                "let nested(x) = x.superimpose(mask(x.s('a')))\n")

    def test_joining(self):
        self.check({
            'arrange([2, n("<0 1 2>")], [1, n("5 6")])': "0:0 1:1 2:5 5/2:6 3:2",
            '"<0 1 7 -1>".pick(n("1"), n("2 3"))': "1 2 3 2 3 1",
            '"<0 1 2 3>".pickmod((n("1"), n("<2 3 4 5>")))': "1 3 1 5",
            "\"<a b c a>\".pick(['a', n(1)], ['b', n(2)])": "0:1 1:2 3:1",
            '"<0 0@3>".pickRestart(n("<5 6 7 8>"))': "5 5 6 7",
            '"<0@3 1>".squeeze(n("1 2"), n("3"))': "0-3/2:1 3/2-3:2 3-4:3",
        }, cycles=4)

    def test_time_over_cycles(self):
        self.check({
            'n("<0 1 2 3>").repeatCycles(2)': "0 0 1 1",
            'n("<0 1 2 3 4>").ribbon(2, 2)': "2 3 2 3",
            'n("<0 1 2 3>").restart("<1@3 1>")': "0 1 2 0",
            'n("<0 1 2 3>").lastOf(2, add(10))': "0 11 2 13",
            'n("<0 1 2 3>").whenmod(3, 1, add(10))': "0 11 12 3",
            'n("0 1 2 3").iterBack(4).segment(1)': "0 3 2 1",
            'n("0 1").chunkBack(2, add(5)).trunc(1/2)': "0 5 0 5",
            'n("0").brak()': "0-1:0 5/4-7/4:0 2-3:0 13/4-15/4:0",
            'n("<0 1 2 3>").fast(saw.slow(4).mul(4).floor().min(1))': "1:1 2:2 3:3",
        }, cycles=4)

    def test_time_within_a_cycle(self):
        self.check({
            'n("0 1 2 3").reset("1@3 1")': "0 1 2 0",
            'n("0 .. 7").bite(4, "3 0")': "6 7 0 1",
            'n("0 1").fastGap(2)': "0-1/4:0 1/4-1/2:1",
            'n("0 1 2 3").trunc(3/4)': "0:0 1/4:1 1/2:2",
            'n("0 1").press()': "1/4-1/2:0 3/4-1:1",
            'n("0 1").pressBy(1/4)': "1/8-1/2:0 5/8-1:1",
            'n("0*4").swing(2)': "0:0 5/12:0 1/2:0 11/12:0",
            'n("0 1").ply(3/2)': "0-1/3:0 1/3-1/2:0 1/2-5/6:1 5/6-1:1",
            'n("0 1 2 3").within(1/2, 1, add(10))': "0 1 12 13",
            'n("0 ~ ~ ~").echoWith(3, 1/4, add(2))': "0:0 1/4:2 1/2:4",
            'sew("1 0", n("0*4"), n("1 2 3 4"))': "0 0 3 4",
            'stitch("t f f t", n(1), n(2))': "1 2 2 1",
            'n("0*4").when(saw.gte(1/2), add(1))': "0 0 1 1",
            'n("0*4").struct(square)': "1/2:0 3/4:0",
            'n(isaw.segment(4))': "1 0.75 0.5 0.25",
            'n(saw.rev().segment(4))': "1 0.75 0.5 0.25",
            'n(square.rev().segment(4))': "1 1 0 0",
            'n("0*4").add(n(saw)).rev()': "0.75 0.5 0.25 0",
            'n(cc(3).segment(1))': "0",
            'n(binary(146))': "1 0 0 1 0 0 1 0",
            'n(binary(13, 3))': "1 0 1",
            'n(1).euclidFull(2, 5, n(0))': "1 0 1 0 0",
            'n("<0 1>").loopFirst().fast(2)': "0 0",
        })

    def test_samples(self):
        self.check({
            's("a*2").fit()': "s=a,speed=2,unit=c s=a,speed=2,unit=c",
            's("a").splice(4, "1 3@3")': "begin=0.25,end=0.5,s=a,speed=1,unit=c "
                                         "begin=0.75,end=1,s=a,speed=0.3333,unit=c",
            's("a").nudge(0.01)': "nudge=0.01,s=a",
        })

    def test_notes(self):
        self.check({
            'note("c fs4 Bb5 ef6 c#10")': "0 -6 10 15 61",
            'note("c e".add(12))': "12 16",
            "note(\"e'min7\")": "4 7 11 14",
            "note(\"c'maj'i c4'maj'5 c'maj'o\")": "4 7 12 -12 -8 -5 0 4 -12 -5 4",
            "note(\"[c d]'5 c'[maj min]\")": "0 7 2 9 0 4 7 0 3 7",
            'chord("C^7 Do E7#9")': "0 4 7 11 2 5 8 4 8 11 14 19",
            'chord("Am F#7")': "9 12 16 6 10 13 16",
            "n(\"-1 0 2 7\").scale('minor')": "-2 0 3 12",
            "\"0 1 5\".scale('a4:minPent')": "-3 0 9",
            'note("2 2".scale("D:[major minor]"))': "6 5",
            'n("1").scale("c:minor:pentatonic").s("a")': "note=3,s=a",
            'n("-1 1 3").toScale((0, 3, 7))': "-5 3 12",
            '"60 62".transpose(2)': "62 64",
            's("a").n(1).transpose("c#")': "n=1,note=1,s=a",
            'midinote(60).transpose(-12)': "48",
        })

    def test_arpeggios(self):
        orders = {"up": "1 2 3 4", "down": "4 3 2 1", "updown": "1 2 3 4 3 2",
                  "downup": "4 3 2 1 2 3", "up&down": "1 2 3 4 4 3 2 1",
                  "down&up": "4 3 2 1 1 2 3 4", "converge": "1 4 2 3", "diverge": "3 2 4 1",
                  "pinkyup": "1 4 2 4 3 4", "thumbup": "1 2 1 3 1 4"}
        self.check({f'n("[1,2,3,4]").arp("{order}")': notes for order, notes in orders.items()})
        self.check({'n("[1,2] 3").arpeggiate()': "0-1/4:1 1/4-1/2:2 1/2-1:3"})

    def test_numbers(self):
        self.check({
            "n((min(3, 1, 2), max((3, 9, 2)), abs(-2), floor(-1/2), ceil(1/3), round(5/2)))":
                "1 9 2 -1 1 3",
            "n((pow(2, -2), pow(9, 1/2), gcd(12, 18), len((1, 2)), at((4, 6), -1), mod(-7, 3)))":
                "0.25 3 6 2 6 2",
            'n("1 2 3".eq(2))': "0 1 0", 'n("1 2 3".ne(2))': "1 0 1",
            'n("1 2 3" < 2)': "1 0 0", 'n("1 2 3" <= 2)': "1 1 0",
            'n("1 2 3" > 2)': "0 0 1", 'n("1 2 3" >= 2)': "0 1 1",
            "n(\"a bd\".eq('bd'))": "0 1",
            'n("1 0 t f".not())': "0 1 0 1",
            'n("5 -1" % 3)': "2 2",
            'n("1 2".set("7"))': "7 7",
            'n(at((4, 5, 6), "2 0"))': "6 4",
            "n(pure((4, 5)).at(1))": "5",
            'note("0.5 -0.5").floor()': "0 -1",
        })


class Chance(unittest.TestCase):
    CYCLES = 250

    def events(self, *expressions):
        return heard(expressions, self.CYCLES)

    def test_shares_are_as_asked(self):
        shares = {'n("1*16?")': 0.5, 'n("1*16?0.2")': 0.8, 'n("1*16").degrade()': 0.5,
                  'n("1*16").degradeBy(0.9)': 0.1, 'n("1*16").sometimesBy(0.3, add(1))': 0.7,
                  'n("1*16").mask(brand)': 0.5, 'n("1*16").mask(brandBy(0.2))': 0.2,
                  'n(irand(4).segment(16))': 0.25, 'n(choose(1, 2, 3, 4, 5).segment(16))': 0.2,
                  'n(wchoose([1, 3], [2, 1], [3, 0]).segment(16))': 0.75,
                  'n("1|2|3").fast(16)': 1 / 3, 'randcat(n(1), n(2)).fast(16)': 0.5,
                  'wrandcat([n(1), 1], [n(2), 4]).fast(16)': 0.2,
                  'n(1).someCycles(add(1)).fast(16)': 0.5,
                  'n(1).someCyclesBy(0.1, add(1)).fast(16)': 0.9,
                  'n(rand.lt(0.3).segment(16))': 0.3, 'n("1 2 3 4").scramble(4).fast(4)': 0.25}
        for name, share in {"almostNever": 0.9, "rarely": 0.75, "sometimes": 0.5, "often": 0.25,
                            "almostAlways": 0.1}.items():
            shares[f'n("1*16").{name}(add(1))'] = share
        for (text, share), events in zip(shares.items(), self.events(*shares)):
            with self.subTest(text):
                ones = values(events).count(1)
                self.assertAlmostEqual(ones / 16 / self.CYCLES, share, delta=0.03)

    def test_nothing_is_lost_or_doubled(self):
        kept, dropped, changed, shuffled = self.events(
            'n("1*8").degradeBy(0.4)', 'n("1*8").undegradeBy(0.4)', 'n("1*8").sometimes(add(1))',
            'n("0 1 2").shuffle(3)')
        grid = {Fraction(i, 8) for i in range(8 * self.CYCLES)}
        self.assertEqual(begins(kept) ^ begins(dropped), grid)
        self.assertEqual((begins(changed), len(changed)), (grid, len(grid)))
        orders = Counter(zip(*[iter(values(shuffled))] * 3))
        self.assertEqual([sorted(order) for order in orders], [[0, 1, 2]] * 6)
        self.assertGreater(min(orders.values()), self.CYCLES / 12)

    def test_dice_depend_on_time_and_seed_alone(self):
        first, moved, seeded, layers = self.events(
            'n("1*8?")', 'n("  1*8?").gain(1)', 'n("1*8?").seed(1)', 'n("1*8?, 2*8?")')
        self.assertEqual(begins(first), begins(moved))
        self.assertNotEqual(begins(first), begins(seeded))
        self.assertGreater(len(begins(layers)), 1.3 * len(first))

    def test_perlin_glides_between_random_numbers(self):
        glide, thrown = map(values, self.events("n(perlin.segment(16))", "n(rand.segment(1))"))
        self.assertEqual(glide[::16], thrown)
        self.assertLess(max(abs(a - b) for a, b in zip(glide, glide[1:])), 1.875 / 16)


class Reference(unittest.TestCase):
    PAGE = (ROOT / "docs" / "functions.md").read_text(encoding="utf-8")

    def test_the_page_is_the_table(self):
        self.assertEqual(run("functions", "--markdown").stdout, self.PAGE,
                         "run: petrichor functions --markdown > docs/functions.md")

    def test_every_example_sounds_and_uses_its_function(self):
        rows = re.findall(r"^\| `(\w+).*\| `(.*)` \|$", self.PAGE, re.MULTILINE)
        nets = re.search(r"```petri\n(.*?)```", self.PAGE, re.DOTALL)[1]
        self.assertEqual(len(rows), run("functions").stdout.count("\n    ") // 2)
        for (name, example), events in zip(rows, heard([row[1] for row in rows], 4, nets)):
            with self.subTest(name):
                self.assertRegex(example, rf"\b{name}\b")
                self.assertTrue(events)

    def test_no_name_is_taken_twice(self):
        cells = re.findall(r"^\| (`.*?`) \|", self.PAGE, re.MULTILINE)
        names = Counter(name for cell in cells for name in re.findall(r"(?:^|, )`(\w+)", cell))
        self.assertEqual(names.most_common(1)[0][1], 1, names.most_common(3))

    def test_aliases_are_sent_under_their_controls_names(self):
        aliases = dict(
            sound="s", number="n", up="note", lpf="cutoff", ctf="cutoff", lpq="resonance",
            hpf="hcutoff", hpq="hresonance", bpf="bandf", bpq="bandq", att="attack", rel="release",
            sus="sustain", sz="size", dt="delaytime", delayt="delaytime", dfb="delayfeedback",
            delayfb="delayfeedback", tremr="tremolorate", tremdp="tremolodepth",
            phasr="phaserrate", phasdp="phaserdepth", fadeOutTime="fadeTime")
        controls = re.findall(r"^\| `(\w+)\(value\)", self.PAGE.split("## Controls")[1], re.M)
        aliases.update(zip(controls, controls), adsr="attack")
        words = {"fmenv": "'lin'", "sidechain": "'v0'"}
        played = heard([f"{alias}({words.get(alias, 1)})" for alias in aliases])
        self.assertEqual([list(events[0]["value"]) for events in played],
                         [[name] for name in aliases.values()])

    def test_one_entry_and_a_misspelt_one(self):
        self.assertTrue(run("functions", "lpf").stdout.startswith("cutoff(value), lpf, ctf\n"))
        self.assertIn("did you mean `jux`", run("functions", "jxu", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
