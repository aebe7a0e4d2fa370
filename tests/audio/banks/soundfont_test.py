"""SoundFonts: one that the test writes, broken ones, and the system's General MIDI font."""
import os
import struct
import unittest
from unittest import mock

import numpy as np

from program import run
from sound import RATE, SoundCase, read

PERIOD, ROOT_KEY, SAMPLE_RATE = 100, 69, 44000


def chunk(name, *parts):
    body = b"".join(parts)
    return name + struct.pack("<I", len(body)) + body


def font(presets):
    """A SoundFont 2 file. Each preset, by name, is a sine wave at A 440 that loops or does not."""
    wave = (16000 * np.sin(2 * np.pi * np.arange(100 * PERIOD) / PERIOD)).astype("<i2")
    instrument, sample, loop_mode, count = 41, 53, 54, len(presets)
    names = [name.encode() for name in presets] + [b"END"]
    tables = {
        b"phdr": [struct.pack("<20s3H3I", name, i, 0, i, 0, 0, 0) for i, name in enumerate(names)],
        b"pbag": [struct.pack("<2H", i, 0) for i in range(count + 1)],
        b"pmod": [bytes(10)],
        b"pgen": [struct.pack("<2H", instrument, i) for i in range(count)] + [bytes(4)],
        b"inst": [struct.pack("<20sH", name, i) for i, name in enumerate(names)],
        b"ibag": [struct.pack("<2H", 2 * i, 0) for i in range(count + 1)],
        b"imod": [bytes(10)],
        b"igen": [struct.pack("<4H", loop_mode, loops, sample, 0) for loops in presets.values()]
        + [bytes(4)],
        b"shdr": [struct.pack("<20s5I2B2H", b"sine", 0, len(wave), PERIOD, 99 * PERIOD,
                              SAMPLE_RATE, ROOT_KEY, 0, 0, 1), bytes(46)],
    }
    return chunk(b"RIFF", b"sfbk",
                 chunk(b"LIST", b"INFO", chunk(b"ifil", struct.pack("<2H", 2, 1)),
                       chunk(b"isng", b"EMU8000\0"), chunk(b"INAM", b"test\0\0")),
                 chunk(b"LIST", b"sdta", chunk(b"smpl", wave.tobytes(), bytes(92))),
                 chunk(b"LIST", b"pdta", *(chunk(name, *rows) for name, rows in tables.items())))


def key_of(frames):
    spectrum = np.abs(np.fft.rfft(frames * np.hanning(len(frames)), 10 * RATE))
    return 69 + 12 * np.log2(spectrum.argmax() / 10 / 440)


def level(frames):
    return np.sqrt(np.mean(frames ** 2))


class SoundFontTest(SoundCase):
    def setUp(self):
        super().setUp()
        self.font = self.folder / "My Tones.sf2"
        self.font.write_bytes(font({"Held Tone": 1, "Blip": 0}))

    def play(self, pattern, cycles=1):
        piece = self.write("piece.petri", f"!soundfont 'My Tones.sf2'\n!cps 1\nplay v = {pattern}")
        out = self.folder / "out.wav"
        self.said = run("render", piece, "-o", out, "--format", "float", "--cycles", cycles).stderr
        return read(out)[:, 0]

    def test_every_key_is_in_tune_by_each_of_a_presets_names(self):
        for key, name in [(48, "s('held_tone')"), (61, "s('my_tones')"),
                          (77.5, "s('held_tone').bank('my_tones')")]:
            self.assertAlmostEqual(key_of(self.play(f"midinote({key}).{name}")[:RATE]), key,
                                   delta=0.03)

    def test_n_chooses_the_preset_and_a_note_ends_with_its_event(self):
        held, blip = (self.play(f"s('my_tones').n({n}).note(9).legato(0.5)") for n in (0, 1))
        self.assertGreater(level(held[20000:23000]), 0.02)
        self.assertEqual(level(held[30000:]), 0)
        self.assertAlmostEqual(level(blip[1000:5000]), level(held[1000:5000]), places=3)
        self.assertLess(level(blip[20000:23000]), 1e-4)

    def test_a_long_note_loops_without_a_seam(self):
        frames = self.play("s('held_tone').note(9).slow(9)")[RATE:8 * RATE]
        peaks = np.abs(frames).reshape(-1, 480).max(axis=1)
        self.assertLess(peaks.max() / peaks.min(), 1.02)
        self.assertLess(np.abs(np.diff(frames, 2)).max(), 0.005 * peaks.min())

    def test_controls_work_as_on_a_sample(self):
        plain = self.play("s('held_tone').note(9)")[:RATE]
        self.assertAlmostEqual(key_of(self.play("s('held_tone').note(9).speed(2)")[:RATE]), 81,
                               delta=0.03)
        filtered = self.play("s('held_tone').note(9).cutoff(44)")[:RATE]
        self.assertAlmostEqual(20 * np.log10(level(filtered[9000:]) / level(plain[9000:])), -40,
                               delta=0.5)

    def test_a_broken_font_is_named_and_the_rest_plays_on(self):
        whole, drums = self.font.read_bytes(), self.play("s('bd')")
        for contents in (b"", b"words", whole[:len(whole) // 2], whole[:-60], None):
            if contents is None:
                self.font.unlink()
            else:
                self.font.write_bytes(contents)
            np.testing.assert_array_equal(self.play('s("bd, held_tone, my_tones")'), drums)
            self.assertEqual(self.said.count("skipped the SoundFont"), 1)
            self.assertIn("My Tones.sf2", self.said)
            self.assertIn("'held_tone' is left out", self.said)

    def test_a_misspelt_preset_and_a_wrong_file_are_errors(self):
        piece = self.write("a.petri", "!soundfont 'My Tones.sf2'\nplay v = s('my_tones_blop')")
        said = run("render", piece, "-o", self.folder / "a.wav", status=2).stderr
        self.assertIn("did you mean 'My_Tones_Blip'", said)
        self.assertIn(".sf2", run("events", self.write("b.petri", "!soundfont 'a.sfz'"),
                                  status=2).stderr)

    def test_general_midi_comes_from_the_system_unless_the_pieces_font_has_it_all(self):
        flute = self.play("midinote(72).s('gm_flute')")
        self.assertAlmostEqual(key_of(flute[8000:RATE]) % 12 % 11.8, 0, delta=0.2)
        self.assertGreater(level(flute[8000:RATE]), 0.01)
        with mock.patch.dict(os.environ, PETRICHOR_SOUNDFONT=""):
            self.assertEqual(level(self.play("s('gm_flute')")), 0)
            self.assertIn("need a General MIDI SoundFont", self.said)
            self.font.write_bytes(font({f"p{i}": i == 73 for i in range(128)}))
            self.assertGreater(level(self.play("s('gm_flute')")[40000:]), 0.02)
        self.assertEqual(run("samples", "gm_*").stdout.count("\n  gm_"), 128)


if __name__ == "__main__":
    unittest.main()
