"""What the language server knows of the files that a piece uses."""
import unittest

from lsp_client import Refused
from served import ServedCase

MINE = "// Half as loud.\nlet soft(p) = p.gain(level)\npart beat { a : 1 }\n"
PIECE = "use 'my #1.petri'\nlet level = 0.5\njoin beat\nplay v = s(\"bd\").soft()\n"


class UseTest(ServedCase):
    def setUp(self):
        super().setUp()
        self.mine = self.write("my #1.petri", MINE)

    def test_its_names_have_help_and_a_definition(self):
        self.client.open(PIECE)
        said = self.client.ask("hover", PIECE.index("oft"))["contents"]["value"]
        self.assertIn("// Half as loud.\nlet soft(p) = p.gain(level)\n// in my #1.petri", said)
        for word, line in ("oft", 1), ("eat", 2):
            found = self.client.ask("definition", PIECE.index(word))
            self.assertEqual((found["uri"], found["range"]["start"]["line"]),
                             (self.mine.resolve().as_uri(), line))

    def test_they_are_offered(self):
        for typed, wanted in ('play w = s("bd").sof', ["soft"]), ("join be", ["beat"]):
            self.client.open(PIECE + typed)
            items = self.client.ask("completion", len(PIECE + typed))["items"]
            self.assertEqual([item["label"] for item in items], wanted)

    def test_its_errors_are_shown_on_the_use_line_until_it_is_saved_without_them(self):
        def errors(found):
            return [each for each in found if each["severity"] == 1]
        self.write(self.mine.name, MINE + "let bad = wrong")
        self.client.open(PIECE)
        error, = errors(self.client.diagnostics())
        self.assertEqual(self.client.covered(error["range"]), "use 'my #1.petri'")
        self.assertIn("my #1.petri:4: nothing here is named 'wrong'", error["message"])
        self.write(self.mine.name, MINE)
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.mine.as_uri()}})
        self.client.diagnostics(lambda found: not errors(found))

    def test_a_rename_that_would_break_it_is_refused(self):
        self.client.open(PIECE)
        self.assertTrue(self.client.ask("rename", PIECE.index("v ="), newName="w"))
        for word in "level", "soft":
            with self.assertRaises(Refused):
                self.client.ask("rename", PIECE.index(word), newName="other")


if __name__ == "__main__":
    unittest.main()
