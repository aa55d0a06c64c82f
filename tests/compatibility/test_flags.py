"""Every flag through both tools, with whichever spirv-opt is on the PATH. Where that one is too old
for a flag, ours must still give a valid module that --verify agrees with."""

import subprocess
import unittest
from pathlib import Path

from flags import REFUSED, flags_in_help, known_flags
from interface import lacking
from side_by_side import run_all, unknown_flags
from toolchain import BUILD, compile_file, optimize

PEER = "spirv-opt"
SHADERS = Path(__file__).parent / "shaders"


class Flags(unittest.TestCase):
    def test_every_flag_of_spirv_opt_is_tried(self):
        self.assertEqual(unknown_flags(PEER), [])

    def test_help_lists_every_flag_of_spirv_opt(self):
        names = [flag.name for flag in known_flags()]
        self.assertEqual(len(names), len(set(names)), "a flag is listed twice")
        self.assertEqual(set(names) - flags_in_help(BUILD / "spirv-hone"), set())

    def test_refused_flags_are_refused_by_name(self):
        for flag in known_flags():
            if flag.name in REFUSED:
                done = subprocess.run([BUILD / "spirv-hone", flag.name, "-", "-o", "-"], input="",
                                      capture_output=True, text=True)
                self.assertEqual(done.returncode, 2, flag.name)
                self.assertIn(flag.name, done.stderr)
                self.assertNotIn("unknown", done.stderr)

    def test_both_tools_agree(self):
        modules = {path.name: compile_file(path) for path in sorted(SHADERS.iterdir())}
        for line, faults, _ in run_all(PEER, modules):
            with self.subTest(" ".join(line)):
                self.assertEqual(faults, {})

    def test_the_comparison_sees_a_changed_interface(self):
        module = compile_file(SHADERS / "descriptors.frag")
        for flag in ("--switch-descriptorset=0:1", "--freeze-spec-const",
                     "--split-combined-image-sampler", "--remove-unused-interface-variables",
                     "--struct-packing=Packed:scalar"):
            changed = optimize(module, [flag, "--scalar-block-layout"])
            self.assertTrue(lacking(module, changed), flag)
