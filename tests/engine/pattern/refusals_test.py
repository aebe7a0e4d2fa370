"""Mistakes are named where they are, and runaways meet a named limit."""
import unittest

from program import run

NET = "#petri kit\npool : 1\npool -[ kick ]-> pool\nplay v = "


def doubled(first, step, times):
    lines = [f"let a0 = {first}"]
    lines += [f"let a{i + 1} = " + step.replace("@", f"a{i}") for i in range(times)]
    return "\n".join(lines) + "\n"


def loop(combinator):
    return f'p : "bd sd", "hh"\n2*p -[ t => {combinator} ]-> 2*p'


class Refusals(unittest.TestCase):
    def error(self, piece, cycles):
        return run("events", "-", "--cycles", cycles, input=piece, status=2).stderr

    def test_mistakes_are_found_when_loading(self):
        """An empty ribbon never plays them, so only loading can. `^` marks the place."""
        mistakes = {
            's("bd").fast("<1 1 ^oops>")': "`fast` needs a number, not 'oops'",
            's("bd*<2 ^oops>")': "expected a number, not 'oops'",
            's("bd").every(2, gain("1 ^loud"))': "`gain` needs a number, not 'loud'",
            's("bd").every(2, ^3)': "needs a transform",
            's("bd").^every(2)': "write every(n, transform)",
            's("bd").gain(^s("x"))': "needs numbers, not controls",
            '"0 ^x".range(1, 2)': "`range` needs a number",
            'sine.^rangex(0, 100)': "cannot reach or cross zero",
            'n("0").scale("c:<major ^dorain>")': "did you mean 'dorian'?",
            "n(\"0\").scale(^'minr')": "did you mean 'minor'?",
            "note(\"c'^majj\")": "did you mean 'maj'?",
            'chord("Am ^H7")': "a chord such as Am7",
            'n("0").arp("^sideways")': "'up', 'down'",
            's("bd ^[sd")': "never closed",
            's("bd sd^]")': "closes nothing",
            's("[bd sd^>")': "expected `]`",
            's("bd(3^)")': "pulses and steps",
            's("a, b ^| c")': "cannot share brackets",
            's("bd ^$")': "expected a word",
            's("bd").restart(^sine)': "a signal has none",
            'arrange(^s("bd"))': "needs pairs",
            'arrange(^[irand(4), s("bd")])': "numbers that repeat",
            'kit.firings().^pace(4)': "cannot tell how many steps",
            'ur(2, "a ^z", ["a", s("bd")])': "the name of one of its patterns",
            'chord("C").mode("^bellow")': "'below', 'above'",
            "chord('C').anchor(^60)": "counted from middle C",
            '"C ^X".voicing()': "a chord such as Am7",
            '"0".as(^"note:gian")': "the names of controls",
            "^samples('drums')": "!samples 'drums'",
            's("bd").^spread(3, [1])': "a function of a value",
            's("bd").^evry(2, rev)': "did you mean 'every'?",
            's("bd").^afst(2)': "did you mean 'fast'?",
            's("bd").^slide(2)': ".p('waveloss', 2)",
            's("bd").^stripe(2)': "Tidal or Strudel has it",
            's("bd").^segmentor(2)': "`petrichor functions` lists them",
            's("bd").^splits(2)': "`petrichor functions` lists them",
            's("bd").^blow(2)': "`petrichor functions` lists them",
            'cc(^128)': "from 0 to 127",
            "kit.gate(^'poll')": "has no place 'poll'; did you mean 'pool'?",
            "kit.only(^'kik')": "did you mean 'kick'?",
            "kit.^level('pool')": "has no capacity",
            "kit.signal('pool', ^'soft')": "'linear' or 'smooth'",
            's("bd").^emits()': "needs a net",
        }
        for marked, message in mistakes.items():
            with self.subTest(marked):
                error = self.error(f"{NET}{marked.replace('^', '')}.ribbon(0, 0)", 1)
                self.assertIn(f":4:{len('play v = ') + marked.index('^') + 1}: error", error)
                self.assertIn(message, error)

    def test_a_lone_expression_is_warned_of_too(self):
        self.assertIn("Strudel's 8 is about 0.13", run("events", "-e", 's("bd").lpq(8)').stderr)

    def test_what_only_playing_can_find(self):
        self.assertIn("`fast` needs a number, but was given 'kick'",
                      self.error(NET + 's("bd").fast(kit.firings())', 1))
        self.assertIn("division by zero", self.error('play v = n("1".div("<1 0>"))', 2))

    def test_runaways_meet_a_named_limit(self):
        runaways = {
            'play v = s("bd").fast(20000000)': "limit of 4000000 steps",
            'play v = s("~ bd").mask("0").fast(1e12)': "limit of 4000000 steps",
            'play v = s("bd*99999")' + ".striate(1)" * 400: "limit of 4000000 steps",
            'play v = s("bd")' + ".ply(9)" * 12: "limit of 4000000 steps",
            'play v = s("bd")' + ".echo(60000, 1/7, 1)" * 3: "limit of 4000000 steps",
            "play v = note(\"c'maj*60000\").arp('up')": "limit of 4000000 steps",
            doubled('s("bd")', "stack(@, @)", 23) + "play v = a23": "limit of 4000000 steps",
            doubled('s("bd")', "stack(@, @)", 40) + "play v = a40": "parts",
            doubled("rev", "layer(@, @)", 22) + 'play v = s("bd").apply(a22)': "limit of 400000 ",
            'play v = s("bd!1000000000")': "limit of 65536 steps",
            'play v = n("0 .. 1e12")': "limit of 65536 parts",
            'play v = s("bd").chop(1e9)': "limit of 65536 parts",
            'play v = s("' + "[" * 10000 + "bd" + "]" * 10000 + '")': "limit of 128",
            'play v = s("bd' + "?0.5(1,1)" * 5000 + '")': "limit of 512",
            'play v = s("bd").fast(1e18).fast(1e18)': "limit of exact time",
            'play v = s("bd")' + '.late("<0.100000007 0>").slow(1.000000009)' * 3: "exact time",
            loop("fast2"): "limit",
            loop("slow2"): "limit of exact time",
            loop("palindrome"): "limit of 512",
            loop("stack"): "limit",
        }
        for piece, message in runaways.items():
            with self.subTest(piece[:60]):
                self.assertIn(message, self.error(piece, 64))


if __name__ == "__main__":
    unittest.main()
