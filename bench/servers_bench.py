"""Breaks in a tone played through PulseAudio and PipeWire while every core is busy, by a player
with no real-time priority. Usage: servers_bench.py [SECONDS [OPTIONS FOR PLAY...]]"""
import json
import shutil
import sys

from sound_servers import (PIECE, Sandbox, breaks_in, busy_cores, start_pipewire,
                           start_pulseaudio, without_realtime)


def main() -> None:
    if not shutil.which("pipewire-pulse"):
        print("skipped: PipeWire is not installed")
        return
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 60
    for name, start in ("PulseAudio", start_pulseaudio), ("PipeWire", start_pipewire):
        with Sandbox() as box:
            plugin = start(box)
            box.play("-e", PIECE, *sys.argv[2:], under=without_realtime())
            with busy_cores(box):
                breaks = breaks_in(box, seconds)
            underflows = json.loads(box.send("status", "--json"))["underflows"]
            print(f"{name:10} by ALSA's {plugin:8} plug-in: {breaks} breaks in {seconds:g} s "
                  f"(target 0); the player counted {underflows} underflows")
            print(box.said("player.txt"), end="")


if __name__ == "__main__":
    main()
