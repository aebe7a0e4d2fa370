"""Sound files in and out of tests."""
import warnings

import numpy as np
from scipy.io import wavfile

from program import FolderCase, run

RATE = 48000
# What a plain event multiplies each side by.
PLAIN = 0.4 * np.sqrt(0.5)


def read(path):
    """A WAV file's frames, with full scale at 1."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wavfile.WavFileWarning)
        frames = wavfile.read(path)[1]
    return frames / 2.0 ** (8 * frames.itemsize - 1) if frames.dtype.kind == "i" else frames + 0.0


def onsets(channel, threshold=0.01):
    """The frames at which the level rises through the threshold."""
    loud = np.abs(channel) > threshold
    return np.flatnonzero(loud & ~np.concatenate(([False], loud[:-1])))


class SoundCase(FolderCase):
    """Has a sample folder with `click`, a single full-scale frame, and can add more."""

    def setUp(self):
        super().setUp()
        self.samples = self.folder / "samples"
        self.add_sample("click", np.eye(1, 64)[0])

    def add_sample(self, bank, frames, rate=RATE, name="0.wav"):
        (self.samples / bank).mkdir(parents=True, exist_ok=True)
        wavfile.write(self.samples / bank / name, rate, np.asarray(frames, np.float32))

    def render(self, piece, *options, cycles=1, cps=1):
        """The frames of a piece, in floats."""
        out = self.folder / "out.wav"
        self.said = run("render", "-e", piece, "--samples", self.samples, "--cps", cps, "-o", out,
                        "--format", "float", *(["--cycles", cycles] if cycles else []),
                        *options).stderr
        return read(out)
