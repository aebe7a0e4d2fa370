"""Sample packs as people really have them: nested, oddly named, named by pitch, or damaged."""
import io
import struct
import unicodedata
import unittest
import wave

import numpy as np

from program import run
from sound import PLAIN, RATE, SoundCase


def tone(hertz, seconds=1):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)


def wav(data, width=2, channels=1, rate=RATE):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((channels, width, rate, 0, "NONE", ""))
        sound.writeframes(data)
    return file.getvalue()


def pcm(frames, width=2):
    whole = (np.asarray(frames) * 2 ** 31).astype("<i4")
    return whole.view(np.uint8).reshape(-1, 4)[:, 4 - width:].tobytes()


class NamesTest(SoundCase):
    """Each file is a steady level, by which it is known."""

    def add(self, path, level):
        bank, _, name = path.rpartition("/")
        self.add_sample(bank, np.full(2000, level / 100), name=name)

    def heard(self, piece, count):
        frames = self.render(piece)[:, 0]
        return [round(frames[i * RATE // count + 500] / PLAIN * 100) for i in range(count)]

    def test_an_accent_matches_however_it_is_composed(self):
        composed, decomposed = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
        self.add(f"{decomposed}/a.wav", 1)
        self.add(f"{unicodedata.normalize('NFD', 'crème')}.wav", 2)
        self.assertEqual(self.heard(f's("{composed} {decomposed} crème")', 3), [1, 1, 2])

    def test_a_folder_named_like_a_number(self):
        for level, name in enumerate(["2.0", "007", "1.50", "20", "808"], 1):
            self.add(f"{name}/a.wav", level)
        self.assertEqual(self.heard('s("2.0 007 1.50 20 808")', 5), [1, 2, 3, 4, 5])

    def test_nested_folders_play_by_their_own_names_and_their_parents(self):
        self.add("Drums/Kicks/a.wav", 1)
        self.add("Drums/Kicks/b.wav", 2)
        self.add("Drums/Hi Hats/a.wav", 3)
        self.add("Extra/More/Kicks/a.wav", 4)
        self.assertEqual(self.heard('s("Kicks kicks:1 hi_hats Drums_Kicks:1 more_kicks")', 5),
                         [1, 2, 3, 2, 4])
        listed = run("samples", "--samples", self.samples).stdout
        for name in ("Drums_Kicks", "Drums_Hi_Hats", "More_Kicks"):
            self.assertIn(f"  {name} ", listed)
        self.assertIn("kicks:1  b.wav", run("samples", "kicks", "--samples", self.samples).stdout)

    def test_bank_chooses_the_machine_in_each_usual_layout(self):
        self.add("TR808/bd/a.wav", 1)
        self.add("machines/RolandTR909/rolandtr909-bd/a.wav", 2)
        self.add("Linn_bd/a.wav", 3)
        self.add("dmx/BD.wav", 4)
        self.assertEqual(self.heard('s("bd*4").bank("tr808 RolandTR909 Linn dmx")', 4),
                         [1, 2, 3, 4])
        self.assertEqual(self.said.count("warning"), 0)

    def test_a_missing_bank_is_named_once_and_the_plain_sound_plays(self):
        self.add("TR808/bd/a.wav", 1)
        plain = self.render('s("bd*2")')
        self.assertGreater(np.abs(plain).max(), 0.1, "a nested folder does not hide the kit")
        np.testing.assert_array_equal(self.render("s(\"bd*2\").bank('tr707')"), plain)
        self.assertEqual(self.said.count("no sample folder has a bank 'tr707'"), 1)

    def test_deeper_files_do_not_shift_a_banks_numbers(self):
        self.add("x/a.wav", 1)
        self.add("x/b/a.wav", 2)
        self.add("x/c.wav", 3)
        (self.samples / "x" / "loop").symlink_to("..")
        self.assertEqual(self.heard('s("x:0 x:1 x:2 x_b")', 4), [1, 3, 1, 2])


class PitchTest(SoundCase):
    def add_instrument(self, bank):
        # Each is at a level of its own.
        for level, (name, key) in enumerate([("p_C4.wav", 60), ("p_F#4.wav", 66),
                                             ("Bb2v8.wav", 46), ("ds5.wav", 75)], 1):
            self.add_sample(bank, level / 4 * tone(440 * 2 ** ((key - 69) / 12), 2), name=name)

    def key_and_file(self, piece):
        frames = self.render(piece)[2000:22000, 0]
        spectrum = np.abs(np.fft.rfft(frames * np.hanning(len(frames)), 10 * RATE))
        return (round(69 + 12 * np.log2(spectrum.argmax() / 10 / 440), 1),
                round(np.abs(frames).max() / PLAIN * 8))

    def test_the_nearest_file_plays_in_tune(self):
        self.add_instrument("organ")
        for key, file in [(60, 1), (62, 1), (63, 2), (40, 3), (80, 4)]:
            self.assertEqual(self.key_and_file(f"midinote({key}).s('organ')"), (key, file))

    def test_with_n_or_in_dirt_samples_files_go_by_number(self):
        self.add_instrument("organ")
        self.assertEqual(self.key_and_file("note(2).s('organ').n(0)"), (48, 3))
        self.samples = self.samples.rename(self.folder / "Dirt-Samples")
        self.assertEqual(self.key_and_file("note(2).s('organ')"), (48, 3))


class InnerHeaderTest(SoundCase):
    def assert_plays_as(self, damaged, clean):
        played = []
        for contents in (damaged, clean):
            (self.samples / "x.wav").write_bytes(contents)
            played.append(self.render("s('x')"))
        self.assertGreater(np.abs(played[1]).max(), 0.1)
        np.testing.assert_array_equal(*played)

    def test_a_file_wrapped_in_another(self):
        inner = wav(pcm(tone(200, 0.1), 3), 3, rate=44100)
        self.assert_plays_as(wav(inner), inner)

    def test_files_joined_byte_by_byte(self):
        for width in (2, 3):
            first, second = pcm(tone(200, 0.1), width), pcm(tone(300, 0.1), width)
            tags = b"LIST" + struct.pack("<I", 14) + b"INFOINAM\2\0\0\0x\0"
            tagged = bytearray(wav(second, width) + tags)
            tagged[4:8] = struct.pack("<I", len(tagged) - 8)
            self.assert_plays_as(wav(first + tagged + wav(first, width), width),
                                 wav(first + second + first, width))


if __name__ == "__main__":
    unittest.main()
