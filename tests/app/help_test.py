"""The help, the manual page and the shell completions."""
import re
import shlex
import subprocess
import unittest

from program import ROOT, FolderCase, run

COMMANDS = re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.MULTILINE)


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    assert done.stderr == "", done.stderr
    return done.stdout


class HelpTest(FolderCase):
    def description(self, kind):
        return self.write(kind, run("help", f"--{kind}").stdout)

    def test_every_command_has_an_example_that_works(self):
        self.assertLessEqual({"play", "render", "check", "send"}, set(COMMANDS))
        (self.folder / "examples").symlink_to(ROOT / "examples")
        for name in ("song.petri", "piece.petri"):
            self.write(name, "ring kick(3, 8) : bd\n")
        run("convert", "song.petri", "-o", "drawn.pnml", cwd=self.folder)
        (self.folder / "sounds" / "drums").mkdir(parents=True)
        run("render", "song.petri", "-o", "sounds/drums/0.wav", cwd=self.folder)
        for command in COMMANDS:
            with self.subTest(command):
                example = re.findall(r"^example: (.*)", run(command, "--help").stdout, re.MULTILINE)
                words = shlex.split(example[0].replace("~/", ""))
                self.assertEqual(words[:2], ["petrichor", command])
                # These would reach a sound device, a player or an editor.
                if command not in ("play", "devices", "send", "lsp"):
                    run(*words[1:], cwd=self.folder)

    def test_the_manual_page_has_every_option_and_example(self):
        page = output(
            "groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=400n", self.description("man")
        )
        for command in COMMANDS:
            told = run(command, "--help").stdout
            for part in re.findall(r"^  (\S+)|^example: (.*)", told, re.MULTILINE):
                self.assertIn("".join(part), page)

    def test_bash_completes_commands_options_and_pokes(self):
        script = self.description("bash")
        for line, offered in (
            ("ren", "render"),
            ("render x --ste", "--stems"),
            ("check --samp", "--samples"),
            ("send unso", "unsolo"),
            ("play ex", ""),
        ):
            self.assertEqual(
                output(
                    "bash",
                    "-c",
                    f"source {script}; COMP_WORDS=(petrichor {line}); "
                    f"COMP_CWORD={len(line.split())}; _petrichor; echo $COMPREPLY",
                ),
                offered + "\n",
            )

    def test_fish_completes_them_too(self):
        script = self.description("fish")
        for line, offered in (
            ("ren", "render"),
            ("render x --ste", "--stems"),
            ("send unso", "unsolo"),
        ):
            self.assertEqual(
                output(
                    "fish",
                    "--no-config",
                    "-c",
                    f"source {script}; complete -C 'petrichor {line}'",
                    cwd=self.folder,
                ).split("\t")[0],
                offered,
            )

    def test_zsh_is_given_each_commands_options(self):
        script = self.description("zsh")
        given = output(
            "zsh",
            "-f",
            "-c",
            "_arguments() { print -rl -- $@ }; CURRENT=3; "
            f"words=(petrichor render --ste); source {script}",
        ).splitlines()
        self.assertIn("*--from[the first cycle (0)]:value:_files", given)
        self.assertTrue(
            all(
                re.fullmatch(r"\*-[\w-]+\[(\\.|[^]:\\])*\](:value:_files)?", line)
                for line in given[:-1]
            ),
            given,
        )


if __name__ == "__main__":
    unittest.main()
