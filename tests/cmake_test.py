"""What the build bakes into the program, and what it asks of the system."""
import os
import subprocess
import unittest
from pathlib import Path

from program import FolderCase

ROOT = Path(__file__).resolve().parent.parent


class Build(FolderCase):
    def test_a_late_library_is_opened_by_a_path_that_survives_an_upgrade(self):
        for real, lasting in {
            "/usr/lib/libgvc.so.6.0.0": "/usr/lib/libgvc.so.6",
            "/opt/homebrew/Cellar/graphviz/12.2.1_1/lib/libgvc.6.dylib":
                "/opt/homebrew/opt/graphviz/lib/libgvc.6.dylib",
            "/usr/local/Cellar/nauty/2.9.0/lib/libnauty.2.9.0.dylib":
                "/usr/local/opt/nauty/lib/libnauty.2.dylib",
        }.items():
            script = self.write("ask.cmake", f'include("{ROOT}/cmake/LateLibrary.cmake")\n'
                                f"lasting_library_path({real} path)\nmessage(${{path}})\n")
            done = subprocess.run(["cmake", "-P", script], capture_output=True, text=True)
            self.assertEqual(done.stderr.strip(), lasting)

    def test_a_library_that_is_too_old_stops_the_configuration(self):
        self.write("empty.c", "")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n"
                   f'find_package(PkgConfig)\ninclude("{ROOT}/cmake/Layer.cmake")\n'
                   "add_layer(p PACKAGES ${PACKAGE})\n")
        for package, old, least in ("jansson", "2.13", "2.14"), ("rtmidi", "4.0.0", "5.0.0"):
            self.write(f"{package}.pc", f"Name: {package}\nDescription: old\nVersion: {old}\n")
            done = subprocess.run(["cmake", "-S", self.folder, "-B", self.folder / package,
                                   f"-DPACKAGE={package}"], capture_output=True, text=True,
                                  env=os.environ | {"PKG_CONFIG_PATH": str(self.folder)})
            self.assertIn(f"{package}>={least}", done.stdout)
            self.assertIn("package was not found", done.stderr)


if __name__ == "__main__":
    unittest.main()
