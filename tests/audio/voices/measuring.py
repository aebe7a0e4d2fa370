"""Measures pitch, level and spectrum in rendered sound."""
import numpy as np
from scipy import signal

from sound import PLAIN, RATE, SoundCase

MIDDLE_C = 261.6255653005986
SINE_PEAK = np.sqrt(2) * 10 ** (-9 / 20)


def decibels(level):
    return 20 * np.log10(np.maximum(level, 1e-12))


def rms(sound):
    return np.sqrt(np.mean(np.square(sound)))


def between(sound, start, end):
    return sound[round(start * RATE):round(end * RATE)]


def level_at(sound, hertz):
    """The amplitude of the partial at that frequency."""
    window = signal.windows.blackmanharris(len(sound))
    turns = np.exp(-2j * np.pi * hertz / RATE * np.arange(len(sound)))
    return 2 * abs(np.sum(sound * window * turns)) / window.sum()


def spectrum(sound, rate=RATE):
    """Frequencies and amplitudes, with no leakage worth the name."""
    window = signal.windows.kaiser(len(sound), 16)
    return (np.fft.rfftfreq(len(sound), 1 / rate),
            2 * np.abs(np.fft.rfft(sound * window)) / window.sum())


def aliasing(sound, fundamentals, rate=RATE):
    """All that is below 10 kHz and is no harmonic, against all that is one, in dB."""
    hertz, levels = spectrum(sound, rate)
    wanted = np.zeros(len(hertz), bool)
    for fundamental in fundamentals:
        wanted |= abs(hertz - fundamental * np.round(hertz / fundamental)) < 8 * hertz[1]
    return decibels(np.linalg.norm(levels[~wanted & (hertz < 10000)])
                    / np.linalg.norm(levels[wanted]))


def pitch_track(sound):
    """A function from seconds to a sine's semitones above middle C, by its zero crossings."""
    rising = np.flatnonzero((sound[:-1] < 0) & (sound[1:] >= 0))
    times = (rising + sound[rising] / (sound[rising] - sound[rising + 1])) / RATE
    semitones = -12 * np.log2(np.diff(times) * MIDDLE_C)
    return lambda at: np.interp(at, (times[1:] + times[:-1]) / 2, semitones)


class VoiceCase(SoundCase):
    """Has `dc`, two seconds at full scale, and `tone`, two seconds of a sine at middle C."""

    def setUp(self):
        super().setUp()
        self.add_sample("dc", np.ones(2 * RATE))
        self.add_sample("tone", np.sin(2 * np.pi * MIDDLE_C * np.arange(2 * RATE) / RATE))

    def stereo(self, pattern, *options, **more):
        """The sound before `amp` and the pan law."""
        return self.render(pattern, "--no-limiter", *options, **more) / PLAIN

    def hear(self, pattern, *options, **more):
        return self.stereo(pattern, *options, **more)[:, 0]

    def near(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
