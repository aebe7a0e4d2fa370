"""How far a player's notes are from a plain Link peer's beat, while each in turn changes the tempo.

It runs in a network namespace of its own. Usage: link_bench.py [SECONDS] (600)"""
import importlib
import random
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from harness import PROGRAM, ROOT
from sound_servers import Sandbox, wait_until

sys.path.append(str(ROOT / "tests" / "support"))
link, osc = importlib.import_module("link"), importlib.import_module("osc")

CHANGE_SECONDS = 5
# A note that has been sent cannot follow a change. The player sends 0.1 s ahead, and gains at most
# 0.1 s at a time.
SETTLING_SECONDS = 0.3


def measure(box: Sandbox, seconds: float) -> None:
    receiver = osc.Receiver(SimpleNamespace(addCleanup=box.callback))
    peer = link.Peer(Path(PROGRAM).parent, 120)
    box.callback(peer.close)
    time.sleep(1)
    box.play("-e", link.TICKS, "--link", "--dirt", receiver.address)
    wait_until(lambda: receiver.heard("/tick"), "the first note")
    chance = random.Random(1)
    settled: list[float] = []
    settling: list[float] = []
    changes = int(seconds / CHANGE_SECONDS)
    for change in range(changes):
        bpm = round(chance.uniform(90, 160), 2)
        if change % 2:
            peer.ask("tempo", bpm)
        else:
            box.send("bpm", bpm)
        began = time.time()
        # Looks are taken all along, since Link's clock and the wall's drift apart.
        seen = 0.0
        while time.time() < began + CHANGE_SECONDS:
            time.sleep(0.25)
            look = peer.ask()
            for tick in receiver.heard("/tick")[-32:]:
                if max(began, seen) < tick.timetag <= look.time:
                    is_settled = tick.timetag > began + SETTLING_SECONDS
                    (settled if is_settled else settling).append(link.seconds_out(look, tick))
            seen = look.time
        if abs(look.bpm - bpm) > 0.01:
            print(f"the session is at {look.bpm:.3f} bpm, not {bpm}")
    steps = [tick.controls["n"] for tick in receiver.heard("/tick")]
    out = 1000 * np.abs(settled)
    print(f"{changes} changes of tempo in {seconds:g} s, from each side in turn; "
          f"{np.sum(np.diff(steps) % 16 != 1)} breaks in {len(steps)} notes")
    print(f"from {SETTLING_SECONDS} s after each change: median {np.median(out):.3f} ms, "
          f"worst {out.max():.3f} ms (target 1, which {np.sum(out <= 1)} of {len(out)} meet)")
    print(f"before that: worst {1000 * np.abs(settling).max():.1f} ms of {len(settling)}")
    print(box.said("player.txt"), end="")


def main() -> None:
    if not (Path(PROGRAM).parent / "link_peer").exists():
        print("skipped: Link is not built")
        return
    link.enter_own_network()
    with Sandbox() as box:
        measure(box, float(sys.argv[1]) if sys.argv[1:] else 600)


if __name__ == "__main__":
    main()
