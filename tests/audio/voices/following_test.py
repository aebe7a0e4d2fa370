"""Controls that move while a note sounds."""
import re
import unittest

import numpy as np

from measuring import SINE_PEAK, VoiceCase, between, pitch_track, rms
from program import ROOT, run
from sound import RATE, read

# Each control that can move: a note on which it is heard, and two values.
SAW, LADDER = 's("saw")', "s(\"saw\").cutoff(900).ftype('ladder')"
MOVING = {
    "gain": (SAW, 0.5, 1), "amp": (SAW, 0.1, 0.4), "overgain": (SAW, 0, 0.2),
    "velocity": (SAW, 0.2, 1), "postgain": (SAW, 0.2, 1), "pan": (SAW, 0.1, 0.8),
    "n": (SAW, 0, 7), "note": ('s("tone")', 0, -5), "midinote": (SAW, 60, 67),
    "freq": (SAW, 200, 310), "speed": ('s("tone")', 1, 0.7),
    "cutoff": (SAW, 300, 3000), "resonance": (SAW + ".cutoff(800)", 0, 0.3),
    "hcutoff": (SAW, 300, 3000), "hresonance": (SAW + ".hcutoff(800)", 0, 0.3),
    "bandf": (SAW, 300, 3000), "bandq": (SAW + ".bandf(800)", 1, 6),
    "lpenv": (SAW + ".cutoff(200).lpattack(0)", 0, 4), "drive": (LADDER, 0, 3),
    "hpenv": (SAW + ".hcutoff(200).hpattack(0)", 0, 4), "djf": (SAW, 0.2, 0.8),
    "bpenv": (SAW + ".bandf(200).bpattack(0)", 0, 4),
    "shape": (SAW, 0, 0.8), "crush": (SAW, 16, 3), "coarse": (SAW, 1, 40),
    "distort": (SAW, 0, 3), "distortvol": (SAW + ".distort(1)", 1, 0.3), "triode": (SAW, 0, 3),
    "krush": (SAW, 0, 3), "kcutoff": (SAW + ".krush(1)", 300, 5000), "squiz": (SAW, 1, 3),
    "ring": (SAW + ".ringf(100)", 0, 2), "ringf": (SAW + ".ring(1)", 100, 190),
    "tremolorate": (SAW + ".tremolodepth(1)", 40, 90),
    "tremolodepth": (SAW + ".tremolorate(40)", 0, 1),
    "phaserrate": (SAW + ".phaserdepth(1)", 20, 45), "phaserdepth": (SAW + ".phaserrate(20)", 0, 1),
    "penv": (SAW + ".panchor(0).pattack(0)", 0, 7), "vib": ('s("sine").vibmod(3)', 40, 90),
    "vibmod": ('s("sine").vib(40)', 0, 4), "fm": ('s("sine").fmh(0.3)', 0, 3),
    "fmh": ('s("sine").fm(2)', 0.3, 2.7), "pw": ('s("pulse")', 0, 0.8),
    "pwrate": ('s("pulse").pwsweep(1)', 40, 90), "pwsweep": ('s("pulse").pw(0).pwrate(40)', 0, 1.5),
    "detune": ('s("supersaw").unison(2).note(12)', 3, 7),
    "spread": ('s("supersaw").unison(2).detune(5)', 0, 1),
    "wt": ('s("wt_basic")', 0, 1), "wtenv": ('s("wt_basic").wtattack(0)', 0, 1),
    "wtrate": ('s("wt_basic").wtdepth(1)', 40, 90), "wtdepth": ('s("wt_basic").wtrate(40)', 0, 1),
    "delay": (SAW + ".delaytime(0.011).delayfeedback(0)", 0, 1),
    "room": (SAW + ".size(0)", 0, 4), "dry": (SAW + ".room(4).size(0)", 1, 0),
}


def colour(sound):
    late = between(sound, 0.6, 0.95)
    return abs(np.fft.rfft(late * np.hanning(len(late))))


class Following(VoiceCase):
    def test_the_list_above_is_all_that_can_follow(self):
        table = (ROOT / "engine" / "pattern" / "control_table.h").read_text(encoding="utf-8")
        self.assertEqual(set(re.findall(r'^CONTROL\(\w+, \("(\w+)".*SAMPLER.*MOVES', table, re.M)),
                         set(MOVING))

    def test_each_control_ends_up_where_it_has_moved_to(self):
        for control, (note, first, last) in MOVING.items():
            with self.subTest(control):
                before, after, moved = (
                    colour(self.hear(f"{note}.{control}({value})"))
                    for value in (first, last, f'"{first} {last}@9".follow()'))
                self.assertLess(rms(moved - after), 0.25 * rms(before - after))

    def test_an_lfo_is_followed_on_time_and_only_when_asked(self):
        times = np.arange(1000, RATE - 1000) / RATE
        lfo = "sine.fast(3).range(0, 0.4)"
        self.near(self.hear(f's("dc").amp({lfo}.follow())')[1000:RATE - 1000],
                  0.5 + 0.5 * np.sin(2 * np.pi * 3 * times), 0.004)
        self.near(self.hear(f's("dc").amp({lfo})')[1000:RATE - 1000], 0.5, 1e-6)

    def test_it_keeps_the_time_of_the_pattern_and_any_arithmetic(self):
        sound = self.hear('note("12").add(note(saw.follow().range(0, 12))).s("sine").slow(2)',
                          cycles=2)
        self.near(pitch_track(sound)([0.5, 1, 1.5]), [15, 18, 21], 0.03)

    def test_it_goes_on_through_the_release(self):
        sound = self.hear('s("sine ~").release(0.4).note(saw.range(0, 10).follow())')
        self.near(pitch_track(sound)(0.8), 8, 0.03)

    def test_a_net_moves_any_control_when_asked(self):
        piece = ("#petri build\n!grid 1/4\n!final 4*full\nempty : 4\nfull : 0 ^4\n"
                 "empty -[ rise ]-> full\n"
                 "play a = s(\"sine\").note(build.level('full').range(0, 12){})")
        times = [0.125, 0.375, 0.625, 0.875]
        self.near(np.diff(pitch_track(self.hear(piece.format(".follow()")))(times)), 3, 0.01)
        self.near(np.diff(pitch_track(self.hear(piece.format("")))(times)), 0, 0.01)

    def test_what_one_control_brings_with_it_lasts_while_another_moves(self):
        for effect in ("tremolorate(7)", "phaserdepth(0.8)", "bandf(900)"):
            still, moving = (self.hear(f'{SAW}.{effect}.pan({pan})') for pan in
                             (0.5, "saw.range(0.5, 0.50001).follow()"))
            self.near(moving, still, 1e-3)

    def test_a_pattern_that_a_net_plays_keeps_following(self):
        sound = self.hear('!grid 1\na : 1\n'
                          'a -[ t @1 : (s("sine").note(saw.range(0, 8).follow())) ]-> a\n'
                          "play v = net")
        self.near(pitch_track(sound)([0.25, 0.75]), [2, 6], 0.03)

    def test_a_dj_filter_passes_its_middle_without_a_click(self):
        sound = self.hear('s("sine").freq(1000).djf(saw.range(0.4, 0.6).follow())')
        self.assertLess(abs(np.diff(between(sound, 0.1, 0.9), 2)).max(),
                        1.2 * SINE_PEAK * (2 * np.pi * 1000 / RATE) ** 2)

    def test_what_cannot_move_says_so(self):
        said = run("events", "-e", 's("saw").attack(sine.follow())', status=2).stderr
        self.assertIn("`attack` is fixed when a note starts", said)

    def test_the_bass_of_the_build_up_wobbles(self):
        run("render", ROOT / "examples" / "buildup.petri", "-o", self.folder / "out.wav", "--stems",
            "--from", 8, "--cycles", 1)
        bass, bar = read(self.folder / "out.reese.wav")[:, 0], 240 / 172
        high = [rms(np.diff(between(bass, bar * at - 0.1, bar * at + 0.1))) for at in (0.25, 0.75)]
        self.assertGreater(high[0], 2 * high[1])


if __name__ == "__main__":
    unittest.main()
