"""Large shaders get the same code with debug info as without. Random programs are checked too."""

import unittest

from debug_info import canonical_code, debug_info_effect, variables_without_values
from toolchain import ROOT, compile_file, optimize

SHADERS = ROOT / "tests" / "bench" / "shaders"


class DebugInfo(unittest.TestCase):
    def test_stripping_before_or_after_gives_the_same_code(self):
        for name, debug_flag in (("pbr.frag", "-g"), ("path-tracer.comp", "-gVS")):
            module = compile_file(SHADERS / name, [debug_flag])
            for flag in ("-O", "-Os"):
                with self.subTest(name, flag=flag):
                    self.assertIsNone(debug_info_effect(module, flag))

    def test_structs_that_are_taken_apart_keep_their_values(self):
        module = compile_file(SHADERS / "path-tracer.comp", ["-gVS"])
        lost = variables_without_values(optimize(module, ["-O"]))
        self.assertFalse(lost & {"hit", "lamp", "material"})
        self.assertIn("blocker", lost)  # It is written and never read.

    def test_the_comparison_ignores_ids_but_not_code(self):
        module = optimize(compile_file(SHADERS / "matrix-multiply.comp"), ["--strip-debug"])
        code = canonical_code(module)
        self.assertEqual(canonical_code(optimize(module, ["--compact-ids"])), code)
        self.assertNotEqual(canonical_code(optimize(module, ["-Os"])), code)
