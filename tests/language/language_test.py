"""Runs every .petri file here against the expectations in its comments.

    // args: -D n=3                     for the expectations below it
    // events 2: 0 bd | 1/4..1/2 n=3    the onsets of 2 cycles; a bare word is s=, and an end is
                                        checked if it is given; `voice:` may come before the value
    // fires 1: 0 a b | 1/4 c           the transitions that fire at each instant of 1 cycle
    // marking 1: p=2 q=1               after the last firing of 1 cycle
    // holds: true false                the verdicts of the !check lines
    // period: 2                        of the first net's run
    … // error 7: words                 on this line at column 7, with these words in the message
    … // warning 7: words

A line that starts with `// |` continues the one above. Every error and warning must be expected.
"""
import json
import re
import shlex
import unittest
from fractions import Fraction
from pathlib import Path

from program import FolderCase, json_lines, run

FOLDER = Path(__file__).parent
EXPECTATION = re.compile(r"^// (args|events|fires|marking|holds|period) ?([\d/]*):(.*)$",
                         re.MULTILINE)
EXPECTED_REPORT = re.compile(r"// (error|warning) (\d+): (.*?)(?= // |$)")
REPORT = re.compile(r"^.*?:(\d+):(\d+): (error|warning): (.*)$", re.MULTILINE)


def items(text):
    return [item.split() for item in text.split("|") if item.strip()]


def describe_event(event, like):
    """An event in the words of an expectation, with as much detail as those in `like` have."""
    with_end = any(".." in words[0] for words in like)
    with_voice = any(word.endswith(":") for words in like for word in words)
    words = [event["begin"] + (".." + event["end"] if with_end else "")]
    words += [event["voice"] + ":"] if with_voice else []
    return words + [str(value) if key == "s" else f"{key}={value}"
                    for key, value in event["value"].items()]


def in_order(events):
    return sorted((Fraction(words[0].split("..")[0]), sorted(words)) for words in events)


class Language(FolderCase):
    maxDiff = None

    def check_reports(self, path, text):
        expected = [(number, int(column), severity, words)
                    for number, line in enumerate(text.splitlines(), 1)
                    for severity, column, words in EXPECTED_REPORT.findall(line)]
        refused = any(severity == "error" for _, _, severity, _ in expected)
        said = run("events", path, "--cycles", "1/64", status=2 if refused else 0).stderr
        reports = REPORT.findall(said)
        self.assertEqual([(int(line), int(column), severity)
                          for line, column, severity, _ in reports],
                         [each[:3] for each in expected], said)
        for report, each in zip(reports, expected):
            self.assertIn(each[3], report[3])
        return len(expected)

    def check_expectation(self, source, kind, cycles, body):
        if kind == "events":
            events = json_lines("events", *source, "--cycles", cycles)
            self.assertEqual(in_order(describe_event(each, items(body)) for each in events),
                             in_order(items(body)))
        elif kind == "fires":
            instants = json_lines("timeline", *source, "--cycles", cycles)
            self.assertEqual([[each["at"], *each["fired"]] for each in instants], items(body))
        elif kind == "marking":
            marking = json_lines("timeline", *source, "--cycles", cycles)[-1]["marking"]
            self.assertEqual(sorted(f"{place}={count}" for place, count in marking.items()),
                             sorted(body.split()))
        elif kind == "period":
            report = json.loads(run("check", *source, "--json", status=None).stdout)
            self.assertEqual(report["nets"][0]["run"]["period"], body.strip())
        else:
            report = json.loads(run("check", *source, "--json", status=None).stdout)
            self.assertEqual([each["holds"] for net in report["nets"]
                              for each in net["properties"]], list(map(json.loads, body.split())))

    def check_file(self, path, text):
        checked = self.check_reports(path, text)
        arguments = []
        for kind, cycles, body in EXPECTATION.findall(text.replace("\n// |", " |")):
            if kind == "args":
                arguments = shlex.split(body)
            else:
                self.check_expectation([path, *arguments], kind, cycles, body)
                checked += 1
        self.assertGreater(checked, 0, "the file expects nothing")

    def test_files(self):
        for path in sorted(FOLDER.rglob("*.petri")):
            with self.subTest(str(path.relative_to(FOLDER))):
                self.check_file(path, path.read_text(encoding="utf-8"))

    def test_line_ends_and_spaces_change_nothing(self):
        for path in sorted((FOLDER / "syntax").glob("*.petri")):
            with self.subTest(path.name):
                text = path.read_text(encoding="utf-8")
                spaced = "\n".join(line if '"' in line or "'" in line else
                                   "\t" + line.replace(" ", " \u00a0\t") + " \n"
                                   for line in text.splitlines())
                changed = self.folder / path.name
                changed.write_bytes(("\ufeff" + spaced.replace("\n", "\r\n")).encode())
                self.assertEqual(run("events", changed, "--cycles", 2).stdout,
                                 run("events", path, "--cycles", 2).stdout)


if __name__ == "__main__":
    unittest.main()
