"""NAME.a.EXT and NAME.b.EXT in pairs/ compute different things, on inputs that are easy to miss."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from toolchain import BUILD, TIME_LIMIT_SECONDS, compile_file

SAME, DIFFERENT = 0, 1


def verdict(original, changed):
    flags = re.findall(r"^// flags: (.*)$", original.read_text(), re.M)
    with tempfile.TemporaryDirectory() as folder:
        for name, path in (("a.spv", original), ("b.spv", changed)):
            Path(folder, name).write_bytes(compile_file(path))
        return subprocess.run([BUILD / "spirv-hone", "--compare", *flags, "a.spv", "b.spv"],
                              cwd=folder, capture_output=True, text=True,
                              timeout=TIME_LIMIT_SECONDS)


class Pairs(unittest.TestCase):
    def test_each_differs_from_its_partner_and_not_from_itself(self):
        for first in sorted((Path(__file__).parent / "pairs").glob("*.a.*")):
            with self.subTest(first.name):
                done = verdict(first, first.with_name(first.name.replace(".a.", ".b.")))
                self.assertEqual(done.returncode, DIFFERENT, done.stderr)
                self.assertIn("seed", done.stdout + done.stderr)
                self.assertEqual(verdict(first, first).returncode, SAME)
