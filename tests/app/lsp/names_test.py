"""Hover, completion, definitions, renaming and semantic tokens."""
import random
import re
import unittest

from lsp_client import Refused, index_of
from program import ROOT, run
from served import ServedCase

PIECE = """// How many.
let n = 2
let up(x) = x + n
#petri kit
ring kick(3, 8) : bd
#petri song
verse -[ sing : sd ]-> chorus -[ shout ]-> verse
verse : 1
for i in 0..n { seat.{i} : 1 }
notes : #60
notes(y) -[ climb if y < 70 ]-> notes(up(y))
!check AG (marked(verse, 'chorus') | tokens(seat.{n}) > 0)
"""


class Help(ServedCase):
    def hover(self, marked):
        found = self.client.ask("hover", self.open_at(marked))
        return found and found["contents"]["value"]

    def labels(self, line):
        self.client.open(PIECE)
        self.client.diagnostics()
        self.client.change(len(PIECE), len(PIECE), line)
        self.items = self.client.ask("completion", len(self.client.text))["items"]
        return [item["label"] for item in self.items]

    def test_hover_gives_the_function_tables_entry(self):
        signature, help, example = map(str.strip, run("functions", "every").stdout.splitlines())
        for text in ['play a = s("bd").ev‸ery(2, rev)', 'play a = s("bd").ev‸ery(']:
            for part in signature.removesuffix(", firstOf"), help, example:
                self.assertIn(part, self.hover(text))

    def test_hover_on_the_pieces_own_names(self):
        self.assertEqual(self.hover(PIECE + "let m = ‸n"),
                         "// How many.\nlet n = 2\nA value, from line 2.")
        self.assertIn("verse : 1\nA place", self.hover(PIECE + "play a = song.gate('ver‸se')"))
        self.assertIn("bd // ", self.hover('play a = "hh b‸d"'))
        self.assertIsNone(self.hover("// fa‸st"))

    def test_a_users_text_cannot_leave_its_code_block(self):
        self.client = self.serve(
            capabilities={"textDocument": {"hover": {"contentFormat": ["markdown"]}}})
        self.assertTrue(self.hover("// ```\nlet ‸n = 1").startswith("````petri\n// ```\n"))

    def test_completion_fits_the_spot(self):
        for line, wanted in [
            ("play a = kit.emi", ["emits"]),
            ("play a = song.only('s').gate('", ["verse", "chorus", "notes", "seat.0", "seat.1",
                                                "seat.2"]),
            ("play a = stack(song.emits(), kit.only('kick.7", ["kick.7.go"]),
            ('play a = s("bd mari', ["marimba"]),
            ("verse -[ t : mari", ["marimba"]),
            ("verse -[ t ]-> cho", ["chorus"]),
            ("verse -[ sh", ["shout"]),
            ("!check AG enabled(cl", ["climb"]),
            ("!tim", ["timing"]),
            ("!conflict round-", ["round-robin"]),
            ("!end ", ["kit", "song"]),
            ("pla", ["play"]),
            ("// pla", []),
        ]:
            self.assertCountEqual(set(self.labels(line)) - {"net"}, wanted, line)
        self.assertLess({"n", "up", "song", "fast"}, set(self.labels("play a = ")))
        self.assertFalse({"x", "i", "verse"} & set(self.labels("play a = ")))
        self.labels("verse -[ t ]-> seat.")
        self.assertEqual(self.client.covered(self.items[0]["textEdit"]["range"]), "seat.")

    def test_a_half_typed_name_is_not_offered_back_once_it_has_loaded(self):
        self.client.open(PIECE + "verse -[ t ]-> cho")
        self.client.diagnostics()
        items = self.client.ask("completion", len(self.client.text))["items"]
        self.assertEqual([item["label"] for item in items], ["chorus"])

    def test_definitions(self):
        for line, wanted in [
            ("play a = ‸kit.emits()", "kit\n"),
            ("play a = kit.only('‸kick.*')", "kick(3"),
            ("play a = song.gate('‸verse')", "verse : 1"),
            ("let s = song\nplay a = s.gate('‸chorus')", "chorus -["),
            ("let g(n) = 1 + ‸n", "n) = 1"),
            ("let a = 'é🥁' == ‸up(1)", "up(x)"),
            ("!check EF firing(‸shout)", "shout ]"),
            ("chorus(y) -[ t ]-> verse(‸y)", "y) -[ t"),
        ]:
            found = self.client.ask("definition", self.open_at(PIECE + line))
            start = self.client.span(found["range"])[0]
            self.assertEqual(self.client.text[start:start + len(wanted)], wanted, line)
        self.assertIsNone(self.client.ask("definition", self.open_at("let n = 1\nplay a = ‸n(1)")))

    def test_references_and_symbols(self):
        self.client.open(PIECE)
        found = self.client.ask("references", PIECE.index("verse"),
                                context={"includeDeclaration": False})
        self.assertEqual([each["range"]["start"]["line"] for each in found], [6, 6, 11])
        self.assertEqual([each["name"] for each in self.client.ask("documentSymbol")][:5],
                         ["n", "up", "kit", "kick", "song"])

    def test_semantic_tokens(self):
        self.client.open("let 𝒙 = 1\r\n#petri k\r\né -[ t : bd ]-> é\rplay v = k.fast(𝒙)")
        data = self.client.ask("semanticTokens/full")["data"]
        types = self.offered["semanticTokensProvider"]["legend"]["tokenTypes"]
        line, column, seen = 0, 0, []
        for down, along, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, along + (0 if down else column)
            ends = [index_of(self.client.text, {"line": line, "character": column + more})
                    for more in (0, length)]
            seen.append(f"{self.client.text[slice(*ends)]} {types[kind]}")
        self.assertEqual(seen, ["𝒙 variable", "k namespace", "é property", "t event",
                                "bd enumMember", "é property", "v type", "k namespace",
                                "fast method", "𝒙 variable"])

    def test_half_written_text_is_survived(self):
        chance = random.Random(1)
        texts = [PIECE, (ROOT / "examples" / "counter.petri").read_text()]
        for _ in range(150):
            text = chance.choice(texts)
            at = chance.randrange(len(text))
            noise = chance.choice(["", "'", '"', "{", "(", "\n", "é", "\0", "\\", "-["])
            self.client.open(text[:at] + noise + text[at + chance.choice([0, 1, 9, 9999]):])
            for method in "hover", "completion", "definition", "documentSymbol":
                self.client.ask(method, at)
            self.assertLess(max(self.client.ask("semanticTokens/full")["data"], default=0), 999)


class Rename(ServedCase):
    def renamed(self, marked, name):
        edits = self.client.ask("rename", self.open_at(marked), newName=name)
        text = self.client.text
        for edit in reversed(edits["changes"][self.client.uri]):
            start, end = self.client.span(edit["range"])
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def test_every_mention_and_no_other(self):
        text = PIECE + "play a = stack(kit.only('kick.*'), song.gate('verse'), song.gate('seat.1'))"
        for word in "verse", "chorus", "kick", "seat", "song", "up", "y", "i", "n":
            at = list(re.finditer(rf"\b{word}\b", text))[-1].start()
            self.assertEqual(self.renamed(text[:at] + "‸" + text[at:], "ζ"),
                             re.sub(rf"\b{word}\b", "ζ", text))

    def test_a_ring_as_a_pattern_and_a_section(self):
        text = ('#petri kit\nring kick "x..x" : bd\n#petri song\nsections verse @2, b @1, verse\n'
                "play beat = kick.emits().mask(song.gate('verse'))\n")
        for name in ("kick", "verse"):
            self.assertEqual(self.renamed(text.replace(name, "‸" + name, 1), "other"),
                             text.replace(name, "other"))

    def test_voices_and_other_nets_in_a_formula(self):
        text = ("#petri song\nverse : 1\nverse -[ sing ]-> verse\n#petri kit\nring k(3, 8) : bd\n"
                "!check AG (marked(song.verse) -> AF<=1 sounds(beat))\nplay beat = kit.emits()")
        for word in "verse", "song", "beat":
            self.assertEqual(self.renamed(text.replace(word, "‸" + word, 1), "ζ"),
                             text.replace(word, "ζ"))

    def test_namesakes_are_left_alone(self):
        text = ("let n = 1\nlet f(n) = n\n#petri a\n‸bd : 1 // bd\nbd -[ bd : bd ]-> bd\n"
                "#petri b\nbd : {n}\nplay v = stack(a.gate('bd'), b.gate('bd'), n(\"0\"))")
        self.assertEqual(
            self.renamed(text, "p.1"),
            "let n = 1\nlet f(n) = n\n#petri a\np.1 : 1 // bd\np.1 -[ bd : bd ]-> p.1\n"
            "#petri b\nbd : {n}\nplay v = stack(a.gate('p.1'), b.gate('bd'), n(\"0\"))")
        plain = text.replace("‸", "")
        self.assertEqual(self.renamed(plain.replace("let n", "let ‸n"), "m"),
                         plain.replace("let n", "let m").replace("{n}", "{m}"))

    def test_what_would_change_the_music_is_refused(self):
        for text, name, reason in [
            ("‸a : 1\na -[ t ]-> b", "b", "taken"),
            ("let ‸a = 1\nlet f(x) = x + a", "x", "taken"),
            ("let ‸f = fast(2)\nplay v = s('bd').every(2, rev).every(3, f)", "rev", "taken"),
            ("‸p0 : 1\np{0} -[ t ]-> q", "r", "computed"),
            ("-[ ‸hit1 ]->\n-[ hit2 ]->\nplay v = net.only('hit*')", "x", "'hit\\*' matches"),
            ("let w = 'a'\n‸a : 1\nplay v = net.gate(w)", "b", "break the piece"),
            ("‸a : 1\nplay v = (", "b", "mend the piece"),
            ("let ‸a = 1", "a-b", "must start with a letter"),
            ("play v = ‸s('bd')", "b", "no name here"),
        ]:
            with self.assertRaisesRegex(Refused, reason, msg=text):
                self.renamed(text, name)

    def test_names_in_parts_and_names_handed_through_functions(self):
        text = ("part bit { zero : 1\n zero -[ set ]-> one }\njoin beside for i in 0..1 { bit }\n"
                "play v = stack(heard(2, 'bit.0.set'), net.gate('bit.{1}.one'))\n"
                "let heard(k, t) = net.only(t).fast(k)\n!check EF marked(bit.0.one)\n")
        for word in "bit", "set", "one":
            self.assertEqual(self.renamed(text.replace(word, "‸" + word, 1), "z"),
                             text.replace(word, "z"))


if __name__ == "__main__":
    unittest.main()
