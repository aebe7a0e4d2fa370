"""`use 'FILE'` on the commands that read a piece."""
import os
import unittest

from program import FolderCase, json_lines, run

MINE = """let level = 0.5
let soft(p) = p.gain(level)
part beat(sound) {
  a : 1
  a -[ hit @1 : {sound} ]-> a
}
"""
SONG = "join beat('bd')\nplay v = net.emits().soft()\n"


class UseTest(FolderCase):
    def piece(self, text):
        return self.write("piece.petri", text)

    def refusal(self, text):
        return run("events", self.piece(text), status=2).stderr

    def test_it_is_as_if_the_file_were_pasted_in(self):
        wanted = json_lines("events", self.write("pasted.petri", MINE + SONG))
        self.assertTrue(wanted)
        for saved in MINE, "\ufeff" + MINE.replace("\n", "\r\n"), MINE.rstrip():
            self.write("my é.petri", saved)
            for text in ("use 'my é.petri'\n" + SONG, "\ufeff use'./my é.petri' // mine\r\n" + SONG,
                         SONG + f"use '{self.folder}/my é.petri'", "use '~/my é.petri'\n" + SONG):
                self.assertEqual(json_lines("events", self.piece(text),
                                            env={**os.environ, "HOME": str(self.folder)}), wanted)
        self.assertEqual(json_lines("events", "-e", "use 'my é.petri'\n" + SONG, cwd=self.folder),
                         wanted)

    def test_every_command_takes_it(self):
        self.write("mine.petri", MINE)
        piece = self.piece("use 'mine.petri'\n" + SONG)
        self.assertIn("gain=0.25", run("events", piece, "-D", "level=0.25").stdout)
        run("check", piece)
        run("draw", piece, "-o", self.folder / "net.dot")
        run("render", piece, "--cycles", 1, "-o", self.folder / "out.wav")
        said = run("convert", piece, "-o", self.folder / "net.pnml", status=2).stderr
        self.assertRegex(said, "piece.petri:1:1: error: PNML .* cannot keep a `use`")

    def test_files_use_those_beside_them_and_each_counts_once(self):
        (self.folder / "lib").mkdir()
        self.write("common.petri", "let a = 1")
        self.write("lib/b.petri", "use '../common.petri'\nuse 'c.petri'\nlet b = a + c")
        self.write("lib/c.petri", "let c = 2")
        piece = self.piece("use 'lib/b.petri'\nuse 'common.petri'\nuse 'lib//c.petri'\n"
                           "play v = n(a + b + c)")
        self.assertIn("n=6", run("events", piece).stdout)

    def test_errors_point_into_the_right_file(self):
        self.write("first.petri", "// one\n// two\nlet a = 1\n")
        for used, wanted in [
            ("\nlet b = 1 +* 2", "second.petri:2:12: error"),
            ("let b = wrong", "second.petri:1:9: error: nothing here is named 'wrong'"),
            ("\n\nlet a = 2", "second.petri:3:5: error: .* on line 3 of first.petri"),
            ("let v = 2", "piece.petri:3:5: error: .* on line 1 of second.petri"),
            ('\nplay x = s("bd")', "second.petri:2:1: error: a file that is used may hold only"),
            ("\nuse 'gone.petri'", "second.petri:2:1: error: cannot read .*gone.petri"),
            ("let b = 1\n\0", "second.petri:2:1: error: this is not UTF-8"),
        ]:
            self.write("second.petri", used)
            self.assertRegex(self.refusal("use 'first.petri'\nuse 'second.petri'\nlet v = 1"),
                             wanted)

    def test_a_fault_while_playing_points_there_too(self):
        self.write("mine.petri", 'let ok = 1\nlet bad = n(1).div("<1 0>")')
        said = run("events", self.piece("use 'mine.petri'\nplay v = bad"), "--cycles", 2,
                   status=None).stderr
        self.assertIn("mine.petri:2:", said)

    def test_a_circle_is_an_error(self):
        self.write("a.petri", "use 'b.petri'")
        for used, circle in (("a", "a.petri uses b.petri uses a.petri"),
                             ("piece", "piece.petri uses a.petri uses b.petri uses piece.petri")):
            self.write("b.petri", f"use './{used}.petri'")
            self.assertRegex(self.refusal("use 'a.petri'"), f"b.petri:1:1: .*circle: {circle}\n")

    def test_what_is_no_file_or_no_use_is_refused(self):
        os.mkfifo(self.folder / "pipe")
        self.write("a.petri", "")
        for text, wanted in [("use 'pipe'", "not a plain file"), ("use ''", "name a file"),
                             ('use "a.petri"', "single quotes"), ("use a.petri", "single quotes"),
                             ("use 'a.petri", "never closed"),
                             ("if true {\nuse 'a.petri'\n}", "inside a block")]:
            self.assertIn(wanted, self.refusal(text))
        self.assertIn("s=bd", run("events", self.piece("use : 1\nuse -[ t : bd ]-> use")).stdout)

    def test_limits(self):
        for n in range(101):
            self.write(f"{n}.petri", f"use '{n + 1}.petri'" if n < 100 else "let a = 1")
        run("events", self.piece("use '1.petri'\nplay v = n(a)"))
        self.assertIn("more than 100 files", self.refusal("use '0.petri'"))
        self.write("big.petri", " " * (4 << 20) + "\n")
        self.assertIn("pass 4 MB", self.refusal("use 'big.petri'"))

    def test_no_output_replaces_a_used_file(self):
        used = self.write("mine.dot", MINE)
        run("draw", self.piece("use 'mine.dot'\n" + SONG), "-o", used, status=2)
        self.assertEqual(used.read_text(), MINE)


if __name__ == "__main__":
    unittest.main()
