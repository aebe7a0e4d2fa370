"""The source keeps its shape: only app/ talks to the user, and its folders form no circle."""
import graphlib
import re
import unittest

from program import ROOT

# The program's own readers of outside input are fuzzed too.
TESTS_OF_APP = ("tests/app/", "tests/fuzz/osc_fuzz.c", "tests/fuzz/wire_fuzz.c")


def sources(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.[ch]")):
            yield path.relative_to(ROOT), path.read_text(encoding="utf-8")


def app_includes(text):
    return re.findall(r'^#include "(app/[^"]*)/[^/"]*"|^#include "(app)/', text, re.MULTILINE)


class Layers(unittest.TestCase):
    def test_only_tests_of_app_include_it(self):
        strays = [str(path) for path, text in sources("bench", "examples", "tests")
                  if app_includes(text) and not str(path).startswith(TESTS_OF_APP)]
        self.assertEqual(strays, [])

    def test_nothing_below_app_prints(self):
        printing = re.compile(r"\b(printf|puts|putchar|perror)\(|\bstd(out|err)\b")
        layers = "library", "strudel", "views", "live", "analysis", "dsl"
        found = [str(path) for path, text in sources(*layers)
                 if printing.search(re.sub(r"__attribute__.*|//.*", "", text))]
        self.assertEqual(found, [])

    def test_the_folders_of_app_form_no_circle(self):
        uses = {}
        for path, text in sources("app"):
            folder = "main" if path.name == "main.c" else str(path.parent)
            uses.setdefault(folder, set()).update(
                {deep or top for deep, top in app_includes(text)} - {folder})
        self.assertIn("app/live", uses["app/commands"])
        graphlib.TopologicalSorter(uses).prepare()


if __name__ == "__main__":
    unittest.main()
