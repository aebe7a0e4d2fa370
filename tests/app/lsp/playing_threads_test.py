"""The language server between an editor and a running `play`."""
import time
import unittest

from player import Player
from served import ServedCase

PIECE = '!cps 2\n!quantize 0\n// é🥁\na : 1\na -[ tick @1/2 ]-> a\n!timing timed\n' \
        'play v = s("bd sd")\n// end\n'


class Playing(ServedCase):
    def setUp(self):
        super().setUp()
        self.client = self.serve(initializationOptions={"lights": True})

    def command(self, name):
        return self.client.request("workspace/executeCommand",
                                   {"command": f"petrichor.{name}", "arguments": [self.client.uri]})

    def wait_for_light(self, kind, word):
        wanted = self.client.text.index(word), self.client.text.index(word) + len(word)
        deadline = time.monotonic() + 60
        self.client.ask("documentSymbol")
        self.client.unclaimed.clear()
        while wanted not in map(self.client.span, self.client.notice("petrichor/lights")[kind]):
            self.assertLess(time.monotonic(), deadline)

    def test_with_nothing_playing(self):
        self.client.open(PIECE)
        answer = self.command("evaluate")
        self.assertFalse(answer["done"])
        self.assertIn("nothing is playing", answer["message"])

    def test_lights_follow_edits_and_evaluations(self):
        self.client.open(PIECE)
        player = Player(self, PIECE)
        self.wait_for_light("steps", "sd")
        self.wait_for_light("firings", "tick")
        self.client.change(0, 0, "// 𝄞 above\n\n")
        self.client.change(len(self.client.text), len(self.client.text), "// below")
        self.wait_for_light("steps", "bd")
        at = self.client.text.index("bd")
        self.client.change(at, at + 2, "rim hh")
        self.assertTrue(self.command("evaluate")["done"])
        player.wait_for_sound("rim")
        self.wait_for_light("steps", "hh")

        self.client.change(0, 0, "play w = wrong\n")
        answer = self.command("evaluate")
        self.assertFalse(answer["done"])
        self.assertIn("the piece plays on", answer["message"])
        self.wait_for_light("steps", "rim")

        self.assertEqual(self.command("hush"), {"done": True, "message": "hushed"})
        self.assertTrue(player.status()["hushed"])
        player.finish()

    def test_the_steps_of_arguments_are_lit(self):
        text = '!cps 2\nplay v = s("bd sd").gain("0.25 0.75")\n'
        self.client.open(text)
        player = Player(self, text)
        for word in "0.25", "0.75":
            self.wait_for_light("steps", word)
        player.finish()

    def test_another_buffer_is_lit_once_it_is_evaluated_and_dark_at_the_end(self):
        player = Player(self, PIECE)
        self.client.uri = "untitled:1"
        # The notes overlap, so the step is never dark while it plays.
        self.client.open('!cps 2\n!quantize 0\nplay v = s("hh").superimpose(late(1/2))')
        self.assertTrue(self.command("evaluate")["done"])
        self.wait_for_light("steps", "hh")
        player.finish()
        self.client.notice("petrichor/lights", lambda each: not each["steps"])


if __name__ == "__main__":
    unittest.main()
