"""How much of other people's Strudel `convert` translates, and how exactly.

PETRICHOR_SONGS names a folder with songs.jsonl, and each song's text at REPO/PATH under it. A line
of songs.jsonl has `repo`, `path`, `flags`, `seed_matters`, and as `events` the [begin, end, sound,
MIDI pitch] of Strudel's onsets in the first eight cycles. PETRICHOR_SONG_LIST names that file if
it is elsewhere. With --misses, each song or example that falls short is named.
"""
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from harness import PROGRAM
from patterns_bench import STRUDEL, STRUDEL_VERSION, install_strudel

CYCLES = 8
SHOW_MISSES = "--misses" in sys.argv
# Our dice and our voicings are our own, so the notes of such an example cannot be compared.
NOT_COMPARABLE = re.compile(r'rand|perlin|berlin|degrade|sometimes|often|rarely|almost|someCycles|'
                            r'choose|shuffle|scramble|voicing|"[^"\n]*[?|]', re.IGNORECASE)

Onsets = Counter[tuple[Fraction, float | None]]


@dataclass
class Song:
    name: str
    text: str
    onsets: Onsets
    comparable: bool


@dataclass
class Result:
    status: int
    plays: bool = False
    exact: bool = False
    seconds: float = 0
    said: str = ""


def onsets_of(pairs: list[tuple[str, float | None]]) -> Onsets:
    # Strudel makes its fractions from floating point, so they may be a hair off.
    return Counter((Fraction(begin).limit_denominator(10**6),
                    None if pitch is None else round(pitch, 2)) for begin, pitch in pairs)


def pitch_of(value: dict[str, Any]) -> float | None:
    if "freq" in value:
        return 69 + 12 * math.log2(value["freq"] / 440) if value["freq"] > 0 else None
    if "note" in value or "midinote" in value:
        return float(value.get("midinote", 60) + value.get("note", 0))
    return None


def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=300)


def judge(song: Song, folder: Path) -> Result:
    source, piece = folder / "song.strudel", folder / "song.petri"
    source.write_text(song.text, encoding="utf-8")
    start = time.perf_counter()
    converted = run("convert", source, "-o", piece, "--force")
    result = Result(converted.returncode, seconds=time.perf_counter() - start,
                    said=converted.stderr)
    if result.status not in (0, 1):
        return result
    listed = run("events", piece, "--cycles", str(CYCLES), "--json")
    events = [json.loads(line) for line in listed.stdout.splitlines()]
    ours = onsets_of([(event["begin"], pitch_of(event["value"])) for event in events])
    rendered = run("render", piece, "--cycles", str(CYCLES), "-o", folder / "song.wav")
    result.plays = listed.returncode == rendered.returncode == 0 and len(events) > 0
    result.exact = result.plays and ours == song.onsets
    if not result.plays:
        result.said += listed.stderr + rendered.stderr
    elif song.comparable and not result.exact:
        for who, extra in ("we", ours - song.onsets), ("Strudel", song.onsets - ours):
            first = sorted(extra, key=lambda onset: onset[0])[:4]
            result.said += f"only {who}: {', '.join(f'{at} {pitch}' for at, pitch in first)}\n"
    return result


def share(what: str, count: int, total: int, target: str = "") -> None:
    print(f"  {what:<44}{count:>4} of {total:<4}{count / max(total, 1):>5.0%}   {target}".rstrip())


def report(title: str, songs: list[Song], has_targets: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = [judge(song, Path(folder)) for song in songs]
    compared = [result for song, result in zip(songs, results) if song.comparable]
    print(title)
    share("convert whole, and play", sum(r.status == 0 and r.plays for r in results), len(results),
          "(target 90%)" if has_targets else "")
    share("play, with or without some lines", sum(r.plays for r in results), len(results))
    share("have Strudel's onsets and pitches exactly", sum(r.exact for r in compared),
          len(compared), "(target 80%)" if has_targets else "")
    print(f"  the slowest took {max(r.seconds for r in results) * 1000:.0f} ms to convert",
          flush=True)
    for song, result in zip(songs, results):
        if SHOW_MISSES and (result.status or not result.plays
                            or (song.comparable and not result.exact)):
            print(f"\n{song.name}\n{result.said}", end="")


def published_songs(folder: Path) -> list[Song]:
    index = Path(os.environ.get("PETRICHOR_SONG_LIST", folder / "songs.jsonl"))
    if not index.is_file():
        sys.exit(f"{index} is missing: put the list there, or name it in PETRICHOR_SONG_LIST")
    rows = [json.loads(line) for line in index.read_text(encoding="utf-8").splitlines()]
    return [Song(row["path"], (folder / row["repo"] / row["path"]).read_text(encoding="utf-8"),
                 onsets_of([(event[0], event[3]) for event in row["events"]]),
                 "voicing" not in row["flags"] and not row["seed_matters"])
            for row in rows if "javascript" not in row["flags"]]


def documented_examples() -> tuple[list[Song], int]:
    """Those that give playable events in Strudel, and how many there are in all."""
    script = install_strudel("songs_strudel.mjs")
    texts = []
    for package in "core", "tonal":
        for path in sorted((STRUDEL / "node_modules" / "@strudel" / package).glob("*.mjs")):
            for comment in re.findall(r"/\*\*(.*?)\*/", path.read_text(encoding="utf-8"), re.S):
                texts += re.findall(r"@example[^\n]*\n(.*?)(?=^\s*@|\Z)",
                                    re.sub(r"(?m)^[ \t]*\* ?", "", comment), re.S | re.M)
    asked, answered = STRUDEL / "examples.json", STRUDEL / "onsets.json"
    asked.write_text(json.dumps(texts), encoding="utf-8")
    subprocess.run(["node", script, asked, answered, str(CYCLES)], check=True, capture_output=True)
    answers = json.loads(answered.read_text(encoding="utf-8"))
    return [Song(" ".join(text.split()), text, onsets_of(onsets), not NOT_COMPARABLE.search(text))
            for text, onsets in zip(texts, answers) if onsets], len(texts)


def main() -> None:
    folder = os.environ.get("PETRICHOR_SONGS")
    if folder:
        report("published songs", published_songs(Path(folder)), True)
    else:
        print("published songs: left out, as PETRICHOR_SONGS is not set")
    examples, total = documented_examples()
    report(f"examples in Strudel {STRUDEL_VERSION}'s comments that play there "
           f"({len(examples)} of {total})", examples, False)


if __name__ == "__main__":
    main()
