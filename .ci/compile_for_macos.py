"""Compiles every file of a Linux build for aarch64-macos, with the system headers that zig carries.

usage: compile_for_macos.py ZIG BUILD_FOLDER
It links nothing, and takes the libraries' headers from this machine.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Nearly every header of Linux's own includes one of these, so none can pass for a library's.
LINUX_ONLY = ("features.h", "linux/types.h", "bits/wordsize.h")


def target_options(zig: str, traps: Path) -> list[str]:
    found = re.search(r'lib_dir"?\s*[=:] "(.*)"', subprocess.check_output([zig, "env"], text=True))
    assert found, "`zig env` names no lib_dir"
    headers = [Path(found[1], "include"), *Path(found[1]).glob("libc/include/any-[md]a[cr]*-any"),
               traps, "/usr/include", f"/usr/include/{sysconfig.get_config_var('MULTIARCH')}"]
    for name in LINUX_ONLY:
        (traps / name).parent.mkdir(exist_ok=True)
        (traps / name).write_text("#error macOS lacks the header that includes this\n")
    return ["-target", "aarch64-apple-macos11", "-nostdinc", "-S", "-o", os.devnull,
            *(f"-isystem{folder}" for folder in headers)]


def own_options(command: str) -> list[str]:
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return [word for word in words
            if word.startswith(("-D", "-U", "-I", "-isystem", "-W", "-std")) and "X86" not in word]


def main() -> int:
    zig, build = sys.argv[1:]
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    with tempfile.TemporaryDirectory() as traps, ThreadPoolExecutor(os.cpu_count()) as pool:
        target = target_options(zig, Path(traps))
        commands = [[zig, "clang", *target, *own_options(entry["command"]), entry["file"]]
                    for entry in entries]
        failed = sum(status != 0 for status in pool.map(subprocess.call, commands))
    print(f"{len(commands) - failed} of {len(commands)} files compile for aarch64-macos")
    return int(failed > 0 or not commands)


if __name__ == "__main__":
    sys.exit(main())
