"""An hour's set with 2,000 edits, played through the library with the clock taken away: its
memory in each ten minutes, and how long the player takes over a block."""
import random
import statistics
import subprocess
from collections.abc import Iterator

from harness import ROOT

DRIVER = ROOT / "build" / "bench" / "bench_set"
SECONDS, EDITS, SONG_EDITS = 3600, 2000, 100
DRUMS = ["bd", "sd", "hh", "cp", "rim", "oh"]


def long_piece() -> str:
    """1,000 lines: 40 songs' nets, each with its `let`s and a voice that has yet to come in."""
    lines = []
    for n in range(40):
        lines += [f"#petri song{n}", "!timing timed", "p0 : 1", "later : 0"]
        lines += [f"p{i} -[ t{i} @{1 + (i + n) % 4}/4 : {DRUMS[(i + n) % 6]} ]-> p{(i + 1) % 12}"
                  for i in range(12)]
        lines += [f'let tune{n}_{i} = note("0 [3 {i}] <7 {n}>").s("keys").every(3, rev)'
                  for i in range(7)]
        lines += [f"play v{n} = stack(song{n}.emits(), tune{n}_0)",
                  f"  .mask(song{n}.gate('later'))"]
    return "\n".join(lines) + "\n"


def net(chance: random.Random) -> str:
    return (f"#petri kit\n!conflict {chance.choice(['order', 'random'])}\n"
            f"ring r({chance.randint(2, 7)}, 16) : {chance.choice(DRUMS)}\n")


def voice(chance: random.Random) -> str:
    return (f'play line{chance.randrange(4)} = note("0 {chance.randrange(12)} [7 3]").s("keys")'
            f".lpf(sine.slow({chance.randint(2, 9)}).range(300, 3000)).room(0.2)\n")


def song(chance: random.Random, rest: str) -> str:
    return (f"!bpm {chance.randint(110, 140)}\n!quantize 0\n{net(chance)}play drums = kit\n"
            f"{voice(chance)}{rest}")


def commands(chance: random.Random, rest: str) -> Iterator[tuple[float, list[str]]]:
    for edit in range(1, EDITS + 1):
        second = edit * SECONDS / EDITS
        if edit % SONG_EDITS == 0:
            yield second, ["next", "--now", "--fade", "4", song(chance, rest)]
        elif edit % 10 == 5:
            yield second, ["undo", ""]
        else:
            yield second, ["eval", "--block", chance.choice([net, voice, voice])(chance)]
        if edit % 7 == 0:
            yield second, chance.choice([
                ["once", 's("cp*3")', ""],
                ["bpm", str(chance.randint(100, 150)), "--over", "4", ""],
                ["mute", "drums", "--fade", "2", ""], ["unmute", "--fade", "2", ""]])


def play(name: str, rest: str) -> None:
    chance = random.Random(1)
    first, script = song(chance, rest), list(commands(chance, rest))
    lines = "".join(f"{second}\t" + "\t".join(words).replace("\n", "\v") + "\n"
                    for second, words in script)
    printed = subprocess.run([DRIVER, first], input=lines, stdout=subprocess.PIPE, text=True,
                             check=True).stdout.splitlines()
    peaks, blocks = [0.0] * 6, []
    for (second, words), line in zip(script, printed):
        seconds, kilobytes = map(float, line.split())
        part = min(int(second // 600), 5)
        peaks[part] = max(peaks[part], kilobytes * 1024 / 1e6)
        if words[0] == "eval":
            blocks.append(seconds * 1000)
    print(f"{name:12} MB in each ten minutes: {' '.join(f'{peak:.1f}' for peak in peaks)}; a block "
          f"takes {statistics.median(blocks):.1f} ms, at worst {max(blocks):.1f}")


if __name__ == "__main__":
    play("short songs", "")
    play("1,000 lines", long_piece())
