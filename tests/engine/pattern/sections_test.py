"""Sections and steps, where neither Tidal nor Strudel can say what is right."""
import unittest

from hearing import Hearing


class Sections(Hearing):
    def test_patterned_weights(self):
        self.check({
            'timecat(["<3 1 0>", s("a")], [1, s("b")])': "0:a 3/4:b 1:a 3/2:b 2:b",
            'timecat(["<0 1 1>", s("a")], ["<0 0 1>", s("<b c d>")])': "1:a 2:a 5/2:d",
        }, 3)
        self.check({
            'arrange(["<1 2>", n("<0 1 2 3 4>")], ["<1 0>", s("x")])': "0 x 1 2 3 x 4 0",
        }, 8)

    def test_functions_of_a_value(self):
        self.check({
            'n("0").plyForEach(3, i => add(i * i))': "0 1 4",
            's("a").fastspread(speed, [1, 2])': "s=a,speed=1 s=a,speed=2",
            's("a").fastspread(n => twice(n), [1, 2])': "0:a 1/4:a 1/2:a 5/8:a 3/4:a 7/8:a",
            'spread(fast, [2, 3], s("a"))': "a a",
            's("a").spread(0.5)': "s=a,spread=0.5",
            'spread(0.5, s("a"))': "s=a,spread=0.5",
        }, nets="let twice(n, x) = x.fast(2 * n)\n")

    def test_edges_of_steps(self):
        self.check({
            's("a b").drop(3)': "",
            's("a b").take(0).stepcat(s("c"))': "0-1:c",
            's("a b").take(1.5)': "0:a 2/3:b",
            's("a b").take("<1 2>/2").early(1)': "0-1:a",
            'n(saw.range(0, 4).segment(4)).take(-1)': "0-1:3",
        })

    def test_a_piece_may_use_a_built_in_name_for_its_own(self):
        self.check({'s("a b").spin()': "b a", 's("a").take(2)': "a a", "n(mode)": "3"},
                   nets="let spin = rev\nlet take(n, x) = x.fast(n)\nlet mode = 3\n")

    def test_small_helpers(self):
        self.check({
            'note("c").piano()': "note=0,s=piano",
            "n(slider(3, 0, 8))": "3",
            "\"1 b\".pickOut(['1', s('x')], ['b', s('y')])": "x y",
            '"1:2 3".as("n:speed")': "n=1,speed=2 3",
        })


if __name__ == "__main__":
    unittest.main()
