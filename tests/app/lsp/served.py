"""A test case with a language server, which must leave cleanly at the end."""
from lsp_client import Client
from program import PROGRAM, FolderCase


class ServedCase(FolderCase):
    def serve(self, name="piece.petri", **parameters):
        client = Client(PROGRAM, "lsp", "--socket", str(self.folder / "socket"),
                        uri=(self.folder / name).as_uri())
        self.addCleanup(lambda: self.assertEqual(client.finish(), 0))
        self.offered = client.start(**parameters)["capabilities"]
        return client

    def setUp(self):
        super().setUp()
        self.client = self.serve()

    def open_at(self, marked):
        """Opens the text without its `‸`, and returns where that was."""
        self.client.open(marked.replace("‸", ""))
        return marked.index("‸")
