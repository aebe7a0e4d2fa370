"""Whole sets, into a JACK server and an OSC receiver of the test's own."""
import json
import random
import signal
import time
import unittest
from fractions import Fraction

import numpy as np

from jack import Jack
from player import Player, again_after_a_stall
from program import run
from sound import RATE, SoundCase, onsets, read

STEADY = "!cps 2\nplay steady = beat.emits().pan(0)\n#petri beat\n!grid 1/7\nring r(5, 5) : click\n"
BROKEN = [
    'play x = s("bd',
    "a -[ t ]->> b",
    "play x = s(\"bd\").fast('oops')",
    "let f(x) = f(x)\nlet y = f(1)",
    'play x = s("bd").fast(20000000)',
    "!check AG empty(z)\n#petri bad\n!check AG empty(z)\nz : 1",
    "play x = " + "(" * 10000,
]


def edit(chance):
    """The steady voice is on the left, and all that changes is on the right."""
    return (
        f"!quantize {chance.choice(['0', '0', '0', '1/8'])}\n{STEADY}#petri other\n!input cue\n"
        f"!conflict {chance.choice(['order', 'random'])}\n"
        f"ring s({chance.randint(1, 3)}, {chance.randint(3, 9)}) : "
        f"{chance.choice(['bd', 'hh', 'cp'])}\n"
        f"cue -[ hit : sd ]->\n"
        f"play wild = other.emits().slow({chance.choice(['1', '2', '1/2'])}).pan(1).amp(0.05)\n"
    )


def exact_frames(log, count):
    """Where the steady voice's onsets belong, by the tempo changes in the log."""
    anchor, frame, cps = Fraction(0), Fraction(log[0]["start"]), Fraction(2)
    changes = [
        (Fraction(line["at"]), Fraction(line["do"][1]))
        for line in log
        if line.get("do", [""])[0] == "cps"
    ]
    for step in range(count):
        while changes and changes[0][0] <= Fraction(step, 7):
            frame += (changes[0][0] - anchor) / cps * RATE
            anchor, cps = changes.pop(0)
        yield float(frame + (Fraction(step, 7) - anchor) / cps * RATE)


class SetTest(SoundCase):
    def start(self, text):
        self.jack = Jack(self)
        self.recording = self.folder / "set.wav"
        return Player(
            self, text, "--samples", self.samples, "--record", self.recording, jack=self.jack
        )

    @again_after_a_stall
    def test_a_thousand_edits_leave_an_untouched_voice_exact(self):
        chance = random.Random(5)
        player = self.start(edit(chance))
        for number in range(1000):
            broken = number % 3 == 0
            done, answer = player.request(
                "eval", text=edit(chance) + (chance.choice(BROKEN) if broken else "")
            )
            self.assertEqual(done, not broken, answer)
            if number % 10 == 0:
                poke = chance.choice(
                    [
                        ("inject", "cue"),
                        ("inject", "s.1"),
                        ("mute", "wild"),
                        ("unmute",),
                        ("reset", "other"),
                        ("cps", chance.choice(["1.5", "2", "133/60"])),
                    ]
                )
                self.assertEqual(player.request(*poke), (True, ""))
        self.assertNotIn("fell behind", player.finish())
        log = [json.loads(line) for line in (self.folder / "set.log").read_text().splitlines()]
        found = onsets(read(self.recording)[: log[-1]["fade_from"], 0])
        exact = np.array(list(exact_frames(log, len(found) + 1)))
        self.assertGreater(exact[-1], log[-1]["fade_from"] - 1)
        self.assertLessEqual(np.abs(found - exact[:-1]).max(), 0.5 + 1e-6)
        sent = [message for message in player.receiver.heard() if message.controls["s"] == "click"]
        self.assertGreaterEqual(len(sent), len(found))
        self.assertEqual(
            [round(message.controls["cycle"] * 7) for message in sent], list(range(len(sent)))
        )

    @again_after_a_stall
    def test_a_log_renders_to_its_recording(self):
        chance = random.Random(6)
        player = self.start(
            'let wet = 0.2\nplay pad = s("pad").room(wet).lpf(cc(1).range(300, 3000))\n'
            + edit(chance)
        )
        for words in (
            ("inject", "cue", "--at", "1/4"),
            ("set", "wet", "0.5"),
            ("knob", 1, 0.7),
            ("cps", "1.7"),
            ("pause",),
            ("resume",),
            ("eval",),
            ("seek", "40"),
            ("hush",),
            ("unmute",),
            ("solo", "wild"),
            ("eval",),
        ):
            self.assertTrue(player.request(*words, text=edit(chance))[0], words)
            time.sleep(0.2)
        player.process.send_signal(signal.SIGINT)
        self.assertEqual(player.process.wait(timeout=30), 0)
        run("render", self.folder / "set.log", "-o", self.folder / "again.wav", "--stems")
        recorded, again = read(self.recording), read(self.folder / "again.wav")
        self.assertGreater(np.abs(recorded).max(), 0.1)
        self.assertEqual(len(recorded), len(again))
        self.assertLess(np.abs(recorded - again).max(), 1e-4)
        self.assertTrue((self.folder / "again.wild.wav").exists())

    @again_after_a_stall
    def test_a_poke_waits_for_a_sound_that_has_never_been_played(self):
        self.add_sample("long", np.eye(1, 20 * RATE)[0])
        jack = Jack(self)
        player = Player(self, "!timing timed\n!input cue\ncue -[ t : long ]->\n", "--latency",
                        "1/1000", "--samples", self.samples, "--record", self.folder / "set.wav",
                        jack=jack)
        self.assertTrue(player.request("inject", "cue")[0])
        cycle = player.wait_for_sound("long")
        player.wait_until(lambda: player.status()["cycle"] > cycle + 0.05)
        player.finish()
        self.assertEqual(len(onsets(read(self.folder / "set.wav")[:, 0])), 1)


if __name__ == "__main__":
    unittest.main()
