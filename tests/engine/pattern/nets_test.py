"""Nets as patterns."""
import unittest

from hearing import Hearing

SONG = """
#petri song
!timing timed
a : "<0 1> 2"
a -[ verse @1 : "<3 4> 5" ]-> b -[ drop @2 delay=1/4 : "<3 4> 5" ]-> c -[ fill @1/2 : "6 7" ]-> d
"""
STEPS = """
#petri steps
!grid 1/2
todo : #60, #62, #64
done : 0 ^4
todo -[ move : bd:2 ]-> done

#petri slow
!timing timed
wait : 1
wait -[ first @1 ]-> more -[ second @40 ]-> 2*full
"""


class Nets(Hearing):
    def test_patterns_that_firings_carry(self):
        self.check({
            "song.emits()": "0:3 1/2:5 5/4:3 7/4:5 9/4:4 11/4:5 3:6 13/4:7",
            "song.only('drop').emits('free')": "3/2-2:5 2-5/2:3 5/2-3:5 3-13/4:4",
            "song.unfold()": "0:0 1/2:2 3/2:2 2:0 5/2:2 3:1 3:1",
            "song.except('verse').unfold('restart')": "5/4:0 7/4:2 9/4:1 11/4:2 3:0",
            "song.unfold('squeeze')": "0-1/2:0 1/2-1:2 5/4-9/4:0 9/4-13/4:2 3-13/4:0 13/4-7/2:2",
            "song.only('verse')": "0:3 0:0 1/2:5 1/2:2",
            "song.only('*r*').except('verse').firings()": "5/4-13/4:drop",
        }, cycles=5, nets=SONG)

    def test_plain_values(self):
        self.check({
            "steps.emits()": "0-1/2:n=2,s=bd 1/2-1:n=2,s=bd 1-3/2:n=2,s=bd",
            "steps.colours()": "60 62 64",
            "steps.colours().rev()": "0:62 1/2:60 3/2:64",
            "steps.unfold()": "",
            "slow.colours()": "",
            "slow.firings()": "0-1:first 1-41:second",
        }, cycles=2, nets=STEPS)

    def test_places_as_signals(self):
        self.check({f"n({signal}.segment(4))": expected for signal, expected in {
            "steps.signal('todo')": "3 3 2 2 1 1 0 0 0 0",
            "steps.signal('done', 'linear')": "0 0 1 1.5 2 2.5 3 3 3 3",
            "steps.signal('done', 'linear').late(1/8)": "0 0 0 1.25 1.75 2.25 2.75 3 3 3",
            "steps.signal('done', 'smooth').late(1/8)": "0 0 0 1.1562 1.8438 2.1562 2.8438 3 3 3",
            "steps.level('done')": "0 0 0.25 0.25 0.5 0.5 0.75 0.75 0.75 0.75",
            "steps.level('done', 2)": "0 0 0.5 0.5 1 1 1 1 1 1",
            "steps.level('done', 2, 'linear')": "0 0 0.5 0.75 1 1 1 1 1 1",
            "steps.gate('todo')": "1 1 1 1 1 1 0 0 0 0",
            "steps.gate('done', 2)": "0 0 0 0 1 1 1 1 1 1",
        }.items()}, start="-1/2", cycles="5/2", nets=STEPS)

    def test_a_ramp_looks_sixteen_cycles_ahead(self):
        self.check({"n(slow.signal('full', 'linear').early(1).segment(1/8))": "0 0 0 0 1 2"},
                   cycles=48, nets=STEPS)

    def test_firings_as_signals_ignore_the_delay(self):
        self.check({
            "n(song.active('dr*').segment(2))": "0 0 1 1 1 1 0 0",
            "n(song.active('verse', 'fill').not().segment(2))": "0 0 1 1 1 1 0 1",
            "n(song.progress('drop').segment(2))": "0 0 0 0.25 0.5 0.75 0 0",
            "n(song.gate('b').segment(2))": "0 0 1 1 1 1 0 0",
            "n(0).when(song.active('drop'), fast(2))": "0:0 1:0 3/2:0 2:0 5/2:0 3:0",
            "n(\"0*2\").mask(song.gate('c'))": "3:0",
        }, cycles=4, nets=SONG)

    def test_fed_controls_can_be_played_again(self):
        expected = "0-1/4:gain=0.5,s=bd 1/2-3/4:gain=0.5,s=sd"
        fed = '#petri ear\n!grid 1/4\nfeed in = s("bd sd").gain(0.5)\n'
        self.check({"ear.emits()": expected}, nets=fed + "in(x) -[ again : (x) ]->\n")
        self.check({"ear.unfold('restart')": expected}, nets=fed + "in -[ again ]->\n")


if __name__ == "__main__":
    unittest.main()
