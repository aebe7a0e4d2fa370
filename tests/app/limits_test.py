"""The limits of docs/limits.md, each tried at its value and just past it, under caps on memory and
time. PETRICHOR_HEAVY adds those that take seconds, and inputs of ten times the usual size; it
prints what each cost."""
import os
import re
import resource
import struct
import unittest
from collections import namedtuple

from model_files import cpn, page, place, substitution, transition
from program import HEAVY, NATIVE_LINUX, ROOT, SANITIZED, FolderCase, only_if, run

BYTES_MOST, CPU_SECONDS_MOST = 2 << 30, 60

# `make` turns a size into the text of a file and the words of a command, which gets the file after
# its first word. `within` is the size that must pass, where that is not the stated one.
Limit = namedtuple("Limit", "stated make words within past", defaults=(None, None))


def each(template, count, joint="\n"):
    return joint.join(template.replace("@@", str(i + 1)).replace("%", str(i)) for i in range(count))


def events(make, *options):
    return lambda n: (make(n), "events", *options)


def counted(make):
    return lambda n: (make(n), "check", "--count", "--budget", 10)


def option(*words, text='play v = s("bd")'):
    return lambda n: (text, *words, n)


def pnml(inside):
    return f'<pnml><net id="n">{inside}</net></pnml>'


def marked(ml, colours="INT"):
    return cpn(["colset INT = int", "colset TEXT = string"], place("p", colours, ml))


def subpages(count, uses=1):
    def under(level):
        return [substitution(f"s{level}_{use}", f"g{level}") for use in range(uses)]
    return cpn(["colset INT = int"], *under(0), more="".join(
        page(f"g{i}", *(under(i + 1) if i + 1 < count else [place("p", "INT")]))
        for i in range(count)))


def free_variables(count, colours):
    return cpn([f"colset C = int with 1..{colours}", f"var {each('x%', count, ',')} : C"],
               place("p", "C"), transition("t", gives={"p": each("1`x%", count, " ++ ")}))


RENDER = ("render", "-o", "out.wav", "--cycles", "1/64")
MIDI = ("render", "-o", "out.mid")
LOOP = "p : 1\np -[ t : bd ]-> p"

LIGHT = {
    "a name": Limit(1000, events(lambda n: f"{'p' * n} : 1"), "1000 bytes"),
    "nets": Limit(1000, events(lambda n: each("#petri n%\np : 1", n)), "1000 nets"),
    "voices": Limit(1000, events(lambda n: each('play v% = "~"', n)), "1000 voices"),
    "parameters": Limit(64, events(lambda n: f"let f({each('x%', n, ',')}) = 1"), "64 parameters"),
    "brackets": Limit(200, events(lambda n: f"let x = {'(' * n}1{')' * n}"), "200 deep", 199),
    "a chain": Limit(1000, events(lambda n: "let x = 1" + " + 1" * n), "1000 operations", 999),
    "lets": Limit(4000, events(lambda n: each("let x% = x@@", n) + f"\nlet x{n} = 1"),
                  "4000 deep", 3990),
    "variables": Limit(1024, events(lambda n: f"p(({each('x%', n, ',')})) -[ t ]->"),
                       "1024 variables"),
    "ports": Limit(32, events(lambda n: f"part a {{\nleft {each('l%', n, ',')}\n}}\njoin a"),
                   "32 ports"),
    "parts in parts": Limit(
        1000, events(lambda n: each("part a% = a@@ as x", n) + f"\npart a{n} {{ }}\njoin a0"),
        "1000", 400),
    "tokens at the start": Limit(2**40, events(lambda n: f"p : {n}"), str(2**40)),
    "a capacity": Limit(2**40, events(lambda n: f"p : 1 ^{n}"), str(2**40)),
    "a weight": Limit(2**40, events(lambda n: f"{n}*p -[ t ]->"), str(2**40)),
    "a late delay": Limit(64, events(lambda n: f"-[ t : bd delay={n} ]->"), "64"),
    "an early delay": Limit(64, events(lambda n: f"-[ t : bd delay=(0-{n}) ]->"), "64"),
    "arcs that choose": Limit(
        1000, events(lambda n: each("p% : #1", n) + f"\n{each('p%(x)', n, ' + ')} -[ t : bd ]->"),
        "1000 arcs", 999, 1001),
    "patterns joined": Limit(
        4096, events(lambda n: f'p : {n}*"bd"\n{n}*p -[ t : bd => stack ]-> q'), "4096 patterns"),
    "a colour's depth": Limit(512, lambda n: (
        "!grid 1\np : #1\np(x) -[ t : bd ]-> p((x, 1))", "events", "--cycles", n), "512 deep", 500,
        520),
    "brackets in a string": Limit(128, events(lambda n: f'play v = "{"[" * n}a{"]" * n}"'),
                                  "limit of 128"),
    "controls of your own": Limit(
        32, events(lambda n: 'play v = s("bd")' + each(".p('c%', 1)", n, "")), "limit of 32"),
    "copies": Limit(64, events(lambda n: f'play v = s("bd").plyWith({n}, rev)'), "limit of 64"),
    "notes of a chord": Limit(32, events(lambda n: f"play v = note(\"c'maj'{n}\")"), "32"),
    "degrees of a scale": Limit(
        32, events(lambda n: f'play v = n("0").toScale(({each("%", n, ",")}))'), "32"),
    "a formula": Limit(500, lambda n: (LOOP, "check", "--ctl", "EX " * n + "true"), "500", 499),
    "threads of a search": Limit(256, option("check", "--threads", text=LOOP), "256"),
    "threads of a render": Limit(64, option(*RENDER, "--threads"), "64"),
    "a rate": Limit(384000, option(*RENDER, "--rate"), "384000"),
    "a rate in Ogg": Limit(200000, option(*RENDER, "-o", "out.ogg", "--rate"), "200000"),
    "stems": Limit(200, lambda n: (each('play v% = "~"', n), *RENDER, "--stems"), "200 voices", 2),
    "notes at once": Limit(1024, lambda n: (
        f'play v = s("[{each("bd:%", n, ",")}]").gain(0)', *RENDER), "1024"),
    "a render": Limit(24, lambda n: (
        '!cps 1/10\nplay v = "~"', *MIDI, "--cycles", n * 360), "a day"),
    "cycles of MIDI": Limit(60000, option(*MIDI, "--cycles", text='!cps 1\nplay v = "~"'), "60000"),
    "nodes drawn": Limit(5000, option("draw", "-o", "-", "--limit", text=LOOP), "5000"),
    "cycles of a roll": Limit(4096, option("draw", "--roll", "-o", "-", "--cycles"), "4096"),
    "XML": Limit(1000, counted(lambda n: pnml(
        f'{"<page>" * (n - 3)}<place id="p"/>{"</page>" * (n - 3)}')), "1000 deep"),
    "ML": Limit(400, counted(lambda n: marked(f"{'(' * n}1{')' * n}")), "400 deep", 100),
    "pages": Limit(100, counted(subpages), "100", 99),
    "tokens in a model": Limit(2**40, counted(lambda n: pnml(
        f'<place id="p"><initialMarking><text>{n}</text></initialMarking></place>')), str(2**40)),
    "variables in a model": Limit(200, counted(lambda n: free_variables(n, 1)), "200 variables"),
    "names in ML": Limit(1000, counted(lambda n: marked(
        f"let val ({each('x%', n, ',')}) = ({each('%', n, ',')}) in 1 end")), "1000 names", 990),
}

SLOW = {
    "a file": Limit(128, lambda n: (pnml(f'<place id="p"/>{" " * ((n << 20) - 99)}'), "check"),
                    "128 MB"),
    "text": Limit(64, events(lambda n: " " * (n << 20)), "64 megabytes"),
    "names and numbers": Limit(1500000, events(lambda n: each(f"p% : {'#1,' * 999}#1", n // 1000)),
                               "1500000", 700000, 1501000),
    "nodes": Limit(500000, events(lambda n: f"for i in 1..{n} {{ p.{{i}} : 0 }}"), "500000"),
    "arcs": Limit(1500000, events(lambda n: (
        f"for i in 1..{n // 100} {{ {each('p%', 100, ' + ')} -[ t.{{i}} ]-> }}")),
        "1500000 arcs", past=1500100),
    "turns": Limit(2000000, events(lambda n: f"for i in 1..{n} {{ }}"), "2000000 turns"),
    "tokens in a run": Limit(2**60, lambda n: (
        f"!grid 1/1024\nc : #0\nc(x) -[ t : bd => black ]-> c(x + 1) + {2**40}*p",
        "events", "--from", n >> 50), "2^60", 2**60 - 2**52, 2**60 + 2**52),
    "a queue": Limit(131072, lambda n: (
        "!grid 1/1024\nc : #0\nc(x) -[ t ]-> c(x + 1) + q(x)\nq(y) + z -[ u : (y) ]->", "events",
        "--from", n // 1024), "131072", 130000, 133000),
    "firings under way": Limit(1048576, lambda n: (
        f"!timing timed\n!grid 1\n-[ t @100000 overlap : bd ]-> {each('p%', 16383, ' + ')}",
        "events", "--from", n // 16384), "1048576", 1000000, 1100000),
    "a colour's size": Limit(65536, lambda n: (
        "!grid 1\np : #1\np(x) -[ t : bd ]-> p((x, x))", "events", "--cycles", n.bit_length()),
        "65536", 2**13, 2**17),
    "steps of a sequence": Limit(65536, events(lambda n: f'play v = "a!{n}"'), "65536"),
    "catching up": Limit(400000000, lambda n: (
        "c : #0\nc(x) -[ t : bd ]-> c(x + 1)", "events", "--from", n), "400000000", 10000),
    "notes a second": Limit(4096, lambda n: (
        f'!cps 1\nplay v = s("hh*{n}")', "render", "-o", "out.wav", "--cycles", 3), "4096",
        past=5000),
    "a render's own length": Limit(30, lambda n: (
        f'!cps 1/60\nplay v = s("bd").slow({n})', "render", "-o", "out.flac", "--rate", 8000),
        "--cycles"),
    "events of MIDI": Limit(2000000, lambda n: (
        'play v = s("bd*1000")', *MIDI, "--cycles", n // 1000), "2000000", past=2001000),
    "events of a roll": Limit(100000, lambda n: (
        'play v = s("bd*1000")', "draw", "--roll", "-o", "out.svg", "--cycles", n // 1000),
        "100000", past=101000),
    "orthogonal arcs": Limit(800, lambda n: (
        f"ring r(1, {n // 2})", "draw", "--layout", "orthogonal", "--limit", 2000, "-o", "out.svg"),
        "800", past=802),
    "elements": Limit(1000000, counted(lambda n: subpages(n.bit_length() - 1, 2)), "1000000",
                      2**16, 2**20),
    "listed colours": Limit(100000, counted(lambda n: free_variables(1, n)), "100000"),
    "a list": Limit(1000000, counted(lambda n: marked(f"length (List.tabulate ({n}, ~))")),
                    "1000000 items", 500000),
}

# Ten times what a large piece or model of its kind has.
LARGE_PIECES = {
    "rings": each("#petri n%\nring r(5, 16) : bd", 100),
    "one ring": "ring r(700, 2560) : hh",
    "voices": LOOP + each('\nplay v% = n("0 .. 7").add(%).s("pluck").every(4, rev).gain(0.2)', 160),
    "a song": "!timing timed\n!final s400\ns0 : 1\n" + each('s% -[ t% @4 : "bd sd" ]-> s@@', 400),
    "a melody": f"p : {each('#%', 2560, ',')}\np(x) -[ t : (x) ]-> p(x)",
    "a Markov chain": "!conflict random\ns0 : 1\nfor i in 0..119 { for j in 0..119 {\n"
                      "s{i} -[ t.{i}.{j} : (40 + j / 2) w=(1 + j) ]-> s{j} } }",
    "a long string": f'{LOOP}\nplay v = note("<{each("[% 60]", 2560, " ")}>").s("saw")',
    "parts": "part h {\nleft a\nright b\ne : 1\ne -[ s on a : hh ]-> o -[ p on a, b ]-> e\n}\n"
             "join h * 160",
    "a huge ring": "ring r(7, 100000) : hh",
    "overlaps": "!timing timed\n!grid 1/256\n-[ t @160 overlap ]-> p -[ u : hh ]->",
    "checks": "ring r(5, 64) : bd\n" + each("!check AG EF marked(r.%)", 64),
}
COMMANDS = [("events", "--cycles", 64), ("timeline", "--cycles", 16), ("check",),
            ("render", "--cycles", 16, "-o", "out.wav"), (*MIDI, "--cycles", 64),
            ("draw", "-o", "out.svg"), ("draw", "--roll", "--cycles", 16, "-o", "out.svg"),
            ("draw", "--states", "-o", "out.svg"), ("convert", "-o", "out.pnml")]


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_MOST, CPU_SECONDS_MOST))
    if NATIVE_LINUX and not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (BYTES_MOST, BYTES_MOST))


class Limits(FolderCase):
    def attempt(self, name, text, command, *words):
        ending = "cpn" if "<cpnet>" in text else "pnml" if "<pnml>" in text else "petri"
        before = sum(os.times()[2:4])
        done = run(command, self.write(f"input.{ending}", text), *words, status=None, timeout=280,
                   cwd=self.folder, preexec_fn=cap)
        if HEAVY:
            print(f"{sum(os.times()[2:4]) - before:6.2f} s, exit {done.returncode}: {name}",
                  flush=True)
        self.assertNotIn("out of memory", done.stderr)
        return done

    def try_limits(self, limits):
        for name, limit in limits.items():
            with self.subTest(name):
                done = self.attempt(name, *limit.make(limit.within or limit.stated))
                self.assertIn(done.returncode, (0, 1, 3), done.stderr[:300])
            with self.subTest(f"past {name}"):
                done = self.attempt(f"past {name}", *limit.make(limit.past or limit.stated + 1))
                self.assertEqual(done.returncode, 2, done.stderr[:300])
                self.assertIn(limit.words, re.search("error: .*", done.stderr)[0])
                self.assertLess(len(done.stderr), 10000)

    def test_the_page_states_each(self):
        figures = re.findall(r"2\^\d+|\d[\d,]*", (ROOT / "docs" / "limits.md").read_text())
        for name, limit in {**LIGHT, **SLOW}.items():
            self.assertTrue({f"{limit.stated:,}", f"2^{limit.stated.bit_length() - 1}"
                             if limit.stated >= 2**40 else ""} & set(figures), name)

    def test_light_limits(self):
        self.try_limits(LIGHT)

    def test_firings_that_pile_up_are_paid_for(self):
        piling = "!timing timed\n!grid 1/16384\n-[ t @100000 overlap ]-> p -[ u : bd ]->"
        self.assertIn("limit on one query's work", self.attempt("piling", piling, "events").stderr)

    def test_a_sample_that_is_too_long(self):
        size = 2**27 + 1
        with (self.folder / "long.wav").open("wb") as file:
            file.write(struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 36 + size, b"WAVEfmt ", 16, 1, 1,
                                   48000, 48000, 1, 8, b"data", size))
            file.truncate(44 + size)
        done = self.attempt("a sample", 'play v = s("long")', *RENDER, "--samples", ".")
        self.assertIn("limit of 134217728 frames", done.stderr)

    @only_if(HEAVY)
    def test_slow_limits(self):
        self.try_limits(SLOW)

    @only_if(HEAVY)
    def test_large_pieces(self):
        for name, text in LARGE_PIECES.items():
            for words in COMMANDS:
                with self.subTest(f"{name}: {words}"):
                    done = self.attempt(f"{name}: {' '.join(map(str, words))}", text, *words)
                    self.assertIn(done.returncode, (0, 1, 3), done.stderr[:300])


if __name__ == "__main__":
    unittest.main()
