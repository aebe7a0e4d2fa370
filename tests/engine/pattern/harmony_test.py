"""Chords, voicings and scales, on patterns and on tokens."""
import itertools
import unittest
from collections import defaultdict

from hearing import Hearing, heard
from program import run

QUALITIES = ["", "m", "7", "m7", "^7", "m7b5", "o7", "7alt", "13", "m11", "sus4", "69", "7b9"]
STYLES = ["close", "open", "spread", "triads", "shell", "guidetones", "rootless"]
ROOTS = "C Db D Eb E F F# G Ab A Bb B".split()


def chords(events):
    found = defaultdict(list)
    for event in events:
        found[event["begin"]].append(event["value"]["note"])
    return list(found.values())


class Harmony(Hearing):
    def test_styles_and_modes(self):
        self.check({
            'chord("C").voicing()': "4 7 12",
            'chord("C^7").voicing()': "0 4 7 11",
            '"C/E".voicing()': "4 7 12",
            '"C/D".voicing()': "-10 4 7 12",
            "\"Am\".anchor('e5').voicing()": "-3 0 4",
            "chord('C').anchor(note(7)).mode('duck').voicing()": "0 4",
            "chord('F').mode('above').voicing()": "0 5 9",
            'chord("G7").mode("root:c5").voicing()': "-5 -1 2 5",
            "chord('G7').voicings('open')": "-5 2 5 11",
            "chord('G7').voicings('spread')": "-5 2 5 7 11",
            "chord('G13').voicings('triads')": "2 7 11",
            "chord('G13').voicings('shell')": "5 7 11",
            "chord('G13').voicings('guidetones')": "5 11",
            "chord('Dm7').voicings('rootless')": "4 5 9 12",
            'chord("C*2").inversion("1 -1").voicing()': "7 12 16 0 4 7",
            "chord('C').transpose(5).voicing()": "5 9 12",
            "chord('C').voicing().anchor('g5').voicing()": "0 4 7",
        })

    def test_notes_by_number(self):
        self.check({
            'n("0 1 2 3 -1").chord("Am")': "9 12 16 21 4",
            '"0 1".chord("F")': "5 9",
            'n("0 1 2 3").chord("Am").voicing()': "4 9 12 16",
            'chord("C*2").n("0 2").voicing()': "4 12",
            'chord("C").voicing().arp("2 [0,1] 3")': "12 4 7 4",
            's("keys").chord("C5")': "note=0,s=keys note=7,s=keys",
            's("keys").apply(chord("C5"))': "note=0,s=keys note=7,s=keys",
            'chord("Am C/E").s("bass").rootNotes(3)': "note=-15,s=bass note=-24,s=bass",
            '"Am C/E".bassNotes(4)': "-3 -8",
            'n("0 2").chord("C").rootNotes(5)': "0 0",
        })

    def test_scales(self):
        self.check({
            "note(\"1 3 6 11\").inScale('c:majPent')": "2 4 7 12",
            "\"61 c\".inScale('d:major')": "1 1",
            "n(\"0 6\").scale('c:major').add(note(\"0 -12\")).scaleTranspose(1)": "2 0",
            "n(\"2\").scale('c:major').add(-0.25).scaleTranspose(1)": "4.75",
            "n(\"0 2# 4b -1## 7b\").s('a').scale('c:major')":
                " ".join(f"note={note},s=a" for note in (0, 5, 6, 1, 11)),
            "\"2# 4bb\".scale('c:minor')": "4 5",
            "\"1#:2\".as(\"n:speed\").add(n(1)).scale('c:major')": "note=5,speed=2",
            'n("0 1").toScale((0, 1.5))': "0 1.5",
        })
        self.assertIn("put `scale` or `inScale` before it",
                      run("events", "-e", 'note("0").scaleTranspose(1)', status=2).stderr)

    def test_every_voicing_keeps_to_its_chord_and_its_anchor(self):
        symbols = " ".join(root + quality for root in ROOTS for quality in QUALITIES)
        cases = list(itertools.product(STYLES, ["below", "above", "duck", "root"]))
        plain, *voiced = map(chords, heard([f'chord("{symbols}")'] + [
            f"chord(\"{symbols}\").anchor(4).mode('{mode}').voicings('{style}')"
            for style, mode in cases]))
        for (style, mode), voicings in zip(cases, voiced):
            self.assertEqual(len(voicings), len(ROOTS) * len(QUALITIES))
            for tones, notes in zip(plain, voicings):
                allowed = {tone % 12 for tone in tones + [tones[0] + 2] * (style == "rootless")}
                fits = {"below": -8 < notes[-1] <= 4, "duck": notes[-1] < 4,
                        "above": 4 <= notes[0] < 16,
                        "root": -8 < notes[0] <= 4 and (notes[0] - tones[0]) % 12 == 0}[mode]
                self.assertTrue(fits and {note % 12 for note in notes} <= allowed
                                and notes == sorted(set(notes)), (style, mode, tones, notes))

    def test_voices_move_little_between_any_two_chords(self):
        for qualities in (["", "m"], ["7", "m7", "^7", "m7b5"]):
            symbols = " ".join(root + quality for root in ROOTS for quality in qualities)
            voicings = chords(heard([f'chord("{symbols}").voicing()'])[0])
            moves = [abs(x - y) for a, b in itertools.combinations(voicings, 2)
                     for x, y in zip(a, b)]
            self.assertLessEqual(max(moves), 7)
            self.assertLess(sum(moves) / len(moves), 2)

    def test_a_net_walks_a_progression(self):
        nets = """#petri walk
!grid 1/2
next : ('Dm7'), ('G7')
next(c) -[ sing : (chord(c).voicings('guidetones')) ]-> next(c)
#petri climb
!grid 1/4
at : (n(0).scale('c:major'))
at(x) -[ up : (x) ]-> at(x.scaleTranspose(1))
"""
        self.check({"walk.colours().rootNotes(4)": "0:-10 1/2:-5",
                    "walk.emits()": "5 12 5 11",
                    'n("0*2").chord(walk.colours())': "2 7",
                    "climb.emits()": "0 2 4 5"}, nets=nets)
        self.check({"climb.emits().sub(12 * 400).segment(1)": "0"}, nets=nets, start=700)


if __name__ == "__main__":
    unittest.main()
