"""Real Neovim and Emacs, with no screen, each edit a piece that is playing."""
import json
import os
import subprocess
import unittest
from pathlib import Path

from player import Player
from program import PROGRAM, ROOT, FolderCase

HERE = Path(__file__).resolve().parent
PIECE = '!cps 2\n#petri clock\n!timing timed\né : 1\né -[ tick @1/2 ]-> é\nplay v = s("bd")\n'
BROKEN_LINE = 'play 𝒙é = s("~ rim").fsat(1)'


class LiveEditors(FolderCase):
    def perform(self, keyword, *command):
        player = Player(self, PIECE, "--latency", 0.5)
        environment = {name: value for name, value in os.environ.items() if "XDG_" not in name}
        environment.update(HOME=str(self.folder), LC_ALL="C.UTF-8", PETRICHOR=PROGRAM,
                           PETRICHOR_SOCKET=player.socket, PIECE=str(player.path),
                           BROKEN_LINE=BROKEN_LINE)
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, cwd=self.folder,
                              capture_output=True, text=True, timeout=200)
        self.assertEqual(done.returncode, 0, done.stderr[-4000:])
        seen = json.loads(done.stdout)
        self.assertRegex(seen.pop("diagnostic", str(seen)), "^fsat: .*did you mean 'fast'")
        seen.pop("server", None)
        self.assertEqual(seen, {"keyword": keyword, "firing": "tick", "step": "rim",
                                "stop": "stopped", "block": "cp",
                                "lens": "loops every 1/2 cycle (0.25 s)", "hush": "hushed"})
        player.wait_for_sound("rim")
        self.assertTrue(player.status()["hushed"])
        self.assertEqual(player.path.read_text(encoding="utf-8"), PIECE)
        player.finish()

    def test_neovim(self):
        self.perform("petriKeyword", "nvim", "--headless", "--clean", "-n",
                     "--cmd", f"set runtimepath^={ROOT}/editors/nvim",
                     "-c", f"luafile {HERE}/perform.lua")

    def test_emacs(self):
        self.perform("font-lock-keyword-face", "emacs", "--batch", "-L", f"{ROOT}/editors/emacs",
                     "-l", f"{HERE}/perform.el")


if __name__ == "__main__":
    unittest.main()
