"""Plays many expressions in one run, and writes their events briefly."""
import unittest
from collections import defaultdict

from program import json_lines


def heard(expressions, cycles=1, nets="", start=0):
    """For each expression, its events."""
    piece = nets + "".join(f"\nplay v{i} = {text}" for i, text in enumerate(expressions))
    voices = defaultdict(list)
    for event in json_lines("events", "-", "--cycles", cycles, "--from", start, input=piece):
        voices[event["voice"]].append(event)
    return [voices[f"v{i}"] for i in range(len(expressions))]


def brief(value):
    def word(item):
        return item if isinstance(item, str) else f"{round(item, 4) + 0:g}"

    if len(value) == 1:
        return word(*value.values())
    return ",".join(f"{name}={word(item)}" for name, item in sorted(value.items()))


class Hearing(unittest.TestCase):
    def check(self, table, cycles=1, nets="", start=0):
        """Each expected event is `VALUE`, `BEGIN:VALUE` or `BEGIN-END:VALUE`, all of one form."""
        for (text, expected), events in zip(table.items(), heard(list(table), cycles, nets, start)):
            times = expected.split(":")[0] if ":" in expected else ""
            form = "{begin}-{end}:" if "-" in times[1:] else "{begin}:" if times else ""
            with self.subTest(text):
                self.assertEqual(" ".join(form.format(**e) + brief(e["value"]) for e in events),
                                 expected)
