"""Edits and pokes that wait for their cycle. A pause holds the clock while they are lined up."""
import unittest

from player import Player, again_after_a_stall
from program import FolderCase

RING = "!cps 4\n!quantize 2\n!grid 1\na : 1\na -[ x : one ]-> b -[ y : two ]-> a\n"
CHECKED = RING + "!check AG tokens(a) + tokens(b) <= 1\n"


class WaitingTest(FolderCase):
    def start(self, text=RING):
        """Paused at cycle 1001, which nothing has been heard from."""
        self.player = Player(self, text)
        self.ask("pause")
        self.ask("seek", 1001)
        return self.player

    def ask(self, *words, text=""):
        done, answer = self.player.request(*words, text=text)
        self.assertTrue(done, answer)
        return answer

    def waiting(self):
        return [(each["at"], each["what"]) for each in self.player.status()["pending"]]

    def play_until(self, cycle):
        self.ask("resume")
        self.player.wait_until(lambda: self.player.status()["cycle"] > cycle)
        self.player.finish()
        return sorted(heard for heard in self.player.sounds() if 1001 <= heard[0] < cycle)

    @again_after_a_stall
    def test_they_keep_their_cycle_and_order_and_may_name_what_an_edit_will_add(self):
        self.start()
        self.assertIn("at cycle 1002", self.ask("eval", text=RING + "cue -[ z : cue ]->\n"))
        self.ask("inject", "cue", "--at", 4)
        for words in (("inject", "cue", "--count", 9), ("clear", "cue"), ("inject", "cue")):
            self.ask(*words, "--at", 2)
        self.assertFalse(self.player.request("inject", "cue", "--at", 1)[0])
        self.ask("resume")
        self.ask("pause")
        self.assertEqual(self.play_until(1005), [(1001, "two"), (1002, "cue"), (1002, "one"),
                                                 (1003, "two"), (1004, "cue"), (1004, "one")])

    @again_after_a_stall
    def test_a_flood_of_acts_does_not_push_one_past_its_cycle(self):
        self.start(RING + "cue -[ z : cue ]->\n")
        self.ask("inject", "cue", "--at", 2)
        self.ask("resume")
        while self.waiting():
            self.ask("knob", 1, 1)
        self.assertEqual(self.player.wait_for_sound("cue"), 1002)

    def test_a_check_starts_from_the_marking_that_waiting_pokes_will_leave(self):
        self.start()
        self.ask("inject", "a", "--at", 2)
        self.assertIn("this check fails", self.ask("eval", text=CHECKED))
        self.ask("reset", "--at", 2)
        self.ask("inject", "b")
        self.assertNotIn("this check fails", self.ask("eval", text=CHECKED))
        self.assertEqual(self.waiting()[-1], ("1002", "eval"))

    def test_a_poke_that_breaks_a_waiting_edits_check_brings_a_warning(self):
        player = self.start()
        self.ask("eval", text=CHECKED)
        self.ask("inject", "a")
        player.wait_until(lambda: "not because of the edit" in player.said.read_text())
        self.assertEqual(self.waiting(), [("1002", "eval")])

    def test_a_waiting_edit_is_refused_once_a_poke_shows_that_it_breaks_a_check(self):
        text = CHECKED + "cue : 0\n"
        player = self.start(text)
        self.ask("eval", text=text + "cue -[ z ]-> a\ncue -[ w ]->\n")
        self.ask("inject", "cue")
        player.wait_until(lambda: not self.waiting())
        self.assertIn("this check fails", player.status()["error"])
        self.assertIn("the edit is refused", player.finish())

    def test_only_an_edit_made_after_a_hush_ends_it(self):
        player = self.start()
        self.ask("eval", text=RING)
        self.ask("hush")
        self.ask("resume")
        player.wait_until(lambda: not self.waiting())
        self.assertTrue(player.status()["hushed"])
        self.ask("eval", text=RING)
        player.wait_until(lambda: not player.status()["hushed"])

    @again_after_a_stall
    def test_a_seek_takes_along_what_shared_its_cycle(self):
        player = self.start()
        self.ask("seek", 7, "--at", 2)
        self.ask("pause", "--at", 2)
        self.ask("resume")
        player.wait_until(lambda: not self.waiting())
        self.assertEqual(player.status()["cycle"], 7)

    def test_an_edit_that_will_soon_end_the_piece_says_so(self):
        self.start()
        self.assertNotIn("ends", self.ask("eval", text="!end net\n" + RING))
        self.assertIn("the piece ends at cycle 1003",
                      self.ask("eval", text="!end net\n" + RING.replace(" -[ y : two ]-> a", "")))

    def test_only_so_many_can_wait(self):
        self.start("let n = 1\n" + RING)
        for _ in range(1024):
            self.ask("hush", "--at", 2)
        for words in (("hush",), ("set", "n", 2)):
            self.assertIn("the limit", self.player.request(*words, "--at", 2)[1])


if __name__ == "__main__":
    unittest.main()
