"""`draw --roll`: events where `events` has them, and token counts beneath."""
import re
import unittest
from fractions import Fraction

from picture import Picture, classes
from program import PIECES, json_lines, run

KIT = PIECES / "kit.petri"


def boxes(picture, style):
    return [box for box in picture.boxes if style in classes(box.element)]


class Roll(unittest.TestCase):
    def test_each_event_starts_at_its_time(self):
        span = ["--from", "1/2", "--cycles", 2]
        picture = Picture(KIT, "--roll", *span)
        left, _, right, _ = boxes(picture, "lane")[0].box
        drawn = sorted(0.5 + 2 * (note.box[0] - left) / (right - left)
                       for note in boxes(picture, "hue-1"))
        onsets = sorted(Fraction(event["begin"]) for event in json_lines("events", KIT, *span))
        self.assertEqual(len(drawn), len(onsets))
        for at, onset in zip(drawn, onsets):
            self.assertAlmostEqual(at, onset, delta=0.001)

    def test_higher_notes_are_higher_and_sounds_have_rows(self):
        picture = Picture("-e", 'play tune = note("0 7 12")\nplay beat = s("bd sd:2 bd")', "--roll")
        low, middle, high = (note.centre.imag for note in boxes(picture, "hue-1")[:3])
        self.assertAlmostEqual((low - middle) / (low - high), 7 / 12, places=2)
        self.assertGreater(low, high)
        rows = {text.element.text: text.centre.imag for text in picture.texts}
        for note, name in zip(boxes(picture, "hue-2"), ["bd", "sd:2", "bd"]):
            self.assertAlmostEqual(note.centre.imag, rows[name], delta=2)

    def test_counts_follow_the_run(self):
        picture = Picture(KIT, "--roll", "--cycles", 4, "--places", "ten*")
        [plot] = [path for path in picture.root.findall(".//{*}path") if "area" in classes(path)]
        width = float(boxes(picture, "lane")[0].element.get("width"))
        steps = [(float(x), float(y)) for x, y in re.findall(r"H([\d.]+)V(-[\d.]+)", plot.get("d"))]
        self.assertEqual([(round(16 * x / width), round(8 * y / steps[-1][1])) for x, y in steps],
                         [(i, i + 1) for i in range(8)])

    def test_counters_are_plotted_before_the_steps_of_rings(self):
        words = Picture(KIT, "--roll").words
        self.assertIn("tokens in build src 7 tension 8", words)
        self.assertNotIn("kick.0", words)

    def test_the_length_defaults_to_the_period(self):
        self.assertRegex(Picture(PIECES / "sections.petri", "--roll").words, r" 15 16 cycles$")

    def test_refusals(self):
        for arguments, message in [([KIT, "--places", "nothing"], "no place matches"),
                                   ([KIT, "--cycles", 5000], "at most 4096 cycles"),
                                   ([KIT, "--cycles", 0], "more than 0"),
                                   (["-e", '"bd*1000"', "--cycles", 200], "100000 events"),
                                   ([KIT, "--format", "dot"], "not a graph")]:
            self.assertIn(message, run("draw", "--roll", "-o", "-", *arguments, status=2).stderr)


unittest.main()
