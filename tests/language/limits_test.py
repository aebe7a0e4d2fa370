"""Runaway pieces meet a named limit, and bad -D and -e text is explained."""
import resource
import sys
import unittest

from program import SANITIZED, FolderCase, json_lines, run

RUNAWAYS = {
    "turns": ("for i in 1..1000000000 { }", "turns of loops"),
    "nested turns": ("for i in 1..100000 { for j in 1..100000 { } }", "turns of loops"),
    "brackets": ("let x = " + "(" * 10000 + "1" + ")" * 10000, "nested more than 200"),
    "signs": ("let x = " + "- " * 10000 + "1", "nested more than 200"),
    "blocks": ("if true {\n" * 10000 + "}\n" * 10000, "nested more than 200"),
    "else ifs": ("if false { } else " * 10000 + "{ }", "nested more than 200"),
    "chain": ("let x = 1" + " + 1" * 10000, "1000 operations"),
    "recursion": ("let f(x) = f(x + 1)\nlet y = f(0)", "call itself"),
    "branching recursion": ("let f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1)\nlet y = f(50)",
                            "steps of work"),
    "recursion on a colour": ("let f(x) = f(x + 1)\np : #1\np(x) -[ t : (f(x)) ]->", "call itself"),
    "values": ("let f(n, k) = if n == 0 then (k, k) else (f(n - 1, 2*k), f(n - 1, 2*k + 1))\n"
               "let y = f(40, 1)", "limit"),
    "nodes": ("for i in 1..1000000 { a.{i} -[ t.{i} ]-> b.{i} }", "places and transitions"),
    "arcs": ("for i in 1..1000000 { a + b -[ t ]-> c + d }", "arcs"),
    "colours": ("for i in 1..2000000 { p : #{i} }", "limit"),
    "voices": ('for i in 1..1000000 { play v{i} = "bd" }', "limit"),
    "ring": ("ring r(1, 1000000000)", "at most"),
    "parts": ("part p { }\njoin p * 1000000", "limit"),
    "joints": ("part p {\nleft l\nright r\n-[ a on l, r ]->\n-[ b on l, r ]->\n}\njoin p * 60",
               "limit"),
}


class Limits(FolderCase):
    def test_runaways_are_refused(self):
        for name, (text, words) in RUNAWAYS.items():
            with self.subTest(name):
                path = self.write("runaway.petri", text)
                self.assertIn(words, run("events", path, "--cycles", 1, status=2).stderr)
        if not SANITIZED and sys.platform == "linux":
            self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 256 << 10)

    def test_endless_recursion_meets_its_limit_in_half_a_threads_stack(self):
        # Every thread has 8 MB. What is left is the margin for other compilers and sanitizers.
        def limit_stack():
            resource.setrlimit(resource.RLIMIT_STACK, (4 << 20, 4 << 20))
        for function in ("f(x) = f(x)", "f(x) = 1 + f(x)", "f(x) = x.f()", "f(x) = f",
                         "f(x) = x.every(2, f)", "f(x) = if true then f(x) else 1",
                         "f(a, x) = f(a)", "f(a, x) = fast(2).f(a)", "f(x) = (y => f(y))"):
            with self.subTest(function):
                said = run("events", "-e", f'let {function}\nlet y = f("a")', status=2,
                           preexec_fn=limit_stack).stderr
                self.assertIn("call itself", said)

    def test_text_that_is_not_utf8(self):
        for data in (b"p : 1 // caf\xe9\n", "p : 1".encode("utf-16"), b"p : 1\0"):
            path = self.folder / "bytes.petri"
            path.write_bytes(data)
            said = run("events", path, "--cycles", 1, status=2, errors="replace").stderr
            self.assertIn("not UTF-8", said)

    def test_files_spoilt_on_the_way_say_how(self):
        for text, status, words in [("\033[32mp : 1\033[0m", 2, "colour code"),
                                    ("p : 1\0", 2, "zero byte"), ("", 0, "no net and no voice")]:
            path = self.write("spoilt.petri", text)
            self.assertIn(words, run("events", path, "--cycles", 1, status=status).stderr)


class CommandLineText(unittest.TestCase):
    def refusal(self, *arguments):
        return run("events", *arguments, "--cycles", 1, status=2).stderr

    def test_bad_definitions_are_named(self):
        piece = 'let speed = 1\nplay a = s("bd").fast(speed)'
        for definition, words in [("sped=2", "did you mean 'speed'?"), ("speed", "'='"),
                                  ("speed=2+", "a value"), ("speed=1/0", "division by zero"),
                                  ("speed=allegro", "quotes"), ('speed="[1"', "[")]:
            with self.subTest(definition):
                said = self.refusal("-e", piece, "-D", definition)
                self.assertIn(f"-D {definition}:", said)
                self.assertIn(words, said)

    def test_a_bare_expression_is_one_voice(self):
        events = json_lines("events", "-e", '"bd sd"\n  .rev()', "--cycles", 1)
        self.assertEqual([(each["voice"], each["value"]["s"]) for each in events],
                         [("main", "sd"), ("main", "bd")])

    def test_errors_are_those_of_what_was_meant(self):
        self.assertIn("never closed", self.refusal("-e", 's("bd").fast(2'))
        self.assertIn("']->'", self.refusal("-e", "a -[ t"))


if __name__ == "__main__":
    unittest.main()
