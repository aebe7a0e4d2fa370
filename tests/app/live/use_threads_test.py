"""A player follows the files that its piece uses, and its log keeps them."""
import json
import unittest

from player import Player
from program import FolderCase, run
from sound import read

PIECE = "use 'mine.petri'\n!cps 4\n!quantize 0\nplay v = beat\n"


def mine(sound, more=""):
    return f'let level = 0.5\nlet beat = s("{sound}").gain(level)\n{more}'


class UseTest(FolderCase):
    def start(self, *options):
        self.write("mine.petri", mine("bd"))
        return Player(self, PIECE, *options)

    def hear_next(self, player, sound):
        before = len(player.sounds())
        player.wait_until(lambda: sound in [name for _, name in player.sounds()[before:]])

    def wait_for_words(self, player, words):
        player.wait_until(lambda: words in player.said.read_text())

    def test_saving_it_is_an_edit_that_keeps_blocks_and_can_be_undone(self):
        player = self.start()
        player.send("eval", "--block", "-e", 'play w = s("hh")')
        player.send("set", "level", "0.25")
        self.write("mine.petri", mine("sd"))
        self.hear_next(player, "sd")
        self.hear_next(player, "hh")
        self.assertIn("0.25", json.dumps(player.status()["overrides"]))
        player.send("undo")
        self.hear_next(player, "bd")
        self.write("mine.petri", 'let beat = s("cp")')
        self.hear_next(player, "cp")
        self.assertFalse(player.status()["overrides"])
        player.finish()

    def test_a_broken_file_holds_up_nothing_else(self):
        player = self.start()
        self.write("mine.petri", mine("sd", "let half ="))
        self.wait_for_words(player, "mine.petri:3:")
        player.send("eval", "--block", "-e", 'play w = s("hh")')
        player.send("set", "level", "1")
        done, answer = player.request("eval", "--path", str(self.folder / "mine.petri"),
                                      text=mine("cp"))
        self.assertFalse(done)
        self.assertIn("save it", answer)
        self.hear_next(player, "bd")
        self.assertNotIn("sd", [name for _, name in player.sounds()])
        player.finish()

    def test_a_refused_save_is_taken_once_the_file_that_it_wants_is_there(self):
        player = self.start()
        self.write("piece.petri", PIECE + "use 'new.petri'\nplay w = fresh")
        self.wait_for_words(player, "cannot read")
        self.write("new.petri", 'let fresh = s("rim")')
        self.hear_next(player, "rim")
        self.write("new.petri", 'let fresh = s("cp")')
        self.hear_next(player, "cp")
        player.finish()

    def test_only_a_text_that_is_evaluated_can_name_a_file(self):
        player = self.start()
        self.write("secret.petri", "hidden words")
        for words in (("set", "level", "1\nuse 'secret.petri'"), ("once", "1\nuse 'secret.petri'"),
                      ("inject", "p", "1\nuse 'secret.petri'")):
            done, answer = player.request(*words)
            self.assertFalse(done)
            self.assertNotIn("hidden", answer)
        player.finish()

    def test_the_log_renders_the_same_once_the_file_has_changed_or_gone(self):
        log = self.folder / "set.log"
        player = self.start("--record", log)
        self.hear_next(player, "bd")
        self.write("mine.petri", mine("sd"))
        self.hear_next(player, "sd")
        player.send("undo")
        self.hear_next(player, "bd")
        player.finish()

        def render(path):
            run("render", path, "-o", self.folder / "out.wav")
            return read(self.folder / "out.wav")
        # The same set, with the file pasted in.
        lines = [json.loads(line) for line in log.read_text().splitlines()]
        for line in lines:
            if "files" in line:
                line["text"] = PIECE.replace("use 'mine.petri'\n", line.pop("files")["mine.petri"])
                line.update({"do": ["eval"]} if "do" in line else {})
        pasted = self.write("pasted.log", "\n".join(map(json.dumps, lines)))
        self.assertRegex(pasted.read_text(), r"(?s)bd.*sd")
        wanted = render(pasted)
        self.assertGreater(abs(wanted).max(), 0.01)
        self.write("mine.petri", mine("cp"))
        self.assertTrue((render(log) == wanted).all())
        (self.folder / "mine.petri").unlink()
        self.assertTrue((render(log) == wanted).all())

    def test_a_log_cannot_have_a_file_read(self):
        self.write("mine.petri", mine("bd"))
        lines = [{"petrichor_set": 2, "rate": 48000, "start": 0, "options": [], "text": PIECE,
                  "path": str(self.folder / "piece.petri")},
                 {"frames": 4800, "fade_from": 0, "fade_frames": 0}]
        said = run("render", self.write("set.log", "\n".join(map(json.dumps, lines))),
                   "-o", self.folder / "out.wav", status=2).stderr
        self.assertIn("did not come with this text", said)


if __name__ == "__main__":
    unittest.main()
