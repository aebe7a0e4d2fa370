"""Breaks in a tone played through PulseAudio and PipeWire while every core is busy: first with the
real-time priority that this user is allowed, and then with none.
Usage: servers_bench.py [SECONDS [OPTIONS FOR PLAY...]]"""
import json
import os
import shutil
import sys

from sound_servers import (PIECE, Sandbox, breaks_in, busy_cores, start_pipewire,
                           start_pulseaudio, without_realtime)


def main() -> None:
    if not shutil.which("pipewire-pulse"):
        print("skipped: PipeWire is not installed")
        return
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 60
    for priority, under in ("priority as allowed", ()), ("no priority", without_realtime()):
        for name, start in ("PulseAudio", start_pulseaudio), ("PipeWire", start_pipewire):
            with Sandbox() as box:
                plugin = start(box)
                box.play("-e", PIECE, *sys.argv[2:], under=under)
                with busy_cores(box):
                    breaks = breaks_in(box, seconds)
                underflows = json.loads(box.send("status", "--json"))["underflows"]
                print(f"{name:10} (ALSA's {plugin} plug-in, {priority}): {breaks} breaks in "
                      f"{seconds:g} s (target 0); {underflows} underflows counted; load average "
                      f"{os.getloadavg()[0]:.1f}\n{box.said('player.txt')}", end="", flush=True)


if __name__ == "__main__":
    main()
