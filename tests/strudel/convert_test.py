"""`convert` on small Strudel songs.

Each line of onsets.jsonl is a song of ours, with the onset and MIDI pitch of every event that
Strudel 1.2.5 gives it in four cycles, as bench/songs_strudel.mjs lists them.
"""
import json
import math
import os
import re
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path

from program import ROOT, FolderCase, json_lines, run


def pitch_of(value):
    if "freq" in value:
        return round(69 + 12 * math.log2(value["freq"] / 440), 2)
    if "note" in value or "midinote" in value:
        return round(value.get("midinote", 60) + value.get("note", 0), 2)
    return None


class SongCase(FolderCase):
    def convert(self, song, status=0):
        self.piece = self.folder / "song.petri"
        self.piece.unlink(missing_ok=True)
        path = self.folder / "song.strudel"
        path.write_bytes(song if isinstance(song, bytes) else song.encode())
        self.said = run("convert", path, "-o", self.piece, status=status).stderr
        return self.piece.read_text(encoding="utf-8") if status < 2 else None

    def events(self, cycles=1):
        return json_lines("events", self.piece, "--cycles", cycles)

    def values(self, song, status=0):
        self.convert(song, status)
        return [event["value"] for event in self.events()]

    def assert_becomes(self, song, expression):
        self.assertIn(f" = {expression}\n", self.convert(song))


class Notes(SongCase):
    def test_onsets_and_pitches_are_strudels(self):
        lines = (Path(__file__).parent / "onsets.jsonl").read_text(encoding="utf-8").splitlines()
        cases = [json.loads(line) for line in lines]
        # As labelled voices of one song, since starting the program takes longer than converting.
        together = [case for case in cases if ";" not in case["song"]]
        self.convert("".join(f"v{i}: {case['song']}\n" for i, case in enumerate(together)))
        events = self.events(4)
        heard = [[e for e in events if e["voice"] == f"v{i}"] for i in range(len(together))]
        apart = [case for case in cases if case not in together]
        for case in apart:
            self.convert(case["song"])
            heard.append(self.events(4))
        self.assertGreater(len(heard), 100)
        for case, events in zip(together + apart, heard):
            with self.subTest(case["song"]):
                self.assertEqual(
                    Counter((Fraction(e["begin"]), pitch_of(e["value"])) for e in events),
                    Counter((Fraction(begin), pitch) for begin, pitch in case["onsets"]))

    def test_only_notes_change_their_spelling(self):
        self.assert_becomes('"<a b>".pick({a: note("a b2"), b: chord("A7").voicing()})'
                            '.vowel("a e").piano()',
                            '"<a b>".pick([[\'a\', note("a4 b3")], [\'b\', chord("A7").voicing()]])'
                            '.vowel("a e").piano()')

    def test_a_constant_used_in_two_ways_is_defined_twice(self):
        text = self.convert('const r = "A E"\n$: note(r)\n$: chord(r).voicing()')
        self.assertIn('let r = "A4 E4"\nlet r_2 = "A E"\n', text)

    def test_a_value_may_reach_its_control_after_others(self):
        self.assertEqual(self.values('"c4".clip(.5).s("piano").note()'),
                         [{"s": "piano", "note": 0, "legato": 0.5}])

    def test_octaves_of_chords(self):
        self.assertEqual(self.values('"Am".rootNotes(2).note().piano()')[0]["note"], 45 - 60)
        for anchor in 'anchor("g4")', "anchor(67)", 'mode("below:g4")':
            notes = [value["note"] for value in self.values(f'chord("C").{anchor}.voicing()')]
            self.assertEqual(max(notes), 7)

    def test_strudels_pitch_for_an_oscillator_and_a_drum(self):
        self.assertEqual(self.values('s("sine")'), [{"s": "sine", "octave": 3}])
        self.assertEqual(self.values('note("c2").s("bd")'), [{"s": "bd", "note": -24, "octave": 7}])
        self.assertEqual(self.values('note("c4").s("saw:8")'), [{"s": "saw", "note": 0}])
        self.assertEqual(self.values('note("c4")'), [{"s": "triangle", "note": 0}])

    def test_arithmetic_that_strudel_ignores(self):
        self.assertEqual(self.values('note("c4").add(12)')[0]["note"], 0)
        self.assertIn("//   .add(12)\n", self.piece.read_text())


class Sound(SongCase):
    def test_gain_gives_the_same_level(self):
        for gain in "gain(.25)", 'gain("0.25")', "gain(1/4)", "gain(v)", "gain(v*1)", \
                "gain(sine.range(0, .5))", 'gain("0.5".mul(.5))', "gain(slider(.25, 0, 1))", \
                "gain(.5).mul(gain(.5))", "apply(level(.25))":
            with self.subTest(gain):
                value, = self.values(f'const v = .25, level = g => x => x.gain(g)\ns("bd").{gain}')
                self.assertAlmostEqual(value["gain"] ** 4, 0.25, places=2)
        self.assertAlmostEqual(self.values('s("bd:1:0.25")')[0]["gain"] ** 4, 0.25, places=2)

    def test_echoes_overwrite_the_gain(self):
        for call in "echo(2, 1/4, .5)", "stut(2, .5, 1/4)":
            levels = [value["gain"] ** 4 for value in self.values(f's("bd").gain(.1).{call}')]
            self.assertEqual([round(level, 2) for level in levels], [1, 0.5])

    def test_other_units(self):
        for call, controls in {
            "sustain(.5)": {"sustainlevel": 0.5},
            "lpq(12)": {"resonance": 0.2},
            'lpf("800:6")': {"cutoff": 800, "resonance": 0.1},
            'delay(".5:.25:.75")': {"delay": 0.5, "delaytime": 0.25, "delayfeedback": 0.75},
            'room(".5:12")': {"room": 0.5, "size": 1},
            "roomsize(2)": {"size": 0.47},
            "orbit(1).duckorbit(2)": {"orbit": 0, "duck": 1},
            "adsr([.1, .2, .3, .4])": {"attack": 0.1, "decay": 0.2, "sustainlevel": 0.3,
                                       "release": 0.4},
            "ad(.1)": {"attack": 0.1, "decay": 0.1},
            "dur(1/4).tremsync(4)": {"sustain": 0.5, "tremolorate": 2},
            "bpf(500).bpq(4)": {"bandf": 500, "bandq": 4, "amp": 0.1},
            "loop(1)": {"loopBegin": 0},
            "speed(3).loopAt(1)": {"speed": 1, "unit": "c"},
            "leslie(1)": {"leslie": 1},
        }.items():
            with self.subTest(call):
                self.assertEqual(self.values(f's("bd").{call}'), [{"s": "bd", **controls}])

    def test_a_sound_that_is_not_here_gets_the_nearest(self):
        values = self.values('s("RolandTR909_hh kick gm_flute:3 ocarina zzz")')
        self.assertEqual([value["s"] for value in values],
                         ["hh", "bd", "gm_flute", "gm_ocarina", "rim"])
        self.assertIn("// From Strudel: there is no `kick` here, so `bd` plays for it\n",
                      self.piece.read_text())
        self.assertEqual(self.values('s("zzz").note("c")')[0]["s"], "keys")

    def test_tempo(self):
        for call, line in ("setcpm(120/4)", "!bpm 120"), ("setCps(.6)", "!cps 0.6"), \
                ("setcpm(40 + 5)", "!cps (40 + 5)/60"):
            self.assertIn(f"\n{line}\n", self.convert(f'setcps(2)\n{call}\ns("bd")'))


class Layout(SongCase):
    SONG = '''// Title

setcpm(90/4)
const tune = `<0 2
              4 6>` // climbs
const soft = x => x.gain(1/16)

$: s("bd*2")._scope()
lead: n(tune) /* in key */
        // .rev()
        .scale("C:minor").color("red")
        .apply(soft).piano();
_$: s("hh")
all(x => x.room(.2).pianoroll())
'''

    def test_names_lines_and_comments_stay(self):
        self.assertEqual(self.convert(self.SONG), '''// Title

!samples 'built-in'
!bpm 90
let tune = "<0 2
              4 6>"  // climbs
let soft(x) = x.gain(0.5)

play bd = s("bd*2")
play lead = n(tune)  // in key
  // .rev()
  .scale("C4:minor")
  .apply(soft).piano()
play hh = s("hh").hush()
all(x => x.room(0.2))
''')
        self.assertEqual(self.said, "")

    def test_the_manuals_example(self):
        manual = (ROOT / "docs" / "from-tidal.md").read_text(encoding="utf-8")
        song, piece = re.search(r"```js\n(.*?)```.*?```petri\n(.*?)```", manual, re.DOTALL).groups()
        self.assertEqual(self.convert(song, status=1), piece)

    def test_files_as_people_save_them(self):
        clean = self.convert(self.SONG)
        for messy in "\ufeff" + self.SONG, self.SONG.replace("\n", "\r\n"), \
                self.SONG.replace("\n", "\r"), self.SONG.replace(" = ", "\u00a0=\t").rstrip():
            self.assertEqual(self.convert(messy), clean)
        for name in "SONG.JS", "song", "song.txt":
            run("convert", self.write(name, self.SONG), "-o", self.piece, "--force")
            self.assertEqual(self.piece.read_text(), clean)

    def test_no_comment_is_lost(self):
        song = 'const/*1*/a/*2*/=/*3*/2/*4*/*/*5*/3/*6*/;/*7*/\n' \
               '$:/*8*/stack(/*9*/s/*10*/("bd"/*11*/)' \
               '/*12*/./*13*/scope(/*14*/)/*15*/,/*16*/s("a").fast(a)/*17*/,/*18*/)/*19*/'
        words = self.convert(song).replace("//", " ").split()
        self.assertEqual([n for n in range(1, 20) if words.count(str(n)) != 1], [])

    def test_the_layers_of_one_stack_are_voices(self):
        self.convert('s("cp")\nstack(s("bd"), s("bd"), note("c").s("gm_tuba")).pianoroll()')
        self.assertEqual([event["voice"] for event in self.events()], ["bd", "bd_2", "tuba"])

    def test_a_later_label_replaces_an_earlier(self):
        self.assertEqual(self.values('a: s("bd")\na: s("sd")\ns("hh")'), [{"s": "sd"}])

    def test_names_that_are_ours(self):
        self.assertEqual(self.values('let rev = s("bd"), and = 2, $x = 1\nrev.n(and + $x)'),
                         [{"s": "bd", "n": 3}])


class Untranslated(SongCase):
    def test_the_rest_of_the_song_plays(self):
        for line, place, kept in [
            ('$: s("sd").warp(.5)', "2:12", ".warp(.5)"),
            ('$: stack(s("sd"), mondo`s hh`).n(0)', "2:19", "mondo`s hh`"),
            ('for (const x of y) {\n z(x) }\n$: s("sd")', "2:1", "for (const x of y) {"),
            ('const f = x => { g(); return x }\n$: s("sd").apply(f)', "2:16", ".apply(f)"),
            ('const f = ({a = 1}) => a\n$: s("sd").apply(f)', "2:11", ".apply(f)"),
            ('$: s("sd").scale("C:nosuch")', "2:12", '.scale("C:nosuch")'),
            ('$: s("sd").silence()', "2:12", ".silence()"),
            ('$: s("sd").add(gain(.1))', "2:16", ".add(gain(.1))"),
            ('$: s("sd")\n$: s("[^hh hh] oh")', "3:6", '$: s("[^hh hh] oh")'),
            ('$: s("sd")\n$: note("c".withValue(f))', "3:13", '$: note("c".withValue(f))'),
        ]:
            with self.subTest(line):
                values = self.values(f'$: s("bd")\n{line}', status=1)
                self.assertEqual([value["s"] for value in values], ["bd", "sd"])
                self.assertIn(f"song.strudel:{place}: warning: not translated: ", self.said)
                self.assertRegex(self.piece.read_text(), "// NOT TRANSLATED: .*\n *//   ")
                self.assertIn(f"//   {kept}\n", self.piece.read_text())

    def test_a_line_that_the_loader_keeps_refusing(self):
        self.assertEqual(self.values('$: s("bd")\n$: n("0")' + '.scale("C:no")' * 30, status=1),
                         [{"s": "bd"}])

    def test_a_songs_text_stays_a_comment(self):
        values = self.values('/* a\rplay x = s("hh") */ $: s("bd").warp(`\nplay y = s("hh")`)', 1)
        self.assertEqual(values, [{"s": "bd"}])


class BadInput(SongCase):
    def test_an_error_is_located_and_nothing_is_written(self):
        chain = "".join(f"const a{i + 1} = stack(a{i})\n" for i in range(500))
        doubling = "".join(f"const f{i + 1} = x => stack(f{i}(x), f{i}(x))\n" for i in range(40))
        for song, message in [
            ('s("bd"', ":1:2: error: this `(` is never closed"),
            ('s("bd)\n', ":1:3: error: this quote is not closed"),
            ('stack(s("bd")\n s("sd"))', ":2:2: error: expected a comma"),
            ('s("bd"])', ":1:7: error: this `]` comes while a `(` is still open"),
            ('s("bd") /* x', ":1:9: error: this comment is never closed"),
            ('s("bd").', ":1:8: error: expected a name after this"),
            ("s(“bd”)", ":1:3: error: `“` has no meaning"),
            (b's("b\xe9")', ":1:5: error: this is not UTF-8"),
            ('s("bd")'.encode("utf-16"), "save the song as"),
            ("// nothing\n", "error: the song has no pattern"),
            ("(" * 101, ":1:101: error: brackets may be at most 100 deep"),
            ("- " * 1000 + "1", "at most 200 deep"),
            ('s("bd")' + ".rev()" * 1000, "at most 400 deep"),
            (f'const a0 = s("bd")\n{chain}a500', "at most 400 deep"),
            (f'const f0 = x => x\n{doubling}f40(s("bd"))', "too much work"),
            (" " * 2**20 + 's("bd")', "at most 1 MB"),
        ]:
            with self.subTest(song[:30]):
                self.convert(song, status=2)
                self.assertIn(message, self.said)
                self.assertEqual(os.listdir(self.folder), ["song.strudel"])

    def test_nothing_is_replaced_unasked(self):
        text, song = self.convert('s("bd")'), self.write("other.js", 's("sd")')
        run("convert", song, "-o", self.piece, status=2)
        self.assertEqual(self.piece.read_text(), text)
        os.symlink(song, self.folder / "link.petri")
        run("convert", song, "-o", self.folder / "link.petri", "--force", status=2)
        run("convert", song, "-o", self.folder / "net.pnml", status=2)
        self.assertEqual(song.read_text(), 's("sd")')


if __name__ == "__main__":
    unittest.main()
