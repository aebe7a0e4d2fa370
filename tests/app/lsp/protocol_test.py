"""The language server's life, its copy of the text, and messages that are wrong."""
import random
import unittest

from lsp_client import Client, Refused
from program import PROGRAM
from served import ServedCase


class Protocol(ServedCase):
    def code_of(self, call, *arguments, **more):
        with self.assertRaises(Refused) as caught:
            call(*arguments, **more)
        return caught.exception.code

    def next_fault(self):
        return self.client.wait_for(lambda each: "error" in each and each["id"] is None)["error"]

    def test_life(self):
        client = Client(PROGRAM, "lsp", "--stdio")
        self.assertEqual(self.code_of(client.request, "shutdown"), -32002)
        client.start()
        self.assertEqual(self.code_of(client.start), -32600)
        self.assertEqual(self.code_of(client.request, "$/unheardOf"), -32601)
        client.notify("$/cancelRequest", {"id": 1})
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(self.code_of(client.ask, "hover"), -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(timeout=60), 0)
        client.hang_up()

    def test_leaving_without_a_shutdown(self):
        client = Client(PROGRAM, "lsp")
        client.start()
        client.write(b"Content-Length: 99\r\n\r\n{")
        self.assertEqual(client.hang_up(), 1)

    def test_malformed_messages(self):
        for body, code in [(b"{", -32700), (b"", -32700), (b'"\xff"', -32700), (b"[]", -32600),
                           (b"[" * 99999, -32700), (b'{"id":{},"method":"x"}', -32600)]:
            self.client.frame(body)
            self.assertEqual(self.next_fault()["code"], code, body[:20])
        self.client.write(b"Content-Length: soon\r\n\r\n" + b"stray" * 999)
        self.assertIn("Content-Length", self.next_fault()["message"])
        self.assertEqual(self.code_of(self.client.ask, "hover"), -32602)
        self.client.open("let a = 1")
        for wrong in None, 3, {"line": -1, "character": 0}, {"line": "0", "character": 0}:
            self.assertEqual(self.code_of(self.client.ask, "hover", position=wrong), -32602)
        for wrong in None, [], {"textDocument": 4}, {"textDocument": {"uri": "x", "text": 1}}:
            for method in "didOpen", "didChange", "didClose":
                self.client.notify(f"textDocument/{method}", wrong)
        self.client.write(b"content-type: application/vscode-jsonrpc; charset=utf-8\r\n")
        self.assertIsNone(self.client.ask("hover", position={"line": 2**40, "character": 2**40}))
        self.assertIn("let a", self.client.ask("hover", 4)["contents"]["value"])

    def test_a_document_whose_change_was_missed_is_given_up(self):
        self.client.open("let a = 1")
        self.client.frame(b" " * (33 << 20))
        self.assertIn("32 MB", self.next_fault()["message"])
        self.assertIn("open it again", self.client.notice("window/showMessage")["message"])
        self.assertEqual(self.code_of(self.client.ask, "hover", 4), -32602)

    def test_a_file_past_the_limit_can_be_cut_down(self):
        self.client.open("// " + "x" * (2 << 20) + "\nplay a = b")
        self.assertIn("longer than 2 MB", self.client.diagnostics()[0]["message"])
        self.assertEqual(self.client.ask("codeLens"), [])
        self.client.change(0, 2 << 20, "//")
        self.assertEqual(self.client.covered(self.client.diagnostics()[0]["range"]), "b")

    def test_closing_clears_the_diagnostics(self):
        self.client.open("play a = b")
        self.client.diagnostics(len)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.client.uri}})
        self.client.notice("textDocument/publishDiagnostics", lambda each: not each["diagnostics"])

    def test_random_edits_leave_the_same_text_as_opening_it(self):
        chance, fresh = random.Random(2), self.serve()
        pieces = ["\n", "\r", "\r\n", "é", "𝒙", " ", "a", "\np : 1\n", "\rlet 𝒙é = 1\r"]
        self.client.open("")
        for _ in range(400):
            text = self.client.text
            spots = [at for at in range(len(text) + 1) if at == 0 or text[at - 1:at + 1] != "\r\n"]
            first = chance.randrange(len(spots))
            end = spots[min(first + chance.randrange(8), len(spots) - 1)]
            self.client.change(spots[first], end, "".join(chance.choices(pieces, k=first % 3)))
            fresh.open(self.client.text)
            symbols = self.client.ask("documentSymbol")
            self.assertEqual(symbols, fresh.ask("documentSymbol"))
            for symbol in symbols:
                if symbol["name"] != "net":
                    self.assertEqual(self.client.covered(symbol["location"]["range"]),
                                     symbol["name"])


if __name__ == "__main__":
    unittest.main()
