"""Holds each piece in examples/ to what its comments claim."""
import json
import unittest
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy
from scipy.io import wavfile

from program import ROOT, FolderCase, json_lines, run

EXAMPLES = ROOT / "examples"


def events(name, cycles, voice):
    """A voice's events, as (begin, end, controls)."""
    lines = json_lines("events", EXAMPLES / f"{name}.petri", "--cycles", cycles)
    return [(Fraction(line["begin"]), Fraction(line["end"]), line["value"])
            for line in lines if line["voice"] == voice]


def firings(name, cycles, net):
    """A net's firings, as (time, transition, the marking afterwards)."""
    lines = json_lines("timeline", EXAMPLES / f"{name}.petri", "--cycles", cycles)
    return [(Fraction(line["at"]), fired, line["marking"])
            for line in lines if line["net"] == net for fired in line["fired"]]


def times(fired, transition):
    return [at for at, name, _ in fired if name == transition]


class ExamplesTest(FolderCase):
    reports = {}

    @classmethod
    def report(cls, name, net):
        if name not in cls.reports:
            cls.reports[name] = run("check", EXAMPLES / f"{name}.petri", "--json")
        nets = json.loads(cls.reports[name].stdout)["nets"]
        return next(found for found in nets if net in (None, found["name"]))

    def assert_proved(self, name, count):
        self.assertEqual([found["holds"] for found in self.report(name, None)["properties"]],
                         [True] * count)

    def test_all_pass_the_check_and_sound_at_a_good_level(self):
        pieces = sorted(EXAMPLES.glob("*.petri"))
        self.assertGreaterEqual(len(pieces), 8)
        for piece in pieces:
            with self.subTest(piece.name):
                self.report(piece.stem, None)
                self.assertEqual(self.reports[piece.stem].stderr, "")
                out = self.folder / "out.wav"
                done = run("render", piece, "-o", out, "--from", 8, "--cycles", 2)
                self.assertNotIn("warning", done.stderr)
                sound = wavfile.read(out)[1]
                full = numpy.iinfo(sound.dtype).max if sound.dtype.kind == "i" else 1
                self.assertTrue(0.1 < numpy.abs(sound / full).max() < 0.97)

    def test_techno_drops_on_the_32nd_kick_and_ends(self):
        kicks = events("techno", 60, "kick")
        song = firings("techno", 60, "song")
        self.assertEqual(times(song, "breathe"), [kicks[31][0]])
        self.assertEqual(times(song, "pound"), [kicks[32][0]])
        cutoffs = [kick[2]["cutoff"] for kick in kicks[:33]]
        self.assertEqual(cutoffs[:31], sorted(set(cutoffs[:31])))
        self.assertEqual(cutoffs[32], 16000)
        self.assertEqual({int(kick[0]) for kick in kicks}, set(range(52)) - set(range(24, 32)))
        self.assertEqual(self.report("techno", "song")["run"]["ended_at"], "52")

    def test_the_canon_is_one_tune_three_times(self):
        first, *others = (events("canon", 20, voice) for voice in ("first", "second", "third"))
        self.assertEqual(len(first), 31)
        self.assertTrue(all(a[1] == b[0] for a, b in pairwise(first)))
        for entry, voice in zip((2, 4), others):
            self.assertEqual([(begin - entry, end - entry, value["midinote"])
                              for begin, end, value in voice],
                             [(begin, end, value["midinote"]) for begin, end, value in first])
        self.assertEqual(self.report("canon", "round")["run"]["ended_at"], "12")

    def test_the_markov_melody_climbs_when_calm_and_falls_when_tense(self):
        moves = {True: Counter(), False: Counter()}
        for _, name, marking in firings("markov", 300, "walk"):
            moves[marking.get("tension", 0) >= 5][name] += 1
        calm, tense = moves[False], moves[True]
        self.assertGreater(calm["climb"] + calm["leap"], 2 * calm["fall"])
        self.assertGreater(tense["fall"] + tense["resolve"], 2 * (tense["climb"] + tense["leap"]))
        self.assert_proved("markov", 1)

    def test_soloists_take_turns(self):
        solos = [(at, name) for at, name, _ in firings("trading", 64, "band") if "solo" in name]
        self.assertEqual(len({name for _, name in solos}), 3)
        for (at, name), (later, _) in pairwise(solos):
            self.assertGreaterEqual(later - at, 1 if name == "drums.solo" else 2)
        self.assert_proved("trading", 2)

    def test_the_journey_takes_every_road_and_ends(self):
        self.assertEqual(self.report("journey", "form")["run"]["never_fires"], [])
        self.assert_proved("journey", 2)

    def test_the_build_up_quickens_into_its_drop(self):
        fired = firings("buildup", 16, "rave")
        snares = times(fired, "roll")
        gaps = [b - a for a, b in pairwise(snares)]
        self.assertEqual((len(snares), gaps[0], gaps[-1]), (48, Fraction(1, 4), Fraction(1, 16)))
        self.assertEqual(times(fired, "drop"), [8])
        self.assertEqual(self.report("buildup", "rave")["run"]["period"], "16")

    def test_the_second_marimba_slips_a_step_every_48_notes(self):
        left, right = ([event[2]["midinote"] for event in events("phase", 39, voice)]
                       for voice in ("left", "right"))
        self.assertEqual(right, [left[(i + i // 48) % 12] for i in range(39 * 16)])

    def test_each_bell_rings_for_three_of_the_one_above(self):
        counts = [len(events("rain", 40, voice)) for voice in ("drops", "high", "mid", "low")]
        for above, below in pairwise(counts):
            self.assertAlmostEqual(below, above // 3, delta=1)
        self.assertGreater(counts[-1], 5)

    def test_dub_echoes_climb_and_fade_five_times(self):
        laps = {}
        for begin, _, value in events("dub", 2, "echoes"):
            laps.setdefault(begin, value)
        self.assertEqual(list(laps), [Fraction(3 * lap, 8) + Fraction(1, 2) for lap in range(4)])
        for a, b in pairwise(laps.values()):
            self.assertTrue(a["note"] < b["note"] and a["gain"] > b["gain"])
            self.assertGreater(a["cutoff"], b["cutoff"])
        self.assertEqual(len(times(firings("dub", "5/2", "tape"), "echo")), 5)

    def test_the_finished_tracks_last_three_minutes(self):
        for name, net, bpm in [("pressure", "song", 132), ("rollers", "song", 172),
                               ("tides", "sea", 80)]:
            self.assertGreater(Fraction(self.report(name, net)["run"]["ended_at"]) * 240 / bpm, 180)

    def test_the_acid_line_changes_a_note_at_a_time_and_its_accents_bring_the_drop(self):
        notes = events("pressure", 28, "acid")
        pitches = [note[2]["note"] for note in notes]
        changes = [i for i in range(16, len(pitches)) if pitches[i] != pitches[i - 16]]
        self.assertGreater(len(changes), 8)
        self.assertTrue(all(i % 37 == 36 for i in changes))
        accents = [note[0] for note in notes if note[2]["postgain"] > 1]
        boil = times(firings("pressure", 28, "song"), "boil")[0]
        self.assertTrue(boil - 4 < accents[109] <= boil)

    def test_the_break_is_chopped_within_its_budget_and_never_on_the_first_snare(self):
        costs = {"straight": 0, "stutter": 1, "reverse": 2, "rush": 3}
        fired = firings("rollers", 96, "chop")
        self.assertEqual({name for _, name, _ in fired}, set(costs))
        spent = 0
        for at, name, _ in fired:
            spent += costs[name]
            earned = (sum(bar <= at for bar in [*range(24, 56), *range(80, 96)])
                      + max(int(2 * at) - 143, 0))
            self.assertLessEqual(spent, earned)
            self.assertTrue(name == "straight" or at % 1 != Fraction(1, 4))
        self.assertEqual(times(firings("rollers", 16, "talk"), "answer"), [6, 14])

    def test_the_tide_moves_one_voice_at_a_time_and_comes_home(self):
        chords = {}
        for begin, _, value in events("tides", 70, "pads"):
            chords.setdefault(begin, []).append(value["note"])
        chords = list(chords.values())
        self.assertEqual((len(chords), chords[-1]), (33, chords[0]))
        for before, after in pairwise(chords):
            self.assertIn(sorted(abs(a - b) for a, b in zip(before, after)),
                          ([0, 0, 0, 1], [0, 0, 0, 2]))
            self.assertTrue(all(3 <= b - a <= 9 for a, b in pairwise(after)))
        self.assert_proved("tides", 1)

    def test_the_counterpoint_keeps_its_rules(self):
        low, high = ([value["note"] for _, _, value in events("counterpoint", 96, voice)]
                     for voice in ("low", "high"))
        gaps = [b - a for a, b in zip(low, high)]
        self.assertEqual({gap % 12 for gap in gaps}, {0, 3, 4, 7, 8, 9})
        for i in range(1, len(gaps)):
            if gaps[i] % 12 in (0, 7):
                self.assertLess((low[i] - low[i - 1]) * (high[i] - high[i - 1]), 0)
        for voice in (low, high):
            leaps = [abs(b - a) > 2 for a, b in pairwise(voice)]
            self.assertTrue(any(leaps) and not any(a and b for a, b in pairwise(leaps)))
        homes = [i for i, gap in enumerate(gaps) if gap == 12 and low[i] % 12 == 2]
        self.assertLessEqual(max(b - a for a, b in pairwise(homes)), 13)

    def test_the_radio_edit_lands_on_bar_32_by_many_forms(self):
        takes = json_lines("takes", EXAMPLES / "radio-edit.petri", "--count", 200)
        self.assertEqual({(take["length"], take["form"][-1]) for take in takes}, {("40", "finale")})
        self.assertGreater(len({tuple(take["form"]) for take in takes}), 20)
        self.assertEqual(times(firings("radio-edit", 40, "song"), "play-finale"), [32])

    def test_the_floor_is_never_without_a_kick_for_long(self):
        kicks = [kick[0] for kick in events("floor", 2000, "kick")]
        self.assertEqual(max(b - a for a, b in pairwise(kicks)), Fraction(33, 4))


if __name__ == "__main__":
    unittest.main()
