"""Onsets a CPU second from queries of one cycle, beside Strudel; and the cost of a far cycle."""
import shutil
import subprocess
import sys
from pathlib import Path

from harness import ROOT

DRIVER = ROOT / "build" / "bench" / "bench_patterns"
STRUDEL = ROOT / "build" / "strudel"
STRUDEL_VERSION = "1.2.5"
CYCLES = 24
TARGET = 50

LAYERED = ('n("0 2 [4 7] <5 9>").s("arpy").every(3, fast(2)).off(1/8, add(n(7))).jux(rev)'
           '.gain(sine.range(0.4, 1))')
HEAVY = ('stack(n("0 2 [4 7] <5 9>").s("arpy").fast(4).every(3, fast(2)).off(1/8, add(n(7)))'
         '.jux(rev).gain(sine.range(0.4, 1)), '
         's("hh*32").every(4, fast(2)).jux(rev).gain(saw.range(0.5, 1)).speed("1 2"), '
         's("bd*4 [sd bd] [~ cp] <bd*2 sd*4>").fast(2).off(1/16, add(n(1))).jux(rev).room(0.2), '
         'note("<0 3 5> 7 [10 12] 3").s("bass").fast(4).ply(2).off(1/4, add(note(12))).jux(rev)'
         '.cutoff(sine.slow(4).rangex(200, 4000)))')
PATTERNS = {
    "simple": 's("bd*16")',
    "layered": LAYERED,
    "heavy": HEAVY,
    "polyrhythm": 's("bd(3,8), sd(<2 3>,5), {hh oh hh:1}%7, [cp cp:1 cp:2]*3").pan("0 0.5 1")',
    "slicing": 's("<break amen>").chop(16).every(2, rev).iter(4).speed("1 1.5").cut(1)',
    "patterned": ('note("0 3 7 10 12").add(note("<0 5 -2>")).fast("<2 3 [4 6]>").s("saw")'
                  '.mask("1 1 0 1").cutoff(tri.range(300, 3000)).late("<0 0.125>")'),
    "voicing": 'chord("<Dm7 G7 C^7 A7>*4").dict("lefthand").anchor("c5").voicing().s("keys")',
    "chord notes": 'n("0 1 2 3 4 3 2 1").chord("<Am F C G>").voicing().s("pluck")',
    "roots": 'chord("<Am F C G>").rootNotes(2).struct("1*8").s("bass")',
    "scales": 'n("0 2 4 [6 7] 4 2").scale("C:minor").scaleTranspose("<0 1 2>").s("keys")',
    "arpeggio": 'note("<[0,3,7] [0,5,8]>").arp("0 1 2 [0,2] 1 2 0 1").s("pluck")',
    "picking": '"0 1 [0 0] 2 0 1 2 [1 1]".pickOut([s("bd"), s("sd").gain(0.8), s("hh")])',
    "beats": 'stack(s("bd").beat("0,7,10", 16), s("hh").euclidish(7, 12, "<0 0.5>"))',
    "steps": 'stepcat(s("bd sd hh cp").shrink(1), s("lt mt ht").take("1 2 3")).pace(16)',
    "pieces": 's("bd sd ht lt bd hh cp lt").chunkInto(4, hurry(2))',
    "fields": 'xfade("0:0.5 2:1 4:0.7 7:1".as("note:gain"), "<0 1>", s("cr").scrub("0 0.5:2"))',
}
NET = """#petri kit
ring kick(5, 16) : bd
ring hat(7, 12) : hh
ring tom(3, 7) : lt
play drums = kit.emits().every(4, fast(2)).jux(rev)
"""


def last_line(*command: object) -> list[str]:
    done = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True)
    return done.stdout.splitlines()[-1].split()


def ours(piece: str, first: int = 1, cycles: int = CYCLES) -> tuple[int, float]:
    """The onsets of those cycles, and onsets a second: the best of three runs, as for Strudel."""
    rounds = 100
    rounds = max(1, int(rounds * 0.5 / float(last_line(DRIVER, piece, first, cycles, rounds)[1])))
    runs = [last_line(DRIVER, piece, first, cycles, rounds) for _ in range(3)]
    onsets = int(runs[0][0])
    return onsets, onsets * rounds / min(float(run[1]) for run in runs)


def install_strudel(script: str) -> Path:
    """Returns the path of a copy of the script, beside the packages."""
    STRUDEL.mkdir(parents=True, exist_ok=True)
    if not (STRUDEL / "node_modules" / "@strudel" / "transpiler").is_dir():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(STRUDEL),
                        *(f"@strudel/{name}@{STRUDEL_VERSION}"
                          for name in ("core", "mini", "tonal", "transpiler"))],
                       check=True)
    return Path(shutil.copy(ROOT / "bench" / script, STRUDEL))


def main() -> None:
    script = install_strudel("patterns_strudel.mjs")
    print(f"{'pattern':<12}{'onsets a cycle':>15}{'ours, a second':>16}"
          f"{'Strudel ' + STRUDEL_VERSION:>15}{'ratio':>8}   (target {TARGET})")
    for name, expression in PATTERNS.items():
        onsets, rate = ours(expression)
        their_onsets, their_rate = last_line("node", script, expression, CYCLES)
        if int(their_onsets) != onsets:
            sys.exit(f"{name}: we gave {onsets} onsets and Strudel {their_onsets}")
        print(f"{name:<12}{onsets / CYCLES:>15.0f}{rate:>16,.0f}{float(their_rate):>15,.0f}"
              f"{rate / float(their_rate):>8.0f}", flush=True)
    print("\na periodic net of three rings, 84 cycles from")
    for first in (1, 1_000_000):
        onsets, rate = ours(NET, first, 84)
        print(f"  cycle {first:<10,}{onsets / rate / 84 * 1e6:>6.2f} microseconds a cycle")


if __name__ == "__main__":
    main()
