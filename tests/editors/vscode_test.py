"""The VS Code client's grammar and package. `./dev test` installs what they need."""
import json
import subprocess
import unittest
import zipfile
from pathlib import Path

from program import ROOT, FolderCase

EXTENSION = ROOT / "editors" / "vscode"


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=250, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def scopes(text):
    found = json.loads(output("node", Path(__file__).with_name("scopes.mjs"), input=text))
    return [(word, scope.removesuffix(".petri")) for word, scope in found if word]


class VsCode(FolderCase):
    def test_grammar(self):
        found = scopes("#PETRI kit // it's\n!grid 0.25\nring kick(3, 8) : bd\nring : #60\n"
                       "in.1 -[ räh.2 if x ]-> p7\nplay a = s(\"hh*4\n sd\").gate('a//\\'')\n")
        for expected in [
            ("#PETRI", "keyword.other.header"), ("kit", "entity.name.namespace"),
            ("// it's", "comment.line.double-slash"), ("!grid", "keyword.other.directive"),
            ("0.25", "constant.numeric"), ("ring", "keyword.control"), ("ring :", "source"),
            ("#60", "constant.numeric"), ("in.1", "source"), ("-[", "keyword.operator.arc"),
            ("räh.2", "entity.name.tag.transition"), ("if", "keyword.control"),
            ("]->", "keyword.operator.arc"), ("p7", "source"), ("*", "keyword.operator.pattern"),
            ("sd", "string.quoted.double"), ("gate", "entity.name.function"),
            ("'a//\\''", "string.quoted.single"),
        ]:
            self.assertIn(expected, found)

    def test_no_example_leaves_a_quotation_open(self):
        examples = sorted((ROOT / "examples").glob("*.petri"))
        found = scopes("".join(path.read_text() + "\n!mark\n" for path in examples))
        self.assertEqual(found.count(("!mark", "keyword.other.directive")), len(examples))

    def test_package(self):
        path = self.folder / "petrichor.vsix"
        output("npm", "run", "package", "--", "--out", path, cwd=EXTENSION)
        with zipfile.ZipFile(path) as package:
            names = {name.removeprefix("extension/") for name in package.namelist()}
            manifest = json.loads(package.read("extension/package.json"))
        contributes = manifest["contributes"]
        for needed in (manifest["main"], contributes["grammars"][0]["path"],
                       contributes["languages"][0]["configuration"],
                       "node_modules/vscode-languageclient/node.js",
                       "node_modules/vscode-jsonrpc/package.json"):
            self.assertIn(needed.removeprefix("./"), names)
        self.assertFalse([name for name in names if "vsce" in name or "oniguruma" in name])


if __name__ == "__main__":
    unittest.main()
