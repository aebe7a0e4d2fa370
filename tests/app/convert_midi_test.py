"""`convert` for MIDI files. midicsv reads the notes of both the file and what the piece renders."""
import json
import random
import struct
import subprocess
import unittest
from collections import Counter, defaultdict
from fractions import Fraction

from program import ROOT, FolderCase, json_lines, run

SAVED = ROOT / "tests" / "fuzz" / "inputs" / "midi"
TUNE = [60, 62, 64, 60, 64, 65, 67, 64, 62, 60, 62, 64, 62, 60, 55, 60]


def notes_of(path):
    """(is a drum, key, velocity, start, end) in seconds. Of two on a key, the older ends first."""
    rows = subprocess.run(["midicsv", path], capture_output=True, check=True).stdout
    rows = [line.split(", ") for line in rows.decode("latin-1").splitlines()]
    per_beat, beat, tick, now = int(rows[0][5]), 500000, 0, Fraction(0)
    down, notes = defaultdict(list), []
    for track, at, kind, *data in sorted(rows, key=lambda row: int(row[1])):
        now += Fraction((int(at) - tick) * beat, per_beat * 10**6)
        tick = int(at)
        if kind == "Tempo":
            beat = int(data[0])
        if kind in ("Note_on_c", "Note_off_c"):
            channel, key, velocity = map(int, data)
            held = down[track, channel, key]
            if kind == "Note_on_c" and velocity:
                held.append((channel == 9, key, velocity, float(now)))
            elif held:
                notes.append((*held.pop(0), float(now)))
    return sorted(notes)


def number(value):
    return (bytes(0x80 | value >> shift & 127 for shift in (21, 14, 7) if value >> shift) +
            bytes([value & 127]))


def midi(*tracks, kind=1, division=96):
    """Each track is a list of (ticks since the last, the message's bytes)."""
    bodies = [b"".join(number(wait) + bytes(message) for wait, message in track) + b"\0\xff\x2f\0"
              for track in tracks]
    return b"MThd" + struct.pack(">IHHH", 6, kind, len(tracks), division) + b"".join(
        b"MTrk" + struct.pack(">I", len(body)) + body for body in bodies)


def melody(keys, ticks=48):
    return [each for key in keys for each in ((0, [0x90, key, 90]), (ticks, [0x80, key, 0]))]


class Converting(FolderCase):
    def convert(self, data, *options, status=0):
        self.source, self.piece = self.folder / "tune.MID", self.folder / "tune.petri"
        self.source.write_bytes(data)
        self.piece.unlink(missing_ok=True)
        said = run("convert", self.source, "-o", self.piece, *options, status=status).stderr
        self.assertEqual(self.piece.exists(), status == 0)
        return said

    def played(self, cycles=100):
        return [(Fraction(each["begin"]), Fraction(each["end"]), each["value"].get("midinote"))
                for each in json_lines("events", self.piece, "--cycles", cycles)]

    def assert_round_trip(self, data):
        self.convert(data)
        again = self.folder / "again.mid"
        self.assertNotIn("warning", run("render", self.piece, "-o", again).stderr)
        before, after = notes_of(self.source), notes_of(again)
        self.assertEqual([each[:3] for each in before], [each[:3] for each in after])
        self.assertGreater(len(before), 10)
        for old, new in zip(before, after):
            self.assertAlmostEqual(old[3], new[3], delta=0.002)
            self.assertAlmostEqual(old[4], new[4], delta=0.002)

    def test_files_as_programs_save_them(self):
        files = sorted(SAVED.glob("*.mid"))
        self.assertGreater(len(files), 3)
        for path in files:
            with self.subTest(path.name):
                self.assert_round_trip(path.read_bytes())

    def test_a_render_comes_back(self):
        run("render", ROOT / "examples" / "canon.petri", "--cycles", 8, "-o", self.folder / "c.mid")
        self.assert_round_trip((self.folder / "c.mid").read_bytes())

    def test_random_playing(self):
        dice = random.Random(1)
        for division in (24, 384, 1000):
            events = [(dice.randrange(20 * division), [0xFF, 0x51, 3, dice.randint(4, 12), 7, 9])
                      for _ in range(5)]
            for channel, key in [(c, k) for c in (0, 3, 9) for k in dice.sample(range(128), 12)]:
                times = sorted(dice.sample(range(0, 24 * division, dice.choice([7, division])), 8))
                events += [(at, [0x90 | channel, key, 0 if i % 2 else dice.randint(1, 127)])
                           for i, at in enumerate(times)]
            track, tick, status = [], 0, None
            for at, message in sorted(events):
                track.append((at - tick, message[status == message[0] != 0xFF:]))
                tick, status = at, message[0]
            self.assert_round_trip(midi(track, kind=0, division=division))
            run("check", self.piece)

    def test_overlapping_unended_and_empty_notes(self):
        self.convert(midi([(0, [0x90, 60, 9]), (96, [60, 9]), (96, [60, 0]), (192, [60, 0]),
                           (0, [62, 9]), (0, [62, 0]), (0, [0xFF, 1, 1, 65]), (0, [64, 9]),
                           (768, [0x80, 70, 0])]))
        self.assertEqual(sorted(self.played()),
                         [(0, 0.5, 60), (0.25, 1, 60), (1, Fraction(385, 384), 62), (1, 3, 64)])

    def test_wrappers_and_smpte_time(self):
        plain = midi(melody([60, 62], 500), division=0xE728)  # a thousand ticks a second
        alien = plain[:14] + b"XFIH\0\0\0\2ab" + plain[14:] + b"\0\0"
        for data in (plain, alien, b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + plain):
            self.convert(data)
            self.assertIn("!bpm 60\n", self.piece.read_text())
            self.assertEqual(self.played(), [(0, 0.125, 60), (0.125, 0.25, 62)])

    def test_any_track_name_makes_a_voice(self):
        names = [b"Lead Gtr. 1", b"if", b"hit", b"\xe9\n#petri x", b"42", b"Bass", b"bass", b"key"]
        self.convert(midi(*([(0, [0xFF, 3, len(name), *name])] + melody([60]) for name in names)))
        self.assertEqual({each["voice"] for each in json_lines("events", self.piece)},
                         {"lead_gtr_1", "if_2", "hit_2", "petri_x", "piano", "bass", "bass_2",
                          "key"})

    def test_it_says_what_is_left_out(self):
        self.assertEqual(self.convert(midi(melody(TUNE))), "")
        said = self.convert(midi([(0, [0xB0, 64, 127]), (0, [0xE0, 0, 90])] + melody(TUNE)))
        self.assertIn("left out: the sustain pedal; pitch bends\n", said)

    def test_bad_files(self):
        good = midi(melody(TUNE))
        for data, words in [
                (b"", "byte 0: this is no MIDI file"), (good[:40], "byte 40: the data stops"),
                (midi(melody(TUNE), kind=2), "byte 8: this file is of type 2"),
                (midi(melody(TUNE), division=0), "byte 12: a beat has no ticks"),
                (midi([(0, [60, 90])]), "byte 23: the first message"),
                (midi([(0, [0x90, 60, 200])]), "byte 25: a message holds 200"),
                (midi([(0, [0xF4])]), "byte 23: a MIDI file has no message 0xF4"),
                (midi([(0, [0xFF, 0x51, 3, 0, 0, 0])]), "byte 26: a tempo"),
                (midi([(0, [0xFF, 1, 255, 255, 255, 255, 0])]), "byte 25: a time or a length"),
                (midi([]), "no notes"), (midi(melody([60] * 100001)), "more than 100000 notes"),
                (midi(*[melody([60])] * 257), "more than 256 tracks"),
                (midi([(0, [0x90, 60, 1])] * 257), "more than 256 notes start together"),
                (midi(melody([60], 2**27)), "more than 60000 cycles")]:
            with self.subTest(words):
                self.assertIn(words, self.convert(data, status=2))
        self.assertIn("--learn", self.convert(good, "--learn", 9, status=2))
        run("convert", self.source, "-o", self.source, "--force", status=2)
        self.assertEqual(self.source.read_bytes(), good)

    def test_learning_keeps_to_the_tune_and_its_odds(self):
        for order in (1, 2, 3):
            self.convert(midi(melody(TUNE, 96)), "--learn", order)
            run("check", self.piece)
            keys = [key for _, _, key in self.played(1000)]

            def shares(notes):
                runs = Counter(zip(*(notes[i:] for i in range(order + 1))))
                return {each: count / runs.total() for each, count in runs.items()}
            learnt, heard = shares(TUNE + TUNE[:order]), shares(keys)
            self.assertEqual(set(learnt), set(heard))
            for each, share in learnt.items():
                self.assertAlmostEqual(heard[each], share, delta=0.02)
            self.assertNotEqual(keys[:160], TUNE * 10)

    def test_a_learnt_net_can_keep_a_rule(self):
        self.convert(midi(melody(TUNE, 96)), "--learn", 1)
        rule = "AG AF<=1 marked(c5.*)"
        said = run("check", self.piece, "--ctl", rule, "--json", status=1).stdout
        self.assertFalse(json.loads(said)["nets"][0]["properties"][0]["holds"])
        self.piece.write_text(self.piece.read_text() + f"!keep {rule}\n")
        homes = [begin for begin, _, key in self.played() if key == 60]
        self.assertLessEqual(max(b - a for a, b in zip(homes, homes[1:])), Fraction(5, 4))

    def test_learning_from_chords_and_drums(self):
        for path in SAVED.glob("*.mid"):
            self.convert(path.read_bytes(), "--learn", 2)
            run("render", self.piece, "--cycles", 200, "-o", self.folder / "new.mid")
            self.assertEqual({each[:2] for each in notes_of(self.folder / "new.mid")},
                             {each[:2] for each in notes_of(path)}, path.name)


if __name__ == "__main__":
    unittest.main()
