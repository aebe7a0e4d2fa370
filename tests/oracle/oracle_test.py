"""Our events against those that Tidal and Strudel gave for the same expressions."""
import json
import unittest
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from program import json_lines

HERE = Path(__file__).parent


def read_cases(name):
    return [json.loads(line) for line in (HERE / name).read_text().splitlines()]


def side_taken(case):
    """Tidal's, but for what it refuses and the points listed in docs/patterns.md."""
    expression = case["expr"]
    is_strudel = (case["tidal"] is None or "cosine" in expression or ").jux(" in expression
                  or expression in ('s("bd:<1 2>")', 's("bd:1:0.5")'))
    return "strudel" if is_strudel else "tidal"


def comparable(events):
    def rounded(value):
        return value if isinstance(value, str) else round(value, 4) + 0.0

    def key(event):
        return (Fraction(event["begin"]), Fraction(event["end"]),
                str(sorted((name, rounded(value)) for name, value in event["value"].items())))

    return sorted(events, key=key)


class Oracle(unittest.TestCase):
    def assert_same(self, ours, theirs):
        ours, theirs = comparable(ours), comparable(theirs)
        self.assertEqual([(e["begin"], e["end"], sorted(e["value"])) for e in ours],
                         [(e["begin"], e["end"], sorted(e["value"])) for e in theirs])
        for our, their in zip(ours, theirs):
            for name, value in their["value"].items():
                if isinstance(value, str):
                    self.assertEqual(our["value"][name], value, our)
                else:
                    self.assertAlmostEqual(our["value"][name], value, delta=1e-6, msg=our)

    def check(self, cases, expected_of):
        """Each case is a voice, so that one run serves all that have the same length."""
        heard = defaultdict(list)
        for cycles in {case["cycles"] for case in cases}:
            piece = "".join(f"play v{i} = {case['expr']}\n"
                            for i, case in enumerate(cases) if case["cycles"] == cycles)
            for event in json_lines("events", "-", "--cycles", cycles, input=piece):
                heard[event["voice"]].append(event)
        for i, case in enumerate(cases):
            with self.subTest(case["expr"]):
                self.assert_same(heard[f"v{i}"], expected_of(case))

    def test_where_they_agree(self):
        cases = read_cases("patterns.jsonl")
        self.assertEqual(len(cases), 419)
        self.check(cases, lambda case: case["events"])

    def test_where_they_disagree(self):
        cases = read_cases("disagreements.jsonl")
        self.assertEqual(len(cases), 70)
        self.check(cases, lambda case: case[side_taken(case)])

    def test_functions_that_only_one_of_them_has(self):
        cases = read_cases("vocabulary.jsonl")
        self.assertEqual(len(cases), 93)
        self.check(cases, lambda case: case["events"])

    def test_every_scale_and_chord_of_tidal(self):
        tables = json.loads((HERE / "tidal_tables.json").read_text())
        self.assertEqual((len(tables["scales"]), len(tables["chords"])), (76, 134))
        notes = {f"note(\"c'{name}\")": steps for name, steps in tables["chords"].items()}
        notes |= {f"n(run({len(steps) + 1})).scale('{name}')": steps + [12]
                  for name, steps in tables["scales"].items()}
        piece = "".join(f"play v{i} = {text}\n" for i, text in enumerate(notes))
        heard = defaultdict(list)
        for event in json_lines("events", "-", "--cycles", 1, input=piece):
            heard[event["voice"]].append(event["value"]["note"])
        self.assertEqual({text: heard[f"v{i}"] for i, text in enumerate(notes)}, notes)


if __name__ == "__main__":
    unittest.main()
