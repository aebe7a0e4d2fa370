"""The sound and the MIDI of fades and changing tempi, rendered from pieces and from logs."""
import csv
import json
import subprocess
import unittest

import numpy as np

from program import run
from sound import PLAIN, RATE, SoundCase, onsets, read

DRONE = '!cps 1\nplay v = s("level/100").pan({})\n'


class TransitionsTest(SoundCase):
    def log(self, text, seconds, *commands):
        """Each command is its cycle, its second, its words and any text."""
        lines = [{"petrichor_set": 2, "rate": RATE, "start": 0, "text": text,
                  "options": [["--samples", str(self.samples)]]}]
        lines += [{"at": str(at), "frame": round(second * RATE), "do": words.split(), "text": text}
                  for at, second, words, text in commands]
        lines.append({"frames": round(seconds * RATE), "fade_from": 0, "fade_frames": 0})
        return self.write("set.log", "".join(json.dumps(line) + "\n" for line in lines))

    def sound(self, log):
        run("render", log, "-o", self.folder / "out.wav", "--format", "float", "--no-limiter")
        return read(self.folder / "out.wav")

    def midi(self, *arguments):
        """The tick of each note and its second by the tempo track, for each voice."""
        run("render", *arguments, "-o", self.folder / "out.mid")
        lines = subprocess.check_output(["midicsv", self.folder / "out.mid"], text=True)
        rows = list(csv.reader(lines.splitlines(), skipinitialspace=True))
        ticks, tempi = np.array([(int(row[1]), int(row[3])) for row in rows if row[2] == "Tempo"]).T
        ticks = np.append(ticks, 10 ** 7)
        seconds = np.append(0, np.cumsum(np.diff(ticks) * tempi / 960e6))
        notes = {}
        for title in (row for row in rows if row[2] == "Title_t"):
            starts = [int(row[1]) for row in rows if row[0] == title[0] and row[2] == "Note_on_c"]
            notes[title[3]] = starts, np.interp(starts, ticks, seconds)
        return notes

    def test_held_notes_cross_with_equal_power(self):
        self.add_sample("level", np.full(8 * RATE, 0.5))
        sound = self.sound(self.log(DRONE.format(0), 5, (1, 1, "next --fade 2", DRONE.format(1))))
        frames = np.arange(RATE // 2, 9 * RATE // 2)
        angle = np.clip((frames / RATE - 1) / 2, 0, 1) * np.pi / 2
        full = 0.5 * PLAIN * np.sqrt(2)
        self.assertLess(np.abs(sound[frames, 0] / full - np.cos(angle)).max(), 0.01)
        self.assertLess(np.abs(sound[frames, 1] / full - np.sin(angle)).max(), 0.01)
        self.assertLess(np.abs(sound[7 * RATE // 2:, 0]).max(), 1e-6)

    def test_a_fade_turns_round_where_it_is_and_keeps_the_voices_own_fader(self):
        self.add_sample("level", np.full(8 * RATE, 0.5))
        sound = self.sound(self.log(DRONE.format(0) + "mix v = fader(0.5)", 5,
                                    (1, 1, "mute v --fade 2", ""), (2, 2, "unmute --fade 1", "")))
        frames = np.arange(RATE // 2, 9 * RATE // 2)
        gain = np.sin(np.interp(frames / RATE, [1, 2, 3], [1, 0.5, 1]) * np.pi / 2)
        self.assertLess(np.abs(sound[frames, 0] / (0.25 * PLAIN * np.sqrt(2)) - gain).max(), 0.01)

    def test_a_check_of_a_section_knows_where_its_pattern_starts(self):
        song = ("!timing timed\n!conflict random\nverse : 1\nverse -[ v @3/2 ]-> chorus\n"
                "chorus -[ c @1 ]-> verse\nchorus -[ d @{} ]-> verse\n!check AG !sounds(p)\n"
                "play p = s(\"<~ bd>\").during(net.gate('chorus'))")
        run("check", "-e", song.format(2), status=1)
        self.assertIn("unknown: AG", run("check", "-e", song.format(1), status=3).stdout)

    def test_a_tempo_pattern_in_sound_and_in_midi(self):
        piece = self.write("piece.petri", '!bpm "<120 [160 90 200]>"\nplay v = s("click*6")')
        tempi = np.tile([120] * 6 + [160, 160, 90, 90, 200, 200], 3)
        seconds = np.append(0, np.cumsum(40 / tempi))
        run("render", piece, "--samples", self.samples, "--cycles", 6, "-o", self.folder / "o.wav")
        sound = read(self.folder / "o.wav")
        self.assertLessEqual(np.abs(onsets(sound[:, 0]) - seconds[:-1] * RATE).max(), 0.5 + 1e-6)
        self.assertAlmostEqual(len(sound), seconds[-1] * RATE, delta=1)
        ticks, heard = self.midi(piece, "--cycles", 6)["v"]
        self.assertEqual(ticks, list(range(0, 36 * 640, 640)))
        self.assertLess(np.abs(heard - seconds[:-1]).max(), 1e-4)

    def test_a_render_lasts_until_the_tempo_repeats(self):
        piece = self.write("piece.petri", '!cps "<1 2 4>"\nplay v = s("click")')
        run("render", piece, "--samples", self.samples, "-o", self.folder / "o.wav")
        self.assertEqual(list(onsets(read(self.folder / "o.wav")[:, 0])), [0, RATE, 1.5 * RATE])

    def test_a_tempo_pattern_must_have_a_tempo(self):
        for tempo in '"bd"', '"~ 120"', '"0 1"':
            self.assertIn("must start with a number above 0",
                          run("events", "-e", f"!bpm {tempo}\nplay v = s(\"bd\")", status=2).stderr)

    def test_a_log_in_midi_keeps_to_the_bars_and_to_the_sound(self):
        ramp = 1 + 2 * np.log(2)
        log = self.log('!cps 1\nplay v = s("click*4").pan(0)', ramp + 2.4,
                       (1, 1, "cps 2 --over 2", ""),
                       (4, ramp + 0.5, "next", '!cps 1\nplay w = s("click*3").pan(1)'))
        sound, notes = self.sound(log), self.midi(log)
        self.assertEqual(notes["v"][0], list(range(0, 4 * 3840, 960)))
        self.assertEqual(notes["w-2"][0], list(range(4 * 3840, 6 * 3840, 1280)))
        for side, voice in enumerate(("v", "w-2")):
            self.assertLess(np.abs(onsets(sound[:, side]) / RATE - notes[voice][1]).max(), 1e-4)


if __name__ == "__main__":
    unittest.main()
