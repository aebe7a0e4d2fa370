"""Blocks, `undo` and `goto` as they wait for their cycle, and waiting at the end of a song."""
import unittest
from fractions import Fraction

from player import Player, again_after_a_stall
from program import FolderCase

SONG = "!cps 4\n!timing timed\n!end net\n!final z\na : 1\na -[ x @6 : bd ]-> b -[ y @1 : sd ]-> z\n"


class QuantisedTest(FolderCase):
    def block(self, player, text, *options):
        done, answer = player.request("eval", "--block", *options, text=text)
        self.assertTrue(done, answer)

    @again_after_a_stall
    def test_blocks_that_wait_together_all_come_in(self):
        player = Player(self, '!cps 4\n!quantize 1000\nplay a = s("bd")')
        self.block(player, "let x = 'cp'")
        self.block(player, "play b = s(x)")
        self.block(player, 'play c = s("rim")')
        self.assertIn("called off", player.send("undo").stdout)
        self.assertIn("nothing to redo", player.send("redo", status=2).stderr)
        self.assertEqual(len(player.status()["pending"]), 2)
        player.send("seek", 996)
        self.assertEqual(player.wait_for_sound("cp"), 1000)
        player.send("undo", "--now")
        self.assertEqual([voice["name"] for voice in player.status()["voices"]], ["a"])
        self.assertIn("--block is for `eval`", player.send("hush", "--block", status=2).stderr)
        player.finish()
        self.assertNotIn("rim", [sound for _, sound in player.sounds()])

    @again_after_a_stall
    def test_goto_keeps_to_the_grid_unless_told_now(self):
        player = Player(self, "!quantize 2\n" + SONG.replace("@6", "@1000"))
        cycle = Fraction(player.send("goto", "b").stdout.split()[-1])
        self.assertEqual((cycle % 2, player.wait_for_sound("sd")), (0, cycle))
        player.wait_until(lambda: "the song has ended" in player.said.read_text())
        self.assertEqual(player.send("goto", "a", "--now").stdout, "")
        player.wait_for_sound("bd", times=2)
        player.finish()

    @again_after_a_stall
    def test_a_song_that_is_left_alone_finishes(self):
        player = Player(self, SONG)
        self.assertEqual(player.process.wait(timeout=30), 0)
        self.assertEqual(player.sounds(), [(0, "bd"), (6, "sd")])


if __name__ == "__main__":
    unittest.main()
