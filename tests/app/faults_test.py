"""A full disk, a closed pipe, a kill and too little memory: a clear message, no loss."""
import os
import resource
import signal
import subprocess
import unittest

from program import NATIVE_LINUX, PIECES, PROGRAM, UNSANITIZED, FolderCase, run, wait_until

PIECE = PIECES / "two-step.petri"
PRINTERS = [("events", PIECE, "--cycles", 10**9), ("timeline", PIECE, "--cycles", 10**9),
            ("events", PIECE, "--json"), ("check", PIECE), ("check", PIECE, "--json"),
            ("draw", PIECE, "-o", "-"), ("convert", PIECE, "-o", "-"), ("functions",),
            ("samples",), ("help", "--man")]


def capped(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


class Files(FolderCase):
    def assert_only(self, old):
        self.assertEqual(old.read_text(), "as it was")
        self.assertEqual(os.listdir(self.folder), [old.name])
        old.unlink()

    def test_a_full_disk_leaves_the_old_file(self):
        for name, command, *options in [
                ("old.mid", "render", "--cycles", 8), ("old.aiff", "render", "--stems"),
                ("old.svg", "draw"), ("old.dot", "draw", "--states"),
                ("old.svg", "draw", "--roll"), ("old.pnml", "convert")]:
            with self.subTest(name):
                old = self.write(name, "as it was")
                said = run(command, PIECE, "-o", old, *options, status=2,
                           **capped(resource.RLIMIT_FSIZE, 100)).stderr
                self.assertIn(f"cannot write {old}: File too large", said)
                self.assert_only(old)

    @unittest.skipUnless(NATIVE_LINUX, "only Linux has files without names")
    def test_a_killed_render_leaves_the_old_file_and_no_litter(self):
        old = self.write("old.flac", "as it was")
        process = subprocess.Popen([PROGRAM, "render", PIECE, "--cycles", "20000", "--stems",
                                    "-o", old], stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def has_written():
            with os.scandir(f"/proc/{process.pid}/fd") as files:
                try:
                    return any(os.readlink(each).startswith(str(self.folder))
                               and each.stat().st_size > 1000 for each in files)
                except FileNotFoundError:
                    return False
        wait_until(self, has_written)
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assert_only(old)

    @UNSANITIZED
    def test_too_little_memory(self):
        cap = capped(resource.RLIMIT_AS, 150 << 20)
        said = run("events", "-e", "for i in 1..160000 { a.{i} + b.{i} -[ t.{i} ]-> b.{i} }",
                   status=2, **cap).stderr
        self.assertIn("out of memory", said)
        wide = "for i in 1..40 { a.{i} : 1\na.{i} + &k -[ t.{i} ]-> b.{i} + n }\nk : 1"
        run("check", "-e", wide, "--count", "--under", "orders", "--reduce", "none",
            "--threads", 1, status=3, **cap)


class Streams(unittest.TestCase):
    def said_printing_to(self, output, words):
        done = subprocess.run([PROGRAM, *map(str, words)], stdout=output, stderr=subprocess.PIPE,
                              text=True, timeout=120)
        self.assertEqual(done.returncode, 2, words)
        return done.stderr

    def test_a_closed_pipe_ends_a_command_quietly(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for words in PRINTERS:
            self.assertEqual(self.said_printing_to(writing, words), "", words)

    @unittest.skipUnless(os.path.exists("/dev/full"), "there is no device that is always full")
    def test_a_full_standard_output_is_reported(self):
        with open("/dev/full", "w") as full:
            for words in PRINTERS:
                self.assertIn("No space left", self.said_printing_to(full, words), words)


if __name__ == "__main__":
    unittest.main()
