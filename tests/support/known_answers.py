"""Compares `check` with the published answers in a corpus folder's expected.tsv."""
import csv
import json
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree


def rows(folder):
    with open(folder / "expected.tsv", newline="", encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def size(row):
    return int(row["markings"]) if row["markings"].isdigit() else 0


def check(program, *arguments):
    done = subprocess.run([program, "check", *map(str, arguments), "--json"], capture_output=True,
                          text=True)
    if done.returncode not in (0, 1, 3):
        raise AssertionError(f"check {arguments} exited {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)["nets"][0]


def orders_from_source(program, path):
    """The rows of workflow nets saved with no tokens assume one on the source."""
    tree = ElementTree.parse(path)
    targets = {arc.get("target") for arc in tree.findall(".//{*}arc")}
    source, = (place for place in tree.findall(".//{*}place") if place.get("id") not in targets)
    ElementTree.SubElement(ElementTree.SubElement(source, "initialMarking"), "text").text = "1"
    with tempfile.TemporaryDirectory() as folder:
        tree.write(Path(folder) / "marked.pnml")
        return check(program, Path(folder) / "marked.pnml")["orders"]


def cell(value):
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def answers(program, path, row):
    found = {}
    orders = check(program, path)["orders"]
    if row.get("workflow_net"):
        report = check(program, path, "--sound")
        found.update(sound=report["sound"], workflow_net=report["soundness"]["workflow_net"])
        if report["soundness"]["assumed_source"]:
            orders = orders_from_source(program, path)
    counted = orders["complete"]
    found.update(markings=orders["markings"] if counted else None,
                 edges=orders["edges"] if counted else None,
                 deadlock=orders["can_deadlock"], max_tokens_in_place=orders["max_tokens"],
                 max_tokens_in_marking=orders["max_tokens_in_marking"], one_safe=orders["safe"],
                 live=orders["live"],
                 quasi_live=None if orders["never_fires"] is None else not orders["never_fires"])
    if orders["unbounded"]:
        found.update(markings="unbounded", edges="unbounded", max_tokens_in_place="unbounded")
    return found


def compare(program, folder, row):
    """Returns how many cells are known, and a line for each that `check` does not match."""
    found = answers(program, folder / row["file"], row)
    known = [column for column in found if row.get(column)]
    return len(known), [f"{row['file']}: {column} is {cell(found[column])}, not {row[column]}"
                        for column in known if cell(found[column]) != row[column]]


def compare_formulas(program, folder, name, *options):
    """Returns how many of a contest file's formulas get their verdict, and those that do not."""
    expected = {row["formula_id"]: row for row in rows(folder) if row["formula_file"] == name}
    net, = {row["net"] for row in expected.values()}
    found = check(program, folder.parent / net, "--props", folder / name, *options)["properties"]
    right = {answer["id"] for answer in found
             if str(answer["holds"]).upper() == expected[answer["id"]]["verdict"]}
    return len(right), [f"{answer['id']}: {answer['holds']}" for answer in found
                        if answer["id"] not in right]
