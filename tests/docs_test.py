"""Runs the examples in the README and docs/, and follows their links.

A `petri` block must load. In a `console` block each `$ petrichor …` line is run, and must print the
lines beneath it, of which `…` stands for any number. `example.petri` is the nearest `petri` block
above.
"""
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, FolderCase, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Each fenced block, as (where, language, text)."""
    text = page.read_text(encoding="utf-8")
    for found in BLOCK.finditer(text):
        yield f"{page.name}:{text.count(chr(10), 0, found.start()) + 1}", *found.groups()


def output_pattern(lines):
    return "".join(
        "(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()) + " *\n" for line in lines
    )


def prose(page):
    return re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))


def anchors(page):
    headings = re.findall(
        r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE
    )
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class DocsTest(FolderCase):
    def run_session(self, session):
        for exchange in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
            command, *expected = exchange.replace("\\\n", "").splitlines()
            self.assertEqual(shlex.split(command)[0], "petrichor")
            self.assertNotEqual(shlex.split(command)[1], "play", "it would reach a real device")
            done = subprocess.run(
                shlex.quote(PROGRAM) + command.removeprefix("petrichor"),
                shell=True,
                cwd=self.folder,
                text=True,
                timeout=120,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self.assertIn(done.returncode, (0, 1, 2, 3), done.stdout)
            self.assertTrue(
                re.fullmatch(output_pattern(expected), done.stdout),
                f"`{command}` printed:\n{done.stdout[:3000]}",
            )

    def test_examples_load_and_print_what_is_shown(self):
        for name in ("examples", "tests", "docs", "bench"):
            (self.folder / name).symlink_to(ROOT / name)
        tried = 0
        for page in PAGES:
            for where, language, text in blocks(page):
                tried += language in ("petri", "console")
                with self.subTest(where):
                    if language == "petri":
                        piece = self.write("example.petri", text)
                        self.assertEqual(run("events", piece, "--cycles", 1).stderr, "")
                    elif language == "console":
                        self.run_session(text)
        self.assertGreater(tried, 20)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(f"{page.name}: {target}#{anchor}"):
                    path = page.parent / target if target else page
                    self.assertTrue(path.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(path))

    def test_the_readme_lists_every_page(self):
        listed = {Path(link).name for link in re.findall(r"\]\((docs/[^)#]*\.md)", prose(PAGES[0]))}
        self.assertEqual(listed, {page.name for page in PAGES[2:]})

    def test_options_that_the_docs_give_exist(self):
        for page in PAGES:
            for command, rest in re.findall(
                r"\bpetrichor ([a-z]+)((?: [^\n`|#]*)?)", page.read_text(encoding="utf-8")
            ):
                options = re.findall(r" (--[a-z-]+)", re.sub(r"'[^']*'", "", rest))
                offered = run(command, "--help").stdout + "--help" if options else ""
                for option in options:
                    with self.subTest(f"{page.name}: {command} {option}"):
                        self.assertRegex(offered, option + r"(?![\w-])")


if __name__ == "__main__":
    unittest.main()
