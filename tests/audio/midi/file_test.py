"""MIDI files, as the independent reader midicsv sees them."""
import csv
import shutil
import subprocess
import unittest

from program import FolderCase, run

CYCLE = 4 * 960


@unittest.skipUnless(shutil.which("midicsv"), "midicsv is not installed")
class MidiFileTest(FolderCase):
    def render(self, text, *options):
        path = self.folder / "out.mid"
        run("render", "-e", text, "-o", path, *options)
        lines = subprocess.run(["midicsv", path], capture_output=True, text=True, check=True)
        self.rows = list(csv.reader(lines.stdout.splitlines(), skipinitialspace=True))

    def found(self, kind, track=2):
        """The tick and numbers of each message of a kind."""
        return [(int(row[1]), *map(int, row[3:])) for row in self.rows
                if row[2] == kind and int(row[0]) == track]

    def test_triplets_against_quintuplets_and_septuplets(self):
        self.render('!bpm 133\nplay three = s("bd*3")\nplay five = s("hh*5")\nplay seven = "60*7"',
                    "--cycles", 200)
        self.assertEqual(self.rows[0][3:], ["1", "4", "960"])
        self.assertEqual(self.found("Tempo", 1), [(0, round(60e6 / 133))])
        self.assertEqual([row[3] for row in self.rows if row[2] == "Title_t"],
                         ["three", "five", "seven"])
        for track, steps, channel, key in (2, 3, 9, 36), (3, 5, 9, 42), (4, 7, 2, 60):
            ticks = [round(i * CYCLE / steps) for i in range(200 * steps + 1)]
            self.assertEqual(self.found("Note_on_c", track),
                             [(tick, channel, key, 100) for tick in ticks[:-1]])
            self.assertEqual([off[0] for off in self.found("Note_off_c", track)], ticks[1:])

    def test_program_change_bend_and_aftertouch(self):
        self.render('stack(note("0 2").s("piano").progNum("<5 9>").polyTouch(1), '
                    'midibend("-1 0 0.5 1"), miditouch("~ 0.5"))', "--cycles", 2)
        self.assertEqual(self.found("Program_c"), [(0, 0, 5), (CYCLE, 0, 9)])
        self.assertEqual([bend[2] for bend in self.found("Pitch_bend_c")[:2]], [0, 8192])
        self.assertEqual(self.found("Pitch_bend_c")[-1][2], 16383)
        self.assertEqual(self.found("Channel_aftertouch_c")[0], (CYCLE // 2, 0, 64))
        self.assertEqual(self.found("Poly_aftertouch_c")[:2],
                         [(0, 0, 60, 127), (CYCLE // 2, 0, 62, 127)])
        self.assertEqual([note[2] for note in self.found("Note_on_c")], [60, 62] * 2)

    def test_a_note_that_is_already_sounding_is_struck_again(self):
        self.render('stack("60 ~", "60 ~", "~ 60 ~ ~", "~ 60 ~ ~".late(1/8))', "--cycles", 1)
        notes = [(int(row[1]), row[2]) for row in self.rows if row[2].startswith("Note")]
        on, off = "Note_on_c", "Note_off_c"
        self.assertEqual(notes, [(0, on), (960, off), (960, on), (1440, off), (1440, on),
                                 (2400, off)])

    def test_pitch_velocity_length_channel_and_program(self):
        self.render('note("0 7 -12 200").s("marimba").gain("1 0.5 0 1").legato(0.5)'
                    '.midichan(5).nudge(0.25)', "--cycles", 1, "--from", 3)
        self.assertEqual(self.found("Note_on_c"), [(480, 5, 60, 100), (1440, 5, 67, 25)])
        self.assertEqual([off[0] for off in self.found("Note_off_c")], [960, 1920])
        self.assertEqual(self.found("Program_c"), [(480, 5, 12)])

    def test_a_controller_plays_no_note(self):
        self.render('ccv("0 64 500").ccn(74).s("midi")', "--cycles", 1)
        self.assertEqual(self.found("Control_c"),
                         [(0, 0, 74, 0), (1280, 0, 74, 64), (2560, 0, 74, 127)])
        self.assertEqual(self.found("Note_on_c"), [])

    def test_what_cannot_be_written_leaves_the_old_file(self):
        path = self.write("out.mid", "old")
        for options, words in [(["--cycles", 70000], "cycles"), (["--cps", "0.01"], "tempo"),
                               (["--stems"], "for sound files")]:
            done = run("render", "-e", 's("bd")', "-o", path, *options, status=2)
            self.assertIn(words, done.stderr)
            self.assertEqual(path.read_text(), "old")
        log = self.write("set.log", "")
        self.assertIn("is empty", run("render", log, "-o", path, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
