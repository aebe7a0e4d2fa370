"""Functions that vary a pattern, against values worked out from their definitions."""
import unittest
from collections import Counter

from hearing import Hearing, heard


class Variations(Hearing):
    def test_rhythm(self):
        self.check({
            'n("0 ~ 1 2").rot(1)': "0:1 1/2:2 3/4:0",
            'n("0 ~ 1 2").rot(-1)': "0:2 1/2:0 3/4:1",
            'n("0 ~ 1 2").rot(4).rev()': "0:0 1/4:2 3/4:1",
            'n("0@3 1").gain("1 1 1").rot(1)': "0:gain=1,n=1 3/4:gain=1,n=0",
            'n("0 1").euclidLegato(3, 8)': "0-3/8:0 3/8-3/4:0 3/4-1:1",
            'n("0").euclidLegato(0, 8)': "",
            'n("0 5").plyWith(3, add(1))': "0:0 1/6:1 1/3:2 1/2:5 2/3:6 5/6:7",
            'n("[0,4]").rolled()': "0-1:0 1/8-1:4",
            'n("[0,4]*2").rolledBy("1 -1")': "0-1/2:0 1/4-1/2:4 1/2-1:4 3/4-1:0",
            'n("0").stutter(2, 1/8)': "0:0 1/8:gain=1,n=0",
            's("a").ghost()':
                "0:a 3/16:end=0.2,gain=0.7,s=a,speed=1.25 5/16:end=0.2,gain=0.7,s=a,speed=1.25",
            's("a").hush()': "",
        })

    def test_choosing_what_changes(self):
        self.check({
            's("a b c").fix(n(1), s("b"))': "a n=1,s=b c",
            '"a b c".fix(n(1), "[a, c]")': "n=1,s=a b n=1,s=c",
            's("a:1 a:2 b:2").fix(hush, s("a").n(2))': "n=1,s=a n=2,s=b",
            'n("0 0 1 1").fix(add(7), n("0 ~ 0 1"))': "7 0 1 8",
            'note("c d").fix(add(12), note(4/2))': "0 14",
            's("a b c").unfix(hush, s("[a, b]"))': "a b",
            'n("0 1").always(add(2)).never(add(4))': "2 3",
        })

    def test_from_cycle_to_cycle(self):
        self.check({
            'n("<0 1 2 3> 4").fastChunk(2, add(10))': "10 4 1 14 12 4 3 14",
            'n("0").foldEvery([2, 3], add(1))': "2 0 1 1",
            'n("0").plyWith("<1 3 2>", add(1))': "0 0 1 2 0 1 0",
            'n("0").echoWith("<1 3 2>", 1/4, add(1))': "0 0 1 2 0 1 0",
            'n(scan(3))': "0 0 1 0 1 2 0",
            'n("0 1").pickF("<0 1 2>", rev, add(5))': "1 0 5 6 1 0 1 0",
            'n("0 1").pickF("0 1", [add(2), add(5)])': "2 6 2 6 2 6 2 6",
        }, cycles=4)

    def test_values(self):
        self.check({
            'n(sine2.segment(4))': "0 1 0 -1",
            'n(saw2.range2(0, 8).segment(4))': "0 2 4 6",
            'n("0.1 0.2 0.9".quantise(4))': "0 0.25 1",
            's("a").striateBy(2, 1/2)': "begin=0,end=0.5,s=a begin=0.25,end=0.75,s=a",
            'n("0").add(2).sub(5).transpose(1).transpose(1)': "n=-3,note=2",
            's("a").speed(2).rev().speed(3).speed(2)': "s=a,speed=2",
        })

    def test_random_slices_are_whole_slices(self):
        [events] = heard(['s("a*64").randslice(4)'])
        self.assertEqual({(each["value"]["begin"], each["value"]["end"]) for each in events},
                         {(0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1)})

    def test_weights_follow_patterns_and_nets(self):
        self.check({
            "s(wchoose(['a', \"1 0\"], ['b', \"0 2\"], ['c', \"-1 0\"]).segment(4))":
                "a a b b a a b b",
            "s(wrandcat([\"a b\", net.gate('p')], ['c', net.gate('q')]))": "a b c",
        }, cycles=2, nets="!timing timed\np : 1\np -[ t @1 ]-> q")
        [events] = heard(["s(wchoose(['a', \"3 3\"], ['b', 1]).segment(4000))"])
        counts = Counter(each["value"]["s"] for each in events)
        self.assertEqual(counts.total(), 4000)
        self.assertAlmostEqual(counts["a"], 3000, delta=100)


if __name__ == "__main__":
    unittest.main()
