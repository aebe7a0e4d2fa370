"""Which steps of the text `send watch` gives for each note."""
import json
import socket
import unittest

from player import Player
from program import FolderCase

# A voice, and the steps of its notes: the note's own, and then those of its arguments.
VOICES = {
    's("bd sd").gain("0.25 1")': {"bd 0.25", "sd 1"},
    's("bd*2").gain("0.25 1").lpf("400 500").pan(0.3).room(sine)': {"bd 0.25 400", "bd 1 500"},
    'n("0 2").add("5 7").s("saw tri")': {"0 5 saw", "2 7 tri"},
    's("hh*2").fast("1 2")': {"hh 1", "hh 2"},
    's("hh cp").speed("1 3".mul("4 5")).rev()': {"hh 1 4", "cp 3 5"},
    's("hh").gain("0.5 0.75").ply(2)': {"hh 0.5", "hh 0.75"},
    's("rim")': {"rim"},
}


class WatchTest(FolderCase):
    maxDiff = None

    def test_each_note_names_the_steps_that_shaped_it(self):
        text = "!cps 2\n" + "".join(f"play v{i} = {each}\n" for i, each in enumerate(VOICES))
        player = Player(self, text)
        seen, notes = {}, 0
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(60)
            connection.connect(player.socket)
            connection.sendall(b"watch\0\0")
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)
            with connection.makefile() as lines:
                for note in map(json.loads, lines):
                    if note["type"] != "event":
                        continue
                    spans = [(note["offset"], note["length"]), *note["arguments"]]
                    seen.setdefault(list(VOICES)[int(note["voice"][1:])], set()).add(
                        " ".join(text[offset:offset + length] for offset, length in spans))
                    notes += 1
                    if notes > 150 or (notes > 40 and seen == VOICES):
                        break
        self.assertEqual(seen, VOICES)
        player.finish()


if __name__ == "__main__":
    unittest.main()
