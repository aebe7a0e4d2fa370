"""Which edits a player takes, where their files are, and what `set` leaves behind."""
import re
import resource
import unittest
from pathlib import Path

from player import Player
from program import PIECES, UNSANITIZED, FolderCase

INTRO = (PIECES / "edit-after-intro.petri").read_text()
VOICE = 'play extra = s("hh")\n'


class ChecksTest(FolderCase):
    def after_the_intro(self):
        player = Player(self, INTRO)
        player.send("seek", 5)
        return player

    def test_a_check_about_the_intro_does_not_lock_out_later_edits(self):
        player = self.after_the_intro()
        for text in (INTRO + VOICE, INTRO.replace("firing(begin)", "marked(intro)")):
            said = player.send("eval", "-e", text).stdout
            self.assertRegex(said, "warning: this check fails .* not because of the edit")
        player.wait_until(lambda: "EF marked(intro): FAILS" in player.status()["verdict"])

    def test_an_edit_is_judged_with_what_its_feeds_really_play(self):
        text = (PIECES / "verdicts" / "fed-false-failure.petri").read_text()
        player = Player(self, text)
        player.send("eval", "-e", text.replace("kick(4,", "kick(5,"))
        said = player.send("eval", "-e", text.replace("3*heard", "heard('sd')"), status=2).stderr
        self.assertIn("error: this check fails", said)

    def test_an_edit_that_would_break_it_from_the_top_is_still_refused(self):
        said = self.after_the_intro().send("eval", "-e", INTRO.replace("intro : 1", "verse : 1"),
                                           status=2).stderr
        self.assertIn("error: this check fails", said)

    def test_after_a_poke_has_broken_one_check_only_the_others_can_refuse_an_edit(self):
        text = ("!check AG tokens(a) <= 1\n!check AG empty(z)\n"
                "a : 1\nz : 0\na -[ t : bd ]-> a\n")
        player = Player(self, text)
        player.send("inject", "a")
        self.assertIn("not because of the edit", player.send("eval", "-e", text + VOICE).stdout)
        said = player.send("eval", "-e", text.replace("]-> a", "]-> a + z"), status=2).stderr
        self.assertEqual(re.findall(r":(\d):\d+: error", said), ["2"])

    def test_a_check_that_has_always_failed_refuses_nothing(self):
        text = "!check AG empty(a)\na : 1\na -[ t : bd ]-> a\n"
        self.assertIn("not because of", Player(self, text).send("eval", "-e", text + VOICE).stdout)

    def test_endless_recursion_is_refused_like_any_error(self):
        player = Player(self, VOICE)
        said = player.send("eval", "-e", "let f(x) = f\nlet y = f(1)\n", status=2).stderr
        self.assertIn("call itself", said)
        player.finish()

    @UNSANITIZED
    def test_a_check_that_wants_more_memory_than_there_is_leaves_the_music_playing(self):
        endless = ("!quantize 0\n!check AG EF marked(p)\n!conflict random\np : ((0, 0))\n"
                   "p((i, j)) -[ t ]-> p((i + 1, j))\np((i, j)) -[ u ]-> p((i, j + 1))\n")
        player = Player(self, VOICE)

        def megabytes(key):
            status = Path(f"/proc/{player.process.pid}/status").read_text()
            return int(re.search(key + r":\s+(\d+)", status)[1]) >> 10
        player.wait_for_sound("hh")
        limit = megabytes("VmPeak") + 300
        resource.prlimit(player.process.pid, resource.RLIMIT_AS, (limit << 20, limit << 20))
        player.send("eval", "-e", '!cps 8\nplay a = s("sd")\n' + endless)
        player.wait_for_sound("sd", times=12)
        self.assertIn("marked(p): unknown", player.status()["verdict"])
        # Nearer the limit, it is luck whose allocation fails.
        self.assertLess(megabytes("VmPeak"), limit - 30)
        player.finish()


class OverridesTest(FolderCase):
    def test_status_shows_what_is_set_and_unset_clears_it(self):
        player = Player(self, "!cps 4\nlet a = 'one'\nlet b = 1\nplay v = s(a).gain(b)\n")
        for words in (("set", "a", "'two'"), ("set", "b", "0.5"), ("knob", 3, 0.25)):
            player.send(*words)
        player.wait_for_sound("two")
        self.assertEqual(player.status()["overrides"], {"a": "'two'", "b": "0.5"})
        self.assertEqual(player.status()["knobs"], {"3": 0.25})
        self.assertIn("set: a='two', b=0.5, cc(3)=0.25\n", player.send("status").stdout)
        self.assertIn("`c` has not been set", player.send("unset", "a", "c", status=2).stderr)
        player.send("unset", "a")
        self.assertEqual(player.status()["overrides"], {"b": "0.5"})
        player.wait_until(lambda: player.sounds()[-1][1] == "one")
        player.send("unset")
        self.assertEqual(player.status()["overrides"], {})


class FilesTest(FolderCase):
    def test_messages_name_the_file_that_was_evaluated(self):
        player = Player(self, VOICE)
        (self.folder / "other").mkdir()
        self.write("other/b.petri", "play x = nonsense\n")
        said = player.send("eval", "other/b.petri", cwd=self.folder, status=2).stderr
        self.assertIn("other/b.petri:1:", said)
        self.write("other/b.petri", "!quantize 0\n" + VOICE)
        player.send("eval", "other/b.petri", cwd=self.folder)
        self.assertIn("b.petri:1:", player.send("eval", "-e", "play x = y", status=2).stderr)
        player.path.write_text("play x = z\n")
        player.wait_until(lambda: "piece.petri:1:" in player.status()["error"])


if __name__ == "__main__":
    unittest.main()
